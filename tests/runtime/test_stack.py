"""CPU kernels run on threads with 512 KB of stack, which is macOS's default."""

import os
import subprocess
import sys

import pytest

import jitarray as xp
from jitarray._runtime import discovery
from jitarray._runtime.opencl import POCL, cl
from tests.helpers import compare, sample, twin
from tests.kernels.test_every_kernel import TOUR, _run

# The largest tile of each kernel that has one. A float32 tile is no smaller than any other.
WORK = """
import threading
import numpy as np
import jitarray as xp

def work():
    a = np.random.default_rng(0).integers(9, size=(2048, 512)).astype("float32")
    x = xp.asarray(a)
    print(np.array_equal(x[:40] @ x.T, a[:40] @ a.T))
    print(np.allclose(xp.fft.fft(x, axis=0), np.fft.fft(a, axis=0), atol=0.01))

threading.stack_size(512 << 10)
thread = threading.Thread(target=work)
thread.start()
thread.join()
"""


@pytest.mark.skipif(os.name != "posix", reason="needs ulimit")
@pytest.mark.parametrize("platform", ["Intel(R) OpenCL", POCL])
def test_products_and_transforms_on_small_stacks(platform):
    if not any(platform in c.description and c.type == "cpu" for c in discovery.candidates()):
        pytest.skip(f"needs {platform}")
    # PoCL's workers take their stacks' size from this limit.
    command = ["sh", "-c", 'ulimit -s 512 && exec "$0" -c "$1"', sys.executable, WORK]
    environment = os.environ | {"JITARRAY_DEVICE": platform}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "True\nTrue\n"), result.stderr


@pytest.fixture
def cpu():
    device = twin("cpu")
    if device.type != "cpu" or device.ends_long_loops:
        pytest.skip("needs a device that gets the CPU family")
    return device


@pytest.mark.parametrize("has_workspace", [True, False])
def test_no_kernel_takes_much_over_half_of_such_a_stack(cpu, has_workspace):
    if "Intel" not in cpu.platform:
        pytest.skip("only Intel's runtime measures private memory")
    cpu.slot_bytes *= has_workspace
    for code in TOUR.values() if has_workspace else (TOUR["matmul"], TOUR["fft"]):
        _run(code, xp, lambda x: xp.asarray(x, device=cpu))
    compare(cpu, lambda m, x: m.argsort(x, stable=True), sample(70_000, "int64"))
    cpu.uses_general_kernel = True
    compare(cpu, lambda m, x: x + 1, sample(3))
    # Local arrays lie on the stack too.
    kinds = cl.kernel_work_group_info.PRIVATE_MEM_SIZE, cl.kernel_work_group_info.LOCAL_MEM_SIZE
    sizes = {
        kernel.label: sum(kernel._kernel.get_work_group_info(kind, cpu.handle) for kind in kinds)
        for kernel in cpu.loaded_kernels
    }
    assert 200 << 10 < max(sizes.values()) < 288 << 10, sizes


def test_threads_that_outnumber_the_slots_take_turns(cpu):
    cpu.workspace = (*cpu.workspace[:2], 1) if cpu.slot_bytes else ()
    compare(cpu, lambda m, x: x @ x.T[:, ::-1], sample((900, 300), "uint32"))
    compare(cpu, lambda m, x: m.fft.fft(x), sample((900, 256), "complex64"), tolerance=16)
