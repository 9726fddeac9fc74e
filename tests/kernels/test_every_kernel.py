"""A tour of every kernel template, small enough for a simulator and with no need of float64.

`python -m conformance.drivers` takes it to the other drivers.
"""

import importlib
import os
import pkgutil
import sys

import numpy as np
import pytest
import scipy

import jitarray as xp
from jitarray._kernels import source
from jitarray._routines import gemm, radix, select
from jitarray._routines.fft import fitted, passes, real
from jitarray._routines.linalg import (
    bands,
    blocking,
    divide,
    hessenberg,
    householder,
    qr,
    schur,
    streamed,
    two_stage,
)
from jitarray._runtime import transfer
from tests import tours
from tests.expressions import run_line
from tests.helpers import assert_same, compare, run_python, sample, twin, with_tape

NVIDIA_ONLY = {
    "fft/relay.cl",
    "fft/relay_probe.cl",
    "linalg/mail.cl",
    "linalg/mail_probe.cl",
    "linalg/lu_panel_shared.cl",
    "linalg/qr_panel_shared.cl",
    "linalg/tridiagonal_held.cl",
    "matmul/tensor.cl",
    "matmul/tensor_queued.cl",
    "matmul/tensor_store.cl",
    "radix/ballot.cl",
    "radix/ballot_probe.cl",
    "radix/look_back.cl",
    "radix/look_back_probe.cl",
    "radix/totals.cl",
}
# Thresholds, lowered so that small arrays take the paths of large ones.
SHRUNK = [
    (radix, "_CPU_TILE", 1024), (real, "_SHORTEST_SPLIT", 64), (qr, "_THIN", 8), (qr, "_PANEL", 4),
    (householder, "BLOCK", 12), (householder, "_UNBLOCKED", 100), (hessenberg, "_UNBLOCKED", 12),
    (hessenberg, "_PANEL", 5), (schur, "_SMALL", 12), (schur, "_MIN_BULGES", 2),
    (two_stage, "_SMALLEST", 12), (two_stage, "_SHARE", 64), (streamed, "_SHARE", 64),
    (householder, "_CPU_UNBLOCKED", 100), (streamed, "_CACHED", 100),
    (bands, "UNBLOCKED", 12), (divide, "LEAF", 8), (qr, "_CPU_LEAF", 24), (qr, "_GPU_LEAF", 24),
    (qr, "_LEAF_STEP", 4), (select, "_CPU_TILE", 256), (select, "_GPU_SHORTEST", 100),
    (select, "_GPU_SHARE", 2),
    (blocking, "CPU_LOCAL_BYTES", 11264), (blocking, "GPU_LOCAL_BYTES", 11264),
    (passes, "_longest_pass", lambda lines: 20), (passes, "_plan", passes._plan.__wrapped__),
    (fitted, "_WORTH_FITTING", 1000), (fitted, "fitting", fitted.Fitting),
    (fitted, "_are_building", lambda *_: False),
]  # fmt: skip

# In these lines r, z and k make random reals, complex numbers and integers below 40.
TOUR = {
    "map": "x = r(3, 7, 67); x[1:, ::2] * 2 + m.sqrt(abs(x[0, 0])), m.astype(x, m.int8) // 3",
    "transpose": "x = r(70, 70); x + x.T",
    "functions": "x = r(37); m.sin(x) + abs(x) ** x, m.exp(z(37)), m.astype(x, m.float16) * 3",
    "special": "x = r(37); special.erfc(x), special.gammaln(abs(x) + 3)",
    "reduce": "x = r(9, 601); m.sum(x), m.std(x, axis=0), m.argmax(x, axis=1)",
    "long columns": "m.sum(k(8200, 2), axis=0)",
    "short rows": "m.max(r(90, 5), axis=1)",
    "gather": "x = r(40, 3); x[k(50)], m.concat([x, x[::-1]])",
    "scatter": "x = r(40); x[k(50)] = r(50); x",
    "mask": "x = r(5000); x[x > 1], m.nonzero(x > 1)[0]",
    "add at": "index_add(r(40), k(9), r(9)), index_add(r(40), k(900), r(900)), m.bincount(k(900))",
    "add rows": "index_add(r(40, 4), k(90), r(90, 4)), index_add(k(40), k(900), k(900))",
    "scan": "m.cumulative_sum(r(5000)), m.cumulative_sum(r(37, 9), axis=0)",
    "sort": "m.argsort(r(4500), stable=True), m.sort(r(2, 200)), m.sort(z(50))",
    "search": "m.searchsorted(m.sort(r(200)), r(70))",
    "select": "m.median(r(2, 601), axis=1), m.median(r(3, 99), 1), m.partition(r(600), 9)[9]",
    "interp": "m.interp(r(70), m.sort(r(9)), z(9)).astype(m.complex64)",
    "convolve": "m.convolve(r(2200), r(5)), m.correlate(z(40), z(50), 'same')",
    "matmul": "r(35, 41) @ r(41, 37), r(9, 3, 3) @ r(9, 3, 3), r(50, 70) @ r(70)",
    "fft": "m.fft.fft(z(3, 120)), m.fft.fft(z(37)), m.fft.ifft(z(12, 20), axis=0)",
    "fitted fft": "m.fft.ifft(z(6, 199)), m.fft.irfft(m.fft.rfft(r(51, 40)))",
    "real fft": "m.fft.irfft(m.fft.rfft(r(128))), m.fft.irfft(m.fft.rfft(r(3, 75)), n=75)",
    "real columns": "m.fft.irfft(m.fft.rfft(r(12, 34), axis=0), axis=0)",
    "solve": "m.linalg.solve(p(5), r(5)), m.linalg.solve(p(60), r(60, 3)), m.linalg.det(p(5))",
    "cholesky": "m.linalg.cholesky(p(5)), m.linalg.cholesky(p(60))",
    "qr": "m.matmul(*m.linalg.qr(r(70, 3))), m.matmul(*m.linalg.qr(r(21, 14)))",
    "eigh": "rebuilt(*m.linalg.eigh(p(5))), rebuilt(*m.linalg.eigh(p(18)))",
    "values": "m.linalg.eigvalsh(p(53)), m.linalg.svdvals(r(55, 50))",
    "svd": "m.linalg.svd(r(5, 5)).S, m.linalg.svd(r(18, 17)).S",
    "eig": "rebuilt(*m.linalg.eig(p(5))).real, m.sort(m.linalg.eigvals(r(14, 14)).real)",
}  # fmt: skip
# The stops of `jitarray.scipy`, in whose lines s is that or SciPy.
for found in pkgutil.iter_modules(tours.__path__):
    part = importlib.import_module(f"{tours.__name__}.{found.name}")
    TOUR |= part.TOUR
    SHRUNK += part.SHRUNK


