"""Writes docs/coverage.md: how many of NumPy's names jitarray has, and why it lacks the rest."""

import textwrap
from collections import defaultdict
from pathlib import Path

import numpy as np

import jitarray as xp
from jitarray._api.left_out import LEFT_OUT

PAGE = Path(__file__).resolve().parents[1] / "docs" / "coverage.md"
LEFT_OUT_OF_ARRAYS = {
    **dict.fromkeys(("ndarray.ctypes", "ndarray.data"), "addresses in host memory"),
    **dict.fromkeys(("ndarray.getfield", "ndarray.setfield"), "fields of records"),
}


def _public(kind: type) -> list[str]:
    return [name for name in dir(kind) if not name.startswith("_")]


def _spaces() -> dict[str, tuple[object, object, list[str]]]:
    """Ours, NumPy's, and NumPy's names."""
    found: dict[str, tuple[object, object, list[str]]] = {
        "Top-level callables": (xp, np, [k for k in np.__all__ if callable(getattr(np, k))])
    }
    for name in ("linalg", "fft", "random"):
        theirs = getattr(np, name)
        found[f"`{name}`"] = getattr(xp, name), theirs, list(theirs.__all__)
    generators = xp.random.Generator, np.random.Generator
    found["`random.Generator`"] = (*generators, _public(np.random.Generator))
    found["An array's attributes"] = xp.Array, np.ndarray, _public(np.ndarray)
    return found


def _reasons(names: list[str], reasons: dict[str, str]) -> list[str]:
    groups = defaultdict(list)
    for name in sorted(names):
        groups[reasons[name]].append(f"`{name}`")
    return [f"| {why[0].upper()}{why[1:]} | {', '.join(each)} |" for why, each in groups.items()]


def page() -> str:
    version = ".".join(np.__version__.split(".")[:2])
    lines = [
        "# Which of NumPy's names exist",
        "",
        textwrap.fill(
            f"`python -m conformance.coverage` writes this page, here from NumPy {version}. "
            "A name that touches no array's data, such as `issubdtype` or `float32`, is NumPy's "
            "own object.",
            100,
        ),
        "",
        "| Names | In NumPy | In jitarray | Of those, NumPy's own |",
        "|---|---|---|---|",
    ]
    for title, (ours, theirs, names) in _spaces().items():
        present = [name for name in names if hasattr(ours, name)]
        own = sum(getattr(ours, name) is getattr(theirs, name) for name in present)
        lines.append(f"| {title} | {len(names)} | {len(present)} | {own} |")
    lines += ["", "## Left out", ""]
    lines += ["Asking for one raises `AttributeError`. [Porting](porting.md#what-runs-on-the-host)"]
    lines += ["has the way round.", "", "| Why | Names |", "|---|---|"]
    lines += _reasons([name for name in np.__all__ if not hasattr(xp, name)], LEFT_OUT)
    missing = [name for name in _public(np.ndarray) if not hasattr(xp.Array, name)]
    lines += _reasons([f"ndarray.{name}" for name in missing], LEFT_OUT_OF_ARRAYS)
    return "\n".join((*lines, ""))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
