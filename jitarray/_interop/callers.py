"""The few calls of other libraries for which a read-only host copy is the wrong answer."""

import sys
from traceback import walk_stack

# These only pass an array on, or check it.
_PASSING_ON = ("jitarray.", "sklearn.utils.", "sklearn.externals.")
# These never write to their input or return it, but their compiled code refuses a read-only one.
_READERS = (
    "sklearn.metrics.",
    "scipy.signal._signaltools.sosfilt",
    "scipy.signal._filter_design._validate_sos",
)
# Given a read-only output, `zoom` by 1 fills a copy of it in silence.
_FILLS_OUTPUT = "scipy.ndimage._ni_support._get_output"


def _caller() -> str:
    for frame, _ in walk_stack(sys._getframe()):
        if not (module := frame.f_globals.get("__name__", "")).startswith(_PASSING_ON):
            return f"{module}.{frame.f_code.co_name}"
    return ""


def may_have_writable_copy() -> bool:
    """Whether the code that asks for a host copy only reads it. Raises if it is sure to write."""
    if "scipy" not in sys.modules:
        return False
    if (caller := _caller()) == _FILLS_OUTPUT:
        raise ValueError(
            "__array__: scipy.ndimage would fill a host copy of `output`, which is read-only. "
            "Leave `output` out, and assign the result."
        )
    return caller.startswith(_READERS)
