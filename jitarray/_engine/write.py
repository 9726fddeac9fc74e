"""Writes to existing arrays, in such a way that pending results keep the values they came from."""

from .. import _layout
from .._kernels.fused import LOAD, SCALAR
from .._plumbing import link
from .._runtime.memory import Block
from . import known, policy
from .execute.choice import run_map
from .execute.compute import (
    OVERWRITTEN,
    block_of_target,
    compute,
    release_readers,
    store_if_rolled,
    trace_for_kernel,
)
from .nodes import Node, View, dependents, leads_only_to, load_node
from .record import copy, copy_node, node_of
from .schedule.trace import Trace, Work

# A part of a target is small if the target is this many times as large.
_SMALL_SHARE = 4


def is_shared(view: View) -> bool:
    """Whether code outside jitarray can see a view's memory."""
    node = view.storage.node
    return node.op is LOAD and node.block.shared


def _conflicts(read: Node, target: View, block: Block) -> bool:
    """Whether a kernel that writes `target` could change an element before `read` gets it."""
    if read.block is not block:
        # Two buffers from outside may cover the same memory.
        return read.block.shared and block.shared
    if read.op is not LOAD:
        return True
    if read.dtype is not target.dtype and read.dtype.itemsize != target.dtype.itemsize:
        return True
    if target.size == 1:
        return False
    if read.offset == target.offset:
        if read.shape == target.shape and read.strides == target.strides:
            return False
        strides = _layout.broadcast_strides(read.shape, read.strides, target.shape)
        if _layout.same_steps(target.shape, strides, target.strides):
            return False
    return _may_meet(read, target)


def _may_meet(read: Node, target: View) -> bool:
    """Whether a load from the target's block may have an element in common with it."""
    if read.dtype is not target.dtype and read.dtype.itemsize != target.dtype.itemsize:
        return True
    start, stop = _layout.extent(read.shape, read.strides, read.offset)
    first, last = _layout.extent(target.shape, target.strides, target.offset)
    if start >= last or first >= stop:
        return False
    # Two columns of a matrix, say, interleave and never meet.
    period = _layout.period(target.shape, target.strides, 0)
    period = _layout.period(read.shape, read.strides, period)
    return not period or not (read.offset - target.offset) % period


def write(target: View, value: View, temporary: bool = False) -> None:
    """Cast and broadcast `value` into `target`. A `temporary` is new, and never used again."""
    device, storage = target.device, target.storage
    same_place = value.storage is storage and value.offset == target.offset
    same_place = same_place and value.dtype is target.dtype and value.strides == target.strides
    if same_place and value.shape == target.shape:
        return
    if not target.size:
        return
    with device.lock:
        if storage.axes and value.storage.axes == storage.axes and value.shape == target.shape:
            # In the order of their memory, both may be whole.
            order = _layout.inverse(storage.axes)
            if len(order) == target.ndim:
                target, value = target.permute(order), value.permute(order)
        node: Node = node_of(value)
        fits = node.dtype is target.dtype and node.shape == target.shape
        if target.whole and not is_shared(target):
            # New contents for the whole storage disturb no reader, and can stay pending.
            taken = temporary and fits and node is value.storage.node
            storage.replace(node if taken else copy_node(device, node, target.dtype, target.shape))
        else:
            _write_now(target, node, fits, temporary)


def _reads(trace: Trace, block: Block) -> bool:
    read: Node
    for read in trace.reads:
        if read.block is block:
            return True
    return False


def _release_others(target: View, block: Block, value: Node) -> None:
    """Compute what still reads a block, but for `value`, and its parts that the write won't touch.

    In `a[i] -= f * a[k]` Python still holds the product. Other readers aren't looked into, since
    each later write would then look again.
    """
    for reader in dependents(block):
        if reader is not value and not (reader in value.inputs and _misses(reader, target, block)):
            compute(target.device, reader, OVERWRITTEN)


def _misses(node: Node, target: View, block: Block) -> bool:
    """Whether a node reads no element of `target`."""
    read: Node
    for read in Trace((node,)).reads:
        if read.block is block and (read.op is not LOAD or _may_meet(read, target)):
            return False
    return True


def _set_aside(target: View, block: Block, value: Node) -> None:
    """Copy the small parts of a target that its value reads, as in `a[1:] -= a[1:, :1] * a[0]`.

    The whole value would otherwise be stored first.
    """
    read: Node
    for read in Trace((value,)).reads:
        is_small = read.op is LOAD and _SMALL_SHARE * _layout.size_of(read.shape) <= target.size
        if is_small and read.block is block and _may_meet(read, target):
            kept = Node("copy", read.dtype, read.shape, (read,))
            compute(target.device, kept, OVERWRITTEN, (), False)
            read.read_from(kept.block, kept.strides, 0, LOAD)


def _write_now(target: View, value: Node, fits: bool, temporary: bool) -> None:
    device = target.device
    store_if_rolled(device, value)
    block = block_of_target(target)
    if target.size >= policy.WORTH_A_PASS and not block.shared:
        _set_aside(target, block, value)
    if not leads_only_to(block.readers, value):
        _release_others(target, block, value)
    trace = Trace((value,))
    reason = ""
    read: Node
    for read in trace.reads:
        if (read.block is block or read.block.shared) and _conflicts(read, target, block):
            reason = "it overlaps the array that it was assigned to"
    if (
        not reason
        and value.inputs
        and (not fits or device.ends_long_loops)
        and _reads(trace, block)
    ):
        reason = OVERWRITTEN
    if reason:
        if not value.inputs:
            value = copy_node(device, value, value.dtype, value.shape)
        compute(device, value, reason)
        trace = Trace((value,))

    root = value
    if value.dtype is not target.dtype:
        root = Node("cast", target.dtype, value.shape, (value,))
        trace = Trace((root,))
    trace = trace_for_kernel(device, trace.roots, trace)
    work = Work(trace, trace.roots, target.shape, target.size, [block])
    work.strides, work.offset = target.strides, target.offset
    if value.inputs and not temporary and _reads(trace, block):
        # The write may change the value's inputs, but the target will hold the value.
        load = load_node(block, target.dtype, target.shape, target.strides, target.offset)
        block.readers.append(link(value))
        work.copied, work.copy_of = value, (load,)
    run_map(device, work)
    if work.copied is not None:
        value.weight, value.cost, value.runs = load.weight + 1, load.cost, 0
    if target.size == 1 and root.op is SCALAR:
        known.note_write(block, target.offset, root)


def scatter(target: View, addresses: View, values: View) -> None:
    """Store `values` at `addresses` in the target's storage. Negative addresses are skipped.

    Addresses count from the start of the storage. Equal addresses must have equal values.
    """
    device = target.device
    shape = _layout.broadcast_shapes("scatter", addresses.shape, values.shape)
    if 0 in shape:
        return
    with device.lock:
        # As pending copies, they are computed with the other readers if they come from the target.
        values, addresses = copy(values, target.dtype), copy(addresses)
        block = release_readers(target)
        roots = node_of(values), node_of(addresses)
        if sum(root.weight for root in roots) > policy.MAX_WEIGHT:
            heavier = max(roots, key=lambda root: root.weight)
            compute(device, heavier, "its graph reached the size limit")
        trace = trace_for_kernel(device, roots, None)
        work = Work(trace, roots, shape, _layout.size_of(shape), [block])
        work.scatters = True
        run_map(device, work)
