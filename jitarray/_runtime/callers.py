"""Finds the line outside jitarray that a piece of work is done for."""

import re
import sys
import sysconfig
import traceback

# These only pass a call on.
_PASSED_OVER = frozenset(("jitarray", "numpy", "contextlib", "functools"))
_INSTALLED = re.compile(r".*[/\\](?:site|dist)-packages[/\\]")
_STANDARD_LIBRARY = (sysconfig.get_path("stdlib"), "<frozen ")


def calling_line() -> str:
    """The innermost such line. If it is an installed library's, also the user's line above it."""
    library = ""
    for frame, number in traceback.walk_stack(sys._getframe()):
        if frame.f_globals.get("__name__", "").partition(".")[0] in _PASSED_OVER:
            continue
        path = frame.f_code.co_filename
        short = _INSTALLED.sub("", path)
        line = f"{short}:{number} in {frame.f_code.co_name}"
        if short == path and not path.startswith(_STANDARD_LIBRARY):
            return f"{library}, from {line}" if library else line
        library = library or line
    return library
