"""Eigenvalues of real tridiagonal matrices and singular values of real bidiagonal ones.

Divide and conquer. A matrix is padded with zeros and cut into 2^k equal leaves, which QR iteration
solves; a small matrix is its own leaf. A tridiagonal cut takes away a term of rank one, and a
bidiagonal cut the last row before it. Each level then puts back half of the cuts, in the same few
launches however many there are. Nothing is sorted on the way: a value that deflates keeps its slot,
and so the padding stays at the end.
"""

from typing import Any

from ..._dtypes import INT32
from ..._engine.execute.launch import launch, launch_items
from ..._engine.nodes import View, allocate
from ..._kernels.source import fixed
from ..._layout import divide_up
from ..._runtime.program import Kernel
from ..gather import take_along
from ..matmul import matmul
from ..shape import expand, narrow, reshape
from ..sort import sort
from .blocking import kernel_for
from .stacks import read, transposed

# The most rows in a leaf.
LEAF = 32
# Rows of workspace for a merge: see secular.cl.
_ROWS = 8
# The items of a GPU that share one root.
_TEAM = 32


def solve(bands: View, singular: bool, with_vectors: bool) -> tuple[View, list[View]]:
    """The values and, if wanted, the vectors as columns: the right ones, then any left ones.

    Eigenvalues rise, and singular values fall.
    """
    (stack, _, n), leaves = bands.shape, 1
    while leaves * LEAF < n:
        leaves *= 2
    values = allocate(bands.device, bands.dtype, (stack, leaves * divide_up(n, leaves)))
    with bands.device.lock:
        vectors = _solve_leaves(bands, values, leaves, singular, with_vectors or leaves > 1)
        while leaves > 1:
            leaves //= 2
            merge = _Merge(bands, values, vectors[0], singular)
            if with_vectors:
                vectors = [merge.joined(halves, left) for left, halves in enumerate(vectors)]
            elif leaves > 1:
                vectors = [merge.joined(_outer_rows(vectors[0]), left=0)]
    values, *places = sort(narrow(values, 1, 0, n), 1, singular, with_places=with_vectors)
    if not with_vectors:
        return values, []
    return values, [take_along(narrow(z, 1, 0, n), expand(places[0], [1]), 2) for z in vectors]


def _solve_leaves(
    bands: View, values: View, leaves: int, singular: bool, with_vectors: bool
) -> list[View]:
    device, dtype = bands.device, bands.dtype
    count, size = bands.shape[0] * leaves, values.shape[1] // leaves
    width = 1 if device.gpu_kernels else 32 // dtype.itemsize
    pitch = width * divide_up(size, width) if with_vectors else 0
    lanes = size if device.gpu_kernels and with_vectors else 1
    vectors = [allocate(device, dtype, (count, size, max(1, pitch))) for _ in range(1 + singular)]
    arguments = [bands, values, *vectors, bands.shape[2], size, leaves, pitch, lanes]
    source = fixed("linalg/bands_iterate", dtype, width, singular=int(singular), longest=LEAF)
    launch_items(device.kernel(source), count * lanes, arguments, sum(z.nbytes for z in vectors))
    return [transposed(narrow(z, 2, 0, size)) for z in vectors if with_vectors]


def _outer_rows(halves: View) -> View:
    """The first row of each upper half and the last of each lower: all that later merges need."""
    (count, rows, size), (block, row, column) = halves.shape, halves.strides
    strides = (2 * block, block + (rows - 1) * row, row, column)
    return reshape(halves.restride((count // 2, 2, 1, size), strides), (count, 1, size))


class _Merge:
    """Joins the halves of one level in pairs. Making one updates `values`."""

    def __init__(self, bands: View, values: View, halves: View, singular: bool) -> None:
        device, (count, rows, half) = values.device, halves.shape
        self.values, self.singular, self.pairs, self.size = values, singular, count // 2, 2 * half
        shape = (self.pairs, _ROWS, self.size)
        self.workspace = [allocate(device, dtype, shape) for dtype in (values.dtype, INT32)]
        self.weighted = False
        arguments = [bands, values, *read(halves), rows - 1]
        arguments += [*self.workspace, bands.shape[2], values.shape[1] // self.size]
        launch(self._kernel("deflate"), self.pairs, [*arguments, self.size], values.nbytes)
        self._for_each_slot("roots", [values], values.nbytes)

    def joined(self, halves: View, left: int) -> View:
        """The same rows of each pair's vectors as `halves` has of its halves' vectors."""
        device, size = halves.device, self.size
        if not self.weighted:
            self._for_each_slot("weights", [], self.values.nbytes)
            self.weighted = True
        mixing = allocate(device, halves.dtype, (self.pairs, size, size))
        self._for_each_slot("vectors", [mixing, left], mixing.nbytes)
        rows, half = halves.shape[1:]
        product = matmul(
            reshape(halves, (self.pairs, 2, rows, half)),
            reshape(transposed(mixing), (self.pairs, 2, half, size)),
        )
        return reshape(product, (self.pairs, 2 * rows, size))

    def _kernel(self, step: str, group: int = 0) -> Kernel:
        options = {"singular": int(self.singular), "rows": _ROWS}
        return kernel_for(f"secular_{step}", self.values, group, **options)

    def _for_each_slot(self, step: str, arguments: list[Any], nbytes: int) -> None:
        arguments = [*arguments, *self.workspace, self.size]
        launch(self._kernel(step, _TEAM), self.values.size, arguments, nbytes)
