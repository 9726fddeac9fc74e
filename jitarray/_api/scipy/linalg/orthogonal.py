"""The QR factorisation, with or without column pivoting."""

from typing import Any

from ...._array import Array
from ...._errors import warn
from ...._routines.gather import take_along
from ...._routines.linalg.scaling import safe_scale, scaled
from ... import elementwise as ew
from ...arguments import ArrayLike
from ...creation import zeros_like
from ...linalg.qr import qr as unpivoted
from ...matrices import triu
from ...ranges import arange
from ...searching import where
from ..host import replaces
from .arguments import matrices, stacked

_UNSET: Any = object()


def _taken(x: Array, places: Array) -> Array:
    """The same columns of each row."""
    return Array(take_along(x._view, places[:, None]._view, 2))


def _column_order(a: Array) -> Array:
    """For a stack, the order in which each column has the most left beside those before it."""
    count, rows, columns = a.shape
    order = zeros_like(a, "int32", shape=(count, 1, columns)) + arange(columns, device=a.device)
    rest = Array(scaled(a._view, safe_scale(a._view))) if a.size else a
    for step in range(min(rows, columns - 1) if a.size else 0):
        squares = (rest * rest.conj()).real.sum(axis=1)
        best, places = squares.argmax(axis=1)[:, None], arange(columns - step, device=a.device)
        places = where(places == 0, best, where(places == best, 0, places))
        order[..., step:] = _taken(order[..., step:], places)
        # Householder's reflector clears the chosen column.
        v, others = _taken(rest, best), _taken(rest, places[:, 1:])
        size, top = ew.sqrt(squares.max(axis=1))[:, None, None], v[:, :1].copy()
        v[:, :1] += where(top == 0, 1, ew.sign(top)) * size
        along = (v.conj() * others).sum(axis=1, keepdims=True) / (size * (size + abs(top)))
        rest = others[:, 1:] - v[:, 1:] * where(size == 0, 0, along)
    return order[:, 0]


@replaces("scipy.linalg")
def qr(
    a: ArrayLike, overwrite_a: bool = False, lwork: Any = _UNSET, mode: str = "full",
    pivoting: bool = False, check_finite: bool = True,
) -> tuple[Any, ...]:  # fmt: skip
    """Q and R, "full" or "economic"; "r" alone; or "raw" reflectors and R. Then any pivots."""
    if mode not in ("full", "qr", "r", "economic", "raw"):
        raise ValueError(f"qr: mode must be 'full', 'r', 'economic' or 'raw', got {mode!r}")
    x = matrices("qr", a, check_finite, square=False)
    if lwork is not _UNSET:
        if lwork not in (None, -1) and lwork <= x.shape[-2]:
            raise ValueError(f"qr: {lwork=} is too small for shape {x.shape}")
        warn("qr: lwork has no effect, and SciPy is dropping it", DeprecationWarning)
    pivots = []
    if pivoting:
        order = _column_order(stack := stacked(x, x.shape[:-2]))
        x = _taken(stack, order).reshape(x.shape)
        pivots.append(order.astype("int32").reshape(*x.shape[:-2], x.shape[-1]))
    if mode not in ("r", "raw"):
        return *unpivoted(x, "reduced" if mode == "economic" else "complete"), *pivots
    packed, factors = unpivoted(x, "raw")
    if mode == "r":
        return triu(packed.mT), *pivots
    # In LAPACK's layout, for the routines that take reflectors.
    reflectors = packed.copy(order="C").mT
    return (reflectors, factors), triu(reflectors[..., : factors.shape[-1], :]), *pivots
