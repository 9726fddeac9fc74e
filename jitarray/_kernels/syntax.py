"""OpenCL C for a dtype at a vector width: type names, casts, loads and stores.

A complex value is a struct of two vectors, `re` and `im`, so that complex maths vectorizes like
real maths. In memory the parts alternate, as in NumPy. A bool is a uchar that holds 0 or 1, and
a float16 is a ushort that cl/half.cl converts.
"""

from .. import _dtypes
from .._dtypes import DType

_INTEGER_NAMES = {1: "char", 2: "short", 4: "int", 8: "long"}
_WIDEST = 16
_CACHE_LINE, _PAGE = 64, 4096


def scalar_type(dtype: DType) -> str:
    """The type of one element in memory; for a complex dtype, of one part."""
    if dtype.kind in "fc" and dtype is not _dtypes.FLOAT16:
        return "float" if _dtypes.real_part(dtype).itemsize == 4 else "double"
    return ("" if dtype.kind == "i" else "u") + _INTEGER_NAMES[dtype.itemsize]


def vector(scalar: str, width: int) -> str:
    """The name of a vector of `scalar`."""
    return f"{scalar}{width}" if width > 1 else scalar


def value_type(dtype: DType, width: int) -> str:
    """The type that holds `width` elements in registers."""
    scalar = scalar_type(dtype)
    return f"complex_{scalar}" if dtype.kind == "c" else vector(scalar, width)


def mask_type(dtype: DType, width: int) -> str:
    """The signed type that comparing two values of `dtype` gives."""
    return vector(_INTEGER_NAMES[_dtypes.real_part(dtype).itemsize], width)


def lane(value: str, index: int) -> str:
    """One lane of a real vector."""
    return f"{value}.s{index:x}"


def lane_numbers(scalar: str, width: int) -> str:
    """The vector (0, 1, 2, ...)."""
    return f"({scalar}{width})({', '.join(map(str, range(width)))})"


def rotate(value: str, width: int, gap: int) -> str:
    """A real vector with its lanes moved down by `gap`, wrapping around."""
    return f"{value}.s" + "".join(f"{(k + gap) % width:x}" for k in range(width))


def parts(dtype: DType) -> tuple[str, ...]:
    """The suffixes that reach each real vector in a value."""
    return (".re", ".im") if dtype.kind == "c" else ("",)


def from_parts(dtype: DType, values: list[str]) -> str:
    """A value from one expression for each of its `parts`."""
    if dtype.kind == "c":
        return f"c_make_{scalar_type(dtype)}({values[0]}, {values[1]})"
    return values[0]


def splat(dtype: DType, width: int, real: str, imaginary: str = "0") -> str:
    """A value with the same scalar in every lane."""
    name = vector(scalar_type(dtype), width)
    return from_parts(dtype, [f"({name})({real})", f"({name})({imaginary})"])


def truth(mask: str, width: int) -> str:
    """A bool from a vector comparison, which gives -1 for true."""
    return f"(convert_uchar{width}({mask}) & (uchar{width})1)"


def select(dtype: DType, width: int, mask: str, chosen: str, other: str) -> str:
    """`chosen` in the lanes where a bool or a comparison of any type holds, else `other`."""
    # Rusticl loses the sign of a comparison that it widens to 64 bits, so compare again.
    name = mask_type(dtype, width)
    mask = f"convert_{name}({mask}) != ({name})0"
    return from_parts(dtype, [f"select({other}{p}, {chosen}{p}, {mask})" for p in parts(dtype)])


def cast(source: DType, target: DType, width: int, value: str) -> str:
    """`value` converted from one dtype to another."""
    half, single = _dtypes.FLOAT16, _dtypes.FLOAT32
    if source is half:
        return cast(single, target, width, f"from_half({value})")
    if target is half:
        if _dtypes.real_part(source) is _dtypes.FLOAT64:
            return f"to_half(to_odd({value}{parts(source)[0]}))"
        return f"to_half({cast(source, single, width, value)})"
    name, origin = vector(scalar_type(target), width), vector(scalar_type(source), width)
    if target.kind == "b":
        return truth(" | ".join(f"({value}{p} != ({origin})0)" for p in parts(source)), width)
    real = value + parts(source)[0]
    if source.kind in "fc" and target.kind in "iu":
        # By way of 64 bits, so that a narrow integer wraps the same way on every device.
        helper = "to_unsigned" if target == _dtypes.UINT64 else "to_signed"
        real = f"{helper}_{scalar_type(source)}({real})"
    imaginary = f"convert_{name}({value}.im)" if source.kind == "c" else f"({name})0"
    return from_parts(target, [f"convert_{name}({real})", imaginary])


