"""Turns a template in cl/ into a whole program, with the helper functions that it calls."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from .._dtypes import DType
from . import helpers, syntax

_FOLDER = Path(__file__).parent / "cl"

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


def render(template: str, label: str, width: int, **values: Any) -> str:
    """The program for a template. `label` names it in `profile` and `explain`."""
    body = _templates.get_template(template).render(width=width, **values)
    code = helpers.called_by(body, width) + body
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
