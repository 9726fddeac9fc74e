"""The inspection API."""

from functools import cache
from typing import Any

from .. import _dtypes, _layout
from .._dtypes import DType
from .._runtime import discovery
from .._runtime.device import Device
from .data_types import isdtype

__all__ = ["__array_namespace_info__"]


@cache
def _held(has_float64: bool) -> dict[str, DType]:
    # NumPy takes microseconds to name a dtype, and scikit-learn asks for these in its loops.
    return {d.name: d for d in _dtypes.ALL if _dtypes.is_available(d, has_float64)}


class Info:
    """What this namespace and its devices support."""

    def capabilities(self) -> dict[str, Any]:
        """The optional parts of the standard that work."""
        return {
            "boolean indexing": True,
            "data-dependent shapes": True,
            "max dimensions": _layout.MAX_DIMENSIONS,
        }

    def default_device(self) -> Device:
        """The device of new arrays: that of `default_device` or JITARRAY_DEVICE, else the best."""
        return discovery.default_device()

    def default_dtypes(self, *, device: Device | None = None) -> dict[str, DType]:
        """The dtypes that creation functions choose on a device."""
        has_float64 = discovery.checked_device("default_dtypes", device).has_float64
        examples = {"real floating": 0.0, "complex floating": 0j, "integral": 0, "indexing": 0}
        return {kind: _dtypes.default_for(value, has_float64) for kind, value in examples.items()}

    def dtypes(
        self, *, device: Device | None = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        """The dtypes that a device holds, by name; with `kind`, only those of that kind."""
        has_float64 = discovery.checked_device("dtypes", device).has_float64
        held = _held(has_float64).items()
        return {name: dtype for name, dtype in held if kind is None or isdtype(dtype, kind)}

    def devices(self) -> tuple[Device, ...]:
        """Every working device, best first."""
        return discovery.devices()


def __array_namespace_info__() -> Info:
    """The object that describes this namespace's devices, dtypes and capabilities."""
    return Info()
