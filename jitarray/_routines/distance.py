"""Sums over the features of every pair of points, from which distances follow.

Points are the rows of real matrices of one dtype. Each difference is taken before it is squared,
so points that lie close together lose no digits.
"""

from typing import Any, NamedTuple

from .._dtypes import INT32
from .._engine.execute.compute import block_of
from .._engine.execute.launch import launch_items
from .._engine.nodes import View, allocate
from .._engine.record import copy, dense
from .._kernels.source import fixed
from .._layout import divide_up
from .._runtime.program import Kernel
from .elementwise import apply, where
from .gather import gather
from .host import constant
from .ranges import iota
from .shape import narrow, permute

_REASON = "distances were taken from it"
# The rounds that a work-item may loop. Rusticl allows it 65,535.
_ROUNDS = 1 << 14
# The tiles that a CPU's work-item visits stay in the second-level cache.
_CPU_SPAN_BYTES = 128 << 10
_GPU_LANES = 32
# These are long to compile, and gain nothing from sharing loads.
_COSTLY = ("power", "entropy")


class Tiles(NamedTuple):
    """Points in the shape (tiles, features, points), and how a kernel takes them."""

    values: View
    points: int
    rows: int
    vectors: int
    lanes: int
    width: int

    def kernel(self, name: str, term: Any, weighted: bool = False) -> Kernel:
        """A kernel that includes cl/distance/sums.cl."""
        shape = {"rows": self.rows, "vectors": self.vectors, "lanes": self.lanes}
        dtype, template = self.values.dtype, f"distance/{name}"
        source = fixed(template, dtype, self.width, term=term, weighted=weighted, **shape)
        return self.values.device.kernel(source)


def tiled(x: View, costly: bool = False) -> Tiles:
    """A copy of non-empty points for the kernels. The last one fills up the last tile."""
    device, (count, features) = x.device, x.shape
    if device.gpu_kernels:
        rows, lanes, width = 8, _GPU_LANES, 1
    else:
        rows, lanes, width = 4, 1, max(2, min(device.vector_bytes, 64) // x.dtype.itemsize)
    # Only the widest vectors come with 32 registers.
    most = 4 if device.gpu_kernels or device.vector_bytes >= 64 else 2
    vectors = 1 if costly or count <= 2 * lanes * width else most
    tile = vectors * lanes * width
    places = iota(device, (divide_up(count, tile), features, tile), (tile, 0, 1))
    starts = apply("multiply", apply("minimum", places, count - 1), x.strides[0])
    values = gather(x, apply("add", starts, iota(device, (features, 1), (x.strides[1], 0))))
    return Tiles(values, count, 1 if costly else rows, vectors, lanes, width)


def _rows(x: View) -> tuple[Any, ...]:
    x = x if x.strides[1] == 1 else copy(x)
    return block_of(x, _REASON), x.offset, x.strides[0], x.shape[0]


def pair_sums(
    term: str, a: View, b: View, condensed: bool, weights: View | None = None, *,
    power: float = 0.0, root: bool = False,
) -> View:  # fmt: skip
    """For each pair of rows, the sum of a term that cl/distance/sums.cl names, or its root.

    `condensed` gives only the pairs above the diagonal, as a vector.
    """
    device, (m, features), n = a.device, a.shape, b.shape[0]
    shape = (m * (m - 1) // 2,) if condensed else (m, n)
    if not features or 0 in shape:
        return constant("cdist", device, 0, a.dtype, shape)
    if m <= features and 8 * m < n:
        # Every term is symmetric, and the result is less to copy than `b` is.
        turned = pair_sums(term, b, a, condensed, weights, power=power, root=root)
        return copy(permute(turned, (1, 0)))
    if features > _ROUNDS:
        cut = divide_up(features, 2 * _ROUNDS) * _ROUNDS
        halves = []
        for part in (0, cut), (cut, features):
            own = None if weights is None else narrow(weights, 0, *part)
            points = narrow(a, 1, *part), narrow(b, 1, *part)
            halves.append(pair_sums(term, *points, condensed, own, power=power))
        total = apply("maximum" if term == "largest" else "add", *halves)
        return apply("sqrt", total) if root else total
    tiles, result = tiled(b, term in _COSTLY), allocate(device, a.dtype, shape)
    count = tiles.values.shape[0]
    span = 1 if device.gpu_kernels else max(1, _CPU_SPAN_BYTES * count // tiles.values.nbytes)
    items = divide_up(count, span) * divide_up(m, tiles.rows) * tiles.lanes
    with device.lock:
        # Without weights, any block can stand in.
        factors = (tiles.values, 0) if weights is None else dense(weights, _REASON)
        options = power, int(root), int(condensed)
        arguments = *_rows(a), tiles.values, n, features, *factors, *options, result, span
        launch_items(
            tiles.kernel("pairs", term, weights is not None), items, arguments, result.nbytes
        )
    return result


def nearest(points: Tiles, centres: View) -> tuple[View, View]:
    """For each point, the first of the nearest centres, and the squared distance to it."""
    device, (count, features, tile), k = centres.device, points.values.shape, centres.shape[0]
    most = max(1, _ROUNDS // features) * points.rows
    if k > most and device.ends_long_loops:
        halves = (narrow(centres, 0, *part) for part in ((0, k // 2), (k // 2, k)))
        (early, first), (late, second) = (nearest(points, half) for half in halves)
        is_late = apply("less", second, first)
        return where(is_late, apply("add", late, k // 2), early), where(is_late, second, first)
    labels, squares = (allocate(device, each, (count * tile,)) for each in (INT32, centres.dtype))
    with device.lock:
        arguments = *_rows(centres), points.values, features, labels, squares
        kernel = points.kernel("nearest", "square")
        launch_items(kernel, count * points.lanes, arguments, points.values.nbytes)
    return narrow(labels, 0, 0, points.points), narrow(squares, 0, 0, points.points)
