"""How each reduction and scan combines values.

A reducer has a state of named fields. `lift` makes a state of one element `x` (at `place`),
`merge` folds state `b` into state `a`, and `finish` gives the result of state `a`. Merging must
tolerate any grouping, since lanes, work-items and work-groups each hold a state.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from .. import _dtypes
from .._dtypes import DType
from . import ops, source, syntax
from .fused import LOAD, Body, Loop, Program

# The vectors that a GPU loads at once, in work up to this cost.
_GPU_BATCH, _LIGHT_COST = 4, 24


class Field(NamedTuple):
    name: str
    dtype: DType
    identity: str
    lift: str


class Reducer(NamedTuple):
    fields: list[Field]
    merge: list[str]
    # Statements, the last of which returns. They may use the scalars `count` and `divisor`.
    finish: list[str]
    result: DType


def _extreme(dtype: DType, width: int, highest: bool) -> str:
    if dtype.kind in "fc":
        value = "INFINITY" if highest else "-INFINITY"
    else:
        bounds = (0, 1) if dtype.kind == "b" else _dtypes.integer_range(dtype)
        value = f"({syntax.scalar_type(dtype)}){bounds[highest] % 2**64:#x}UL"
    return syntax.splat(dtype, width, value, value)


def _plain(op: str, dtype: DType, width: int, identity: str) -> Reducer:
    merge = f"a.value = {ops.row_code(op, dtype, width, 'a.value', 'b.value')};"
    return Reducer([Field("value", dtype, identity, "x")], [merge], ["return a.value;"], dtype)


def _compensated_merge(real: str, total: str, error: str) -> str:
    # Knuth's two-sum keeps what each addition rounds away, so a sum's length costs no accuracy.
    return (
        f"{{ const {real} sum = a.{total} + b.{total}, moved = sum - a.{total}; "
        f"a.{error} += (a.{total} - (sum - moved)) + (b.{total} - moved) + b.{error}; "
        f"a.{total} = sum; }}"
    )


def _compensated_total(total: str, error: str) -> str:
    # After an overflow or an infinity the error is NaN, and the plain sum is the answer.
    return f"(isfinite(a.{error}) ? a.{total} + a.{error} : a.{total})"


def _float_sum(dtype: DType, width: int, scale: str) -> Reducer:
    real, parts = syntax.vector(syntax.scalar_type(dtype), width), syntax.parts(dtype)
    # Adding -0 changes nothing, so the compiler can drop the addition.
    zero, nothing = syntax.splat(dtype, width, "0"), syntax.splat(dtype, width, "-0.0f", "-0.0f")
    fields = [Field("total", dtype, zero, "x"), Field("error", dtype, zero, nothing)]
    merge = [_compensated_merge(real, f"total{p}", f"error{p}") for p in parts]
    totals = [_compensated_total(f"total{p}", f"error{p}") + scale for p in parts]
    return Reducer(fields, merge, [f"return {syntax.from_parts(dtype, totals)};"], dtype)


def _variance(dtype: DType, width: int, root: str) -> Reducer:
    """Takes deviations from the rounded mean. Their sum corrects for that rounding."""
    real, zero = syntax.value_type(dtype, width), syntax.splat(dtype, width, "0")
    fields = [
        Field("total", dtype, zero, "x"),
        Field("squares", dtype, zero, "x * x"),
        Field("error", dtype, zero, f"-{zero}"),
    ]
    merge = ["a.total += b.total;", _compensated_merge(real, "squares", "error")]
    finish = [
        f"const {real} squares = {_compensated_total('squares', 'error')};",
        f"const {real} corrected = fmax(squares - a.total * (a.total / count), {zero});",
        f"return {root}((isfinite(squares) ? corrected : squares) / divisor);",
    ]
    return Reducer(fields, merge, finish, dtype)


def _float_product(dtype: DType, width: int) -> Reducer:
    """Keeps the exponent apart. Else one group could overflow and another underflow: NaN."""
    scalar, ints = syntax.scalar_type(dtype), syntax.vector("int", width)

    def exponent(value: str) -> str:
        size = f"c_larger_part_{scalar}({value})" if dtype.kind == "c" else value
        return f"binary_exponent_{scalar}({size})"

    def scaled(value: str, power: str) -> str:
        return syntax.from_parts(
            dtype, [f"ldexp({value}{p}, {power})" for p in syntax.parts(dtype)]
        )

    fields = [
        Field("value", dtype, syntax.splat(dtype, width, "1"), scaled("x", f"-{exponent('x')}")),
        Field("power", _dtypes.INT32, f"({ints})0", exponent("x")),
    ]
    merge = [
        f"a.value = {ops.row_code('multiply', dtype, width, 'a.value', 'b.value')};",
        f"const {ints} excess = {exponent('a.value')};",
        f"a.value = {scaled('a.value', '-excess')};",
        "a.power = add_sat(add_sat(a.power, b.power), excess);",
    ]
    finish = f"return {scaled('a.value', 'clamp(a.power, -4096, 4096)')};"
    return Reducer(fields, merge, [finish], dtype)


def _search(beats: str, dtype: DType, width: int, place: DType) -> Reducer:
    """The place of the first NaN, else of the first extreme."""
    mask = syntax.mask_type(dtype, width)

    def test(op: str, *operands: str) -> str:
        return f"({ops.row_code(op, dtype, width, *operands)})"

    fields = [
        Field("best", dtype, _extreme(dtype, width, beats == "less"), "x"),
        Field("place", place, _extreme(place, width, True), "place"),
    ]
    merge = [
        # Once a good value has been seen, most vectors can change nothing.
        f"if (all({test(beats, 'a.best', 'b.best')})) return a;",
        f"const {mask} a_nan = {test('isnan', 'a.best')}, b_nan = {test('isnan', 'b.best')};",
        f"const {mask} better = {test(beats, 'b.best', 'a.best')} | (b_nan & ~a_nan);",
        f"const {mask} tied = {test('equal', 'b.best', 'a.best')} | (b_nan & a_nan);",
        f"const {mask} take = better | (tied & convert_{mask}(b.place < a.place));",
        *(
            f"a.{f.name} = {syntax.select(f.dtype, width, 'take', f'b.{f.name}', f'a.{f.name}')};"
            for f in fields
        ),
    ]
    return Reducer(fields, merge, [f"return convert_long{width}(a.place);"], _dtypes.INT64)


@cache
def reducer(name: str, dtype: DType, width: int, place: DType = _dtypes.INT32) -> Reducer:
    """The reducer called `name`, for elements of `dtype`."""
    floating = dtype.kind in "fc"
    match name:
        case "sum" | "mean" if floating:
            return _float_sum(dtype, width, " / divisor" if name == "mean" else "")
        case "sum":
            return _plain("add", dtype, width, syntax.splat(dtype, width, "0"))
        case "prod" if floating:
            return _float_product(dtype, width)
        case "prod":
            return _plain("multiply", dtype, width, syntax.splat(dtype, width, "1"))
        case "var" | "std":
            return _variance(dtype, width, "sqrt" if name == "std" else "")
        case "max" | "min":
            return _plain(f"{name}imum", dtype, width, _extreme(dtype, width, name == "min"))
        case "argmax" | "argmin":
            return _search("greater" if name == "argmax" else "less", dtype, width, place)
    raise ValueError(f"no reducer {name!r} for {dtype}")


class Pass(NamedTuple):
    """One launch of a reduction."""

    name: str
    dtype: DType
    place: DType
    # The expression gives the states that an earlier pass wrote, instead of elements.
    reads_states: bool


def _batch(program: Program, loop: Loop, stage: Pass) -> int:
    """The vectors that an item loads at once. Longer work hides the memory's latency by itself."""
    cost = sum(ops.OPS[op].cost for op, _, *inputs in program if inputs)
    loads = sum(op == LOAD for op, *_ in program)
    light = loop.gpu and not stage.reads_states and loads and cost <= _LIGHT_COST
    return _GPU_BATCH if light else 1


