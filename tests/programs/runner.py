"""Runs a program, a line at a time, three ways: on NumPy, step by step, and fused.

The stepwise side is computed after every line and held to NumPy, which then takes its value, so
that errors don't compound. The fused side is left alone until a line reads it, and must then have
the same bits.
"""

import logging
import re
import warnings
from contextlib import ExitStack
from functools import cache
from typing import NamedTuple
from unittest import mock

import numpy as np

import jitarray as xp
from jitarray import _dtypes
from jitarray._engine import policy
from jitarray._engine.execute import choice
from jitarray._runtime import memory
from tests.helpers import sample, twin

from .reference import Approximate, Reference, Undefined

log = logging.getLogger(__name__)
_REFUSALS = (TypeError, ValueError, IndexError, OverflowError)
_SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, np.inf, -np.inf, np.nan, 1e-6, 300.0, 6e4]


class Setup(NamedTuple):
    """Where a program runs."""

    # None lets the engine choose between the general kernel and the device's own family.
    family: str | None = None
    # Values for constants of the engine, which bring their paths to small arrays.
    limits: tuple[tuple[str, int], ...] = ()
    float64: bool = True


class Mismatch(AssertionError):
    """Two sides of a program disagree."""


@cache
def device_for(family, float64):
    device = twin(family)
    device.has_float64 &= float64
    return device


