"""Beyond the standard: where and when work runs, and seeing what it would run."""

from collections.abc import Iterator
from contextlib import contextmanager

from .._array import Array
from .._lazy import evaluate as evaluation
from .._lazy import explain as explanation
from .._lazy.graph import View
from .._runtime import discovery
from .._runtime.device import Device

__all__ = ["default_device", "evaluate", "explain"]


def _views(name: str, arrays: tuple[Array, ...]) -> list[View]:
    for array in arrays:
        if not isinstance(array, Array):
            raise TypeError(f"{name}: expected jitarray arrays, got a {type(array).__name__}")
    return [array._view for array in arrays]


def evaluate(*arrays: Array) -> None:
    """Compute these arrays and wait for their devices. Only timing needs this."""
    evaluation.evaluate(_views("evaluate", arrays))


def explain(*arrays: Array) -> str:
    """The kernels that `evaluate` would run: their vector widths, each cut's reason, the source."""
    return explanation.explain(_views("explain", arrays))


@contextmanager
def default_device(device: Device | str, /) -> Iterator[Device]:
    """Make new arrays on `device` inside a `with` block, in this thread or asyncio task only."""
    chosen = discovery.checked_device("default_device", device)
    token = discovery.chosen_device.set(chosen)
    try:
        yield chosen
    finally:
        discovery.chosen_device.reset(token)
