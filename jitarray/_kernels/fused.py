"""The parts that every fused kernel shares: parameters, addressing and the expression itself.

A kernel walks three groups of axes. *Rows* are independent of each other. *Steps* are reduced
axes that it visits one by one. *Lanes* are the axes that a vector runs along, taken as one flat
index. An *operand* is anything with strides: a load, an iota or an output.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from .. import _dtypes
from .._dtypes import FLOAT16, DType
from . import ops, source, syntax

# The leaves of an expression. A table is a buffer that a gather reads at computed addresses,
# and an iota is an operand whose value is its own address.
LOAD, TABLE, IOTA, SCALAR = "load", "table", "iota", "scalar"
# How an operand moves along the lanes.
CONTIGUOUS, BROADCAST, STRIDED = "contiguous", "broadcast", "strided"

# (operation, dtype, *positions of its inputs among the earlier instructions)
Instruction: TypeAlias = tuple[Any, ...]
Program: TypeAlias = tuple[Instruction, ...]


class Loop(NamedTuple):
    """All that a kernel's source knows of its arrays. Sizes and strides arrive as `fields`."""

    gpu: bool
    group_size: int
    width: int
    # A work-item's lanes lie a row of threads apart, which keeps unaligned GPU accesses coalesced.
    spread: bool
    prefetch: bool
    # The tiles form a square grid, and an operand is transposed.
    mirrored: bool
    index_type: str
    row_rank: int
    step_rank: int
    lane_rank: int
    access: tuple[str, ...]
    # Transposed operands that pass through local memory, in square tiles with this side.
    staged: tuple[int, ...]
    side: int
    fields: tuple[str, ...]
    # The fields come in a buffer, since they would exceed the limit on argument bytes.
    fields_in_buffer: bool


def label(program: Program, kind: str) -> str:
    """What a program computes, in a few words."""
    names = [op for op, *_ in program if op not in (LOAD, TABLE, SCALAR)]
    listed = " ".join(names[:8]) + (f" +{len(names) - 8}" if len(names) > 8 else "")
    return f"{kind}({listed}) {program[-1][1]}"


