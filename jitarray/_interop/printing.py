"""An array as text, in NumPy's format."""

import sys

import numpy as np

from .._api import registry
from .._engine.nodes import View
from .._routines.host import to_host
from .._routines.join import concat
from .._routines.shape import narrow

# Past this many bytes, fetching only the elements that are shown is worth the kernels.
_LARGE = 1 << 26


def _edges(view: View, count: int) -> View:
    """Both ends of each axis, and one element between them for NumPy to leave out."""
    for axis, size in enumerate(view.shape):
        if size > 2 * count + 1:
            ends = narrow(view, axis, 0, count + 1), narrow(view, axis, size - count, size)
            view = concat("repr", ends, axis)
    return view


def text_of(view: View, as_code: bool) -> str:
    """What `repr` gives if `as_code`, else what `str` gives."""
    options = np.get_printoptions()
    shortened = view.size > options["threshold"]
    shown = to_host(
        _edges(view, options["edgeitems"]) if shortened and view.nbytes > _LARGE else view
    )
    with np.printoptions(threshold=0 if shortened else sys.maxsize):
        if not as_code:
            return str(shown)
        if registry.stands_in_for_numpy:
            return repr(shown).replace(f"shape={shown.shape}", f"shape={view.shape}")
        elements = np.array2string(shown, separator=", ", prefix="Array(")
    shape = f", shape={view.shape}" if shortened or (not view.size and view.ndim > 1) else ""
    return f"Array({elements}{shape}, dtype={view.dtype})"
