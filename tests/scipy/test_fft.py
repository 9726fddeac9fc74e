"""Fourier, cosine and sine transforms against SciPy's."""

import itertools

import numpy as np
import pytest
import scipy.fft

import jitarray as xp
from jitarray.scipy import fft
from tests.helpers import sample


def check(name, x, *args, device=None, **kwargs):
    result = getattr(fft, name)(xp.asarray(x, device=device), *args, **kwargs)
    expected = getattr(scipy.fft, name)(x, *args, **kwargs)
    tolerance = 30 * np.finfo(expected.dtype).eps * abs(expected).max(initial=0)
    np.testing.assert_allclose(np.asarray(result), expected, 0, tolerance, strict=True)


@pytest.mark.parametrize("shape", [(2, 34, 50), (19, 4), (9, 1000), (1000, 21)])
def test_lines_in_tiles(shape):
    for name, axis in itertools.product(["dct", "idct", "dst", "idst"], [-1, -2]):
        check(name, sample(shape), axis=axis, norm="ortho")
    check("dctn", sample(shape))


@pytest.mark.parametrize("shape", [(1, 2), (2, 4), (5, 6), (2, 6, 2 * 67), (3, 7, 74)])
def test_planes(device, shape):
    for name, norm in itertools.product(["dctn", "idctn"], [None, "ortho"]):
        check(name, sample(shape), axes=(-2, -1), norm=norm, device=device)


@pytest.mark.parametrize("kind", [1, 2, 3, 4])
@pytest.mark.parametrize("name", ["dct", "idct", "dst", "idst"])
def test_types_and_norms(name, kind):
    x = sample((5, 6, 4))
    for norm, orthogonalize in itertools.product([None, "ortho", "forward"], [None, True, False]):
        check(name, x, kind, axis=0, norm=norm, orthogonalize=orthogonalize)
        check(name + "n", x, kind, norm=norm, orthogonalize=orthogonalize)
    check(name + "n", x, kind, s=(3, 9), axes=(2, 0))


def test_other_inputs():
    check("dct", sample((3, 8), "int8"))
    check("dst", sample(9, "complex128"), 3)
    check("dst", sample(1))
    check("dct", sample((0, 4)))
    assert xp.allclose(fft.dct(xp.asarray([9.0, 1, 2])[1:]), scipy.fft.dct([1, 2]))


def test_a_nan_stays_in_its_line():
    x = sample((6, 4))
    x[2, 1] = np.nan
    assert np.asarray(xp.isnan(fft.dct(x, axis=0))).any(axis=0).tolist() == [0, 1, 0, 0]


def test_a_plane_takes_few_passes(device):
    x = xp.asarray(sample((64, 64)), device=device)
    with xp.profile() as profile:
        xp.evaluate(fft.dctn(x, norm="ortho"))
    assert profile.launches == (4 if device.gpu_kernels or device.type == "gpu" else 2)


@pytest.mark.parametrize("name", ["fftn", "irfft2", "hfftn", "ihfft2"])
def test_fourier_transforms(name):
    x = sample((3, 4, 6), "int8" if name == "ihfft2" else "complex128")
    check(name, x, workers=-1)
    check(name, x, (5, 4), (0, 2), "forward")


@pytest.mark.parametrize("options", [{"type": 5}, {"axes": (0, 0)}, {"s": 0}, {"workers": 0}])
def test_bad_arguments(options):
    with pytest.raises(ValueError, match="dctn"):
        fft.dctn([[1.0, 2.0]], **options)
