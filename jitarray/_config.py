"""Settings, read from the environment."""

import os
from pathlib import Path

import platformdirs


def device_query() -> str:
    """The user's choice of default device, or an empty string for the best one."""
    return os.environ.get("JITARRAY_DEVICE", "").strip()


def cache_dir() -> Path:
    """The folder that holds built kernels."""
    folder = os.environ.get("JITARRAY_CACHE_DIR") or platformdirs.user_cache_dir("jitarray")
    return Path(folder).expanduser()


def forced_family() -> str | None:
    """The kernel family to use on every device, or None to follow the device's type."""
    family = os.environ.get("JITARRAY_KERNELS", "").strip().lower()
    if family not in ("", "cpu", "gpu"):
        raise ValueError(f"JITARRAY_KERNELS must be 'cpu' or 'gpu', not {family!r}")
    return family or None