def _add_at(x, indices, values):
    np.add.at(x, indices, values)
    return x


def _run(code, m, make):
    def p(n):
        x = sample((n, n), "float32")
        return make(x @ x.T + n * np.eye(n, dtype="float32"))

    names = {
        "m": m,
        "r": lambda *shape: make(sample(shape, "float32")),
        "z": lambda *shape: make(sample(shape, "complex64")),
        "k": lambda *shape: make(sample(shape, "int32") % 40),
        "p": p,
        "s": xp.scipy if m is xp else scipy,
        "special": xp.special if m is xp else scipy.special,
        "index_add": xp.index_add if m is xp else _add_at,
        "rebuilt": lambda values, vectors: vectors * values @ vectors.T.conj(),
    }
    return run_line(code, names)


def visit(stop, device):
    with pytest.MonkeyPatch.context() as patch:
        for change in SHRUNK:
            patch.setattr(*change)
        result = _run(TOUR[stop], xp, lambda x: xp.asarray(x, device=device))
        assert_same(result, _run(TOUR[stop], np, np.asarray), tolerance=64)


@pytest.mark.parametrize("stop", TOUR)
def test_a_specialised_kernel(device, stop):
    visit(stop, device)


@pytest.mark.parametrize("stop", ["map", "short rows", "scatter"])
@pytest.mark.parametrize("family", ["cpu", "gpu"])
def test_the_general_kernel(family, stop):
    visit(stop, with_tape(family))


@pytest.mark.parametrize("family", ["cpu", "gpu"])
def test_a_long_tape(family):
    def eliminate(m, a, turns):
        for i in range(1, len(a)):
            for j in range(i):
                a[i, j] = (a[i, j] - a[i, :j] @ a[:j, j]) / a[j, j]
            a[i, i:] -= a[i, :i] @ a[:i, i:]
            turns[1:] = turns[:-1] * 1j + m.sum(turns) * m.sin(a[i, 0]) + m.argmax(a[i])
        return a, turns

    a = sample((9, 9), "float32") + 9 * np.eye(9, dtype="f4")
    compare(with_tape(family), eliminate, a, sample(3, "complex64"), tolerance=64)


def test_a_narrow_product(device, monkeypatch):
    monkeypatch.setattr(gemm, "_WORTH_NARROWING", 0)
    compare(device, lambda m, x: (x @ x[:41, :2], x.T @ x[:, :2]), sample((301, 41), "uint32"))


def test_solvers_on_shared_memory_with_the_least_alignment(host_sharing_device):
    if not transfer.shares_host_memory(host_sharing_device):
        pytest.skip("this driver keeps a copy of host memory")
    dtype = np.dtype("complex128" if host_sharing_device.has_float64 else "complex64")
    memory = np.zeros(51, np.finfo(dtype).dtype)
    # NumPy aligns only the parts of a complex number. PoCL crashes on a whole one that isn't.
    start = 0 if memory.ctypes.data % dtype.itemsize else 1
    a = memory[start : start + 50].view(dtype).reshape(5, 5)
    a[...] = 9 * np.eye(5) + 1
    x = xp.asarray(a, copy=False)
    result = xp.linalg.cholesky(x), xp.linalg.solve(x.T, x)
    assert_same(result, (np.linalg.cholesky(a), np.eye(5, dtype=dtype)), tolerance=64)


def test_draws(device):
    rng = xp.random.default_rng(0, device=device)
    assert np.unique(np.asarray(rng.integers(5, size=99))).tolist() == [0, 1, 2, 3, 4]
    assert abs(float(xp.std(rng.standard_normal(500, dtype=xp.float32))) - 1) < 0.1


def print_unvisited():
    for family in ("cpu", "gpu"):
        device = twin(family)
        for stop in TOUR:
            visit(stop, device)
        test_the_general_kernel(family, "map")
    used = {name for _, name in source._templates.cache}
    print(*(name for name in source._templates.list_templates() if name not in used))


def test_the_tour_is_complete():
    if xp.__array_namespace_info__().default_device().type != "cpu":
        pytest.skip("a GPU has no room for the tile of a CPU's FFT")
    # In a new process, where no other test has loaded a template.
    code = f"from {__name__} import print_unvisited; print_unvisited()"
    result = run_python(code, PYTHONPATH=os.pathsep.join(sys.path))
    assert result.returncode == 0, result.stderr
    unvisited = {name for name in result.stdout.split() if not name.startswith("helpers/")}
    assert unvisited <= NVIDIA_ONLY