def values(shape, dtype, seed):
    """An input. By its seed it is plain, full of ties, or mixed with special values."""
    result, generator = sample(shape, dtype, seed), np.random.default_rng(seed)
    kind = result.dtype.kind
    if seed % 3 == 1 and kind != "b":
        return generator.integers(0 if kind == "u" else -4, 9, shape).astype(dtype)
    if seed % 3 == 2 and kind != "b":
        info = np.iinfo(dtype) if kind in "iu" else None
        special = np.array([0, 1, info.min, info.max, info.max // 2] if info else _SPECIAL, dtype)
        return np.where(generator.random(shape) < 0.2, generator.choice(special, shape), result)
    return result


def _same_bits(x, y):
    if x.dtype.kind == "c":
        return _same_bits(x.real, y.real) & _same_bits(x.imag, y.imag)
    bits = f"u{x.itemsize}"
    return (x.view(bits) == y.view(bits)) | (np.isnan(x) & np.isnan(y))


def _check(side, found, expected):
    value = np.asarray(expected.value if isinstance(expected, Approximate) else expected)
    if (found.shape, found.dtype) != (value.shape, value.dtype):
        raise Mismatch(f"{side}: got {found.dtype}{found.shape} for {value.dtype}{value.shape}")
    right = _same_bits(found, value)
    if isinstance(expected, Approximate):
        right = right | expected.free
        if value.dtype.kind in "fc":
            error = np.abs(found.astype(np.clongdouble) - value)
            right = right | (found == value) | (np.isfinite(error) & (error <= expected.bound))
    if not right.all():
        at = tuple(np.argwhere(~right)[0].tolist())
        raise Mismatch(
            f"{side}: {np.sum(~right)} of {right.size} elements differ. "
            f"At {at} it has {found[at]!r}, not {value[at]!r}"
        )


def _owner(array):
    while getattr(array, "base", None) is not None:
        array = array.base
    return array


class Run:
    """One program under way. `arrays` has NumPy's side."""

    def __init__(self, setup):
        log.debug(setup)
        self.setup, self.lines = setup, []
        self.device = device_for(setup.family, setup.float64)
        self.arrays, self._stepwise, self._fused = {}, {}, {}
        # The stepwise side shares the general kernel, so a specialised one is held to that too.
        plain = device_for(None, setup.float64)
        self._sides = ((self._stepwise, plain), (self._fused, self.device))
        common = {"inf": np.inf, "nan": np.nan}
        self._theirs = common | {
            "m": Reference(self.device.has_float64),
            "new": values,
            "as_bool": lambda x: x != 0 if isinstance(x, np.generic) else np.asarray(x != 0),
        }
        self._ours = common | {
            "m": xp,
            "new": lambda *arguments: xp.asarray(values(*arguments)),
            "as_bool": lambda x: x.view(bool),
        }
        self._exits = exits = ExitStack()
        exits.enter_context(np.errstate(all="ignore"))
        exits.enter_context(warnings.catch_warnings(action="ignore", category=RuntimeWarning))
        for name, value in setup.limits:
            module = next(each for each in (policy, choice, memory) if hasattr(each, name))
            exits.enter_context(mock.patch.object(module, name, value))
        # A program must do the same whatever ran before it.
        choice._spent.cache_clear()

    def close(self):
        self._exits.close()

    def line(self, text):
        """Run `read(x)`, `evaluate(x, y)`, `del x`, `x = ...`, or a write to `x`."""
        log.debug(text)
        self.lines.append(text)
        if text.startswith("read("):
            self._read(text[4:])
        elif text.startswith("evaluate("):
            self._execute(f"m.{text}", *self._sides[1])
        elif text.startswith("del "):
            for names in (self.arrays, self._stepwise, self._fused):
                del names[text[4:]]
        else:
            try:
                self._statement(text)
            except Undefined:
                self.lines.pop()

    def finish(self):
        for name in sorted(self.arrays):
            self.line(f"read({name})")

    def value_of(self, expression):
        """What an expression gives on NumPy's side."""
        return eval(expression, self._theirs, self.arrays)

    def _execute(self, text, names, device):
        with xp.default_device(device):
            exec(text, self._ours, names)

    def _read(self, expression):
        expected = self.value_of(expression)
        for side, (names, device) in zip(("stepwise", "fused"), self._sides):
            with xp.default_device(device):
                _check(side, np.asarray(eval(expression, self._ours, names)), expected)

    def _on_numpy(self, name, rest):
        if rest.startswith(" = "):
            return self.value_of(rest[3:])
        # A write reads the old values, which NumPy doesn't promise for every overlap.
        used = self.arrays.keys() & re.findall(r"\w+", rest)
        copies = {other: self.arrays[other].copy() for other in used}
        exec("target" + rest, self._theirs, names := copies | {"target": self.arrays[name]})
        return names["target"]

    def _statement(self, text):
        name, rest = re.match(r"(\w+)(.*)", text).groups()
        try:
            expected = self._on_numpy(name, rest)
        except _REFUSALS as error:
            # Whether an element takes an array of one element depends on NumPy's release.
            if "element with a sequence" in str(error):
                raise Undefined from None
            self._expect_refusal(text, error)
            return
        value = expected.value if isinstance(expected, Approximate) else expected
        if not _dtypes.is_available(value.dtype, self.device.has_float64):
            raise Undefined
        for side in self._sides:
            self._execute(text, *side)
        xp.evaluate(self._stepwise[name])
        found, is_scalar = np.array(self._stepwise[name]), isinstance(value, np.generic)
        _check("stepwise", found, expected)
        if any((type(names[name]) is xp.Array) == is_scalar for names, _ in self._sides):
            raise Mismatch(f"kind: NumPy gives a {type(value).__name__}")
        found.flags.writeable = value.flags.writeable
        found = found[()] if is_scalar else found
        if isinstance(expected, Approximate) and self._may_vary(expected):
            _check("fused", np.asarray(self._fused[name]), expected)
            self._fused[name] = xp.asarray(found, device=self.device)[() if is_scalar else ...]
        is_view = any(_owner(value) is _owner(other) for other in self.arrays.values())
        # A scalar's broadcast views no array, but its strides matter too.
        is_view |= not (is_scalar or value.flags.writeable)
        self.arrays[name] = value if is_view else found

    def _may_vary(self, expected):
        # PoCL rounds its functions differently in the two lanes that the GPU family may take.
        narrow = self.device.gpu_kernels and self.device.platform.startswith("Portable")
        same_kernels = self.setup.family is None
        return (expected.ordered and not same_kernels) or (narrow and np.any(expected.bound))

    def _expect_refusal(self, text, error):
        for side in self._sides:
            try:
                self._execute(text, *side)
            except _REFUSALS:
                continue
            raise Mismatch(f"accepted, where NumPy says: {error}")


def replay(setup, text):
    """Run the lines of a program."""
    run = Run(setup)
    try:
        for line in text.strip().splitlines():
            run.line(line.strip())
    finally:
        run.close()


def _failure(setup, lines):
    """The error of a program's last line, if the others pass."""
    run = Run(setup)
    try:
        for line in lines:
            run.line(line)
    except Exception as error:
        return error if len(run.lines) == len(lines) else None
    finally:
        run.close()


def shortened(setup, lines, error):
    """A failing program without the lines that its failure doesn't need, and its error."""
    for k in reversed(range(len(lines) - 1)):
        found = _failure(setup, trial := lines[:k] + lines[k + 1 :])
        # A message starts with the side that was wrong.
        if type(found) is type(error) and str(found).split()[:1] == str(error).split()[:1]:
            lines, error = trial, found
    return lines, error
