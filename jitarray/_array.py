"""The array object."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Iterator
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from ._dtypes import DType, Scalar
from ._layout import Shape, integers
from ._lazy.graph import View
from ._lazy.record import copy as copy_of
from ._lazy.write import write
from ._methods import NumPyMethods
from ._routines import host, indexing, shape
from ._routines.elementwise import apply, binary
from ._routines.matmul import matmul
from ._routines.power import power
from ._routines.reinterpret import part_view, reinterpret
from ._runtime.device import Device
from ._runtime.discovery import checked_device

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")

_OPERANDS = (host.Handle, float, int, complex, np.generic, np.ndarray, list, tuple)
_Operator: TypeAlias = "Callable[[Array, Array | Scalar], Array]"


def _routine(op: str) -> Callable[[str, Any, Any], View]:
    if op == "pow":
        return lambda op, first, second: power(first, second)
    if op == "matmul":
        return lambda op, first, second: matmul(*host.views_of(op, first, second))
    return binary


def _operator(op: str, reflected: bool = False) -> _Operator:
    compute = _routine(op)

    def method(self: Array, other: Array | Scalar, /) -> Array:
        if not isinstance(other, _OPERANDS):
            return NotImplemented
        return Array(compute(op, other, self) if reflected else compute(op, self, other))

    return method


def _in_place(op: str) -> _Operator:
    compute = _routine(op)

    def method(self: Array, other: Array | Scalar, /) -> Array:
        target = self._view
        indexing.check_writable(op, target)
        result = compute(op, self, other)
        if result.shape != target.shape:
            raise ValueError(f"{op}: a result of shape {result.shape} doesn't fit {target.shape}")
        if result.dtype is not target.dtype and not np.can_cast(
            result.dtype, target.dtype, "same_kind"
        ):
            raise TypeError(f"{op}: can't cast a {result.dtype} result to {target.dtype} in place")
        write(target, result, temporary=True)
        return self

    return method


def _forms(op: str) -> tuple[_Operator, _Operator, _Operator]:
    return _operator(op), _operator(op, reflected=True), _in_place(op)


def _part(which: str, doc: str) -> Any:
    def get(self: Array) -> Array:
        return Array(part_view(which, self._view))

    def set(self: Array, value: Any) -> None:
        get(self)[...] = value

    return property(get, set, doc=doc)


class Array(NumPyMethods):
    """An array on an OpenCL device. Make one with `asarray`, `zeros` or their like."""

    __slots__ = ("__weakref__",)
    # Dask picks among chunk types by this: above ndarray, below masked and sparse arrays.
    __array_priority__ = 1.0

    def __init__(self, view: View) -> None:
        if type(view) is not View:
            raise TypeError("Array: use jitarray.asarray to make an array")
        self._view = view

    @property
    def dtype(self) -> DType:
        """The type of the elements."""
        return self._view.dtype

    @property
    def device(self) -> Device:
        """The device that holds the elements."""
        return self._view.device

    @property
    def shape(self) -> Shape:
        """The size of each axis."""
        return self._view.shape

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self._view.shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return self._view.size

    @property
    def T(self) -> Array:
        """A view with the axes reversed."""
        return Array(shape.permute(self._view, range(self.ndim)[::-1]))

    @property
    def mT(self) -> Array:
        """A view with the last two axes swapped."""
        return Array(shape.transpose_matrices("mT", self._view))

    @property
    def itemsize(self) -> int:
        """The bytes of one element."""
        return self._view.dtype.itemsize

    @property
    def nbytes(self) -> int:
        """The bytes of all elements."""
        return self._view.nbytes

    real: Array = _part("real", "A view of the real part.")
    imag: Array = _part("imag", "A view of the imaginary part; read-only zeros for a real array.")

    def astype(
        self,
        dtype: DTypeLike,
        order: str = "K",
        casting: Any = "unsafe",
        subok: bool = True,
        copy: bool = True,
    ) -> Array:
        """The elements cast to `dtype`. With `copy` False, this array if nothing changes."""
        from ._api.data_types import astype

        if not np.can_cast(self.dtype, np.dtype(dtype), casting):
            raise TypeError(f"astype: can't cast {self.dtype} to {np.dtype(dtype)} with {casting=}")
        return astype(self, dtype, copy=copy)

    def view(self, dtype: DTypeLike | None = None) -> Array:
        """A view of the same bytes as `dtype`. Another item size changes the last axis's length."""
        if dtype is None:
            return Array(self._view)
        if not np.dtype(dtype).isnative:
            raise TypeError(f"view: dtype {np.dtype(dtype)} is not in native byte order")
        return Array(reinterpret("view", self._view, self.device.checked_dtype("view", dtype)))

    def conj(self) -> Array:
        """The complex conjugate."""
        return Array(apply("conj", self) if self.dtype.kind == "c" else copy_of(self._view))

    conjugate = conj

    def fill(self, value: Array | Scalar) -> None:
        """Set every element to one value."""
        if np.ndim(value):
            raise ValueError(f"fill: expected a number, got shape {np.shape(value)}")
        self[...] = value

    def item(self, *index: Any) -> Any:
        """One element as a Python scalar: the only one, or that at a flat or a full index."""
        if not index:
            if self.size != 1:
                raise ValueError(f"item: shape {self.shape} doesn't have exactly one element")
            return host.item(self._view)
        places = integers("item", index[0] if len(index) == 1 else index)
        if len(places) == 1 and self.ndim != 1:
            if not -self.size <= places[0] < self.size:
                raise IndexError(f"item: index {places[0]} is out of bounds for size {self.size}")
            places = np.unravel_index(places[0] % self.size, self.shape)  # type: ignore[assignment]
        if len(places) != self.ndim:
            raise ValueError(f"item: index {places} doesn't fit shape {self.shape}")
        return host.item(self[places]._view)

    def tolist(self) -> Any:
        """The elements as nested lists of Python scalars."""
        return host.to_host(self._view).tolist()

    __add__, __radd__, __iadd__ = _forms("add")
    __sub__, __rsub__, __isub__ = _forms("subtract")
    __mul__, __rmul__, __imul__ = _forms("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _forms("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _forms("floor_divide")
    __mod__, __rmod__, __imod__ = _forms("remainder")
    __pow__, __rpow__, __ipow__ = _forms("pow")
    __matmul__, __rmatmul__, __imatmul__ = _forms("matmul")
    __and__, __rand__, __iand__ = _forms("bitwise_and")
    __or__, __ror__, __ior__ = _forms("bitwise_or")
    __xor__, __rxor__, __ixor__ = _forms("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _forms("bitwise_left_shift")
    __rshift__, __rrshift__, __irshift__ = _forms("bitwise_right_shift")
    __lt__ = _operator("less")
    __le__ = _operator("less_equal")
    __gt__ = _operator("greater")
    __ge__ = _operator("greater_equal")
    __eq__ = _operator("equal")  # type: ignore[assignment]
    __ne__ = _operator("not_equal")  # type: ignore[assignment]

    def __abs__(self, /) -> Array:
        return Array(apply("abs", self))

    def __neg__(self, /) -> Array:
        return Array(apply("negative", self))

    def __pos__(self, /) -> Array:
        return Array(apply("positive", self))

    def __invert__(self, /) -> Array:
        return Array(apply("bitwise_invert", self))

    def __divmod__(self, other: Array | Scalar, /) -> tuple[Array, Array]:
        return self // other, self % other

    def __rdivmod__(self, other: Array | Scalar, /) -> tuple[Array, Array]:
        return Array(binary("floor_divide", other, self)), Array(binary("remainder", other, self))

    def __getitem__(self, key: Any, /) -> Array:
        return Array(indexing.get(self._view, key))

    def __setitem__(self, key: Any, value: Any, /) -> None:
        indexing.assign(self._view, key, value)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("len: a 0-d array has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Array]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: Any) -> bool:
        from ._api.utility import any as any_true

        return bool(any_true(self == value))

    def _scalar(self, name: str) -> Any:
        if self.shape:
            raise TypeError(
                f"{name}: only a 0-d array converts to a scalar, not shape {self.shape}"
            )
        return host.item(self._view)

    def __bool__(self, /) -> bool:
        if self.size != 1:
            raise ValueError(f"bool: the truth of shape {self.shape} is ambiguous; use any or all")
        return bool(host.item(self._view))

    def __int__(self, /) -> int:
        return int(self._scalar("int"))

    def __float__(self, /) -> float:
        return float(self._scalar("float"))

    def __complex__(self, /) -> complex:
        return complex(self._scalar("complex"))

    def __index__(self, /) -> int:
        if self.dtype.kind not in "iu":
            raise TypeError(f"index: only an integer array can be an index, not {self.dtype}")
        return operator.index(self._scalar("index"))

    def __round__(self, ndigits: int | None = None, /) -> float:
        return round(self._scalar("round"), ndigits)

    def __repr__(self) -> str:
        from ._interop.printing import text_of

        return text_of(self._view, as_code=True)

    def __str__(self) -> str:
        from ._interop.printing import text_of

        return text_of(self._view, as_code=False)

    def __format__(self, spec: str) -> str:
        return format(self._scalar("format"), spec) if spec else str(self)

    def __copy__(self) -> Array:
        return Array(copy_of(self._view))

    def __deepcopy__(self, memo: Any) -> Array:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        from ._interop.pickling import reduce_array

        return reduce_array(self._view)

    def __dask_tokenize__(self) -> tuple[Any, ...]:
        from ._interop.dask.chunks import token

        return token(self)

    def to_device(self, device: Device | str, /, *, stream: Any = None) -> Array:
        """This array on `device`: itself if it is there already, else a copy."""
        if stream is not None:
            raise ValueError(f"to_device: stream must be None, not {stream!r}")
        target = checked_device("to_device", device, self.device)
        return self if target is self.device else Array(host.move("to_device", self._view, target))

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version is not None and api_version not in API_VERSIONS:
            raise ValueError(
                f"__array_namespace__: version {api_version!r} is not in {API_VERSIONS}"
            )
        import jitarray

        return jitarray

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> host.HostArray:
        from ._interop.numpy_protocols import to_ndarray

        return to_ndarray(self._view, dtype, copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        from ._interop.numpy_protocols import run_ufunc

        return run_ufunc(self, ufunc, method, inputs, options)

    def __array_function__(
        self, function: Any, types: Collection[type], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        from ._interop.numpy_protocols import run_function

        return run_function(self, function, types, args, kwargs)

    def __dlpack__(
        self,
        /,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[Any, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        from ._interop.dlpack import export

        return export(self._view, stream, max_version, dl_device, copy)

    def __dlpack_device__(self, /) -> tuple[int, int]:
        from ._interop.dlpack import dlpack_device

        return dlpack_device(self.device)
