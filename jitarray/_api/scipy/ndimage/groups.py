"""The elements that `labels` and `index` choose for a statistic, in a slot for each label."""

from functools import cached_property

import numpy as np

from .... import _layout
from ...._array import Array
from ...._dtypes import INT32, INT64
from ...._engine.nodes import View
from ...._routines import bins, sort
from ...._routines.gather import gather
from ...._routines.host import constant
from ...._routines.ranges import iota
from ...._routines.segments import Segments
from ...._routines.sets import bounds
from ...._routines.shape import broadcast, flatten
from ...arguments import ArrayLike, arrays_of
from ...data_types import result_type
from ...searching import where


class Groups:
    """`slots` has each element's slot, or `count` for none. `asked` has each index's.

    Where one group is meant, `mask` has its elements instead, or is None if it has them all.
    """

    def __init__(self, name: str, input: ArrayLike, labels: ArrayLike, index: ArrayLike) -> None:
        given = [input] if labels is None else [input, labels] + [index] * (index is not None)
        x, *rest = arrays_of(name, *given)
        self.name, self.device, self.mask = name, x.device, None
        self.shape = _layout.broadcast_shapes(name, *(each.shape for each in [x, *rest[:1]]))
        self.values = self.spread(x)
        self.is_single = len(rest) < 2 or not rest[1].ndim
        if not self.is_single:
            self._assign(self.spread(rest[0]), rest[1])
        elif rest:
            self.mask = self.spread(rest[0] > 0 if index is None else rest[0] == index)

    def spread(self, x: Array) -> Array:
        """What broadcasts against the input and the labels, as a vector like `values`."""
        view = x._view if x.shape == self.shape else broadcast(self.name, x._view, self.shape)
        return Array(flatten(view))

    def _assign(self, labels: Array, index: Array) -> None:
        if index.size and np.can_cast(labels.dtype, INT64) and np.can_cast(index.dtype, INT64):
            low, high = map(int, bounds(index._view))
            if high - low < min(labels.size + index.size, 2**31 - 2):
                wide, self.count = labels.astype(INT64), high - low + 1
                slots = where((wide >= low) & (wide <= high), wide - low, self.count)
                self.slots, self.asked = slots.astype(INT32), index.astype(INT64) - low
                return
        dtype, self.count = result_type(labels, index), index.size
        labels, index = labels.astype(dtype), index.astype(dtype)
        known = sort.sort(flatten(index._view), 0)[0]
        self.asked, slots = (Array(sort.search(known, each._view)) for each in (index, labels))
        if self.count:
            nearest = Array(gather(known, slots.clip(None, self.count - 1)._view))
            slots = where(nearest == labels, slots, self.count)
        self.slots = slots

    def totals(self, weights: Array | None = None) -> Array:
        """For each slot and for the rest, the number of its elements, or their total weight."""
        slots, inside = self.slots._view, constant(self.name, self.device, True, np.dtype(bool))
        view = None if weights is None else weights._view
        return Array(bins.totals(self.name, slots, inside, self.count + 1, view))

    def answers(self, table: Array) -> Array:
        """The entries of a table of slots that `index` asks for."""
        return Array(gather(table._view, self.asked._view))

    def of_elements(self, table: Array) -> Array:
        """Each element's entry in a table of slots, which has one more for the rest."""
        return Array(gather(table._view, self.slots.astype(INT64)._view))

    def ordered(self, slots: View) -> tuple[Array, Array]:
        """The stable order that sorts some slots, and where each slot and the rest start in it."""
        rising, places = sort.sort_rows(slots, False, INT64, self.count.bit_length())
        starts = sort.search(rising, iota(self.device, (self.count + 1,), dtype=rising.dtype))
        return Array(places), Array(starts)

    @cached_property
    def segments(self) -> tuple[Array, Array, Segments]:
        """`ordered` for the elements, and a plan that reduces each slot's."""
        places, starts = self.ordered(self.slots._view)
        return places, starts, Segments(starts._view, places.size)
