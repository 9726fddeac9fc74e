"""Turns llvmpipe's silent limit on loops into an error.

It gives a work-item 65,535 rounds for all of its loops together, and from then on ends each loop
after one round. So a kernel has kept within the limit if one last, short loop runs in full.
"""

from __future__ import annotations

from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np

from .opencl import cl

if TYPE_CHECKING:
    from .device import Device

# Each word leads to the next, so that no compiler can do without the loop. The first is the flag.
_WORDS = (0, 2, 3, 4, 5, 0)
_CHECK = (
    "static void check_loops(global int *guard)"
    "{ int at = 1; do at = guard[at]; while (guard[at]); if (at != 5) guard[0] = 1; } "
)
_CALL = "check_loops(loop_guard);"


def guarded(source: str) -> str:
    """The source with a last parameter for `Guard`, and the same line numbers."""
    closing = source.index(")", source.index("kernel void "))
    start = source.index("{", closing) + 1
    before, opening, rest = source[:closing], source[closing:start], source[start:]
    depths = accumulate((letter == "{") - (letter == "}") for letter in rest)
    end = next(place for place, depth in enumerate(depths) if depth < 0)
    body = rest[:end].replace("return;", f"{{ {_CALL} return; }}")
    return f"{_CHECK}{before}, global int *loop_guard{opening}{body}{_CALL}{rest[end:]}"


class Guard:
    """Launches a kernel with a `guarded` source, and waits to see whether its loops ran in full."""

    def __init__(self, device: Device, kernel: Any, label: str) -> None:
        self._device, self._kernel, self._label = device, kernel, label

    def __call__(self, queue: Any, *arguments: Any) -> Any:
        words = np.array(_WORDS, np.int32)
        buffer = cl.Buffer(self._device.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=words)
        event = self._kernel(queue, *arguments, buffer)
        cl.enqueue_copy(queue, words, buffer)
        if words[0]:
            raise RuntimeError(
                f"{self._label}: {self._device} stops a work-item after 65,535 rounds of its "
                "loops, and this work needs more. An array that it was writing to now holds wrong "
                "values. Do the work in smaller parts, or on another device."
            )
        return event
