"""Sparse arrays that are put together from others."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from ...._dtypes import INT64
from .arguments import checked_dtype, is_scalar
from .base import is_sparse, matrix_of
from .classes import sparray
from .construction import device_for, finished, gives_matrix, joined, public
from .matrix import common_dtype, empty
from .vectors import typed


def _assembled(
    name: str, blocks: dict[tuple[int, int], Any], grid: tuple[int, int], is_matrix: bool,
    format: str | None, dtype: Any,
) -> Any:  # fmt: skip
    """The array with each block at its place in a grid."""
    device = device_for(name, list(blocks.values()))
    parts = {place: matrix_of("coo_array", x, device)[0] for place, x in blocks.items()}
    sizes = [0] * grid[0], [0] * grid[1]
    for place, part in parts.items():
        for known, k, size in zip(sizes, place, part.shape):
            if known[k] not in (0, size):
                raise ValueError(
                    f"{name}: the block at {place} has shape {part.shape}, "
                    f"and another in line with it has size {known[k]}"
                )
            known[k] = size
    tops, lefts = ([0, *accumulate(each)] for each in sizes)
    if dtype is None and parts:
        dtype = common_dtype(device, *(part.data.dtype for part in parts.values()))
    dtype, shape = checked_dtype(name, dtype, device), (tops[-1], lefts[-1])
    entries = [empty(device, dtype, shape).entries()]
    for (i, j), part in parts.items():
        rows, columns, data = part.entries()
        entries.append((typed(rows, INT64) + tops[i], typed(columns, INT64) + lefts[j], data))
    return finished(joined(entries, shape, dtype), is_matrix, format, *parts.values())


def _grid(
    name: str, rows: Any, format: str | None, dtype: Any, is_matrix: bool | None = None
) -> Any:
    is_nested = all(isinstance(row, list | tuple | np.ndarray) for row in rows)
    if not is_nested or len({len(row) for row in rows}) != 1:
        raise ValueError(f"{name}: the blocks must lie in rows of one length")
    blocks = {(i, j): x for i, row in enumerate(rows) for j, x in enumerate(row) if x is not None}
    if not len(rows[0]):
        raise ValueError(f"{name}: needs at least one block")
    if is_matrix is None:
        is_matrix = not any(isinstance(x, sparray) for x in blocks.values())
    formats = {x.format if is_sparse(x) else "coo" for row in rows for x in row}
    if format is None and formats in ({"csr"}, {"csc"}):
        (format,) = formats
    return _assembled(name, blocks, (len(rows), len(rows[0])), is_matrix, format, dtype)


@public
def block_array(blocks: Any, *, format: str | None = None, dtype: Any = None) -> Any:
    """An array from rows of blocks, in which None stands for zeros."""
    return _grid("block_array", blocks, format, dtype, is_matrix=False)


@public
def bmat(blocks: Any, format: str | None = None, dtype: Any = None) -> Any:
    """`block_array`, as a matrix unless a block is a sparse array."""
    return _grid("bmat", blocks, format, dtype)


@public
def hstack(blocks: Sequence[Any], format: str | None = None, dtype: Any = None) -> Any:
    """The blocks side by side."""
    return _grid("hstack", [list(blocks)], format, dtype)


@public
def vstack(blocks: Sequence[Any], format: str | None = None, dtype: Any = None) -> Any:
    """The blocks one below another."""
    return _grid("vstack", [[each] for each in blocks], format, dtype)


@public
def block_diag(mats: Sequence[Any], format: str | None = None, dtype: Any = None) -> Any:
    """The blocks along a diagonal. The zeros of a dense one aren't stored."""
    blocks = {(k, k): [[x]] if is_scalar(x) else x for k, x in enumerate(mats)}
    is_matrix = gives_matrix("block_diag", list(blocks.values()))
    return _assembled("block_diag", blocks, (len(blocks),) * 2, is_matrix, format, dtype)
