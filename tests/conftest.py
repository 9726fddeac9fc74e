import gc
import os
import sys

# SciPy reads this on import.
os.environ["SCIPY_ARRAY_API"] = "1"

import pytest

import jitarray as xp
from jitarray._routines import gemm
from jitarray._runtime.device import opened_devices
from tests.helpers import twin


@pytest.fixture(autouse=True)
def few_gpu_contexts():
    """A test's own devices live on in cached plans, and each holds up to gigabytes of a GPU."""
    before = len(opened_devices())
    yield
    if len(opened_devices()) > before and any(each.type == "gpu" for each in opened_devices()):
        gemm._wasted.clear()
        for name, module in list(sys.modules.items()):
            if name.startswith(("jitarray._engine.", "jitarray._routines.")):
                for value in vars(module).values():
                    if hasattr(value, "cache_clear"):
                        value.cache_clear()
        gc.collect()


@pytest.fixture(scope="session")
def families():
    """The default device, opened once with each family of kernels."""
    return {family: twin(family) for family in ("cpu", "gpu")}


@pytest.fixture(params=["cpu", "gpu"])
def device(request, families):
    return families[request.param]


@pytest.fixture
def host_sharing_device():
    device = xp.__array_namespace_info__().default_device()
    if device.type != "cpu":
        pytest.skip("only a CPU device shares memory with the host")
    return device