class Body:
    """Writes the code that templates put inside their loops."""

    def __init__(self, program: Program, loop: Loop, short_steps: bool = False) -> None:
        """With `short_steps`, the kernel reads up to a page of each of `at_once` steps."""
        self._short_steps = short_steps
        self.program = program
        self.loop = loop
        self.width = loop.width
        self.aligned = loop.gpu and not loop.spread
        self.apart = "threads_across" if loop.spread else "1"
        strided = [k for k, (op, *_) in enumerate(program) if op in (LOAD, IOTA)]
        self.operand_of = {position: operand for operand, position in enumerate(strided)}
        self.first_output = len(strided)
        parts = {_dtypes.real_part(dtype) for _, dtype, *_ in program}
        self.has_half, self.has_double = FLOAT16 in parts, _dtypes.FLOAT64 in parts

    def label(self, kind: str) -> str:
        """A line that tells this kernel from others."""
        return f"{label(self.program, kind)} x{self.width}"

    def definitions(self) -> list[str]:
        """The source of the users' operations in the program."""
        rows = (
            ops.OPS[op] for op in dict.fromkeys(op for op, _, *inputs in self.program if inputs)
        )
        return [row.definition(self.width) for row in rows if row.definition]

    def parameters(self) -> Iterator[str]:
        """The parameters for the geometry and the leaves, in the order that they are passed."""
        yield (
            "global const Geometry *geometry" if self.loop.fields_in_buffer else "const Geometry g"
        )
        for k, (op, dtype, *_) in enumerate(self.program):
            scalar = syntax.scalar_type(dtype)
            if op in (LOAD, TABLE):
                yield f"global const {scalar} *in{k}"
            if op in (LOAD, TABLE, IOTA):
                yield f"const long offset{k}"
            if op == SCALAR:
                scalar = syntax.scalar_type(_dtypes.working(dtype))
                yield from (f"const {scalar} scalar{k}{p[1:]}" for p in syntax.parts(dtype))

    def prologue(self) -> Iterator[str]:
        """Statements that run once in each work-item."""
        for k, (op, dtype, *_) in enumerate(self.program):
            if op in (LOAD, TABLE):
                yield f"in{k} = {syntax.advance(dtype, f'in{k}', f'offset{k}')};"

    def coordinates(self, group: str, flat: str) -> Iterator[str]:
        """Statements that split a flat index into a coordinate for each axis of a group."""
        rank = getattr(self.loop, f"{group}_rank")
        kind = syntax.vector(self.loop.index_type, self.width if group == "lane" else 1)
        if rank:
            yield f"{kind} {group}0 = {flat};"
        for axis in range(rank - 1, 0, -1):
            # Division by a multiplication and a shift: no CPU divides vectors of integers.
            magic, shift = (f"(u{kind})g.{group}{axis}_{field}" for field in ("magic", "shift"))
            yield f"{kind} {group}{axis} = {group}0;"
            doubled = f"as_u{kind}({group}0 + {group}0)"
            yield f"{group}0 = as_{kind}(mul_hi({doubled}, {magic}) >> {shift});"
            yield f"{group}{axis} -= {group}0 * g.{group}{axis}_size;"

    def _distance(self, operand: int, *groups: str) -> str:
        terms = (
            f"{group}{axis} * g.{group}{axis}_stride{operand}"
            for group in groups
            for axis in range(getattr(self.loop, f"{group}_rank"))
        )
        return " + ".join(terms) or "0"

    def base(self, operand: int, *groups: str) -> str:
        """The address of an operand's first lane in the current row and step."""
        return self._distance(operand, *(groups or ("row", "step")))

    def _lane_addresses(self, operand: int) -> str:
        access = self.loop.access[operand]
        if access == STRIDED:
            return self._distance(operand, "lane")
        return "at" if access == CONTIGUOUS else "(idxs)0"

    def _places(self) -> Iterator[str]:
        """Each lane's index. Those past `end` repeat the first, which no other item can write.

        A branch for the tail declares them again, which keeps their cost out of the other branch.
        """
        numbers = syntax.lane_numbers(self.loop.index_type, self.width)
        yield f"const idxs wanted = i + {numbers} * {self.apart};"
        yield "const idxs at = wanted < end ? wanted : (idxs)i;"

    def lanes(self, full: bool = False) -> Iterator[str]:
        """Statements that place the vector that starts at `i`, which may be known to be `full`."""
        test = "true" if full else f"i + {self.width - 1} * {self.apart} < end"
        yield f"const bool full = {test};"
        yield from self._places()
        if STRIDED in self.loop.access:
            yield from self.coordinates("lane", "at")

    def staged(self) -> list[tuple[int, int, DType]]:
        """The position, operand and dtype of each load that passes through local memory."""
        pairs = self.operand_of.items()
        return [(k, n, self.program[k][1]) for k, n in pairs if n in self.loop.staged]

    def _strided_load(self, k: int, dtype: DType) -> str:
        """Where lanes run across the ends of rows, most vectors still lie within one."""
        width, code = self.width, syntax.gather(dtype, self.width, f"p{k}", f"a{k}")
        if self.loop.gpu or self.loop.lane_rank != 2:
            return code
        numbers = syntax.lane_numbers(self.loop.index_type, width)
        whole = syntax.load_vector(dtype, width, syntax.advance(dtype, f"p{k}", f"a{k}.s0"), False)
        return f"all(a{k} == a{k}.s0 + {numbers}) ? {whole} : {code}"

    def _loads(self) -> Iterator[str]:
        whole: list[str] = []
        partial = [f"    {line}" for line in self._places()]
        for k, operand in self.operand_of.items():
            op, dtype = self.program[k]
            if op != LOAD:
                continue
            access, width = self.loop.access[operand], self.width
            name, start = syntax.value_type(dtype, width), self.base(operand)
            if operand in self.loop.staged:
                yield f"const idxs a{k} = (at - left) * {self.loop.side + 1} + (row - first_row);"
                yield f"const {name} v{k} = {syntax.gather(dtype, width, f'staged{k}', f'a{k}')};"
                continue
            pointer = syntax.advance(dtype, f"in{k}", start)
            yield f"global const {syntax.scalar_type(dtype)} *p{k} = {pointer};"
            if access == BROADCAST:
                yield f"const {name} v{k} = {syntax.load_one(dtype, width, f'p{k}', '0')};"
            elif access == STRIDED:
                yield f"const idxs a{k} = {self._lane_addresses(operand)};"
                yield f"const {name} v{k} = {self._strided_load(k, dtype)};"
            elif self.loop.spread:
                yield f"const {name} v{k} = {syntax.gather(dtype, width, f'p{k}', 'at')};"
            else:
                yield f"{name} v{k};"
                first = syntax.advance(dtype, f"p{k}", "i")
                if self.loop.prefetch:
                    stride = f"g.step{self.loop.step_rank - 1}_stride{operand}"
                    jump = f"(long){stride} * at_once" if self._short_steps else ""
                    whole += (f"    {line}" for line in syntax.prefetch(dtype, width, first, jump))
                whole.append(f"    v{k} = {syntax.load_vector(dtype, width, first, self.aligned)};")
                partial.append(f"    v{k} = {syntax.gather(dtype, width, f'p{k}', 'at')};")
        if whole:
            yield from ("if (full) {", *whole, "} else {", *partial, "}")

    def result(self, k: int) -> str:
        """The value of instruction k, for another instruction, a store or a reducer."""
        op, dtype, *_ = self.program[k]
        if op == TABLE:
            return f"in{k}"
        # Memory that is shared, or viewed as another dtype, may hold any byte for true.
        if dtype is _dtypes.BOOL and op in (LOAD, "gather"):
            return f"min(v{k}, (uchar{self.width})1)"
        return f"v{k}"

    def values(self) -> Iterator[str]:
        """Statements that leave the result of instruction k in `vk`.

        The tail of an array runs the same vector code as the rest. Some drivers' scalar functions
        round differently, so a scalar tail would make a value depend on its place.
        """
        yield from self._loads()
        width = self.width
        for k, (op, dtype, *inputs) in enumerate(self.program):
            name = syntax.value_type(dtype, width)
            if op in (LOAD, TABLE):
                continue
            if op == SCALAR:
                parts = (f"scalar{k}{p[1:]}" for p in syntax.parts(dtype))
                code = syntax.splat(_dtypes.working(dtype), width, *parts)
                code = f"to_half({code})" if dtype is FLOAT16 else code
            elif op == IOTA:
                operand = self.operand_of[k]
                address = f"{self.base(operand)} + {self._lane_addresses(operand)}"
                code = f"convert_{name}({address}) + ({name})({syntax.scalar_type(dtype)})offset{k}"
            else:
                names = [self.result(j) for j in inputs]
                code = ops.expression(op, self.program[inputs[0]][1], dtype, width, names)
            yield f"const {name} v{k} = {code};"

    def scatter(
        self, dtype: DType, pointer: str, addresses: str, value: str, skip_negative: bool = False
    ) -> Iterator[str]:
        """Statements that store each lane that lies before `end` at an address of its own."""
        for k in range(self.width):
            address = syntax.lane(addresses, k)
            guard = f"{syntax.lane('wanted', k)} < end" + skip_negative * f" && {address} >= 0"
            yield f"if ({guard}) {{ {syntax.store_one(dtype, pointer, address, value, k)} }}"

    def store(self, operand: int, dtype: DType, output: str, value: str) -> Iterator[str]:
        """Statements that store a vector to an output operand."""
        pointer = syntax.advance(dtype, output, self.base(operand, "row"))
        yield "{"
        yield f"    global {syntax.scalar_type(dtype)} *p = {pointer};"
        if self.loop.access[operand] == CONTIGUOUS and not self.loop.spread:
            first = syntax.advance(dtype, "p", "i")
            store = syntax.store_vector(dtype, self.width, first, value, self.aligned)
            yield f"    if (full) {{ {store} }} else {{"
            yield from (f"        {line}" for line in self._places())
        else:
            yield "    {"
        yield f"        const idxs a = {self._lane_addresses(operand)};"
        yield from (f"        {line}" for line in self.scatter(dtype, "p", "a", value))
        yield from ("    }", "}")


@lru_cache(maxsize=1024)
def elementwise_source(program: Program, results: tuple[int, ...], loop: Loop) -> str:
    """A kernel that writes the values of the instructions in `results`, one output each."""
    body = Body(program, loop)
    outputs = [(program[k][1], body.result(k)) for k in results]
    label = body.label("map")
    return source.render(
        "elementwise.cl", label, loop.width, body=body, spec=loop, outputs=outputs, addresses=None
    )


@lru_cache(maxsize=1024)
def scatter_source(program: Program, value: int, address: int, loop: Loop) -> str:
    """A kernel that stores one instruction's values at another's, skipping negative addresses."""
    body = Body(program, loop)
    outputs = [(program[value][1], body.result(value))]
    return source.render(
        "elementwise.cl",
        body.label("scatter"),
        loop.width,
        body=body,
        spec=loop,
        outputs=outputs,
        addresses=f"v{address}",
    )
