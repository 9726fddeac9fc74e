"""Distance transforms: how far each element is from the nearest that is 0."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .... import _layout
from ...._array import Array
from ...._dtypes import BOOL, INT32, UINT32, DType
from ...._engine.nodes import View
from ...._engine.record import copy
from ...._errors import Unsupported
from ...._routines.elementwise import apply, cast
from ...._routines.host import constant
from ...._routines.join import stack
from ...._routines.nearest_zeros import nearest_zeros
from ...._routines.ranges import iota
from ...._routines.shape import reshape
from ...._routines.splines import precision
from ...arguments import ArrayLike, check_target, view_of
from ...manipulation import flip
from .arguments import Output, delivered, is_array, per_axis, public
from .objects import countable

_METRICS = dict.fromkeys(("taxicab", "cityblock", "manhattan"), "taxicab") | {
    "chessboard": "chessboard"
}


class _Results:
    """Which of the distances and the indices a call asks for, and the arrays that take them."""

    def __init__(
        self, name: str, mask: View, dtype: DType, wanted: Sequence[Any], outputs: Sequence[Output],
        error: type[Exception] = RuntimeError,
    ) -> None:  # fmt: skip
        self.name, self.mask, self.wanted, self.dtypes = name, mask, wanted, (dtype, INT32)
        self.outputs = [each if is_array(each) else None for each in outputs]
        if not any(wanted):
            raise RuntimeError(f"{name}: return_distances and return_indices are both false")
        roles, shapes = ("distances", "indices"), (mask.shape, (mask.ndim, *mask.shape))
        for role, is_wanted, output, *form in zip(roles, wanted, self.outputs, shapes, self.dtypes):
            if output is None:
                continue
            if not is_wanted:
                raise RuntimeError(f"{name}: {role} is given, but return_{role} is false")
            if [output.shape, output.dtype.newbyteorder("=")] != form:
                found = f"{output.shape} and {output.dtype}"
                raise error(f"{name}: {role} needs shape {form[0]} and {form[1]}, not {found}")
            check_target(name, output, role)

    def returned(self, distances: View, places: View | None) -> Any:
        """What the call returns, given the nearest zeros' places in C order if those are wanted."""
        shape, indices, results = self.mask.shape, None, []
        if places is not None:
            steps = [
                apply("floor_divide", places, n or 1) for n in _layout.contiguous_strides(shape)
            ]
            rest = [apply("remainder", each, size) for each, size in zip(steps[1:], shape[1:])]
            indices = stack(self.name, [steps[0], *rest], 0)
        for is_wanted, x, output, dtype in zip(
            self.wanted, (distances, indices), self.outputs, self.dtypes
        ):
            if is_wanted and x is not None:
                result = delivered(self.name, x, output, dtype)
                results += [result] * (output is None)
        return tuple(results) if len(results) > 1 else results[0] if results else None


def _mask(name: str, input: ArrayLike) -> View:
    x = countable(name, view_of(name, input))
    return cast(reshape(x, x.shape or (1,)), BOOL)


def _euclidean(mask: View, spacings: list[float], axes: Sequence[int] | None) -> list[View]:
    """`nearest_zeros`, with the distances themselves."""
    is_even = len(set(spacings)) == 1
    found = nearest_zeros(mask, "euclidean", None if is_even else spacings, axes)
    if found:
        found[0] = apply("sqrt", cast(found[0], precision(mask.device)))
        if is_even and spacings[0] != 1:
            found[0] = apply("multiply", found[0], spacings[0])
    return found


def _spacings(name: str, sampling: Any, ndim: int) -> list[float]:
    given = per_axis(name, "sampling", 1 if sampling is None else sampling, ndim)
    return [abs(float(each)) for each in given]


