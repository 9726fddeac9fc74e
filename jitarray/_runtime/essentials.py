"""The part of a device that every operation looks at, apart so that it is in the compiled core."""

from typing import Any

from .._hot import Word
from .memory import Pool


class Essentials:
    """The base of `Device`, which sets and describes these."""

    __slots__ = (
        "ends_long_loops", "gpu_kernels", "group_size", "has_float64", "lock", "pool", "tape",
        "uses_general_kernel",
    )  # fmt: skip

    ends_long_loops: bool
    gpu_kernels: bool
    group_size: Word
    has_float64: bool
    lock: Any
    pool: Pool
    tape: Any
    uses_general_kernel: bool
