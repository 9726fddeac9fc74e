"""Which of SciPy's names are ours, which are passed through, and which fall back."""

import importlib
import inspect
import pickle

import numpy as np
import pytest
import scipy

import jitarray as xp
from jitarray._api import fallback
from tests.helpers import assert_same, run_python, sample
from tests.test_scripts import output_of

MODULES = "cluster.vq fft linalg ndimage signal sparse sparse.linalg spatial.distance special"


@pytest.mark.parametrize("module", MODULES.split())
def test_our_functions_take_scipys_arguments(module):
    ours, theirs = (
        importlib.import_module(f"{top}.{module}") for top in ("jitarray.scipy", "scipy")
    )
    functions = [name for name in ours.__all__ if inspect.isfunction(getattr(theirs, name, None))]
    assert functions
    for name in functions:
        found, expected = (inspect.signature(getattr(m, name)).parameters for m in (ours, theirs))
        public = [each for each in expected if not each.startswith("_")]
        # A ufunc names its inputs x1 and x2.
        assert list(found)[: len(public)] == public or "casting" in public, name


def test_every_name_of_scipys_is_there():
    for module in MODULES.split():
        ours = importlib.import_module(f"jitarray.scipy.{module}")
        names = importlib.import_module(f"scipy.{module}").__all__
        assert [name for name in names if not hasattr(ours, name)] == []
    assert not hasattr(xp.scipy, "signals")
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("jitarray.scipy.signal.nothing")


def test_design_is_scipys_own(monkeypatch):
    monkeypatch.delenv("SCIPY_ARRAY_API")
    assert xp.scipy.signal.butter is scipy.signal.butter
    assert xp.scipy.signal.windows.hann is scipy.signal.windows.hann


def test_another_name_warns_and_runs_on_the_host(monkeypatch):
    from jitarray.scipy.interpolate import pchip_interpolate

    monkeypatch.setattr(fallback, "_warned", set())
    knots, values, places = np.arange(9.0), sample(9), sample(200_000)
    with pytest.warns(xp.HostFallbackWarning, match="pchip_interpolate runs in SciPy"):
        found = pchip_interpolate(knots, values, xp.asarray(places))
    assert_same(xp.asarray(found), scipy.interpolate.pchip_interpolate(knots, values, places))
    assert pickle.loads(pickle.dumps(pchip_interpolate)) is pchip_interpolate


def test_sparse_factors_solve_for_our_arrays():
    a, b, solvers = (
        2 * xp.scipy.sparse.eye_array(4, format="csc"),
        xp.ones(4),
        xp.scipy.sparse.linalg,
    )
    solves = solvers.splu(a).solve, solvers.spilu(a).solve, solvers.factorized(a)
    assert [solve(b).tolist() for solve in solves] == [[0.5] * 4] * 3
    assert solvers.splu(a).shape == (4, 4)


def test_scipy_is_needed_only_for_its_own_functions():
    code = """
        import sys
        sys.modules["scipy"] = None
        from jitarray.scipy import cluster, fft, linalg, ndimage, signal, sparse, spatial, special
        from jitarray.scipy.sparse.linalg import cg
        print(ndimage.label([1, 0, 1])[1], cg(2 * sparse.eye_array(3), xp.ones(3))[0].tolist())
        signal.butter
    """
    result = run_python(code)
    assert result.stdout == "2 [0.5, 0.5, 0.5]\n"
    assert result.stderr.endswith("this needs scipy.signal: install jitarray[scipy]\n")


def test_a_script_gets_these_modules(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import numpy as np, scipy.ndimage, scipy.sparse.csgraph as graphs\n"
        "from scipy import sparse, stats\n"
        "from scipy.signal import *\n"
        "x = np.arange(50.0)\n"
        "for y in scipy.ndimage.sobel(x), sosfiltfilt(butter(2, 0.2, output='sos'), x):\n"
        "    print(type(y).__module__.split('.')[0])\n"
        "print(graphs.connected_components(sparse.eye(4).tocsr())[0], stats.norm.cdf(0))\n"
    )
    assert output_of("-m", "jitarray", "run", script).split() == ["jitarray"] * 2 + ["4", "0.5"]
