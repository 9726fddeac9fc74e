"""Recursive filters, one way or forward and back."""

import operator
from typing import Any, NamedTuple

import numpy as np

from .... import _layout
from ...._array import Array
from ...._dtypes import DType
from ...._routines.host import HostArray, host_array
from ...._routines.recurrence import MOST_STATES, recur
from ...arguments import ArrayLike, array_of
from ...creation import zeros
from ...joining import concatenate
from ...linalg.least_squares import lstsq
from ...manipulation import broadcast_to, flip, moveaxis
from ...matrices import eye
from ..host import replaces, theirs
from . import fir
from .arguments import (
    ENDS,
    along,
    as_type,
    beside,
    check_choice,
    companion,
    designed,
    from_last,
    promoted,
    signal_of,
    to_last,
)


class _Filter(NamedTuple):
    """A row of numerators and one of denominators for each section; the latter begin with 1."""

    b: HostArray
    a: HostArray

    @property
    def states(self) -> int:
        return len(self.b) * (max(self.b.shape[1], self.a.shape[1]) - 1)

    def padded(self) -> tuple[HostArray, HostArray]:
        """Both, in one length."""
        rows = np.zeros((2, len(self.b), self.states // len(self.b) + 1), self.b.dtype)
        rows[0, :, : self.b.shape[1]], rows[1, :, : self.a.shape[1]] = self
        return rows[0], rows[1]

    def run(
        self, x: Array, axis: int, initial: Array | None = None, reverse: bool = False
    ) -> tuple[Array, Array]:
        """The result and the final states, which are laid out as in `recur`."""
        x, feedback = as_type(x, self.b.dtype), self.a.shape[1] - 1
        if feedback and not feedback <= MOST_STATES < self.b.shape[1] - 1:
            states = None if initial is None else initial._view
            y, final = recur(x._view, *self.padded(), axis, states, reverse)
            return Array(y), Array(final)
        # Many taps are quicker apart from the feedback. The states just add to its input.
        rows, length = to_last(flip(x, axis) if reverse else x, axis), x.shape[axis]
        sums = fir.filtered(rows, self.b[0], length + self.states)
        if initial is not None:
            sums[..., : self.states] += initial
        rows, tail = sums[..., :length], sums[..., length:].copy()
        if feedback:
            rows, held = _Filter(self.a[:, :1], self.a).run(rows, x.ndim - 1)
            tail[..., :feedback] += held
        return from_last(rows[..., ::-1] if reverse else rows, axis), tail

    def settled(self, name: str) -> HostArray:
        """The states after an endless input of ones."""
        b, a = self.padded()
        if not a.sum(1).all():
            raise ValueError(f"{name}: the filter never settles, as the sum of a={a} is zero")
        gains = b.sum(1, keepdims=True) / a.sum(1, keepdims=True)
        states = np.cumsum((b - gains * a)[:, :0:-1], 1)[:, ::-1]
        states[1:] *= np.cumprod(gains[:-1], 0)
        return states.ravel()


def _floating(name: str, x: Array, *others: Any) -> DType:
    dtype = promoted(name, x, *others)
    if dtype.char in "fdFD":
        return dtype
    if name in ("lfilter", "sosfilt"):
        raise NotImplementedError(
            f"{name}: needs float32 or wider among its arguments, not {dtype}"
        )
    return promoted(name, x, dtype, np.float64)


def _direct_form(name: str, b: Any, a: Any, x: Array, *others: Any) -> _Filter:
    """A filter of one section, in the dtype that it has in common with `x`."""
    b, a = (np.atleast_1d(host_array(name, each)) for each in (b, a))
    if b.ndim != 1 or a.ndim != 1 or not b.size or not a.size:
        raise ValueError(f"{name}: b and a must be non-empty vectors, not {b.shape} and {a.shape}")
    if a[0] == 0:
        raise ValueError(f"{name}: a[0] must not be zero, got a={a}")
    dtype = _floating(name, x, b, a, *others)
    b, a = b.astype(dtype)[None], a.astype(dtype)[None]
    return _Filter(b / a[0, 0], a / a[0, 0])


def _sections(name: str, sos: Any, x: Array, *others: Any) -> _Filter:
    """A cascade of second-order sections, in the dtype that it has in common with `x`."""
    sos = np.atleast_2d(host_array(name, sos))
    if sos.ndim != 2 or sos.shape[1] != 6 or not sos.size:
        raise ValueError(f"{name}: sos must have a row of 6 for each section, not {sos.shape}")
    if (sos[:, 3] != 1).any():
        raise ValueError(f"{name}: each denominator must begin with 1, got {sos[:, 3]}")
    sos = sos.astype(_floating(name, x, sos, *others))
    return _Filter(sos[:, :3], sos[:, 3:])


def _given(name: str, zi: ArrayLike, x: Array) -> list[Array]:
    return [] if zi is None else [companion(name, x, zi)]


@replaces("scipy.signal")
def lfilter(
    b: ArrayLike, a: ArrayLike, x: ArrayLike, axis: int = -1, zi: ArrayLike = None
) -> Array | tuple[Array, Array]:
    """`x` through the filter b / a. With initial states `zi`, the final ones are returned too."""
    name = "lfilter"
    x, axis = signal_of(name, x, axis, b, a, zi)
    given = _given(name, zi, x)
    system = _direct_form(name, b, a, x, *given)
    if zi is None:
        return system.run(x, axis)[0]
    zi, shape = given[0], _layout.with_item(x.shape, axis, system.states)
    fits = zi.ndim == x.ndim and zi.shape[axis] == system.states
    if not fits or not _layout.can_broadcast(zi.shape, shape):
        raise ValueError(f"{name}: zi must have shape {shape}, not {zi.shape}")
    y, final = system.run(x, axis, to_last(broadcast_to(zi, shape), axis))
    return y, from_last(final, axis)


@replaces("scipy.signal")
def sosfilt(
    sos: ArrayLike, x: ArrayLike, axis: int = -1, zi: ArrayLike = None
) -> Array | tuple[Array, Array]:
    """`x` through second-order sections. With states `zi`, the final ones are returned too."""
    name = "sosfilt"
    x, axis = signal_of(name, x, axis, sos, zi)
    given = _given(name, zi, x)
    system = _sections(name, sos, x, *given)
    if zi is None:
        return system.run(x, axis)[0]
    shape = (len(system.b), *_layout.with_item(x.shape, axis, 2))
    if given[0].shape != shape:
        raise ValueError(f"{name}: zi must have shape {shape}, not {given[0].shape}")
    states = moveaxis(given[0], (0, axis + 1), (-2, -1))
    y, final = system.run(x, axis, states.reshape(*states.shape[:-2], system.states))
    return y, moveaxis(final.reshape(states.shape), (-2, -1), (0, axis + 1))


def _both_ways(name: str, system: _Filter, x: Array, axis: int, padtype: Any, padlen: int) -> Array:
    """The padding is filtered apart, and hands on its states: so the signal is never copied."""
    check_choice(name, "padtype", padtype, (*ENDS, None))
    padlen = 0 if padtype is None else max(0, operator.index(padlen))
    if x.shape[axis] <= padlen:
        raise ValueError(f"{name}: {x.shape[axis]} samples are too few for padlen={padlen}")
    settled, last = beside(x, system.settled(name), system.b.dtype), x.ndim - 1

    def beyond(rows: Array) -> Array:
        """The padding before the start of rows, in time's order. Integers wrap, as in SciPy."""
        first, mirrored = rows[..., :1], rows[..., padlen:0:-1]
        if padtype == "constant":
            return broadcast_to(first, mirrored.shape)
        return mirrored if padtype == "even" else 2 * first - mirrored

    def after(lead: Array) -> Array:
        """The states that follow some rows, if their first values had always held."""
        states = settled * as_type(lead[..., :1], settled.dtype)
        return system.run(lead, last, states)[1] if padlen else states

    rows = to_last(x, axis)
    y, states = system.run(x, axis, after(beyond(rows) if padlen else rows))
    tail = to_last(y, axis)
    if padlen:
        tail = system.run(beyond(rows[..., ::-1])[..., ::-1], last, states)[0]
    return system.run(y, axis, after(tail[..., ::-1]), reverse=True)[0]


def _gustafsson(system: _Filter, x: Array, reach: int) -> Array:
    """Along the last axis, from the states at which the order of the two passes matters least."""

    def through(rows: Array, *reverses: bool) -> Array:
        for reverse in reverses:
            rows = system.run(rows, rows.ndim - 1, None, reverse)[0]
        return rows

    y, length, order = through(x, False, True), x.shape[-1], system.states
    if not order or not x.size:
        return y
    units = eye(order, dtype=x.dtype, device=x.device)
    # What each state at the start adds to a forward pass, and to both passes.
    once = system.run(zeros((order, reach), x.dtype, device=x.device), 1, units)[0]
    twice = through(once, True)
    gaps, gains = (twice - once, (once - twice)[:, ::-1]), (twice, once[:, ::-1])
    parts = zip((slice(reach), slice(-reach, None)), gaps, gains)
    if reach == length:
        parts = zip([slice(None)], [concatenate(gaps)], [concatenate(gains)])
    misfit = (through(x, True, False) - y).reshape(-1, length)
    y = y.reshape(-1, length)
    for part, gap, gain in parts:
        y[:, part] += lstsq(gap.T, misfit[:, part].T, float(np.finfo(x.dtype).eps))[0].T @ gain
    return y.reshape(x.shape)


@replaces("scipy.signal")
def filtfilt(
    b: ArrayLike, a: ArrayLike, x: ArrayLike, axis: int = -1, padtype: str | None = "odd",
    padlen: int | None = None, method: str = "pad", irlen: int | None = None,
) -> Array:  # fmt: skip
    """`x` through the filter b / a, forward and then backward, which leaves no delay."""
    name = "filtfilt"
    check_choice(name, "method", method, ("pad", "gust"))
    x, axis = signal_of(name, x, axis, b, a)
    system = _direct_form(name, b, a, x)
    if method == "gust":
        precise, length = _direct_form(name, b, a, x, np.float64), x.shape[axis]
        reach = length if irlen is None or length <= 2 * irlen else irlen
        y = _gustafsson(precise, as_type(to_last(x, axis), precise.b.dtype), reach)
        # SciPy's result is double only where it corrects the whole signal.
        return from_last(y if reach == length else as_type(y, system.b.dtype), axis)
    padlen = 3 * (system.states + 1) if padlen is None else padlen
    return _both_ways(name, system, x, axis, padtype, padlen)


@replaces("scipy.signal")
def sosfiltfilt(
    sos: ArrayLike, x: ArrayLike, axis: int = -1, padtype: str | None = "odd",
    padlen: int | None = None,
) -> Array:  # fmt: skip
    """`x` through second-order sections, forward and then backward, which leaves no delay."""
    name = "sosfiltfilt"
    x, axis = signal_of(name, x, axis, sos)
    system = _sections(name, sos, x)
    if padlen is None:
        padlen = 3 * (len(system.b) + 1 + max(int(np.count_nonzero(each[:, 2])) for each in system))
    return _both_ways(name, system, x, axis, padtype, padlen)


def _coefficients(system: Any, dtype: DType) -> list[HostArray]:
    """A `dlti` as taps, as sections, or else as a numerator and a denominator."""
    roots, ratio = system.to_zpk(), system.to_tf()
    if not roots.poles.size:
        return [ratio.num / ratio.den]
    if np.iscomplex([*roots.poles, roots.gain]).any():
        return [ratio.num, ratio.den]
    return [theirs("scipy.signal").zpk2sos(roots.zeros, roots.poles, roots.gain).astype(dtype)]


@replaces("scipy.signal")
def decimate(
    x: ArrayLike, q: int, n: int | None = None, ftype: Any = "iir", axis: int = -1,
    zero_phase: bool = True,
) -> Array:  # fmt: skip
    """Every `q`th sample after a low-pass filter of order `n`: "iir", "fir" or a `dlti`."""
    name, q = "decimate", operator.index(q)
    x, axis = signal_of(name, x, axis)
    dtype, n = _floating(name, x), n if n is None else operator.index(n)
    if isinstance(ftype, theirs("scipy.signal").dlti):
        system = _coefficients(ftype, dtype)
    elif ftype == "fir":
        count = (20 * q if n is None else n) + 1
        system = [designed(count, "firwin", count, 1 / q).astype(dtype)]
    else:
        check_choice(name, "ftype", ftype, ("iir", "fir"))
        order = 8 if n is None else n
        system = [designed(order, "cheby1", order, 0.05, 0.8 / q, output="sos").astype(dtype)]
    if len(system) == 2:
        y = (filtfilt if zero_phase else lfilter)(system[0], system[1], x, axis)
    elif system[0].ndim == 2:
        y = (sosfiltfilt if zero_phase else sosfilt)(system[0], x, axis)
    elif zero_phase:
        return fir.resample_poly(x, 1, q, axis, system[0])
    else:
        return along(fir.upfirdn(system[0], x, 1, q, axis), axis, -(-x.shape[axis] // q))
    return along(array_of(name, y), axis, None, None, q)
