"""Several passes in one launch, whose work-groups wait for earlier ones: see cl/fft/relay.cl.

OpenCL doesn't promise that a waiting group lets others run. NVIDIA never holds back one that has
begun.
"""

import numpy as np

from ..._dtypes import UINT32
from ..._engine.execute.launch import launch
from ..._kernels.fft_fitted import TALLY_WORDS
from ..._kernels.source import fixed
from ..._runtime.device import Device
from ..._runtime.memory import Block
from ..._runtime.transfer import download, upload
from ..vendor import on_nvidia

_PROBE_GROUP = 64


def new_tally(device: Device) -> Block:
    """The counts that a relay's work-groups share."""
    return upload(device, np.zeros(TALLY_WORDS, np.uint32))


@on_nvidia
def can_relay(device: Device) -> bool:
    """Whether a relay gives the right answer."""
    groups = 2 * device.compute_units
    kernel = device.kernel(fixed("fft/relay_probe", UINT32, tally_words=TALLY_WORDS))
    if kernel.most_items < _PROBE_GROUP:
        return False
    sums = np.zeros((groups, _PROBE_GROUP), np.uint32)
    block = upload(device, sums)
    launch(kernel, groups, (new_tally(device), block), sums.nbytes, _PROBE_GROUP)
    download(device, block, 0, sums)
    return all((row == k + 1).all() for k, row in enumerate(sums))
