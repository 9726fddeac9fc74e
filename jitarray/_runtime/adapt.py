"""Changes to a source text that one kind of driver needs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .loop_guard import guarded
from .opencl import POCL

if TYPE_CHECKING:
    from .device import Device

# With AVX-512, PoCL 3.1 gets these wrong for 8 doubles, and right for 4. Beside an overflowing lane
# pow(60.2, 1.0000001) can give 0.94; fmod(11, 1) can give 0.6875, and fmod can loop for ever.
_NARROWED = ("pow", "fmod")
_OVERLOAD = "static {0} __attribute__((overloadable)) narrow_{1}({0} x, {0} y) {{ return {2}; }}\n"
_WHOLE = "float float2 float3 float4 float8 float16 double double2 double3 double4".split()


def _narrowed(function: str) -> str:
    """Code after which `function` takes wide vectors of doubles in halves."""
    halves = f"(narrow_{function}(x.lo, y.lo), narrow_{function}(x.hi, y.hi))"
    calls = dict.fromkeys(_WHOLE, f"{function}(x, y)")
    calls |= {wide: f"({wide}){halves}" for wide in ("double8", "double16")}
    overloads = "".join(_OVERLOAD.format(name, function, call) for name, call in calls.items())
    return f"{overloads}#undef {function}\n#define {function} narrow_{function}\n#line 1\n"


def adapted(device: Device, source: str) -> str:
    """The text to give a device's compiler."""
    if device.ends_long_loops:
        source = guarded(source)
    if device.type != "cpu":
        return source
    if device.platform == POCL and "double" in source:
        source = "".join(_narrowed(name) for name in _NARROWED if name in source) + source
    # Our kernels spell their vectors out. Intel would spend half of a build on adding its own.
    return source.replace("kernel void", "__attribute__((vec_type_hint(float8))) kernel void")
