"""The array type: what it is made of. The layers below give it its methods, through `extends`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from ._dtypes import DType
from ._engine.nodes import View
from ._engine.record import copy
from ._layout import Shape
from ._plumbing import link
from ._routines.host import Handle
from ._runtime.device import Device

if TYPE_CHECKING:
    from ._api.attributes import Attributes
    from ._api.methods import Methods
    from ._api.operators import Operators
    from ._interop.protocols import Protocols

    class _Base(Attributes, Methods, Operators, Protocols):
        pass
else:
    _Base = Handle

_Class = TypeVar("_Class", bound=type)


def adopt(array: Handle, view: View) -> None:
    """Make an array the base of all the views of a storage."""
    view.storage.array = link(array)


def hold(array: Handle, view: View) -> None:
    """Give a new array its view."""
    storage = view.storage
    if storage.array is None:
        adopt(array, view)
    elif storage.is_scalar and view.writable:
        # A write to a view of a scalar would change the scalar.
        view = copy(view)
        adopt(array, view)
    # How a user's array was made must not show in its sums.
    array._view, view.like = view, None


class Array(_Base):
    """An array on an OpenCL device. Make one with `asarray`, `zeros` or their like."""

    __slots__ = ("__weakref__",)

    def __init__(self: Handle, given: Any) -> None:
        if type(given) is not View:
            raise TypeError("Array: use jitarray.asarray to make an array")
        hold(self, given)

    @property
    def dtype(self: Handle) -> DType:
        """The type of the elements."""
        return self._view.dtype

    @property
    def device(self: Handle) -> Device:
        """The device that holds the elements."""
        return self._view.device

    @property
    def ndim(self: Handle) -> int:
        """The number of axes."""
        return self._view.ndim

    @property
    def size(self: Handle) -> int:
        """The number of elements."""
        return self._view.size

    @property
    def itemsize(self: Handle) -> int:
        """The bytes of one element."""
        return self._view.dtype.itemsize

    @property
    def nbytes(self: Handle) -> int:
        """The bytes of all elements."""
        return self._view.nbytes

    @property
    def strides(self: Handle) -> Shape:
        """The bytes from one element to the next along each axis."""
        return tuple(stride * self._view.dtype.itemsize for stride in self._view.strides)


class _Empty:
    """It has what Python adds to every class."""


def extends(target: type) -> Callable[[_Class], _Class]:
    """Give `target` all that the body of the decorated class defines."""
    implicit = {*vars(_Empty), "__annotations__"}

    def give(source: _Class) -> _Class:
        members: dict[str, Any] = dict(vars(source))
        for name in members.keys() - implicit:
            setattr(target, name, members[name])
        return source

    return give
