"""Runs one line of code on ndarrays and on our arrays, and compares what it does."""

import warnings

import numpy as np

import jitarray as xp
from tests.helpers import assert_same, sample


def _with_gaps():
    values = sample((4, 6), seed=3)
    values[0, 1] = values[2, ::2] = values[:, 4] = np.nan
    return values


INPUTS = {
    "x": sample((4, 6)),
    "y": sample((4, 6), seed=1),
    "v": sample(6, seed=2),
    "gaps": _with_gaps(),
    "cube": sample((2, 3, 4), seed=4),
    "square": sample((4, 4), seed=5),
    "single": sample((4, 6), "float32"),
    "z": sample((4, 6), "complex128"),
    "k": np.arange(24).reshape(4, 6) * 7 % 11,
    "i": np.array([3, 0, 3, 1]),
    "mask": sample((4, 6), "bool"),
}


def lines(text):
    """The lines of a block of text."""
    return [line.strip() for line in text.strip().splitlines()]


def run_line(code, names):
    *statements, last = code.split("; ")
    exec("\n".join(statements), names)
    return eval(last, names)


def _agree(result, expected):
    if isinstance(expected, tuple | list):
        assert getattr(result, "_fields", None) == getattr(expected, "_fields", None)
        for pair in zip(result, expected, strict=True):
            _agree(*pair)
    elif isinstance(expected, np.ndarray | np.generic):
        assert_same(result, expected, tolerance=32)
    else:
        assert type(result) is type(expected)
        assert result == expected


def outcome(code, device=None):
    """What `code` gives with our arrays, where `m` is our namespace; the names; and its profile."""
    names = {name: xp.asarray(value, device=device) for name, value in INPUTS.items()}
    names |= {"np": np, "m": xp, "nd": INPUTS["y"].copy()}
    with xp.profile() as profile:
        result = run_line(code, names)
    return result, names, profile


def check(code, downloads=0, device=None, agree=_agree):
    """`code` gives NumPy's result, changes its inputs as NumPy does, and downloads that often."""
    theirs = {name: value.copy() for name, value in INPUTS.items()}
    theirs |= {"np": np, "m": np, "nd": INPUTS["y"].copy()}
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        expected = run_line(code, theirs)
    result, ours, profile = outcome(code, device)
    agree(result, expected)
    for name in INPUTS:
        assert_same(ours[name], theirs[name], tolerance=32)
    np.testing.assert_allclose(ours["nd"], theirs["nd"], rtol=1e-14)
    assert profile.downloads == downloads
