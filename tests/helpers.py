import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest

import jitarray as xp
from jitarray import _hot

looks_inside_the_core = pytest.mark.skipif(
    _hot.IN_USE == "compiled", reason="needs JITARRAY_CORE=python"
)

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
REALS = ["float32", "float64"]
COMPLEX = ["complex64", "complex128"]
DTYPES = ["bool", *INTEGERS, *REALS, *COMPLEX]
# One dtype for each vector width.
WIDTHS = ["int8", "float32", "float64", "complex128"]
# Around each vector width, the GPU's work-groups and tiles, and the CPU's tiles.
LENGTHS = sorted(
    {n + d for n in (2, 4, 8, 16, 32, 256, 512, 1024, 4096, 8192, 32768) for d in (-1, 0, 1)}
)

# Views of an array with three axes.
LAYOUTS = {
    "contiguous": lambda m, x: x,
    "offset": lambda m, x: x[1:],
    "inner offset": lambda m, x: x[:, 1:, 3:],
    "strided": lambda m, x: x[:, :, ::2],
    "reversed": lambda m, x: x[::-1, :, ::-1],
    "transposed": lambda m, x: x.mT,
    "permuted": lambda m, x: m.permute_dims(x, (2, 0, 1)),
    "short rows": lambda m, x: x[:, :, :3],
    "broadcast": lambda m, x: m.broadcast_to(x[:, :1, :], x.shape),
}


def twin(family=None):
    """Another Device over the default one's hardware, with its own context and kernels."""
    default = xp.__array_namespace_info__().default_device()
    return xp.Device(default.handle, default.index, family)


def sample(shape, dtype="float64", seed=0):
    """Random values: floats near 1 in size, and integers over their whole range."""
    generator, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind == "b":
        return np.asarray(generator.random(shape) < 0.5)
    if dtype.kind in "iu":
        info = np.iinfo(dtype)
        return np.asarray(generator.integers(info.min, info.max, shape, dtype, endpoint=True))
    values = generator.standard_normal(shape)
    if dtype.kind == "c":
        values = values + 1j * generator.standard_normal(shape)
    return np.asarray(values, dtype)


def assert_same(result, expected, tolerance=0):
    """Equal shapes, dtypes and values. `tolerance` counts epsilons of the largest value."""
    if isinstance(result, tuple | list):
        for pair in zip(result, expected, strict=True):
            assert_same(*pair, tolerance)
        return
    assert isinstance(result, xp.Array)
    result, expected = np.asarray(result), np.asarray(expected)
    if tolerance and expected.dtype.kind in "fc":
        largest = np.max(np.abs(expected), where=np.isfinite(expected), initial=0)
        bound = tolerance * np.finfo(expected.dtype).eps * largest
        np.testing.assert_allclose(result, expected, rtol=0, atol=bound, strict=True)
    else:
        np.testing.assert_array_equal(result, expected, strict=True)


def compare(device, function, *inputs, tolerance=0):
    """Check that function(namespace, *arrays) gives the same on jitarray as on NumPy."""
    result = function(xp, *(xp.asarray(x, device=device) for x in inputs))
    with np.errstate(all="ignore"):
        expected = function(np, *(x.copy() for x in inputs))
    assert_same(result, expected, tolerance)


def run_python(code, **environment):
    """Run code in a new process, after `import jitarray as xp`."""
    command = [sys.executable, "-c", "import jitarray as xp\n" + textwrap.dedent(code)]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, timeout=120
    )


def with_tape(family=None):
    """A `twin` that uses the general kernel with either family, if its driver can."""
    device = twin(family)
    device.uses_general_kernel = twin().uses_general_kernel
    return device
