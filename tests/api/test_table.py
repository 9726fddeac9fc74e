"""Every name against NumPy. `table.py` describes the tables."""

import ast
import inspect
from collections import defaultdict
from functools import reduce

import numpy as np
import pytest

import jitarray as xp

from .table import check, check_spelling, read_tables, variants

LINES = read_tables()
# The tables are written for this release's behaviour, and skip the values on an older one.
CURRENT = np.lib.NumpyVersion(np.__version__) >= "2.4.0"


@pytest.mark.skipif(not CURRENT, reason="the tables use keywords that this NumPy lacks")
@pytest.mark.parametrize("line", LINES.values(), ids=LINES)
def test_a_call_does_what_it_does_in_numpy(line):
    since = line.tags.get("since", "2.0")
    if np.lib.NumpyVersion(np.__version__) < f"{since}.0":
        pytest.skip(f"needs NumPy {since}")
    accepted = []
    for variant in variants(line):
        try:
            if check(line, variant):
                accepted.append(variant)
        except Exception as error:
            error.add_note(f"{line.code} with {variant}")
            raise
    assert bool(accepted) != ("raises" in line.tags)
    if accepted:
        check_spelling(line, accepted[0])


def _mirrored():
    """Our own functions that have a name of NumPy's."""
    for prefix in ("", "linalg.", "fft."):
        ours, theirs = (getattr(m, prefix[:-1]) if prefix else m for m in (xp, np))
        for name in ours.__all__:
            function, original = getattr(ours, name), getattr(theirs, name, None)
            if callable(function) and original is not None and function is not original:
                yield prefix + name, function, original


def _calls():
    """For each function in the tables, the arguments of each call."""
    found = defaultdict(list)
    for line in LINES.values():
        for node in ast.walk(ast.parse(line.code)):
            if isinstance(node, ast.Name | ast.Attribute):
                found.setdefault(ast.unparse(node), [])
            if isinstance(node, ast.Call):
                found[ast.unparse(node.func)].append(
                    (len(node.args), {k.arg for k in node.keywords})
                )
    return found


def _parameters(function):
    found = inspect.signature(function).parameters.values()
    return [p for p in found if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


@pytest.mark.skipif(not CURRENT, reason="its functions in C have no signatures")
def test_the_tables_have_every_name_and_keyword():
    calls, missing = _calls(), []
    for name, function, original in _mirrored():
        aliases = [
            k
            for k in calls
            if reduce(lambda m, n: getattr(m, n, None), k.split("."), xp) is function
        ]
        if not aliases:
            missing.append(name)
        elif inspect.isfunction(function):
            parameters, used = _parameters(original), {"device", "like"}
            for count, keywords in (call for alias in aliases for call in calls[alias]):
                used |= keywords | {p.name for p in parameters[:count]}
            missing += [f"{name}({p.name})" for p in parameters if p.name not in used]
    assert missing == []


@pytest.mark.skipif(not CURRENT, reason="its functions in C have no signatures")
def test_a_function_takes_what_numpys_takes():
    wrong = []
    for name, function, original in _mirrored():
        if inspect.isfunction(function):
            theirs = _parameters(original)
            places = [p.name for p in theirs if p.kind != p.KEYWORD_ONLY]
            needed = [p.name for p in theirs if p.kind == p.POSITIONAL_ONLY]
            keywords = {p.name: None for p in theirs if p.name not in needed}
            try:
                inspect.signature(function).bind_partial(*needed, **keywords)
                given = inspect.signature(function).bind_partial(*places).arguments
            except TypeError as error:
                wrong.append(f"{name}: {error}")
            else:
                # The standard has names of its own for the bounds of `clip`.
                moved = (k for k, v in given.items() if v in places[len(needed) :] and v != k)
                wrong += [f"{name}({k})" for k in moved if name != "clip"]
    assert wrong == []
