"""Local maxima, and their prominences and widths."""

import math
from collections.abc import Sized
from typing import Any

import numpy as np

from ...._array import Array
from ...._dtypes import INT64
from ...._errors import warn
from ...._routines import peaks as routine
from ...arguments import ArrayLike, device_among, view_of
from ...creation import zeros
from ...elementwise import maximum, minimum
from ...joining import append, concatenate
from ...mathematical import clip
from ...searching import flatnonzero, searchsorted, where
from ...sorting import argsort, sort
from ..host import replaces, theirs
from .arguments import as_type, companion, promoted

# Fewer peaks are thinned in turn, and so are those of which a round side by side decides few.
_FEW_PEAKS, _LEAST_SHARE = 256, 1 / 8


def _vector(name: str, label: str, values: ArrayLike, *others: Any) -> Array:
    x = Array(view_of(name, values, device_among(name, (values, *others))))
    if x.ndim != 1:
        raise ValueError(f"{name}: {label} must be a vector, got shape {x.shape}")
    return x


def _heights(name: str, values: ArrayLike, *others: Any) -> Array:
    x = _vector(name, "x", values, *others)
    return as_type(x, promoted(name, x.real, np.float64))


def _places(name: str, label: str, values: ArrayLike, x: Array) -> Array:
    places = _vector(name, label, values, x)
    if places.size and not np.can_cast(places.dtype, INT64):
        raise TypeError(f"{name}: {label} must be integers, not {places.dtype}")
    places = as_type(places, INT64)
    if (outside := (places < 0) | (places >= x.size)).any():
        raise ValueError(f"{name}: {label} has {places[outside][0]}, beyond {x.size} samples")
    return places


def _warn_of_zeros(name: str, label: str, values: Array) -> None:
    if (values == 0).any():
        category = theirs("scipy.signal._peak_finding_utils").PeakPropertyWarning
        # SciPy's words come first, since programs filter this warning by them.
        warn(f"some peaks have a {label} of 0 in {name}", category)


def _prominences(
    name: str, x: Array, terrain: routine.Terrain, peaks: Array, wlen: Any
) -> tuple[Array, Array, Array]:
    if wlen is not None and not wlen > 1:
        raise ValueError(f"{name}: wlen must be over 1, got {wlen}")
    reach = x.size if wlen is None else math.ceil(min(wlen, 2 * x.size)) // 2
    limits = maximum(peaks - reach, 0), minimum(peaks + reach, x.size - 1)
    left, right = (Array(terrain.walk(peaks._view, limits[k]._view, 2 * k - 1)) for k in (0, 1))
    prominences = x[peaks] - maximum(x[left], x[right])
    _warn_of_zeros(name, "prominence", prominences)
    return prominences, left, right


def _widths(
    name: str, x: Array, terrain: routine.Terrain, peaks: Array, rel_height: float,
    prominences: Array, *bases: Array,
) -> tuple[Array, ...]:  # fmt: skip
    if rel_height < 0:
        raise ValueError(f"{name}: rel_height must not be negative, got {rel_height}")
    levels, crossings = x[peaks] - prominences * float(rel_height), []
    for step, limits in zip((-1, 1), bases):
        places = Array(terrain.walk(peaks._view, limits._view, step, levels._view))
        below = x[places]
        rise = x[clip(places - step, 0, x.size - 1)] - below
        share = where((below < levels) & (rise != 0), (levels - below) / rise, 0)
        crossings.append(as_type(places, x.dtype) - step * share)
    widths = crossings[1] - crossings[0]
    _warn_of_zeros(name, "width", widths)
    return widths, levels, *crossings


@replaces("scipy.signal")
def peak_prominences(
    x: ArrayLike, peaks: ArrayLike, wlen: float | None = None
) -> tuple[Array, Array, Array]:
    """How far each peak stands above the higher of its two bases, and where those lie."""
    name = "peak_prominences"
    x = _heights(name, x, peaks)
    return _prominences(name, x, routine.Terrain(x._view), _places(name, "peaks", peaks, x), wlen)


@replaces("scipy.signal")
def peak_widths(
    x: ArrayLike, peaks: ArrayLike, rel_height: float = 0.5, prominence_data: Any = None,
    wlen: float | None = None,
) -> tuple[Array, ...]:  # fmt: skip
    """Each peak's width at `rel_height` of its prominence down; that level; and both crossings."""
    name = "peak_widths"
    x = _heights(name, x, peaks)
    peaks, terrain = _places(name, "peaks", peaks, x), routine.Terrain(x._view)
    if prominence_data is None:
        return _widths(
            name, x, terrain, peaks, rel_height, *_prominences(name, x, terrain, peaks, wlen)
        )
    if any(each is None for each in prominence_data):
        raise TypeError(f"{name}: prominence_data must be three arrays, got {prominence_data}")
    prominences = _heights(name, prominence_data[0], x)
    left, right = (_places(name, "prominence_data", each, x) for each in prominence_data[1:])
    if (sizes := {each.size for each in (prominences, left, right)}) != {peaks.size}:
        raise ValueError(f"{name}: prominence_data of sizes {sizes} doesn't fit {peaks.size} peaks")
    if (astray := (peaks < left) | (peaks > right)).any():
        raise ValueError(f"{name}: the peak at {peaks[astray][0]} isn't between its bases")
    return _widths(name, x, terrain, peaks, rel_height, prominences, left, right)


