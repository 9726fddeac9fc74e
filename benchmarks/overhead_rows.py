"""The rows on what surrounds a kernel: Python's share, a wait for the device, and transfers."""

from fractions import Fraction

import numpy as np

from .row import Random, Row


def chain(xp, x):
    for _ in range(500):
        x = x * 0.999 + 0.001
    return x


def recurrence(xp, b, c):
    a = xp.zeros_like(b)
    for i in range(1, len(a)):
        a[i] = a[i - 1] * b[i] + c[i]
    return a


def upload(xp, a):
    # NumPy has no device, so its part is one copy.
    return a.copy() if xp is np else xp.asarray(a)


def download(xp, x):
    if xp is np:
        return x.copy()
    return xp.asnumpy(x) if xp.__name__ == "cupy" else np.asarray(x)


def groups(shrink: Fraction) -> dict[str, list[Row]]:
    """The rows of each group. Only the transfers are divided by `shrink`."""
    small, terms = Random((100,)), Random((1001,), "float64")
    transfers = []
    for megabytes in (8, 512):
        data = (Random((megabytes * 250_000 // shrink,)),)
        transfers.append(Row(f"upload, {megabytes} MB", upload, data, from_host=True))
        transfers.append(Row(f"download, {megabytes} MB", download, data))
    return {
        "Small arrays": [
            Row("1,000 chained operations", chain, (small,)),
            Row("1,000 steps of a scalar loop", recurrence, (terms, terms)),
        ],
        "Round trip": [Row("float(sum(x * x))", lambda xp, x: float(xp.sum(x * x)), (small,))],
        "Transfers": transfers,
    }
