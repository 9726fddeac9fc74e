"""Turns a user's OpenCL C function into a row of the table of operations."""

import hashlib
import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from .. import _dtypes
from .._dtypes import BOOL, DType
from . import ops, syntax

# T stands for the dtype that its arguments promote to, and F for a floating one.
GENERIC_TYPES = ("T", "F")
FIXED_TYPES = {"bool": BOOL} | {
    syntax.scalar_type(dtype): dtype for dtype in _dtypes.ALL if dtype.kind in "iuf"
}
# Keeps one operation well inside the limit on a kernel's argument bytes.
MAX_PARAMETERS = 16

_START = "// The user's source:"
_PLACE = re.compile(r"[^\s:]+:(\d+):(?=\d+)")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\\n)*.*", re.MULTILINE)
_MACRO = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)", re.MULTILINE)
_HEAD = re.compile(
    r"((?:unsigned\s+)?\w+)[\s*]+(?!(?:if|for|while|switch)\b)(\w+)\s*\(([^()]*)\)\s*\{"
)
_ATTRIBUTE = re.compile(r"__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)")
_BRACKETED = re.compile(r"\([^()]*\)|\{[^{}]*\}|\[[^\[\]]*\]")
_DECLARED = re.compile(r"\b(?!__)([A-Za-z_]\w*)\s*[@=;,]")


class Function(NamedTuple):
    """A user's source, and the head of its last function."""

    text: str
    name: str
    parameters: tuple[str, ...]
    # The type name of each parameter, then of the result.
    types: tuple[str, ...]
    vectorized: bool


def _type_name(declaration: str) -> str:
    return "".join(word for word in declaration.split() if word != "const").replace("nsigned", "")


def _has_later_body(rest: str) -> bool:
    """Whether another function follows the one whose body starts `rest`."""
    depths = accumulate(
        (1 if brace == "{" else -1 for brace in re.findall("[{}]", rest)), initial=1
    )
    return (0, 1) in pairwise(depths)


def parse(source: str, vectorized: bool) -> Function:
    """Read the head of the last function. The compiler judges the rest."""
    text = _COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), source)
    code = _ATTRIBUTE.sub("", _DIRECTIVE.sub("", text))
    heads = list(_HEAD.finditer(code))
    if not heads or _has_later_body(code[heads[-1].end() :]) or re.search(r"\b(__)?kernel\b", code):
        raise ValueError(
            "custom_op: the source must end with a plain function of one element, "
            "such as 'T twice(T x) { return x + x; }'"
        )
    result, name, listed = heads[-1].groups()
    pairs = [" ".join(parameter.split()).rpartition(" ") for parameter in listed.split(",")]
    types = tuple(map(_type_name, (*(pair[0] for pair in pairs), result)))
    allowed = (*GENERIC_TYPES, *(() if vectorized else FIXED_TYPES))
    if not set(types) <= set(allowed) or not all(pair[2].isidentifier() for pair in pairs):
        raise ValueError(
            f"custom_op: in '{result} {name}({listed})', the result and each parameter must "
            f"have one of the types {', '.join(allowed)}"
        )
    if len(pairs) > MAX_PARAMETERS:
        raise ValueError(f"custom_op: {len(pairs)} parameters exceed the limit of {MAX_PARAMETERS}")
    return Function(text, name, tuple(pair[2] for pair in pairs), types, vectorized)


def _global_names(text: str) -> list[str]:
    """The functions, constants and types that a source declares outside any function."""
    text, found = _ATTRIBUTE.sub("", _DIRECTIVE.sub("", text)), 1
    while found:
        text, found = _BRACKETED.subn("@", text)
    return list(dict.fromkeys(_DECLARED.findall(re.sub(r"=[^;,]*", "=", text))))


def _definition(
    function: Function, generic: dict[str, DType], dtypes: Sequence[DType], entry: str, width: int
) -> str:
    """The user's source under private names, and `entry`, which applies it to vectors."""
    lanes = width if function.vectorized else 1
    macros = {name: f"{entry}_{name}" for name in (function.name, *_global_names(function.text))}
    for name, dtype in generic.items():
        is_scalar_bool = dtype is BOOL and not function.vectorized
        macros[name] = "bool" if is_scalar_bool else syntax.value_type(dtype, lanes)
    private = dict.fromkeys((*macros, *_MACRO.findall(function.text)))
    *inputs, result = (syntax.value_type(dtype, width) for dtype in dtypes)
    names = [f"a{k}" for k in range(len(inputs))]

    def call(arguments: Sequence[str]) -> str:
        return f"{macros[function.name]}({', '.join(arguments)})"

    if function.vectorized:
        value = call(names)
        value = f"min({value}, ({result})1)" if dtypes[-1] is BOOL else value
    else:
        each = (call([syntax.lane(name, k) for name in names]) for k in range(width))
        scalar = syntax.scalar_type(dtypes[-1])
        value = f"({result})({', '.join(f'({scalar}){lane}' for lane in each)})"
    return "\n".join(
        (
            # A driver may have macros with the same names: PoCL's built-in functions are such.
            *(f'#pragma push_macro("{name}")' for name in private),
            *(f"#define {name} {meaning}" for name, meaning in macros.items()),
            _START,
            function.text,
            *(f'#undef {name}\n#pragma pop_macro("{name}")' for name in private),
            "#pragma OPENCL FP_CONTRACT OFF",
            f"static {result} {entry}({', '.join(map(' '.join, zip(inputs, names)))})",
            f"{{ return {value}; }}",
        )
    )


def register(function: Function, generic: dict[str, DType], dtypes: Sequence[DType]) -> str:
    """The name of the row that runs `function` with these dtypes, the last being the result's."""
    digest = hashlib.sha256(repr((function, generic, dtypes)).encode()).hexdigest()
    entry = f"{function.name}_{digest[:12]}"
    generic = {name: _dtypes.working(dtype) for name, dtype in generic.items()}
    working = [_dtypes.working(dtype) for dtype in dtypes]

    def converted(dtype: DType, value: str, how: str) -> str:
        return f"{how}_half({value})" if dtype is _dtypes.FLOAT16 else value

    operands = (converted(dtype, f"{{{k}}}", "from") for k, dtype in enumerate(dtypes[:-1]))
    code = converted(dtypes[-1], f"{entry}({', '.join(operands)})", "to")
    ops.OPS[entry] = ops.Op(
        None,
        {dtypes[0].kind: code},
        ops.COSTLY,
        definition=lambda width: _definition(function, generic, working, entry, width),
    )
    return entry


def probe_source(op: str) -> str:
    """The least program that holds a registered row's code."""
    definition = ops.OPS[op].definition
    assert definition
    return f"// check of {op}\nkernel void probe(global int *unused) {{ }}\n{definition(8)}\n"


def in_users_terms(log: str, function: Function, probe: str) -> str:
    """A compiler's log with the user's line numbers, and a listing. NVIDIA ignores `#line`."""
    before, lines = probe.partition(_START)[0].count("\n") + 1, function.text.split("\n")

    def renumbered(place: re.Match[str]) -> str:
        number = int(place[1]) - before
        return f"{function.name}:{number}:" if 1 <= number <= len(lines) else place[0]

    listing = (f"{number:4} | {line}" for number, line in enumerate(lines, 1))
    return "\n".join((_PLACE.sub(renumbered, log), "", *listing))
