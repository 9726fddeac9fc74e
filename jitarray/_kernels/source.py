"""Turns a template in cl/ into a whole program, with the helper functions that it calls.

The helpers in cl/helpers are written once, with the type names of `_generic_names`. A call to
`name_float` or `name_uint` brings in a copy of `name` for that type, at the kernel's width.
A decimal literal takes that type's precision, and `#if BITS == 32` keeps one of its two branches.
"""

import re
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from .. import _dtypes
from .._dtypes import DType
from . import syntax

_FOLDER = Path(__file__).parent / "cl"
_DTYPES = {syntax.scalar_type(d): d for d in _dtypes.ALL if d.kind in "iuf"}
_DEFINITION = re.compile(r"^static [^(]*?(\w+)\(.*?^}$", re.MULTILINE | re.DOTALL)
_COMMENT = re.compile(r" *//.*")
_WORD = re.compile(r"\b[A-Za-z]\w*")
_LITERAL = re.compile(r"(?<![\w.])(\d+\.\d+(e[-+]?\d+)?|\d+e[-+]?\d+)(?![\w.])")
_PRECISIONS = re.compile(r"^#if BITS == 32\n(.*?)^#else\n(.*?)^#endif\n", re.MULTILINE | re.DOTALL)
_CONSTANTS = ("PI", "PI_2", "LN2", "LOG2E", "LOG10E", "SQRT2", "SQRT1_2")
_CALL = re.compile(rf"\b(\w+)_({'|'.join(_DTYPES)})\(")

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
    extensions=["jinja2.ext.do"],
)
_templates.globals["syntax"] = syntax


@cache
def _helpers() -> dict[str, str]:
    texts = (path.read_text(encoding="utf-8") for path in (_FOLDER / "helpers").glob("*.cl"))
    return {found[1]: found[0] for text in texts for found in _DEFINITION.finditer(text)}


def _generic_names(dtype: DType, width: int) -> dict[str, str]:
    scalar, mask = syntax.scalar_type(dtype), syntax.mask_type(dtype, width)
    types = {
        "T": syntax.vector(scalar, width),
        "MASK": mask,
        "UNSIGNED": f"u{mask}",
        "INT": syntax.vector("int", width),
        "LONG": syntax.vector("long", width),
        "ULONG": syntax.vector("ulong", width),
    }
    limits, suffix = ("FLT", "_F") if scalar == "float" else ("DBL", "")
    return {
        **types,
        **{f"{how}_{k}": f"{how}_{name}" for k, name in types.items() for how in ("as", "convert")},
        **{name: f"{name}_{scalar}" for name in _helpers()},
        **{name: f"M_{name}{suffix}" for name in _CONSTANTS},
        "COMPLEX": f"complex_{scalar}",
        "PAIRS": f"{scalar}{2 * width}",
        "BITS": str(8 * dtype.itemsize),
        "LARGEST": f"{limits}_MAX",
        "SMALLEST": f"{limits}_MIN",
        "EPSILON": f"{limits}_EPSILON",
    }


@cache
def _instance(name: str, scalar: str, width: int) -> str:
    names = _generic_names(_DTYPES[scalar], width)
    text = _COMMENT.sub("", _helpers()[name])
    text = _PRECISIONS.sub(r"\1" if names["BITS"] == "32" else r"\2", text)
    if scalar == "float":
        text = _LITERAL.sub(r"\1f", text)
    return _WORD.sub(lambda word: names.get(word[0], word[0]), text)


def _link(code: str, width: int, linked: dict[str, None]) -> None:
    """Add the helpers that `code` calls to `linked`, each after those that it calls itself."""
    for name, scalar in dict.fromkeys(_CALL.findall(code)):
        if name in _helpers() and (text := _instance(name, scalar, width)) not in linked:
            _link(text.partition("{")[2], width, linked)
            linked[text] = None


def render(template: str, label: str, width: int, **values: Any) -> str:
    """The program for a template. `label` names it in `profile` and `explain`."""
    body = _templates.get_template(template).render(width=width, **values)
    linked: dict[str, None] = {}
    _link(body, width, linked)
    code = "\n\n".join((*linked, body))
    # Without contraction, fused and step-by-step evaluation round alike.
    header = [f"// {label}", "#pragma OPENCL FP_CONTRACT OFF"]
    if "double" in code:
        header.append("#pragma OPENCL EXTENSION cl_khr_fp64 : enable")
    for scalar in ("float", "double"):
        if f"complex_{scalar}" in code:
            parts = syntax.vector(scalar, width)
            header.append(f"typedef struct {{ {parts} re, im; }} complex_{scalar};")
    return "\n".join((*header, "", code, ""))


@cache
def fixed(name: str, dtype: DType, width: int = 1, **values: int) -> str:
    """The program for a hand-written kernel, whose template takes a dtype and a few numbers."""
    return render(f"{name}.cl", f"{name} {dtype}", width, dtype=dtype, **values)
