"""The attributes of an array that are views of it, or describe its memory."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import _layout
from .._array import Array, adopt, extends
from .._engine.nodes import View
from .._engine.write import is_shared
from .._layout import Shape
from .._routines import host, indexing, shape
from .._routines.host import Handle
from .._routines.ranges import iota
from .._routines.reinterpret import part_view
from .._scalar import same_kind, wrap
from .arguments import is_c, is_fortran, values_for
from .manipulation import new_sizes

_FLAGS = {"C": "c_contiguous", "F": "f_contiguous", "O": "owndata", "W": "writeable"}
_FLAGS |= {"A": "aligned", "X": "writebackifcopy"}


class Flags:
    """How an array lies in memory, and whether it may be written to."""

    aligned, writebackifcopy = True, False

    def __init__(self, array: Any) -> None:
        self._array = array

    c_contiguous = contiguous = property(lambda self: is_c(self._array._view))
    f_contiguous = fortran = property(lambda self: is_fortran(self._array._view))
    fnc = property(lambda self: self.f_contiguous and not self.c_contiguous)
    forc = property(lambda self: self.f_contiguous or self.c_contiguous)
    owndata = property(lambda self: self._array.base is None)
    behaved = property(lambda self: self.writeable)
    carray = property(lambda self: self.writeable and self.c_contiguous)
    farray = property(lambda self: self.writeable and self.fnc)

    @property
    def writeable(self) -> bool:
        return self._array._view.writable

    @writeable.setter
    def writeable(self, wanted: bool) -> None:
        old, base = self._array._view, self._array.base
        if wanted and not old.writable:
            locked = is_shared(old) or not (base is None or base.flags.writeable)
            if locked or _layout.may_overlap_itself(old.shape, old.strides):
                raise ValueError(f"flags: this view of shape {old.shape} can't become writeable")
        # Other arrays may have the same View.
        self._array._view = view = old.restride(old.shape, old.strides)
        view.writable = bool(wanted)

    def __getitem__(self, key: str) -> bool:
        name = _FLAGS.get(key, key.lower())
        if not key.isupper() or not hasattr(self, name):
            raise KeyError(f"flags: there is no flag {key!r}")
        return getattr(self, name)

    def __setitem__(self, key: str, value: bool) -> None:
        if key not in ("W", "WRITEABLE"):
            raise KeyError(f"flags: only WRITEABLE can be set, not {key!r}")
        self.writeable = value

    def __eq__(self, other: Any) -> bool:
        return all(getattr(self, name) == getattr(other, name, None) for name in _FLAGS.values())

    def __repr__(self) -> str:
        return "".join(f"  {name.upper()} : {getattr(self, name)}\n" for name in _FLAGS.values())


class flatiter:
    """An array's elements in C order, as one axis that can be indexed, written to and iterated."""

    def __init__(self, base: Array) -> None:
        self.base, self.index = base, 0

    @property
    def coords(self) -> tuple[int, ...]:
        """The place of the next element."""
        steps = zip(_layout.contiguous_strides(self.base.shape), self.base.shape)
        return tuple(self.index // step % size for step, size in steps)

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> Iterator[Array]:
        return self

    def __next__(self) -> Array:
        if self.index >= len(self):
            raise StopIteration
        element = self.base[self.coords]
        self.index += 1
        return element

    def _places(self, key: Any) -> View:
        if key is None or (isinstance(key, tuple) and len(key) > 1):
            raise IndexError(f"flat: takes one index, not {key!r}")
        return indexing.addresses_of(iota(self.base.device, (len(self),)), key)

    def __getitem__(self, key: Any) -> Array:
        return wrap(indexing.take_flat(self.base._view, self._places(key)))

    def __setitem__(self, key: Any, values: Any) -> None:
        x, places = self.base._view, shape.flatten(self._places(key))
        indexing.check_writable("flat", x)
        indexing.put_cyclically(x, places, values_for("flat", x, values), type(key) is not slice)

    def copy(self, /) -> Array:
        """The elements as a new vector."""
        return self.base.flatten()

    def __array__(self, dtype: Any = None, /, *, copy: bool | None = None) -> host.HostArray:
        return np.asarray(self.base.ravel(), dtype, copy=copy)

    def __eq__(self, other: Any) -> Any:
        return self.copy() == other

    def __ne__(self, other: Any) -> Any:
        return self.copy() != other


def _part(which: str, doc: str) -> Any:
    def get(self: Handle) -> Array:
        return same_kind(self, part_view(which, self._view))

    def set(self: Handle, value: Any) -> None:
        get(self)[...] = value

    return property(get, set, doc=doc)


@extends(Array)
class Attributes(Handle):
    real: Array = _part("real", "A view of the real part.")
    imag: Array = _part("imag", "A view of the imaginary part; read-only zeros for a real array.")

    @property
    def shape(self) -> Shape:
        """The size of each axis. Setting it reshapes the array in place."""
        return self._view.shape

    @shape.setter
    def shape(self, sizes: Any) -> None:
        view = shape.try_reshape(self._view, new_sizes("shape", self._view, sizes))
        if view is None or self._view.storage.is_scalar:
            raise AttributeError(f"shape: {self.shape} can't become {sizes} in place; use reshape")
        self._view = view

    @property
    def T(self) -> Array:
        """A view with the axes reversed."""
        view = self._view
        return same_kind(self, view.restride(view.shape[::-1], view.strides[::-1]))

    @property
    def mT(self) -> Array:
        """A view with the last two axes swapped."""
        return Array(shape.transpose_matrices("mT", self._view))

    @property
    def flags(self) -> Flags:
        """Whether the array is contiguous, is writeable and owns its elements."""
        return Flags(self)

    @property
    def flat(self) -> flatiter:
        """The elements in C order. Assigning to it fills the array, repeating the values."""
        return flatiter(self)  # type: ignore[arg-type]

    @flat.setter
    def flat(self, values: Any) -> None:
        self.flat[:] = values

    @property
    def base(self) -> Array | None:
        """The array that this one is a view of, or None."""
        view = self._view
        owner = view.storage.array and view.storage.array()
        if owner is None:
            owner = Array(view.of_storage())
            adopt(owner, view)
        return None if owner is self else owner
