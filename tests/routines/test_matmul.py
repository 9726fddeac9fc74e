import math
import re
import time

import numpy as np
import pytest

import jitarray as xp
from jitarray._kernels import products
from jitarray._routines import gemm, moments
from jitarray._routines.matmul import subtract_product
from tests.helpers import DTYPES, assert_same, compare, sample, twin

SHAPES = [
    ((7,), (7,)),
    ((300, 257), (257,)),
    ((257,), (2, 257, 30)),
    ((65, 17), (17, 63)),
    ((193, 257), (257, 17)),
    ((6, 40_000), (40_000, 5)),
    ((2, 1, 9, 20), (3, 20, 33)),
    ((500, 3, 3), (500, 3, 3)),
    ((1, 30), (30, 40)),
    ((3, 5000), (5000, 4)),
    ((1000, 64), (64, 5)),
    ((400, 300), (300, 1100)),
    ((70, 130, 20), (20, 140)),
    ((4, 0), (0, 5)),
    ((0, 4), (4, 5)),
]


@pytest.mark.parametrize("shapes", SHAPES, ids=str)
def test_shapes(device, shapes):
    # Small whole numbers make every order of summation exact.
    inputs = [(sample(shape, "int8", k) // 16).astype("float32") for k, shape in enumerate(shapes)]
    compare(device, lambda m, a, b: a @ b, *inputs)


@pytest.mark.parametrize("dtype", DTYPES)
def test_dtypes(device, dtype):
    compare(
        device,
        lambda m, a, b: a @ b,
        sample((19, 5), dtype),
        sample((5, 21), dtype, 1),
        tolerance=8,
    )


def test_strided_operands(device):
    def multiply(m, x):
        return (
            x.T @ x,
            x @ x.T,
            x[::-1, 1::2] @ x[3:38, ::-3],
            (x + 1) @ m.broadcast_to(x[0], (70, 70)),
        )

    compare(device, multiply, sample((90, 70)), tolerance=64)


@pytest.mark.parametrize("axes", [0, 1, ([2, 0], [0, 1])])
def test_tensordot(device, axes):
    inputs = sample((4, 5, 6), "int32"), sample((6, 4, 7), "int32")
    compare(device, lambda m, a, b: m.tensordot(a, b, axes=axes), *inputs)


def test_vecdot_conjugates(device):
    inputs = sample((3, 40, 5), "complex128"), sample((40, 1), "complex128")
    compare(device, lambda m, a, b: m.vecdot(a, b, axis=-2), *inputs, tolerance=16)


def test_in_place_product():
    a = xp.asarray([[1, 2], [3, 4]])
    row = a[0]
    a @= a
    assert_same(row, [7, 10])


def test_nan_stays_in_its_row(device):
    a = sample((20, 19))
    a[19, 18] = np.nan
    compare(device, lambda m, a, b: a @ b, a, sample((19, 21)), tolerance=16)


def whole_numbers(shape, dtype, seed=0):
    return np.round(4 * sample(shape, dtype, seed))


@pytest.mark.parametrize("dtype", ["float64", "complex64"])
def test_transposed_operands_are_not_copied(device, dtype):
    a, b = whole_numbers((300, 150), dtype), whole_numbers((140, 300), dtype, 1)
    x, y = xp.asarray(a, device=device), xp.asarray(b, device=device)
    with xp.profile() as p:
        result = x.T @ y.T
    assert (p.launches, p.peak_bytes) == (1, 150 * 140 * a.itemsize)
    assert_same(result, a.T @ b.T)


@pytest.mark.parametrize("shape", [(20_001, 67), (150, 700)])
def test_a_matrix_by_its_own_transpose(device, shape):
    compare(device, lambda m, x: (x.T @ x, x[1:].T @ x[:-1]), whole_numbers(shape, "float32"))


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
@pytest.mark.parametrize("cut", [1, 3, 40])
def test_subtracting_a_product_within_one_storage(device, dtype, cut):
    def update(m, x):
        before = x + 0
        for y in (x, x.mT, x[:, :6, :6]):
            c, a, b = y[:, cut:, cut:], y[:, cut:, :cut], y[:, :cut, cut:]
            if m is np:
                c -= a @ b
            else:
                subtract_product(c._view, a._view, b._view)
        return before, x

    compare(device, update, whole_numbers((2, 90, 110), dtype), tolerance=8)


@pytest.mark.parametrize("vector_bytes", [16, 64])
def test_kernels_for_other_instruction_sets(vector_bytes):
    device = twin("cpu")
    device.vector_bytes = vector_bytes
    compare(device, lambda m, a: (a @ a, a.T @ a), whole_numbers((270, 270), "float32"))


@pytest.mark.parametrize(
    ("dtype", "vector_bytes", "columns"),
    [
        ("float32", 64, 5),
        ("float64", 64, 16),
        ("float64", 64, 19),
        ("float64", 32, 3),
        ("complex64", 64, 7),
        ("uint32", 16, 3),
    ],
)
def test_a_narrow_kernel_takes_over_with_the_same_bits(dtype, vector_bytes, columns, monkeypatch):
    device = twin("cpu")
    device.vector_bytes = vector_bytes
    x, w, y = (
        xp.asarray(sample(shape, dtype), device=device)
        for shape in ((5003, 301), (301, columns), (5003, columns))
    )

    def results_and_kernels(worth):
        monkeypatch.setattr(gemm, "_WORTH_NARROWING", worth)
        results = [np.asarray(r).tobytes() for r in (x @ w, x.T @ y, y.T @ y, x @ y[:301, ::-1])]
        return results, sum("void matmul" in source for source in device._kernels)

    wide, built = results_and_kernels(math.inf)
    assert built == 1
    # The wide kernel stands in until the build has ended.
    deadline = time.monotonic() + 120
    while (found := results_and_kernels(0)) == (wide, 1) and time.monotonic() < deadline:
        pass
    assert found == (wide, 2)


@pytest.mark.parametrize("family", ["cpu", "gpu"])
def test_tuning_keeps_the_bits_and_is_remembered(family, tmp_path, monkeypatch):
    monkeypatch.setenv("JITARRAY_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(gemm, "_WORTH_TUNING", {False: 0, True: 0})
    monkeypatch.setattr(gemm, "_gpu_kind", lambda *sizes: "large")
    monkeypatch.setattr(gemm, "_has_tensor_cores", lambda device, dtype: False)

    def kernels_used(calls):
        device = twin(family)
        a = xp.asarray(sample((150, 600), "float32"), device=device)
        b = xp.asarray(sample((600, 200), "float32"), device=device)
        assert len({np.asarray(a @ b).tobytes() for _ in range(calls)}) == 1
        return sum("void matmul" in source for source in device._kernels)

    assert kernels_used(3) == 1
    assert kernels_used(12) > 1
    assert kernels_used(12) == 1


# What NVIDIA's instructions do, for devices that lack them.
MODEL = """
static void multiply_blocks(local double *given, double *above, double *below, double3 own)
{
    const int id = get_local_id(0);
    vstore3(own, id, given);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int n = 0; n < 8; n++) {
        const int e = n / 4, k = n % 4;
        const double3 a = vload3(id / 4 * 4 + k, given);
        const double b = vload3(id / 32 * 32 + (id % 4 * 2 + e) * 4 + k, given).z;
        above[e] = fma(a.x, b, above[e]);
        below[e] = fma(a.y, b, below[e]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}
#define MULTIPLY_BLOCKS(s, t, a, e, b) multiply_blocks(given, s, t, (double3)(a, e, b))
#define MULTIPLY_EIGHT(s, t, a, b) \\
    MULTIPLY_BLOCKS(s, t, a[0], a[1], b[0]), MULTIPLY_BLOCKS(s, t, a[2], a[3], b[1])
#define COPY(to, from, inside) *(to) = (inside) ? *(from) : 0
#define QUEUE(command)
#define ADVANCE(pointer, distance) pointer += (distance)
"""


def with_instruction(monkeypatch, definition):
    """A device that claims tensor cores, and has `definition` in place of their instructions."""
    device, source = twin("gpu"), products.Variant.source
    if not device.has_float64:
        pytest.skip("the tensor cores' kernel needs float64")

    def replaced(variant):
        text = re.sub(r"#define \S+\(.*\) asm (.*\\\n)*.*", "", source(variant))
        text = text.replace("#define DOWN", f"{definition}\n#define DOWN")
        return text.replace("local double a_tile", "local double given[3 * 256], a_tile")

    monkeypatch.setattr(products.Variant, "source", replaced)
    monkeypatch.setattr(gemm, "_has_tensor_cores", lambda device, dtype: True)
    return device


def compare_on_tensor_kernel(monkeypatch, kind, device, function, x):
    """`compare`, with every product on the tensor cores' kernel in this kind of tile."""
    monkeypatch.setattr(gemm, "_gpu_kind", lambda *sizes: kind)
    monkeypatch.setattr(gemm, "_plan", gemm._plan.__wrapped__)
    with xp.profile() as p:
        compare(device, function, x)
    used = {event.label.split()[0] for event in p.events if "matmul/" in event.label}
    queued = x.dtype == "float64" and kind in ("large", "medium")
    assert used == {"matmul/tensor_queued" if queued else "matmul/tensor"}


@pytest.fixture
def tensor_device(families):
    if not gemm._has_tensor_cores(families["gpu"], np.dtype("float32")):
        pytest.skip("needs an H100 or H200")
    return families["gpu"]


def awkward_products(m, x):
    y = x + 0
    c, a, b = y[:, 37:, 41:], y[:, 37:, :35], y[:, :35, 41:]
    if m is np:
        c -= a @ b
    else:
        subtract_product(c._view, a._view, b._view)
    return y, x[:, :, :9] @ x[:, :9, 1:], x[0, ::-1, 3:] @ x[1, :, 3:].T, x[0].T @ x[1, :, ::2]


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64", "complex128"])
@pytest.mark.parametrize("kind", products.TENSOR_TILES)
def test_tensor_cores(tensor_device, kind, dtype, monkeypatch):
    def multiply(m, x):
        tall = m.reshape(x, (-1, 267))
        return *awkward_products(m, x), tall.T @ tall, x[:, :, :262].mT @ x[:, :, 5:].mT

    x = whole_numbers((9, 262, 267), dtype)
    compare_on_tensor_kernel(monkeypatch, kind, tensor_device, multiply, x)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_products_keep_the_whole_range(device, dtype):
    a, b, limits = (
        whole_numbers((70, 45), dtype),
        whole_numbers((45, 67), dtype, 1),
        np.finfo(dtype),
    )
    a[0, 44], a[69, 0], b[3, 66] = np.inf, np.nan, -np.inf
    a[1:4] = 0
    a[1, 5], a[2, 6], a[3, 7] = limits.max, limits.smallest_subnormal, 1 + limits.eps
    compare(device, lambda m, a, b: a @ b, a, b)


@pytest.mark.parametrize(
    ("dtype", "kind"),
    [("float32", "large"), ("complex128", "medium"), ("float64", "flat"), ("float64", "medium")],
)
def test_the_tensor_kernel_on_a_model_of_its_instruction(dtype, kind, monkeypatch):
    device = with_instruction(monkeypatch, MODEL)
    x = whole_numbers((2, 131, 134), dtype)
    compare_on_tensor_kernel(monkeypatch, kind, device, awkward_products, x)


def check_centring(monkeypatch, device, x):
    monkeypatch.setattr(moments, "_WORTH_CENTRING", 0)
    with xp.profile() as p:
        compare(device, lambda m, x: m.cov(x), x + 1000, tolerance=64)
    assert not any("subtract" in event.label for event in p.events)


def test_a_covariance_stores_no_deviations_on_a_model(monkeypatch):
    check_centring(monkeypatch, with_instruction(monkeypatch, MODEL), sample((21, 1037)))


@pytest.mark.parametrize("shape", [(5, 9001), (70, 3003)])
def test_a_covariance_stores_no_deviations(tensor_device, shape, monkeypatch):
    check_centring(monkeypatch, tensor_device, sample(shape))
    check_centring(monkeypatch, tensor_device, sample(shape[::-1]).T)


@pytest.mark.parametrize(
    "definition", ["#error refused", MODEL.replace("fma(a.y", "fma(a.x")], ids=["refused", "wrong"]
)
def test_a_failing_tensor_kernel_is_passed_over(definition, monkeypatch):
    device = with_instruction(monkeypatch, definition)
    compare(device, lambda m, a: a @ a, whole_numbers((70, 70), "float64"))


@pytest.mark.parametrize("left", [(9, 11, 1, 40), (9, 5, 40)])
@pytest.mark.parametrize("right", [(40, 33), (1, 40, 33), (1, 1, 1, 1, 40, 33)])
def test_a_stack_that_shares_its_right_operand_is_one_product(device, left, right):
    with xp.profile() as counts:
        compare(device, lambda m, a, b: a @ b, sample(left), sample(right), tolerance=16)
    assert not any(event.label.startswith("sum") for event in counts.events)
    compare(device, lambda m, a, b: a[::2, ::-1] @ b, sample(left), sample(right), tolerance=16)


@pytest.mark.parametrize(("dtype", "rows"), [("float32", 7), ("float64", 32), ("int32", 2)])
def test_few_rows_by_a_large_matrix(device, dtype, rows, monkeypatch):
    monkeypatch.setattr(gemm, "_WORTH_STREAMING", 0)

    def multiply(m, a, b):
        c = a[:, :, :1] + b[:, :1]
        if m is np or dtype == "int32":
            c -= a @ b
        else:
            subtract_product(c._view, a._view, b._view)
        return c, a[:, ::-1, 3:] @ b[:, :2:-1, 5:]

    a, b = (sample(shape, "int8") // 16 for shape in ((2, rows, 301), (2, 301, 1031)))
    with xp.profile() as p:
        compare(device, multiply, a.astype(dtype), b.astype(dtype))
    assert any("cpu_flat" in event.label for event in p.events) != device.gpu_kernels
