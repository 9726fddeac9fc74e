import numpy as np
import pandas as pd
import pytest

import jitarray as xp
from tests.helpers import DTYPES, assert_same, compare, sample


@pytest.mark.parametrize("dtype", DTYPES)
def test_filled_arrays(device, dtype):
    x = xp.full((3, 257), 1, dtype=dtype, device=device)
    xp.evaluate(x)
    assert_same((x, xp.zeros_like(x)), (np.ones((3, 257), dtype), np.zeros((3, 257), dtype)))
    assert xp.empty_like(x).device is device


@pytest.mark.parametrize(
    ("arguments", "dtype"),
    [
        ((3000,), None),
        ((5, -2000, -7), None),
        ((1, 2, 0.1), None),
        ((4, 4), None),
        ((-100, 100, 50), "int8"),
        ((2**62 + 1, 2**62 + 9), None),
        ((np.int32(2), np.float64(9)), None),
        ((10,), "float32"),
    ],
)
def test_arange(device, arguments, dtype):
    assert_same(
        xp.arange(*arguments, dtype=dtype, device=device), np.arange(*arguments, dtype=dtype)
    )


@pytest.mark.parametrize(
    "arguments", [(0, 1, 1001), (3, -7.3, 17), (1j, 2, 9), (2, 5, 1), (2, 5, 0)]
)
@pytest.mark.parametrize("endpoint", [True, False])
def test_linspace(arguments, endpoint):
    assert_same(
        xp.linspace(*arguments, endpoint=endpoint), np.linspace(*arguments, endpoint=endpoint), 1
    )


@pytest.mark.parametrize("k", [-40, -1, 0, 2])
def test_diagonals(device, k):
    x = sample((2, 33, 70), "int8")
    ours = xp.asarray(x, device=device)
    assert_same((xp.tril(ours, k=k), xp.triu(ours, k=k)), (np.tril(x, k), np.triu(x, k)))
    assert_same(xp.eye(33, 70, k=k, device=device), np.eye(33, 70, k))


@pytest.mark.parametrize("indexing", ["xy", "ij"])
def test_meshgrid(indexing):
    vectors = [sample(n) for n in (2, 3, 4)]
    grids = xp.meshgrid(*map(xp.asarray, vectors), indexing=indexing)
    assert_same(grids, np.meshgrid(*vectors, indexing=indexing))


def test_host_data_in_any_form(tmp_path):
    clean = sample((5, 7))
    unaligned = np.zeros(clean.nbytes + 1, "uint8")[1:].view("float64").reshape(5, 7)
    unaligned[...] = clean
    np.save(tmp_path / "clean.npy", clean)
    forms = [
        np.asfortranarray(clean),
        clean[::-1].copy()[::-1],
        clean.astype(">f8"),
        unaligned,
        np.load(tmp_path / "clean.npy", mmap_mode="r"),
        pd.DataFrame(clean),
        memoryview(clean),
        clean.tolist(),
        list(clean),
        list(xp.asarray(clean)),
        [list(row) for row in xp.asarray(clean)],
    ]
    for form in forms:
        assert_same(xp.asarray(form), clean)
        assert_same(xp.asarray(form, dtype=xp.float32), clean.astype("float32"))


def test_any_byte_but_zero_is_true():
    mask = xp.asarray(np.array([255, 0, 2], "uint8").view(bool))
    assert_same((~mask, xp.sum(mask)), ([False, True, False], 2))


def test_python_values_get_numpys_dtypes():
    for value in (True, 3, 2**63, 2.5, 1j, [], [1, 2.5], [[True]], range(3), np.int8(3)):
        assert_same(xp.asarray(value), np.asarray(value))


def test_asarray_copies_host_data_and_keeps_its_own_arrays():
    host = np.ones(5)
    x = xp.asarray(host)
    host[:] = 2
    np.array(x)[:] = 3
    assert_same(x, np.ones(5))
    assert xp.asarray(x) is x
    assert xp.asarray(x, copy=False) is x


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (np.array([None]), "object"),
        (["a"], "strings"),
        (np.ma.masked_array([1.0]), "masked"),
        ([[1], [1, 2]], "inhomogeneous"),
        (np.ones(2, "timedelta64[s]"), "timedelta64"),
        ([2**70], "object"),
    ],
)
def test_unusable_data_names_its_cause(value, cause):
    with pytest.raises((TypeError, ValueError), match=f"asarray: .*{cause}"):
        xp.asarray(value)


def test_linspace_between_float32_ends_has_numpys_bits():
    for start, stop in sample((20, 2), "float32"):
        result = xp.linspace(xp.asarray(start), stop, 11, dtype=xp.float32)
        assert_same(result, np.linspace(start, stop, 11))


@pytest.mark.parametrize("k", [0, 2, -1])
def test_diag_and_logspace(device, k):
    compare(device, lambda m, v, a: (m.diag(v, k), m.diag(a, k)), sample(3), sample((3, 4)))
    expected = np.logspace(k, 3, 7, False, 2, "float32")
    assert_same(xp.logspace(k, 3, 7, False, 2, "float32", device=device), expected, 1)
    with pytest.raises(ValueError, match=r"diag: .*shape \(\)"):
        xp.diag(xp.asarray(1))
