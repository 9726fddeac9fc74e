"""The general kernel, which reads its work from a tape of 64-bit words instead of from its source.

A tape is a row of *commands*. A command is a HEADER, the sizes of its axes, its *steps* and, for a
reduction, an ENDING. The steps run on one *strip* of elements after another, and pass values in
registers. A step is one word: 16 bits of code, then a byte each for the registers target, a, b
and c, a buffer, and how that is STORED. Some have more words after it:

| Step | Fields | Words after it |
|---|---|---|
| value | target | The bits |
| fetch, store | target or a; c if flat; buffer; how it is STORED | An offset, each axis's stride |
| address | target; c if flat | The same |
| gather, scatter | Addresses in b; else as fetch and store | An offset, a factor for addresses |
| fold | Terms in a; if c, their errors in b | |
| wrap_signed, wrap_unsigned | target, a; the bits to drop in place of the buffer | |

A *flat* operand moves by its last stride from each element to the next, across the ends of rows
too. A register holds 64 bits for each element: an integer widened, or a float's bits. An imaginary
part lies REGISTERS further on. The code of an operation comes from the table of operations and runs
on vectors, so it gives the bits that a specialised kernel would.
"""

from functools import cache

from .. import _dtypes
from .._dtypes import BOOL, COMPLEX64, COMPLEX128, FLOAT32, FLOAT64, INT64, UINT64, DType
from . import ops, source, syntax

# The buffers and the words that are arguments fit the 1,024 bytes that OpenCL guarantees.
BUFFERS, ARGUMENT_WORDS = 24, 96
REGISTERS, MAX_RANK = 20, 8
# The words of one command, and those that the kernel keeps in local memory.
LONGEST, WINDOW = 768, 1536
# `share` elements go to each work-group. `count` of them make a result, which `team` items share.
HEADER = ("length", "size", "share", "rank", "count", "team")
# `real` is the bytes of the floating type, or 0. The rest says where the results go.
ENDING = ("reducer", "real", "divisor", "buffer", "stored", "offset", "stride")

# The bit of a step, in its field c, that marks a flat operand.
FLAT = 1 << 40

# The steps that the template writes out. Those of `operations` are numbered after them.
BASIC = (
    "value", "fetch", "store", "address", "gather", "scatter", "fold", "select", "wrap_signed",
    "wrap_unsigned",
)  # fmt: skip
REDUCERS = ("sum", "mean", "var", "std", "max", "min", "argmax", "argmin")
# How elements lie in memory. Floats move as unsigned integers.
STORED = ("char", "uchar", "short", "ushort", "int", "uint", "long")

# The kernel is built with only the parts that a tape needs, since each adds to the build.
SINGLE, DOUBLE, COMPLEX, RARE = 1, 2, 4, 8
_PARTS: dict[DType, int] = {
    FLOAT32: SINGLE,
    FLOAT64: DOUBLE,
    COMPLEX64: SINGLE | COMPLEX,
    COMPLEX128: DOUBLE | COMPLEX,
}

_COMPARISONS = "equal not_equal less less_equal greater greater_equal isnan isinf isfinite"
_BITWISE = "bitwise_and bitwise_or bitwise_xor bitwise_invert"
_ARITHMETIC = "add subtract multiply square negative abs sign maximum minimum ceil floor trunc"
_DIVISIONS_AND_SHIFTS = "floor_divide remainder bitwise_left_shift bitwise_right_shift"
_ROWS = {
    "b": f"{_COMPARISONS} {_BITWISE} add multiply maximum minimum "
    "logical_and logical_or logical_xor logical_not",
    "u": f"{_COMPARISONS} {_BITWISE} {_ARITHMETIC}",
    "i": f"{_COMPARISONS} {_BITWISE} {_ARITHMETIC} {_DIVISIONS_AND_SHIFTS}",
    "f": f"{_COMPARISONS} {_ARITHMETIC} divide reciprocal sqrt round copysign signbit cube "
    "fourth_power half_power unit_scale pow exp expm1 log log1p tanh complex",
    "c": "add subtract multiply divide square negative conj abs real imag equal not_equal",
}
_RARE_ROWS = {
    "u": f"{_DIVISIONS_AND_SHIFTS} pow",
    "i": "pow",
    "f": "sin cos tan atan atan2 hypot log2 log10 floor_divide remainder",
}
# These get a loop of their own over the strip. The others are looked up for each vector.
_COMMONEST = ("add", "subtract", "multiply", "divide")


def width_for(gpu: bool) -> int:
    # Under 8 lanes PoCL's functions differ. On a GPU every lane is scalar code anyway.
    return 2 if gpu else 8


