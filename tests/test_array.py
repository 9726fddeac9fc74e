"""The array object as a Python object."""

import inspect
import operator
import pickle
from pathlib import Path

import array_api_compat
import numpy as np
import pytest

import jitarray as xp
from tests.helpers import assert_same, compare, sample

OPERATORS = """
    add sub mul truediv floordiv mod pow and or xor lshift rshift
""".split()


@pytest.mark.parametrize("name", OPERATORS)
def test_operators_in_all_forms(name):
    def forms(m, a, b):
        plain = getattr(operator, f"__{name}__")
        results = [plain(a, b), plain(3, b), plain(np.int64(3), b), plain(np.arange(1, 6), b)]
        assert getattr(operator, f"__i{name}__")(a, b) is a
        return [*results, a]

    a = np.arange(5, 10, dtype="float64" if name == "truediv" else "int64")
    compare(None, forms, a, np.arange(1, 6))


def test_python_protocols():
    x = xp.asarray([[1.5, 2], [3, 4]])
    assert len(x) == 2
    assert [float(v) for row in x for v in row] == [1.5, 2, 3, 4]
    assert 3 in x
    assert 9 not in x
    assert f"{x[0, 0]:.2f} {x[1, 1]}" == "1.50 4.0"
    assert (round(x[0, 0]), round(x[0, 0] / 7, 2)) == (2, 0.21)
    assert_same((*divmod(x[1], 2), *divmod(7, x[1])), ([1.0, 2], [1.0, 0], [2.0, 1], [1.0, 3]))
    assert [10, 20][xp.asarray(1)] == 20


def test_text():
    assert repr(xp.asarray([1, 2], dtype=xp.int8)) == "Array([1, 2], dtype=int8)"
    assert str(xp.eye(2)) == str(np.eye(2))
    huge = xp.broadcast_to(xp.arange(10), (10**12, 10))
    assert str(huge) == str(np.broadcast_to(np.arange(10), huge.shape))


def test_pickles():
    host = sample((3, 4), "complex64")
    x = xp.asarray(host)
    restored, device = pickle.loads(pickle.dumps(((x * 2).T, x.device)))
    assert_same(restored, (host * 2).T)
    assert restored.device is device is x.device


def test_a_pickle_of_format_1_from_another_machine_opens():
    x = pickle.loads((Path(__file__).parent / "data" / "format_1.pickle").read_bytes())
    assert_same(x, np.arange(6, dtype="float32").reshape(2, 3))


def test_array_api_compat():
    x = xp.ones((2, 3))
    assert array_api_compat.array_namespace(x) is xp
    assert array_api_compat.size(x) == 6
    assert array_api_compat.to_device(x, array_api_compat.device(x)) is x
    assert not array_api_compat.is_lazy_array(x)


def test_public_functions_have_docs_and_annotations():
    members = [getattr(m, name) for m in (xp, xp.linalg, xp.fft) for name in m.__all__]
    functions = [f for f in members if inspect.isfunction(f) and "jitarray" in f.__module__]
    assert len(functions) > 170
    for function in functions:
        assert function.__doc__, function
        assert "return" in function.__annotations__


def test_numpy_never_loses_a_write():
    host, x = np.ones(3), xp.ones(3)
    alias = host
    host += x
    np.testing.assert_array_equal(alias, [2, 2, 2])
    assert np.add(host, 1, out=x) is x
    assert_same(x, [3.0, 3, 3])