def _tops(x: Array) -> tuple[Array, Array]:
    """The first and last places of each run of equal samples that has lower ones on both sides."""
    before, own, after = x[:-2], x[1:-1], x[2:]
    left = flatnonzero((before < own) & (own >= after)) + 1
    is_flat = x[left] == x[left + 1]
    if not is_flat.any():
        return left, left.copy()
    ends = append(flatnonzero((before == own) & (own != after)) + 1, x.size - 1)
    right = where(is_flat, ends[searchsorted(ends, left)], left)
    falls = x[minimum(right + 1, x.size - 1)] < x[right]
    return left[falls], right[falls]


def _spaced(x: Array, peaks: Array, distance: int) -> Array:
    """The peaks that stay when each in turn, from the highest, drops those within `distance`."""
    kept, in_turn = [peaks[:0]], False
    while peaks.size:
        heights, count = x[peaks], peaks.size
        order = argsort(heights, stable=True)._view if in_turn or count < _FEW_PEAKS else None
        fates = Array(routine.thin(peaks._view, heights._view, distance, order))
        kept.append(peaks[fates == routine.KEPT])
        peaks = peaks[fates == routine.UNDECIDED]
        in_turn = count - peaks.size < _LEAST_SHARE * count
    return sort(concatenate(kept))


def _within(x: Array, peaks: Array, interval: Any, least: Array, greatest: Array) -> Array:
    """Whether values meet a lower bound, or a pair of bounds. An array has one for each sample."""
    is_pair = (
        isinstance(interval, Sized)
        and getattr(interval, "shape", None) != ()
        and len(interval) == 2
    )
    keep = ~zeros(peaks.shape, bool, device=x.device)
    for bound, is_upper in zip(interval if is_pair else [interval], (False, True)):
        if isinstance(bound, Array | np.ndarray) and bound.ndim:
            if bound.size != x.size:
                raise ValueError(f"find_peaks: {bound.size} bounds don't fit {x.size} samples")
            bound = companion("find_peaks", x, bound)[peaks]
        if bound is not None:
            keep &= greatest <= bound if is_upper else least >= bound
    return keep


@replaces("scipy.signal")
def find_peaks(
    x: ArrayLike, height: Any = None, threshold: Any = None, distance: float | None = None,
    prominence: Any = None, width: Any = None, wlen: float | None = None, rel_height: float = 0.5,
    plateau_size: Any = None,
) -> tuple[Array, dict[str, Array]]:  # fmt: skip
    """The local maxima that meet every condition, and the properties that were measured.

    Of equal peaks within `distance` of each other, the later is kept. SciPy leaves that open.
    """
    name = "find_peaks"
    x = _heights(name, x)
    if distance is not None and not distance >= 1:
        raise ValueError(f"{name}: distance must be at least 1, got {distance}")
    left, right = _tops(x)
    found = {"peaks": (left + right) >> 1}

    def keep(which: Array) -> Array:
        found.update({key: values[which] for key, values in found.items()})
        return found["peaks"]

    peaks = found["peaks"]
    if plateau_size is not None:
        found.update(plateau_sizes=(sizes := right - left + 1), left_edges=left, right_edges=right)
        peaks = keep(_within(x, peaks, plateau_size, sizes, sizes))
    if height is not None:
        found["peak_heights"] = heights = x[peaks]
        peaks = keep(_within(x, peaks, height, heights, heights))
    if threshold is not None:
        drops = [x[peaks] - x[peaks + step] for step in (-1, 1)]
        found.update(left_thresholds=drops[0], right_thresholds=drops[1])
        peaks = keep(_within(x, peaks, threshold, minimum(*drops), maximum(*drops)))
    if distance is not None:
        peaks = keep(searchsorted(peaks, _spaced(x, peaks, math.ceil(min(distance, x.size)))))
    if prominence is not None or width is not None:
        terrain, keys = routine.Terrain(x._view), ("prominences", "left_bases", "right_bases")
        found.update(zip(keys, _prominences(name, x, terrain, peaks, wlen)))
    if prominence is not None:
        peaks = keep(_within(x, peaks, prominence, found["prominences"], found["prominences"]))
    if width is not None:
        measures = _widths(name, x, terrain, peaks, rel_height, *(found[key] for key in keys))
        found.update(zip(("widths", "width_heights", "left_ips", "right_ips"), measures))
        keep(_within(x, peaks, width, found["widths"], found["widths"]))
    return found.pop("peaks"), found