def strip_for(gpu: bool) -> int:
    """On a CPU, enough elements to hide the cost of a step, with the registers still in cache."""
    return width_for(gpu) if gpu else 256


def held_as(dtype: DType) -> DType:
    """The dtype that stands for `dtype` in a register."""
    return INT64 if dtype.kind in "iu" and dtype is not UINT64 else dtype


def stored_as(dtype: DType) -> int:
    """The place in STORED of the type that moves `dtype`, or each of its parts."""
    dtype = _dtypes.real_part(dtype)
    if dtype.itemsize == 8:
        return STORED.index("long")
    return STORED.index("uint" if dtype is FLOAT32 else syntax.scalar_type(dtype))


def parts_for(*dtypes: DType) -> int:
    """The parts of the kernel that compute in these dtypes."""
    parts = 0
    for dtype in dtypes:
        parts |= _PARTS.get(dtype, 0)
    return parts


def _result(name: str, dtype: DType) -> DType:
    if name == "complex":
        return COMPLEX64 if dtype is FLOAT32 else COMPLEX128
    if name in ("abs", "real", "imag"):
        return _dtypes.real_part(dtype)
    return BOOL if ops.OPS[name].gives_mask else dtype


@cache
def operations() -> dict[tuple[str, DType, DType], tuple[int, int]]:
    """For an operation, an operand's dtype and the result's: its code, and the parts it needs."""
    dtypes, found = (BOOL, INT64, UINT64, *_PARTS), {}
    for dtype in dtypes:
        for rows, part in ((_ROWS, 0), (_RARE_ROWS, RARE)):
            for name in rows.get(dtype.kind, "").split():
                found[name, dtype, _result(name, dtype)] = part
        for target in dtypes:
            if target is not dtype and (dtype.kind != "c" or target.kind in "bc"):
                found["cast", dtype, target] = 0
    return {
        key: (code, part | parts_for(*key[1:]))
        for code, (key, part) in enumerate(found.items(), len(BASIC))
    }


def _decoded(dtype: DType, width: int, register: str) -> str:
    if dtype.kind == "c":
        half = _dtypes.real_part(dtype)
        return syntax.from_parts(dtype, [_decoded(half, width, register + p) for p in ("", "i")])
    if dtype is BOOL:
        return f"convert_uchar{width}({register})"
    bits = f"convert_uint{width}({register})" if dtype is FLOAT32 else register
    return f"as_{syntax.value_type(dtype, width)}({bits})"


def _encoded(dtype: DType, width: int, value: str) -> str:
    if dtype.itemsize == 8:
        return f"as_long{width}({value})"
    return f"convert_long{width}({f'as_uint{width}({value})' if dtype is FLOAT32 else value})"


def _statement(name: str, dtype: DType, result: DType, width: int) -> str:
    """Sets `r` from `a` and `b`, and `ri` too from `ai` and `bi` if those are complex."""
    operands = [_decoded(dtype, width, register) for register in "ab"]
    code = ops.expression(name, dtype, result, width, operands)
    if result.kind != "c":
        return f"r = {_encoded(result, width, code)};"
    real, imaginary = (_encoded(_dtypes.real_part(result), width, p) for p in ("z.re", "z.im"))
    return (
        f"{{ const {syntax.value_type(result, width)} z = {code}; r = {real}; ri = {imaginary}; }}"
    )


@cache
def general_source(parts: int, gpu: bool, group_size: int) -> str:
    """The kernel for integers, and for these parts."""
    width = width_for(gpu)
    groups: dict[str, dict[int, str]] = {"commonest": {}, "real": {}, "complex": {}}
    for (name, dtype, result), (code, needed) in operations().items():
        if not needed & ~parts:
            common = name in _COMMONEST and dtype.kind == "f" and not gpu
            group = "complex" if needed & COMPLEX else "commonest" if common else "real"
            groups[group][code] = _statement(name, dtype, result, width)
    dtypes = [dtype for dtype, needed in _PARTS.items() if not needed & ~parts]
    return source.render(
        "general/kernel.cl",
        f"general kernel for {' and '.join(map(str, dtypes))}{', rare' * bool(parts & RARE)}",
        width,
        cases=groups,
        reals=[(syntax.scalar_type(d), d.itemsize) for d in dtypes if d.kind == "f"],
        group_size=group_size,
        strip=strip_for(gpu),
        names={"header": HEADER, "ending": ENDING, "numbered": (BASIC, REDUCERS), "stored": STORED},
        sizes=(BUFFERS, ARGUMENT_WORDS, REGISTERS, MAX_RANK, LONGEST, WINDOW),
    )