@public
def distance_transform_edt(
    input: ArrayLike, sampling: Any = None, return_distances: bool = True,
    return_indices: bool = False, distances: Output = None, indices: Output = None,
) -> Any:  # fmt: skip
    """The exact Euclidean distances, the indices of the nearest zeros, or both."""
    name = "distance_transform_edt"
    mask = _mask(name, input)
    device, shape, dtype = mask.device, mask.shape, precision(mask.device)
    results = _Results(name, mask, dtype, (return_distances, return_indices), (distances, indices))
    spacings = _spacings(name, sampling, mask.ndim)
    found = _euclidean(mask, spacings, range(mask.ndim) if return_indices else None)
    if not found:
        # Without a zero, SciPy measures from (-1, 0, 0, ...).
        squares: Any = 0
        for axis, strides in enumerate(np.eye(mask.ndim, dtype=int).tolist()):
            gaps = Array(iota(device, shape, tuple(strides), int(not axis))).astype(dtype)
            squares = squares + (gaps * spacings[axis]) ** 2
        corner = iota(device, shape, (0,) * mask.ndim, -_layout.contiguous_strides(shape)[0])
        found = [apply("sqrt", squares), corner]
    return results.returned(found[0], found[1] if return_indices else None)


@public
def distance_transform_bf(
    input: ArrayLike, metric: str = "euclidean", sampling: Any = None,
    return_distances: bool = True, return_indices: bool = False, distances: Output = None,
    indices: Output = None,
) -> Any:  # fmt: skip
    """What a search by brute force finds, without its cost."""
    name = "distance_transform_bf"
    mask, kind = _mask(name, input), _METRICS.get(metric.lower(), metric.lower())
    if kind not in ("euclidean", "taxicab", "chessboard"):
        raise RuntimeError(f"{name}: metric must be euclidean or in {[*_METRICS]}, not {metric!r}")
    device, dtype = mask.device, precision(mask.device) if kind == "euclidean" else UINT32
    results = _Results(name, mask, dtype, (return_distances, return_indices), (distances, indices))
    spacings = _spacings(name, sampling, mask.ndim)
    # Of equally near zeros, SciPy takes the last in C order.
    axes = range(mask.ndim)[::-1] if return_indices else None
    turned = flip(Array(mask))._view if axes else mask
    if kind == "euclidean":
        found = _euclidean(turned, spacings, axes)
        farthest = float(np.finfo(precision(device)).max) ** 0.5
    else:
        found, farthest = nearest_zeros(turned, kind, None, axes), 2**32 - 1
    if not found:
        farthest_and_place = (farthest, dtype), (0, INT32)
        found = [constant(name, device, x, each, mask.shape) for x, each in farthest_and_place]
    elif axes:
        found = [copy(flip(Array(each))._view) for each in found]
        found[1] = apply("subtract", mask.size - 1, found[1])
    return results.returned(found[0], found[1] if axes else None)


@public
def distance_transform_cdt(
    input: ArrayLike, metric: Any = "chessboard", return_distances: bool = True,
    return_indices: bool = False, distances: Output = None, indices: Output = None,
) -> Any:  # fmt: skip
    """The taxicab or chessboard distances. Indices, and other structures, fall back."""
    name = "distance_transform_cdt"
    mask, wanted = _mask(name, input), (return_distances, return_indices)
    results = _Results(name, mask, INT32, wanted, (distances, indices), ValueError)
    if not isinstance(metric, str):
        links, steps = np.asarray(metric, bool), abs(np.indices((3,) * mask.ndim) - 1).sum(0)
        known = {"taxicab": steps <= 1, "chessboard": steps >= 0}
        metric = next((kind for kind in known if np.array_equal(links, known[kind])), None)
    elif metric not in _METRICS:
        raise ValueError(f"{name}: metric must be a structure or in {[*_METRICS]}, not {metric!r}")
    if metric is None or return_indices:
        raise Unsupported(f"{name}: this result depends on the order of SciPy's serial sweeps")
    found = nearest_zeros(mask, _METRICS[metric], None)
    return results.returned(
        found[0] if found else constant(name, mask.device, -1, INT32, mask.shape), None
    )
