"""The general kernel, which runs an expression as a list of steps instead of as its own source.

Every register holds 64 bits a lane: an integer widened, or a float's bits. A step's code comes from
the table of operations and runs on vectors, so it gives the bits that a specialised kernel would.
"""

from functools import cache

from .. import _dtypes
from .._dtypes import BOOL, FLOAT32, FLOAT64, INT64, UINT64, DType
from . import ops, source, syntax

BUFFERS, VALUES, REGISTERS, MAX_RANK = 12, 64, 24, 12
# The values that a work-group can keep for a reduction, and how many one work-item folds.
KEPT, CHUNK = 2048, 32
# The words that come before the axes' sizes, the strides and the steps.
HEADER = ("size", "share", "rank", "steps", "last", "count", "repeats", "reducer", "real", "stored")
# The words of a step: three input registers, and two numbers.
STEP = ("code", "target", "a", "b", "c", "m", "n")

# The steps that the template writes out. Those of `operations` are numbered after them.
BASIC = ("address", "value", "fetch", "store", "keep", "select", "wrap_signed", "wrap_unsigned")
REDUCERS = ("sum", "mean", "var", "std", "max", "min", "argmax", "argmin")
# How elements lie in memory. Floats move as unsigned integers.
STORED = ("char", "uchar", "short", "ushort", "int", "uint", "long")

_COMPARISONS = "equal not_equal less less_equal greater greater_equal isnan isinf isfinite"
_BITWISE = "bitwise_and bitwise_or bitwise_xor bitwise_invert"
_ARITHMETIC = "add subtract multiply square negative abs sign maximum minimum ceil floor trunc"
# Each operation adds to the build, so the rare ones are left to specialised kernels.
_ROWS = {
    "b": f"{_COMPARISONS} {_BITWISE} add multiply maximum minimum "
    "logical_and logical_or logical_xor logical_not",
    "u": f"{_COMPARISONS} {_BITWISE} {_ARITHMETIC}",
    "i": f"{_COMPARISONS} {_BITWISE} {_ARITHMETIC} floor_divide remainder "
    "bitwise_left_shift bitwise_right_shift",
    "f": f"{_COMPARISONS} {_ARITHMETIC} divide reciprocal sqrt round copysign signbit cube "
    "fourth_power half_power unit_scale pow exp expm1 log log1p tanh",
}


def width_for(gpu: bool) -> int:
    # Under 8 lanes PoCL's functions differ. On a GPU every lane is scalar code anyway.
    return 2 if gpu else 8


def held_as(dtype: DType) -> DType:
    """The dtype that stands for `dtype` in a register."""
    return INT64 if dtype.kind in "iu" and dtype is not UINT64 else dtype


def stored_as(dtype: DType) -> int:
    """The place in STORED of the type that moves `dtype`."""
    if dtype.itemsize == 8:
        return STORED.index("long")
    return STORED.index("uint" if dtype is FLOAT32 else syntax.scalar_type(dtype))


def _decoded(dtype: DType, width: int, register: str) -> str:
    if dtype is BOOL:
        return f"convert_uchar{width}({register})"
    bits = f"convert_uint{width}({register})" if dtype is FLOAT32 else register
    return f"as_{syntax.value_type(dtype, width)}({bits})"


def _encoded(dtype: DType, width: int, value: str) -> str:
    if dtype.itemsize == 8:
        return f"as_long{width}({value})"
    return f"convert_long{width}({f'as_uint{width}({value})' if dtype is FLOAT32 else value})"


@cache
def operations(floats: tuple[DType, ...]) -> dict[tuple[str, DType, DType], int]:
    """The number of the step for each operation, operand dtype and result dtype."""
    dtypes, found = (BOOL, INT64, UINT64, *floats), []
    for dtype in dtypes:
        for name in _ROWS[dtype.kind].split():
            found.append((name, dtype, BOOL if ops.OPS[name].gives_mask else dtype))
        found += [("cast", dtype, target) for target in dtypes if target is not dtype]
    return {key: len(BASIC) + k for k, key in enumerate(found)}


@cache
def general_source(floats: tuple[DType, ...], gpu: bool, group_size: int) -> str:
    """The kernel for expressions in integers and these floating dtypes."""
    width = width_for(gpu)
    cases = {}
    for (name, dtype, result), number in operations(floats).items():
        operands = [_decoded(dtype, width, register) for register in "ab"]
        code = ops.expression(name, dtype, result, width, operands)
        cases[number] = _encoded(result, width, code)
    return source.render(
        "general.cl",
        f"general kernel for {' and '.join(map(str, floats))}",
        width,
        cases=cases,
        reals=[("float" if d is FLOAT32 else "double", d.itemsize) for d in floats],
        group_size=group_size,
        names={"header": HEADER, "step": STEP, "numbered": (BASIC, REDUCERS), "stored": STORED},
        sizes=(BUFFERS, VALUES, REGISTERS, MAX_RANK, KEPT, CHUNK),
    )


def floats_for(dtypes: set[DType], has_float64: bool) -> tuple[DType, ...] | None:
    """The floating dtypes of the kernel that serves `dtypes`; None if no kernel does."""
    if any(dtype.kind == "c" or dtype is _dtypes.FLOAT16 for dtype in dtypes):
        return None
    floats = tuple(dtype for dtype in (FLOAT32, FLOAT64) if dtype in dtypes)
    return floats or (_dtypes.default_for(0.0, has_float64),)
