"""NumPy, with the differences that the docs list, and a bound on each result that is rounded."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from jitarray import _dtypes

ROUNDED_UNARY = (
    "exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"
).split()
ROUNDED_BINARY = ["hypot", "atan2", "pow"]
ROUNDED_COMPLEX = ["multiply", "divide", "square", "reciprocal", "abs", "sqrt", "exp"]
_ULPS, _POW_ULPS, _COMPLEX_EPSILONS = 4, 16, 8


class Approximate(NamedTuple):
    """A value that ours may miss by `bound`. A zero may have either sign."""

    value: Any
    bound: Any = 0
    # Where any result will do, as when a float doesn't fit an integer.
    free: Any = False
    # Whether the order of the terms matters, which each kind of kernel has its own.
    ordered: bool = False


class Undefined(Exception):
    """NumPy has no answer to hold this device to."""


def _wide(x):
    return np.asarray(x).astype(np.clongdouble if np.iscomplexobj(x) else np.longdouble)


def _is_moderate(x, dtype):
    """Whether products of such values neither overflow nor underflow."""
    size, limit = np.abs(_wide(x)), float(np.finfo(dtype).max) ** 0.4
    return (size < limit) & (size > 1 / limit)


class Reference:
    """The namespace `m` on NumPy's side."""

    def __init__(self, has_float64):
        self._has_float64 = has_float64

    def __getattr__(self, name):
        function = getattr(np, name)
        return partial(self._ufunc, name) if isinstance(function, np.ufunc) else function

    def _ufunc(self, name, *operands):
        found = self._elementwise(name, *operands)
        return found._replace(value=found.value[()]) if isinstance(found, Approximate) else found

    def _elementwise(self, name, *operands):
        function = getattr(np, name)
        plain = function(*operands)
        dtype, common = plain.dtype, np.result_type(*operands)
        given = [x.dtype for x in operands if hasattr(x, "dtype")]
        if dtype == np.float16 and dtype not in given:
            return self._elementwise(name, *(np.asarray(x, np.float32) for x in operands))
        if not _dtypes.is_available(common, self._has_float64):
            raise Undefined
        if dtype.kind not in "fc":
            return plain
        inputs = [np.asarray(x).astype(common if common.kind == "c" else dtype) for x in operands]
        if common.kind == "c" and name in ROUNDED_COMPLEX:
            true = function(*map(_wide, inputs))
            usual = _is_moderate(true, dtype)
            for x in inputs:
                usual = usual & _is_moderate(x, dtype)
            bound = _COMPLEX_EPSILONS * np.finfo(dtype).eps * np.abs(true)
            return Approximate(true.astype(dtype), bound, ~usual)
        if name in ROUNDED_UNARY + ROUNDED_BINARY:
            # With a scalar exponent NumPy takes a square root, whose special cases aren't pow's.
            true = function(*map(_wide, np.broadcast_arrays(*inputs, [0])[:-1]))
            if name == "pow":
                true = np.where((inputs[0] == -np.inf) & (inputs[1] == 0.5), np.inf, true)
            value = true.reshape(plain.shape).astype(dtype)
            ulp = np.spacing(np.minimum(np.abs(value), np.finfo(dtype).max * dtype.type(0.75)))
            return Approximate(value, (_POW_ULPS if name == "pow" else _ULPS) * _wide(ulp))
        if name == "floor_divide":
            return Approximate(plain, free=np.isinf(inputs[0]) | np.isinf(inputs[1]))
        return Approximate(plain) if name in ("maximum", "minimum", "sign", "nextafter") else plain

    def where(self, condition, x, y):
        dtype = np.result_type(x, y)
        return np.where(condition, np.asarray(x, dtype), np.asarray(y, dtype))

    def clip(self, x, low, high):
        result = np.clip(x, low, high)
        if not _dtypes.is_available(result.dtype, self._has_float64):
            raise Undefined
        return Approximate(result)

    def astype(self, x, dtype):
        # Of repeated indices, NumPy keeps the one that comes last in memory.
        x = x.copy(order="C")
        if x.dtype.kind == "f" and np.dtype(dtype).kind in "iu":
            return Approximate(x.astype(np.int64).astype(dtype), free=~(np.abs(_wide(x)) < 2**63))
        return x.astype(dtype)

    def argsort(self, x, axis, descending):
        if descending:
            x = -x if x.dtype.kind == "f" else ~x
        return np.argsort(x, axis, stable=True)

    def sort(self, x, axis, descending):
        return np.take_along_axis(x, self.argsort(x, axis, descending), axis)

    def max(self, x, **options):
        return Approximate(np.max(x, **options), ordered=True)

    def min(self, x, **options):
        return Approximate(np.min(x, **options), ordered=True)

    def _summed(self, function, x, **options):
        """Compensated sums are within two roundings of the sum of the terms' sizes."""
        plain = function(x, **options)
        if plain.dtype.kind not in "fc":
            return plain
        info, terms = np.finfo(plain.dtype), _wide(x.astype(plain.dtype))
        sizes = np.nan_to_num(np.abs(terms), posinf=0)
        total = (np.sum if function is np.mean else function)(sizes, **options)
        # Even long doubles drift over many equal terms, but their leading 24 bits add up exactly.
        grown = terms * (2**40 + 1)
        leading = np.where(np.isfinite(terms), grown - (grown - terms), 0)
        value = function(leading, **options) + function(terms - leading, **options)
        value = value.astype(plain.dtype)
        bound = 2 * info.eps * function(sizes, **options) + info.smallest_subnormal
        free = (total > info.max / 2) | (~np.isfinite(value) & (plain.dtype.kind == "c"))
        return Approximate(value, bound, free, ordered=True)

    def sum(self, x, **options):
        return self._summed(np.sum, x, **options)

    def mean(self, x, **options):
        return self._summed(np.mean, x, **options)

    def cumulative_sum(self, x, **options):
        return self._summed(np.cumulative_sum, x, **options)

    def _multiplied(self, function, x, **options):
        plain = function(x, **options)
        if plain.dtype.kind not in "fc":
            return plain
        true = function(_wide(x), **options)
        bound = 2 * x.size * np.finfo(plain.dtype).eps * np.abs(true)
        return Approximate(true.astype(plain.dtype), bound, ~_is_moderate(true, plain.dtype), True)

    def prod(self, x, **options):
        return self._multiplied(np.prod, x, **options)

    def cumulative_prod(self, x, **options):
        return self._multiplied(np.cumulative_prod, x, **options)

    def var(self, x, **options):
        dtype = np.var(x, **options).dtype
        info, terms = np.finfo(dtype), _wide(x if x.dtype.kind == "c" else x.astype(dtype))
        true, squares = np.var(terms, **options), np.abs(terms) ** 2
        bound = 8 * info.eps * (true + info.eps * np.mean(squares, **options))
        free = np.sum(np.nan_to_num(squares, posinf=0), **options) > info.max / 4
        return Approximate(true.astype(dtype), bound + info.smallest_normal, free, ordered=True)
