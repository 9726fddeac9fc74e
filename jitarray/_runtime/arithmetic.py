"""Where a device's floating-point arithmetic falls short of IEEE 754."""

import numpy as np

from . import counters, transfer
from .device import Device

_DOUBLE = """// probe for subnormals
kernel void twice(global float *x) { x[0] += x[1]; }"""


def flushes_subnormals(device: Device) -> bool:
    """Whether kernels may take subnormals for zero. A build option can ask for that."""
    with device.lock:
        if device.flushes is None:
            bits = np.array([1, 1], np.uint32)
            with counters.paused():
                block = transfer.upload(device, bits)
                device.kernel(_DOUBLE).probe(block)
                transfer.download(device, block, 0, bits)
            device.flushes = bool(bits[0] != 2)
        return device.flushes


def shortfalls(device: Device) -> list[str]:
    """What a user should know of this device's arithmetic."""
    found = []
    if not device.divides_exactly:
        found.append(
            "its driver doesn't offer exact float32 division and sqrt, "
            "which may be off by 2.5 and 3 ulp"
        )
    if flushes_subnormals(device):
        found.append("it may flush subnormal numbers to zero in arithmetic and comparisons")
    return found
