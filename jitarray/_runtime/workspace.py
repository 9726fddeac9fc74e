"""A CPU's scratch memory, for arrays that a thread's stack may have no room for.

Private arrays lie on the stack, as do local ones on Intel's runtime, and a stack may have only
512 KB. So one buffer has a slot for each thread that can be running.
"""

from typing import Any

import numpy as np

from .opencl import cl

SLOT_BYTES = 1056 << 10


def create(context: Any, threads: int) -> tuple[Any, Any, int]:
    """The slots, a flag for each, and their number. One that no thread takes is never touched."""
    # With spare slots, few threads start their search at the same one.
    slots, flags = 2 * threads, cl.mem_flags
    # Each flag has a cache line to itself.
    taken = cl.Buffer(context, flags.COPY_HOST_PTR, hostbuf=np.zeros((slots, 16), np.int32))
    return cl.Buffer(context, flags.READ_WRITE, slots * SLOT_BYTES), taken, slots
