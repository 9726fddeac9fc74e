"""The self-tests behind which NVIDIA's own instructions stand."""

from collections.abc import Callable
from functools import cache, wraps

from .._runtime import counters
from .._runtime.builds import BuildError
from .._runtime.device import Device


def on_nvidia(test: Callable[[Device], bool]) -> Callable[[Device], bool]:
    """Makes a test run once for each device. It fails elsewhere, or if its kernel doesn't build."""

    @cache
    @wraps(test)
    def passes(device: Device) -> bool:
        try:
            with counters.paused():
                return "NVIDIA" in device.platform and test(device)
        except BuildError:
            return False

    return passes