def _element_parts(dtype: DType, pointer: str, address: str) -> list[str]:
    if dtype.kind == "c":
        return [f"{pointer}[2 * ({address})]", f"{pointer}[2 * ({address}) + 1]"]
    return [f"{pointer}[{address}]"]


def advance(dtype: DType, pointer: str, elements: str) -> str:
    """A pointer moved by a number of elements."""
    return f"{pointer} + 2 * ({elements})" if dtype.kind == "c" else f"{pointer} + ({elements})"


def load_one(dtype: DType, width: int, pointer: str, address: str) -> str:
    """One element, in every lane."""
    return splat(dtype, width, *_element_parts(dtype, pointer, address))


def store_one(dtype: DType, pointer: str, address: str, value: str, index: int | None) -> str:
    """Statements that store one lane of a vector, or a scalar if `index` is None."""
    values = [value + p if index is None else lane(value + p, index) for p in parts(dtype)]
    return " ".join(f"{a} = {b};" for a, b in zip(_element_parts(dtype, pointer, address), values))


def copy_one(dtype: DType, target: str, to: str, origin: str, at: str) -> str:
    """Statements that copy one element from one pointer to another."""
    pairs = zip(_element_parts(dtype, target, to), _element_parts(dtype, origin, at))
    return " ".join(f"{a} = {b};" for a, b in pairs)


def gather(dtype: DType, width: int, pointer: str, addresses: str) -> str:
    """The elements at a vector of addresses."""
    name = vector(scalar_type(dtype), width)
    lanes = [_element_parts(dtype, pointer, lane(addresses, k)) for k in range(width)]
    return from_parts(dtype, [f"({name})({', '.join(part)})" for part in zip(*lanes)])


def load_vector(dtype: DType, width: int, pointer: str, aligned: bool) -> str:
    """Neighbouring elements. NVIDIA makes one wide access only from a pointer to a vector."""
    scalar, count = scalar_type(dtype), width * len(parts(dtype))
    if count > _WIDEST:
        halves = [f"vload{width}({k}, {pointer})" for k in (0, 1)]
        pieces = (", ".join(f"{half}.{part}" for half in halves) for part in ("even", "odd"))
        return from_parts(dtype, [f"({scalar}{width})({each})" for each in pieces])
    raw = (
        f"*(global const {scalar}{count} *)({pointer})"
        if aligned
        else f"vload{count}(0, {pointer})"
    )
    return f"c_split_{scalar}({raw})" if dtype.kind == "c" else raw


def prefetch(dtype: DType, width: int, pointer: str, jump: str = "") -> list[str]:
    """Statements that ask for the memory a page ahead, where a CPU's own prefetcher stops.

    A walk that reads a page and then moves on by `jump` elements needs that piece instead.
    """
    size = dtype.itemsize
    ahead = f"(abs({jump}) > {_PAGE // size} ? {jump} * {size} : {_PAGE})" if jump else _PAGE
    lines = range(0, width * size, _CACHE_LINE)
    # Only as far as the second-level cache, which can wait for more lines at once than the first.
    start = f"(global const char *)({pointer}) + {ahead}"
    return [f"__builtin_prefetch({start} + {n}, 0, 2);" for n in lines]


def store_vector(dtype: DType, width: int, pointer: str, value: str, aligned: bool) -> str:
    """A statement that stores neighbouring elements."""
    scalar, count = scalar_type(dtype), width * len(parts(dtype))
    raw = f"c_interleave_{scalar}({value})" if dtype.kind == "c" else value
    if aligned:
        return f"*(global {scalar}{count} *)({pointer}) = {raw};"
    return f"vstore{count}({raw}, 0, {pointer});"