@lru_cache(maxsize=1024)
def reduction_source(
    program: Program, results: tuple[int, ...], loop: Loop, stage: Pass, vectors: int, final: bool
) -> str:
    """A kernel that reduces the values of the instructions in `results`.

    With `vectors` at 0, lanes run along the reduced axes. Otherwise they run across them, and a
    work-item keeps that many states. Unless `final`, the kernel writes each tile's state.
    """
    body = Body(program, loop, short_steps=vectors > 0)
    rule = reducer(stage.name, stage.dtype, loop.width, stage.place)
    inputs = ", ".join(map(body.result, results))
    if final:
        outputs = [(rule.result, "finish(total, count, divisor)")]
    else:
        outputs = [(field.dtype, f"total.{field.name}") for field in rule.fields]
    return source.render(
        "reduce_across.cl" if vectors else "reduce_along.cl",
        body.label(stage.name + (" of parts" if stage.reads_states else "")),
        loop.width,
        body=body,
        spec=loop,
        rule=rule,
        stage=stage,
        element=f"make({inputs})" if stage.reads_states else f"lift({inputs})",
        outputs=outputs,
        vectors=vectors,
        batch=_batch(program, loop, stage),
    )


@cache
def scan_source(
    template: str, name: str, dtype: DType, width: int, of_states: bool, **values: int
) -> str:
    """A kernel that folds each chunk of an axis, and writes its total or every prefix."""
    return source.render(
        f"scan/{template}.cl",
        f"cumulative {name}{' of parts' if of_states else ''} {dtype}",
        width,
        rule=reducer(name, dtype, width),
        stage=Pass(name, dtype, _dtypes.INT32, of_states),
        **values,
    )
