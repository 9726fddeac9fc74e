"""Runs the calls in `tables/` on NumPy and on jitarray, and compares all that a program can see.

A line of a table is one expression, or statements and then one, joined by "; ". Bare names are the
namespace's. These are inputs, whose dtype and layout change from run to run:

    a, b     one shape, which changes too: a matrix, a vector, three axes, empty, or 0-d
    mask     bools in that shape
    m, n     3 x 4        s   4 x 4, well conditioned        t   2 x 3 x 4
    u, v     4 long       w   7 long, with repeats           holes   3 x 4, with NaN if floating

`i` is the indices [2, 0, 2, 1], and `nd` is an ndarray like `m` on both sides. `like(x)` is a new
array for `out`. Tags follow a "#":

    kinds=fc     only dtypes of these kinds          loose     rounding errors are magnified
    raises       NumPy refuses it for every input    lenient   we may accept what NumPy refuses
    any-layout   NumPy promises no layout            host      it may fall back to the host
    since=2.5    the first NumPy that does this      own-spelling   `np.f` never reaches it whole
"""

import ast
import os
import warnings
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

import jitarray as xp
from tests.helpers import DTYPES

# Set to run every dtype with every layout and shape, which takes hours of builds.
EXHAUSTIVE = bool(os.environ.get("JITARRAY_TEST_ALL"))
SHAPES = [(3, 4), (5,), (2, 3, 4), (0, 4), ()]
LAYOUTS = ["C", "F", "strided", "reversed"]
_FIXED = {"m": (3, 4), "n": (3, 4), "s": (4, 4), "t": (2, 3, 4), "u": (4,), "v": (4,), "w": (7,)}
_FIXED |= {"holes": (3, 4), "nd": (3, 4)}
_ERRORS = (np.linalg.LinAlgError, np.exceptions.AxisError, IndexError, KeyError, OverflowError)
_ERRORS += (ZeroDivisionError, ValueError, TypeError, AttributeError, RuntimeError, Exception)


class Line(NamedTuple):
    code: str
    tags: dict

    @property
    def names(self):
        return {node.id for node in ast.walk(ast.parse(self.code)) if isinstance(node, ast.Name)}


class Variant(NamedTuple):
    dtype: str
    layout: str
    shape: tuple


def read_tables():
    found = {}
    for path in sorted(Path(__file__).with_name("tables").glob("*.txt")):
        for text in path.read_text(encoding="utf-8").splitlines():
            code, _, tags = text.partition("#")
            if code.strip():
                tags = dict(tag.partition("=")[::2] for tag in tags.split())
                found[f"{path.stem}: {code.strip()}"] = Line(code.strip(), tags)
    return found


def variants(line):
    """Each shape and each layout once. The dtypes that need builds of their own are sampled."""
    dtypes = [
        d for d in (*DTYPES, "float16") if np.dtype(d).kind in line.tags.get("kinds", "biufc")
    ]
    shapes = SHAPES if line.names & {"a", "b", "mask"} else SHAPES[:1]
    usual = [d for d in ("float64", "int64") if d in dtypes] or dtypes[-1:]
    if not line.names & {"a", "b", "mask", *_FIXED}:
        return [Variant(usual[0], "C", SHAPES[0])]
    if EXHAUSTIVE:
        return [Variant(d, layout, shape) for d in dtypes for layout in LAYOUTS for shape in shapes]
    random = Random(f"{line.code} {os.environ.get('JITARRAY_TEST_SEED', '')}")
    found = [Variant(usual[k % len(usual)], layout, shapes[0]) for k, layout in enumerate(LAYOUTS)]
    found += [Variant(random.choice(usual), random.choice(LAYOUTS), shape) for shape in shapes[1:]]
    return [*found, Variant(random.choice(dtypes), "C", shapes[0])]


def _values(name, shape, dtype):
    generator, dtype = np.random.default_rng(list(name.encode())), np.dtype(dtype)
    if dtype.kind == "b" or name == "mask":
        return np.asarray(generator.random(shape) < 0.6)
    if dtype.kind in "iu" or name == "w":
        values = generator.integers(0 if dtype.kind == "u" or name == "w" else -3, 6, shape)
    else:
        values = generator.standard_normal(shape)
    if dtype.kind == "c":
        values = values + 1j * generator.integers(-2, 3, shape) / 2
    values = np.array(values + 12 * np.eye(4, dtype=int) if name == "s" else values, dtype)
    if name == "holes" and dtype.kind in "fc":
        values[0, 1] = values[2, ::2] = np.nan
    return values


def _input(m, values, layout):
    if layout == "F":
        return m.array(values.T, order="C").T
    if layout == "C" or not values.ndim:
        return m.array(values)
    if layout == "reversed":
        return m.array(values[::-1])[::-1]
    return m.array(values.repeat(2, -1))[..., ::2]


class _Names(dict):
    def __init__(self, namespace, **names):
        super().__init__(names)
        self.namespace = namespace

    def __missing__(self, name):
        if not hasattr(self.namespace, name):
            raise KeyError(name)
        return getattr(self.namespace, name)


