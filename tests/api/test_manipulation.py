import numpy as np
import pytest

import jitarray as xp
from tests.helpers import LAYOUTS, assert_same, compare, sample

CALLS = {
    "concat": lambda m, x: [m.concat([x, x * 2, x[:0]], axis=0), m.concat((x, x), axis=None)],
    "concat promotes": lambda m, x: m.concat([x, m.astype(x, m.float64)], axis=-1),
    "stack": lambda m, x: [m.stack([x, x + 1], axis=axis) for axis in (0, -1)],
    "roll": lambda m, x: [m.roll(x, 5), m.roll(x, (1, -9), axis=(0, 2)), m.roll(x, 2, axis=[1, 1])],
    "tile": lambda m, x: [m.tile(x, (2, 1)), m.tile(x, (2, 1, 1, 3))],
    "repeat": lambda m, x: [m.repeat(x, 2), m.repeat(x, np.arange(x.shape[1]) % 3, axis=1)],
    "reshape": lambda m, x: [m.reshape(x, (-1, 2)), m.reshape(x, [x.shape[0], 1, -1])],
    "moveaxis": lambda m, x: m.moveaxis(x, (0, 1), (-1, 0)),
    "flip": lambda m, x: [m.flip(x), m.flip(x, axis=(0, -1))],
    "expand_dims": lambda m, x: m.squeeze(m.expand_dims(x, axis=(0, -1)), axis=0),
    "broadcast_arrays": lambda m, x: m.broadcast_arrays(x, x[0, :, :1]),
    "diff": lambda m, x: [m.diff(x, n=2), m.diff(x, axis=1, prepend=x[:, :1], append=x[0, 0, 0])],
}


@pytest.mark.parametrize("layout", ["contiguous", "permuted"])
@pytest.mark.parametrize("call", CALLS)
def test_matches_numpy(device, call, layout):
    compare(
        device, lambda m, x: CALLS[call](m, LAYOUTS[layout](m, x)), sample((2, 6, 257), "int32")
    )


def test_concat_of_hundreds(device):
    compare(device, lambda m, *xs: m.concat(xs), *(sample(k % 7, seed=k) for k in range(300)))


def test_python_numbers_are_weak_in_a_flat_concat():
    for dtype, number in [("float32", 0.1), ("int8", -3), ("int8", 0.5), ("float32", 1j)]:
        a = np.ones((2, 2), dtype)
        assert_same(
            xp.concatenate([xp.asarray(a), number], None), np.concatenate([a, number], None)
        )
    with pytest.raises(OverflowError, match="300"):
        xp.concatenate([xp.ones(2, "int8"), 300], None)
