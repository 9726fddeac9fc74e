"""Bounds the memory that only pending results keep alive, by computing those results."""

import math
from collections import defaultdict
from contextlib import suppress

from ..._runtime.device import Device
from ..._runtime.memory import Block, reviewers
from .. import policy
from ..nodes import Node, dependents
from .compute import compute


def let_go(device: Device, blocks: list[Block], urgent: bool) -> None:
    """Compute each pending result that is smaller than its share of the dead blocks that it reads.

    Unless that is `urgent`, it waits until the dead blocks outweigh the live ones. It runs inside
    an allocation, so it writes over no block that a launch under way might be about to read.
    """
    dead = [block for block in blocks if block.owner() is None and block.readers]
    if not dead:
        return
    nbytes, pool = sum(block.nbytes for block in dead), device.pool
    if not urgent and not policy.too_much_is_dead(nbytes, pool.used_bytes - nbytes, pool.capacity):
        return
    shares = _shares(dead)
    # Or these lists would keep the blocks that are being freed.
    dead.clear()
    blocks.clear()
    # Smallest first, so once one finds no room, no other would.
    with suppress(MemoryError):
        for node in sorted(shares, key=_nbytes):
            if shares.pop(node) > _nbytes(node):
                compute(device, node, "it kept dead arrays alive", may_overwrite=False)


def _shares(dead: list[Block]) -> dict[Node, float]:
    shares: dict[Node, float] = defaultdict(float)
    for block in dead:
        readers = dependents(block)
        for node in readers:
            shares[node] += block.nbytes / len(readers)
    return shares


def _nbytes(node: Node) -> int:
    return math.prod(node.shape) * node.dtype.itemsize


reviewers.append(let_go)
