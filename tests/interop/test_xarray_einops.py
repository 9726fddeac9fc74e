"""xarray and einops keep our arrays, and agree with what they do for NumPy's."""

import numpy as np
import pytest
import xarray as xr
from einops import array_api as einops

import jitarray as xp
from tests.expressions import INPUTS, lines
from tests.helpers import assert_same, compare

XARRAY = """
    (a + b.T) * 2 - a.isel(t=0)
    np.exp(a) + np.add(a.data, b)
    a.sum("t")
    a.sum("t", min_count=3)
    a.mean("t")
    a.std("t", ddof=1)
    a.max("t")
    a.median("t")
    a.count("t")
    a.cumsum("s")
    a.mean("t", skipna=False)
    a.var("t", ddof=1, skipna=False)
    a.cumsum("s", skipna=False)
    a.groupby("label").mean()
    a.groupby("label") - a.groupby("label").max()
    a.rolling(s=3, min_periods=1).mean()
    a.rolling(s=2, center=True).max()
    a.coarsen(s=2).mean()
    a.shift(s=2)
    xr.dot(b, b.rename(t="u"), dim="s")
    b.where(a > 0)
    xr.where(a > 0, b, 1.0)
    a.fillna(0).clip(0, 1)
    xr.concat([a, b], "t")
    b.assign_coords(t=[0, 1, 3, 7]).differentiate("t", edge_order=2)
    b.assign_coords(t=[0, 1, 3, 7]).integrate("t")
"""


@pytest.mark.parametrize("code", lines(XARRAY))
def test_xarray(code):
    def run(m):
        labels = {"label": ("t", list("pqqp"))}
        a, b = (xr.DataArray(m.asarray(INPUTS[k]), labels, ("t", "s")) for k in ("gaps", "y"))
        return eval(code, {"a": a, "b": b, "np": np, "xr": xr})

    with xp.profile() as profile:
        result = run(xp)
    expected = run(np)
    assert result.dims == expected.dims
    assert_same(result.data, expected.data, tolerance=32)
    # Each reads a flag: whether an index is out of bounds, or whether the steps are even.
    assert profile.downloads == 0 or "groupby" in code or "differentiate" in code


@pytest.mark.parametrize("key", ["y", "gaps"])
def test_xarrays_polyfit(key):
    def fit(m):
        a = xr.DataArray(m.asarray(INPUTS[key]), {"t": [0.0, 1, 2, 4]}, ("t", "s"))
        return a.polyfit("t", 1).polyfit_coefficients.data

    result, expected = fit(xp), fit(np)
    np.testing.assert_allclose(np.asarray(result), expected, atol=1e-13)
    # Where there are gaps, xarray collects the columns' fits in an ndarray.
    assert isinstance(result, xp.Array) == (key == "y")


def test_einops():
    def use(m, cube):
        packed, shapes = einops.pack([cube, cube[..., 0]], "a b *")
        return (
            einops.rearrange(cube, "a b (c d) -> (d a) b c", d=2),
            einops.reduce(cube, "a b c -> c", "mean"),
            einops.repeat(cube, "a b c -> a (b r) c", r=2),
            packed,
            *einops.unpack(packed, shapes, "a b *"),
        )

    compare(None, use, INPUTS["cube"], tolerance=8)
