"""Changes to a source text that one kind of driver needs."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .device import Device

_OVERLOAD = "static {0} __attribute__((overloadable)) narrow_pow({0} x, {0} y) {{ return {1}; }}\n"
_WHOLE = "float float2 float3 float4 float8 float16 double double2 double3 double4".split()
_HALVES = "({})(narrow_pow(x.lo, y.lo), narrow_pow(x.hi, y.hi))"
# With AVX-512, PoCL 3.1's pow of 8 doubles is wrong for subnormals, and beside a lane that
# overflows: pow(60.2, 1.0000001) can give 0.94. Its pow of 4 is right.
_NARROW_POW = (
    "".join(_OVERLOAD.format(name, "pow(x, y)") for name in _WHOLE)
    + "".join(_OVERLOAD.format(name, _HALVES.format(name)) for name in ("double8", "double16"))
    + "#undef pow\n#define pow narrow_pow\n#line 1\n"
)


def adapted(device: Device, source: str) -> str:
    """The text to give a device's compiler."""
    if device.type != "cpu":
        return source
    if device.platform == "Portable Computing Language" and "double" in source and "pow" in source:
        source = _NARROW_POW + source
    # Our kernels spell their vectors out. Intel would spend half of a build on adding its own.
    return source.replace("kernel void", "__attribute__((vec_type_hint(float8))) kernel void")