def run(line, variant, m, spelled=None):
    """The result or the error, and the inputs afterwards. `spelled` has the functions, else `m`."""
    shapes = _FIXED | dict.fromkeys(("a", "b", "mask"), variant.shape)
    inputs = {
        name: _input(np if name == "nd" else m, _values(name, shape, variant.dtype), variant.layout)
        for name, shape in shapes.items()
        if name in line.names
    }
    names = _Names(spelled or m, **inputs, i=m.array([2, 0, 2, 1]), numpy=np)
    names["like"] = lambda x, dtype=None: m.ones(np.shape(x), dtype or x.dtype)
    *statements, last = line.code.split("; ")
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        try:
            exec("\n".join(statements), names, names)
            return eval(last, names, names), inputs
        except Exception as error:
            return error, inputs


def _is_scalar(x):
    return isinstance(x, np.generic) or (isinstance(x, xp.Array) and type(x) is not xp.Array)


class Comparison:
    def __init__(self, line, variant, our_inputs, their_inputs):
        self.tags, self.dtype = line.tags, np.dtype(variant.dtype)
        self.inputs = [(our_inputs[name], theirs) for name, theirs in their_inputs.items()]

    def agree(self, ours, theirs):
        if isinstance(theirs, Exception):
            kind = next(kind for kind in _ERRORS if isinstance(theirs, kind))
            accepted = "lenient" in self.tags and not isinstance(ours, Exception)
            assert accepted or isinstance(ours, kind), (
                f"got {ours!r}, where NumPy raises {theirs!r}"
            )
        elif isinstance(ours, Exception):
            raise ours
        elif isinstance(theirs, tuple | list):
            assert isinstance(ours, tuple if isinstance(theirs, tuple) else list)
            assert getattr(ours, "_fields", None) == getattr(theirs, "_fields", None)
            for pair in zip(ours, theirs, strict=True):
                self.agree(*pair)
        elif isinstance(theirs, np.ndarray):
            self._arrays(ours, theirs)
        elif isinstance(theirs, np.generic):
            assert _is_scalar(ours), f"{type(ours)} is no scalar"
            self.values(ours, theirs)
        elif _is_scalar(ours) and type(theirs) in (bool, int, float, complex):
            self.values(ours, np.asarray(theirs))
        else:
            assert type(ours) is type(theirs)
            assert ours == theirs or (ours != ours and theirs != theirs)

    def _arrays(self, ours, theirs):
        is_input = any(theirs is each for _, each in self.inputs)
        kinds = (xp.Array, np.ndarray) if is_input or "host" in self.tags else (xp.Array,)
        assert type(ours) in kinds, f"{type(ours)} is no array"
        self.values(ours, theirs)
        if theirs.size:
            assert ours.flags.writeable == theirs.flags.writeable
            for mine, other in self.inputs:
                if isinstance(mine, xp.Array):
                    assert np.shares_memory(ours, mine) == np.shares_memory(theirs, other)
            # Then a later `ravel` or `reshape` is a view wherever it is one in NumPy.
            for flag in "CF" if "any-layout" not in self.tags else "":
                assert ours.flags[flag] or not theirs.flags[flag], f"it isn't in order {flag}"

    def values(self, ours, theirs):
        ours, theirs = np.asarray(ours), np.asarray(theirs)
        # Only float16 input gives float16.
        widened = theirs.dtype == np.float16 and ours.dtype == np.float32 != self.dtype
        assert (ours.shape, ours.dtype) == (theirs.shape, np.float32 if widened else theirs.dtype)
        if theirs.dtype.kind not in "fc":
            np.testing.assert_array_equal(ours, theirs)
            return
        coarsest = [d for d in (theirs.dtype, self.dtype) if d.kind in "fc"]
        eps = max(float(np.finfo(d).eps) for d in coarsest)
        share = min(0.05, eps * (1000 if "loose" in self.tags else 16))
        largest = np.max(np.abs(theirs), where=np.isfinite(theirs), initial=0)
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=share * float(largest))


def check(line, variant):
    """Whether NumPy accepted the call. Ours must do as it did."""
    theirs, their_inputs = run(line, variant, np)
    with xp.profile() as profile:
        ours, our_inputs = run(line, variant, xp)
    comparison = Comparison(line, variant, our_inputs, their_inputs)
    comparison.agree(ours, theirs)
    assert "host" in line.tags or not profile.fallbacks
    if not isinstance(theirs, Exception):
        for pair in comparison.inputs:
            comparison.values(*pair)
    return not isinstance(theirs, Exception)


def _flat(value):
    return (
        [x for each in value for x in _flat(each)] if isinstance(value, tuple | list) else [value]
    )


def check_spelling(line, variant):
    """NumPy's functions, given our arrays, give what ours give."""
    ours, theirs = (run(line, variant, xp, spelled)[0] for spelled in (xp, np))
    for mine, other in zip(_flat(ours), _flat(theirs), strict=True):
        # Those that get no array of ours, or that NumPy doesn't pass on, stay on the host.
        if isinstance(other, xp.Array):
            assert (type(mine), mine.dtype) == (type(other), other.dtype)
            np.testing.assert_allclose(np.asarray(mine), np.asarray(other), 1e-6, 1e-12)
        elif isinstance(other, Exception) and not isinstance(mine, Exception):
            raise other
