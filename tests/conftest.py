import os

# SciPy reads this on import.
os.environ["SCIPY_ARRAY_API"] = "1"

import pytest

import jitarray as xp

from .helpers import twin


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
