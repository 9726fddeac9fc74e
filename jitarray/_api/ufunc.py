"""Elementwise functions as objects, with the keywords and the methods of NumPy's."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import DType
from .._engine.nodes import View
from .._errors import Unsupported
from .._routines import host
from .._routines.elementwise import (
    Operand,
    apply,
    cast_in_order,
    in_c_order,
    warn_if_imaginary_lost,
)
from .._routines.elementwise import where as choose
from .._routines.host import PYTHON_SCALARS
from .._routines.shape import broadcast, in_order, order_of, reshape, stretched
from .._scalar import wrap
from . import ufunc_methods
from .arguments import (
    ArrayLike,
    Axes,
    Out,
    axis_order,
    check_cast,
    check_casting,
    check_target,
    device_among,
    mask_of,
    order_letter,
    stored,
    view_of,
    views_of,
)
from .dispatch import called
from .registry import FUNCTIONS, leave_to_numpy, refuse_foreign

# Takes views, arrays and Python scalars, and gives a view for each output.
Compute = Callable[..., Any]


def _public(method: Callable[..., Any]) -> Any:
    """As `mirrors` does for a function."""

    @wraps(method)
    def call(self: "ufunc", /, *args: Any, **kwargs: Any) -> Any:
        try:
            return self.call(method.__name__, args, kwargs)
        except Unsupported as error:
            return leave_to_numpy(error, getattr(self.original, method.__name__), args, kwargs)

    return call


class ufunc:
    """A function of each element of its inputs, which broadcast. It records its work, which fuses.

    It takes NumPy's `out`, `where`, `dtype`, `casting`, `order` and `signature`. One with two
    inputs also has `reduce`, `accumulate`, `reduceat`, `outer` and `at`.
    """

    def __init__(
        self, original: np.ufunc, compute: Compute | str, doc: str, name: str = ""
    ) -> None:
        """`compute` is a function, or the name of a row in the table of operations."""
        self.original, self.row = original, compute if isinstance(compute, str) else ""
        self.compute: Compute = partial(apply, compute) if isinstance(compute, str) else compute
        self.__name__ = self.__qualname__ = name or original.__name__
        self.__doc__, self.__module__ = doc, "jitarray"
        self.nin, self.nout, self.nargs = original.nin, original.nout, original.nargs
        self.identity, self.signature = original.identity, original.signature
        self.types = [t for t in original.types if not set(t) & set("gGOmM")]
        self.ntypes, self.resolve_dtypes = len(self.types), original.resolve_dtypes
        FUNCTIONS[original] = self

    def __repr__(self) -> str:
        return f"<ufunc {self.__name__!r}>"

    def __reduce__(self) -> str:
        return self.__name__

    @property
    def __signature__(self) -> inspect.Signature:
        names = ["x"] if self.nin == 1 else [f"x{k + 1}" for k in range(self.nin)]
        inputs = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in names]
        options = list(inspect.signature(self.run).parameters.values())[1:]
        return inspect.Signature(inputs + options)

    def __call__(self, /, *args: ArrayLike, **options: Any) -> Any:
        try:
            if len(args) == self.nin and self.nout == 1:
                is_plain = self.row and self.nin < 3 and len(options) == ("out" in options)
                if is_plain and (result := called(self.row, args, options.get("out"))) is not None:
                    return result
                if not options:
                    return wrap(self.apply(*args))
            if not self.nin <= len(args) <= self.nargs:
                raise TypeError(f"{self.__name__}: takes {self.nin} inputs, got {len(args)}")
            inputs, outputs = args[: self.nin], args[self.nin :]
            if any(each is not None for each in outputs):
                padded = outputs + (None,) * (self.nout - len(outputs))
                return self.run(inputs, padded, **options)
            return self.call("__call__", inputs, options)
        except Unsupported as error:
            return leave_to_numpy(error, self.original, args, options)

    def call(self, method: str, inputs: Sequence[ArrayLike], options: dict[str, Any]) -> Any:
        """A call as NumPy passes it on, which raises Unsupported where the device can't do it."""
        if method != "__call__":
            for value in inputs:
                refuse_foreign(self.__name__, value, "__array_ufunc__")
            return getattr(ufunc, method).__wrapped__(self, *inputs, **options)
        return (
            self.run(inputs, **options) if options or self.nout > 1 else wrap(self.apply(*inputs))
        )

    def apply(self, *inputs: ArrayLike) -> View:
        """The one output, which lies in memory as the inputs do."""
        if all(map(in_c_order, inputs)):
            return self.compute(*inputs)
        operands = self._operands(inputs)
        views = [x for x in operands if type(x) is View]
        return in_order(order_of(*views), self.compute, *operands)

    def _operands(self, inputs: Sequence[ArrayLike], *others: Any) -> list[Operand]:
        """The inputs as views and Python scalars, on one device with the arrays among `others`."""
        for x in inputs:
            refuse_foreign(self.__name__, x, "__array_ufunc__")
        device = device_among(self.__name__, (*inputs, *others))
        if all(type(x) in PYTHON_SCALARS for x in inputs):
            return [host.view_of(self.__name__, x, device) for x in inputs]
        return [
            x if type(x) in PYTHON_SCALARS else view_of(self.__name__, x, device) for x in inputs
        ]

    def loop_for(
        self, operands: Sequence[Operand], signature: Any = None, casting: Any = "same_kind"
    ) -> list[DType]:
        """The dtypes, of inputs and then outputs, that NumPy would compute in."""
        name, device = self.__name__, host.device_of(self.__name__, operands)
        given = [x.dtype if isinstance(x, View) else type(x) for x in operands]
        kinds: Any = (*(_dtypes.BOOL if x is bool else x for x in given), *[None] * self.nout)
        options = {} if signature is None else {"signature": signature}
        try:
            loop = self.original.resolve_dtypes(kinds, casting=casting, **options)
        except TypeError as error:
            raise TypeError(f"{name}: {error}") from None
        if signature is not None:
            return [device.checked_dtype(name, dtype) for dtype in loop]
        found = [_dtypes.nearest(dtype, device.has_float64) for dtype in loop]
        return found if _dtypes.FLOAT16 in given else list(map(_dtypes.working, found))

    def in_loop(self, operands: Sequence[Operand], loop: Sequence[DType]) -> list[View]:
        """The operands as views, in the dtypes of a loop."""
        name, device, views = self.__name__, host.device_of(self.__name__, operands), []
        for x, dtype in zip(operands, loop):
            if isinstance(x, View):
                warn_if_imaginary_lost(name, x.dtype, dtype)
                views.append(cast_in_order(x, dtype))
            else:
                views.append(host.constant(name, device, x, dtype))
        return views

    def _outputs(self, out: Any) -> tuple[Out, ...]:
        if out is None or out is Ellipsis:
            return (None,) * self.nout
        outputs = out if isinstance(out, tuple) else (out,)
        if len(outputs) != self.nout:
            error = ValueError if isinstance(out, tuple) else TypeError
            raise error(f"{self.__name__}: out must be a tuple with {self.nout} entries")
        for each in outputs:
            if each is not None:
                check_target(self.__name__, each)
        return outputs

    def _as_asked(self, operands: list[Any], dtype: Any, signature: Any, casting: Any) -> list[Any]:
        """The operands in the dtypes that the keywords ask for."""
        check_casting(self.__name__, casting)
        if dtype is not None:
            if signature is not None:
                raise TypeError(f"{self.__name__}: give dtype or signature, not both")
            device = host.device_of(self.__name__, operands)
            signature = (None,) * self.nin + (
                device.checked_dtype(self.__name__, dtype),
            ) * self.nout
        if signature is None and casting in ("same_kind", "unsafe"):
            return operands
        loop = self.loop_for(operands, signature, casting)
        # A comparison is exact, also with an integer that the other's dtype can't hold.
        exact = loop[-1].kind == "b" and loop[0].kind in "iu" and dtype is not None
        return operands if exact else self.in_loop(operands, loop)

    def run(
        self, inputs: Sequence[ArrayLike], out: Out = None, *, where: ArrayLike = True,
        casting: Any = "same_kind", order: str = "K", dtype: DTypeLike | None = None,
        subok: bool = True, signature: Any = None,
    ) -> Any:  # fmt: skip
        """A call with keywords."""
        name, outputs = self.__name__, self._outputs(out)
        operands = self._as_asked(self._operands(inputs, *outputs), dtype, signature, casting)
        views = [x for x in operands if isinstance(x, View)]
        shapes = [x.shape for x in (*views, *outputs) if x is not None]
        shape = _layout.broadcast_shapes(name, *shapes, () if where is True else np.shape(where))
        mask = mask_of(name, broadcast(name, views[0], shape), where)
        if mask is not None and self.original is np.power and isinstance(operands[1], View):
            # A negative integer exponent is an error only where it is used.
            operands[1] = choose(mask, operands[1], True)
        like = [x._view for x in outputs if isinstance(x, Array)] or views
        axes = axis_order(order_letter(name, order, "K"), len(shape), *like)
        found = [in_order(axes, partial(self._output, k), *operands) for k in range(self.nout)]
        # Pending results are stretched by a copy, since a view of one would compute it.
        found = [x if x.shape == shape else stretched(x, shape) for x in found]
        for view, each in zip(found, outputs):
            if each is not None:
                check_cast(name, view.dtype, each.dtype, casting)
        results = tuple(
            Array(view) if out is Ellipsis else stored(name, view, each, casting, where)
            for view, each in zip(found, outputs)
        )
        return results if self.nout > 1 else results[0]

    def _output(self, k: int, *operands: Operand) -> View:
        found = self.compute(*operands)
        return found[k] if self.nout > 1 else found

    @_public
    def reduce(
        self, array: ArrayLike, axis: Axes = 0, dtype: DTypeLike | None = None, out: Out = None,
        keepdims: bool = False, initial: Any = None, where: ArrayLike = True,
    ) -> Array:  # fmt: skip
        """The function applied between all the elements along some axes."""
        return ufunc_methods.reduce(self, array, axis, dtype, out, keepdims, initial, where)

    @_public
    def accumulate(
        self, array: ArrayLike, axis: int = 0, dtype: DTypeLike | None = None, out: Out = None
    ) -> Array:
        """The result of `reduce` up to each element along an axis."""
        return ufunc_methods.accumulate(self, array, axis, dtype, out)

    @_public
    def reduceat(
        self, array: ArrayLike, indices: ArrayLike, axis: int = 0, dtype: DTypeLike | None = None,
        out: Out = None,
    ) -> Array:  # fmt: skip
        """`reduce` from each index up to the next. If that isn't greater, the element itself."""
        return ufunc_methods.reduceat(self, array, indices, axis, dtype, out)

    @_public
    def outer(self, A: ArrayLike, B: ArrayLike, /, **options: Any) -> Any:
        """The function of each element of `A` with each of `B`."""
        if self.nin != 2 or self.signature:
            raise ValueError(f"{self.__name__}.outer: needs an elementwise function of two inputs")
        if type(A) in PYTHON_SCALARS or type(B) in PYTHON_SCALARS:
            return self.run((A, B), **options)
        a, b = views_of(self.__name__, A, B)
        _layout.checked_shape(f"{self.__name__}.outer", a.shape + b.shape)
        return self.run((reshape(a, a.shape + (1,) * b.ndim), b), **options)

    @_public
    def at(self, a: ArrayLike, indices: Any, b: ArrayLike = None, /) -> None:
        """Apply the function in place at `a[indices]`, once for each time that an index occurs."""
        ufunc_methods.at(self, a, indices, b)
