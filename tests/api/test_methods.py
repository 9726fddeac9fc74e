"""The methods and attributes that arrays share with NumPy's."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import confusion_matrix
from sklearn.preprocessing import StandardScaler

import jitarray as xp
from tests.expressions import INPUTS, check, lines, outcome

ON_DEVICE = """
    x.sum(), x.sum(0), x.prod(0), x.mean(0, keepdims=True), k.sum(0, float), x[0, 0].sum(0)
    x.var(0, ddof=1), x.std(0, None, None, 1), x.mean(0, where=mask)
    x.min(0), x.max(0, initial=0.5), x[:0].max(0, initial=1), x.argmin(), x.argmax(1, keepdims=True)
    mask.any(0), mask.all(0), x.cumsum(), x.cumprod(1), x.sum(0, out=v) is v
    x.reshape(3, 8), x.reshape((2, -1)), x.reshape(-1), x.reshape(3, 8, order="F")
    v[:1].reshape(())
    x.ravel()[0] = 5; x.flatten()[1] = 5; x.T.ravel(), x.ravel("F"), x.T.ravel("K"), x.T.ravel("A")
    cube.transpose(), cube.transpose(1, 0, 2), cube.transpose((1, 0, 2)), cube.swapaxes(0, 1)
    x[None, :1].squeeze(), x[None, :1].squeeze(0), x.diagonal(1), cube.trace(0, 1, 2)
    x.copy()[0] = 0; x.astype(float)[0] = 0; x.astype("float32"), x.astype(float, copy=False) is x
    x.view()[0] = 1; x.view("int64")[1] = 0; z.view(float)
    z.real[0] = 1; z.imag = 2; z.real, z.conj(), z.conjugate(), x.real, x.imag, mask.conj()
    x[1].fill(3); x.itemsize, z.nbytes
    x.clip(0), x.clip(max=0.5), k.clip(1.5, 4), single.clip(y, 1), x.round(), x.round(2)
    k.round(-1)
    x.dot(v), x.dot(y.T), x.dot(2.0), x.repeat(2, 0)
    x[::2].sort(); y.sort(0); x.argsort(0), x[0].searchsorted(v, "right")
"""


@pytest.mark.parametrize("code", lines(ON_DEVICE))
def test_agrees_with_numpy_and_downloads_nothing(code):
    check(code)


def test_methods_that_read():
    check("x[:1, :1].item(), x.item(-7), k.item(1, 2), mask.item((1, 2)), k.tolist()", downloads=5)
    check("x.take(i, 1), x.take(k, mode='wrap', axis=0), mask.nonzero()", downloads=2)


@pytest.mark.parametrize(
    ("error", "code"),
    [
        (ValueError, "x.item()"),
        (IndexError, "x.item(24)"),
        (ValueError, "x.fill(v)"),
        (ValueError, "x.reshape(5)"),
        (TypeError, "x.astype(int, casting='safe')"),
        (TypeError, "x.view('>f8')"),
        (ValueError, "x.diagonal()[0] = 1; None"),
        (ValueError, "x.imag = 1; None"),
        (ValueError, "np.broadcast_to(v, (2, 6)).sort()"),
    ],
)
def test_errors(error, code):
    with pytest.raises(error):
        outcome(code)


def test_libraries_without_dispatch_take_host_copies():
    def use(x, y, k):
        return (
            pd.DataFrame(x).to_numpy(),
            (pd.Series(y) + y).to_numpy(),
            pd.DataFrame({"y": y, "k": k}).groupby("k").sum().to_numpy(),
            LinearRegression().fit(x, y).predict(x),
            StandardScaler().fit_transform(x),
            confusion_matrix(k, k),
        )

    given = INPUTS["x"], INPUTS["y"][:, 0], INPUTS["i"]
    for result, expected in zip(use(*map(xp.asarray, given)), use(*given)):
        np.testing.assert_allclose(result, expected, rtol=1e-12, strict=True)
