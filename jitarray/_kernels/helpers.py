"""Finds the functions of cl/helpers that a kernel calls.

They are plain OpenCL C, written once with the names of `_meanings`, which the compiler's own
preprocessor replaces. A call to `name_float` or `name_uint` brings in `name` for that type, at the
kernel's width. A literal needs an `f`, or `REAL` around it if a float can't hold it, since a device
may lack doubles.
"""

from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from string import punctuation

from .. import _dtypes
from . import syntax

_FOLDER = Path(__file__).parent / "cl" / "helpers"
_DTYPES = {syntax.scalar_type(d): d for d in _dtypes.ALL if d.kind in "iuf"}
_CONSTANTS = ("PI", "PI_2", "LN2", "LOG2E", "LOG10E", "SQRT2", "SQRT1_2")
# Parts code into its words. One that is called keeps its bracket.
_SPACED = str.maketrans({**dict.fromkeys(punctuation, " "), "_": "_", "(": "( "})


@cache
def _definitions() -> dict[str, str]:
    """Each helper's text, without comments."""
    found = {}
    for path in _FOLDER.glob("*.cl"):
        lines = path.read_text(encoding="utf-8").splitlines()
        code = "\n".join(filter(None, (line.partition("//")[0].rstrip() for line in lines)))
        for rest in code.split("static ")[1:]:
            found[rest.partition("(")[0].split()[-1]] = f"static {rest.strip()}"
    return found


@cache
def _meanings(scalar: str, width: int) -> dict[str, str]:
    dtype = _DTYPES[scalar]
    mask = syntax.mask_type(dtype, width)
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
        **{name: f"{name}_{scalar}" for name in _definitions()},
        **{name: f"M_{name}{suffix}" for name in _CONSTANTS},
        "COMPLEX": f"complex_{scalar}",
        "PAIRS": f"{scalar}{2 * width}",
        "BITS": str(8 * dtype.itemsize),
        "LARGEST": f"{limits}_MAX",
        "SMALLEST": f"{limits}_MIN",
        "EPSILON": f"{limits}_EPSILON",
        "REAL": "x##f" if scalar == "float" else "x",
    }


def _words(code: str) -> list[str]:
    return list(dict.fromkeys(code.translate(_SPACED).split()))


def _add_called(code: str, scalar: str, called: dict[tuple[str, str], None]) -> None:
    """Add the helpers that `code` calls, each after those that it calls itself.

    A call that names no type means `scalar`.
    """
    for word in _words(code):
        name, kind = word[:-1], scalar
        if name not in _definitions():
            name, _, kind = name.rpartition("_")
        is_helper = word[-1] == "(" and name in _definitions() and kind in _DTYPES
        if is_helper and (name, kind) not in called:
            _add_called(_definitions()[name].partition("{")[2], kind, called)
            called[name, kind] = None


def called_by(code: str, width: int) -> str:
    """The definitions that `code` needs before it."""
    called: dict[tuple[str, str], None] = {}
    _add_called(code, "", called)
    lines = []
    for scalar, keys in groupby(called, itemgetter(1)):
        text = "\n".join(_definitions()[name] for name, _ in keys)
        meanings = _meanings(scalar, width)
        names = sorted({word.removesuffix("(") for word in _words(text)} & meanings.keys())
        lines += [f"#define {name}{'(x)' * (name == 'REAL')} {meanings[name]}" for name in names]
        lines += [text, *(f"#undef {name}" for name in names), ""]
    return "".join(f"{line}\n" for line in lines)
