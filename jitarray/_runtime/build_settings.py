"""The environment variables by which pyopencl and the drivers change what a source builds to."""

import os

# By the start of the name, since each release adds some. One too many costs only a build.
_DRIVERS = (
    "AMD_COMGR_", "AMD_OCL_", "OCL_SET_", "HSA_OVERRIDE_", "HSA_XNACK",  # AMD
    "CL_CONFIG_", "VOLCANO_",  # Intel's CPU runtime
    "IGC_", "NEO", "Inject", "OverrideDefaultFP64Settings",  # Intel's GPUs
    "RUSTICL_", "CLC_", "GALLIVM_", "LP_NATIVE_VECTOR_WIDTH",  # Mesa
    "POCL_", "CLVK_", "OCLGRIND_BUILD_OPTIONS",
)  # fmt: skip
_HARMLESS = ("POCL_CACHE_DIR", "RUSTICL_ENABLE")
# Every setting that a driver may have read. Some read theirs once, and keep to them.
_seen: dict[str, None] = {}


def note() -> list[str]:
    """The drivers' present settings. Call this whenever a driver may read them."""
    names = sorted(n for n in os.environ if n.startswith(_DRIVERS) and n not in _HARMLESS)
    present = [f"{name}={os.environ.get(name)}" for name in names]
    _seen.update(dict.fromkeys(present))
    return present


def key() -> str:
    """A line that differs wherever a build might."""
    present, options = note(), os.environ.get("PYOPENCL_BUILD_OPTIONS", "")
    return ascii((options, present, list(_seen)))
