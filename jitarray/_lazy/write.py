"""Writes to existing arrays, in such a way that pending results keep the values they came from."""

from weakref import ref

from .. import _layout
from .._kernels.fused import LOAD
from .._runtime.memory import Block
from . import choice, policy
from .evaluate import block_of, compute, trace_for_kernel
from .graph import Node, View, dependents, load_node
from .record import copy, copy_node, node_of
from .trace import Trace, misalignment

_OVERWRITTEN = "its input was about to be overwritten"


def release_readers(view: View, spare: Node | None = None) -> Block:
    """Compute all that still reads a view's storage, but for `spare`, and return its block."""
    block = block_of(view, "it was written to")
    block.retyped |= view.dtype is not view.storage.node.dtype
    for node in dependents(block) if block.readers else ():
        if node is not spare:
            compute(view.device, node, _OVERWRITTEN)
    return block


def is_shared(view: View) -> bool:
    """Whether code outside jitarray can see a view's memory."""
    node = view.storage.node
    return node.op is LOAD and node.block.shared


def _conflicts(read: Node, target: View, block: Block) -> bool:
    """Whether a kernel that writes `target` could change an element before `read` gets it."""
    if read.block is not block:
        # Two buffers from outside may cover the same memory.
        return read.block.shared and block.shared
    if read.op is not LOAD or read.dtype.itemsize != target.dtype.itemsize:
        return True
    strides = _layout.broadcast_strides(read.shape, read.strides, target.shape)
    if read.offset == target.offset and _layout.same_steps(target.shape, strides, target.strides):
        return False
    start, stop = _layout.extent(read.shape, read.strides, read.offset)
    first, last = _layout.extent(target.shape, target.strides, target.offset)
    return start < last and first < stop


def write(target: View, value: View, temporary: bool = False) -> None:
    """Cast and broadcast `value` into `target`. A `temporary` is new, and never used again."""
    device, storage = target.device, target.storage
    same_place = value.storage is storage and value.offset == target.offset
    same_elements = value.dtype is target.dtype and value.strides == target.strides
    if same_place and same_elements and value.shape == target.shape:
        return
    if not target.size:
        return
    with device.lock:
        if storage.axes and value.storage.axes == storage.axes and value.shape == target.shape:
            # In the order of their memory, both may be whole.
            order = _layout.inverse(storage.axes)
            if len(order) == target.ndim:
                target, value = target.permute(order), value.permute(order)
        node = node_of(value)
        fits = node.dtype is target.dtype and node.shape == target.shape
        if target.whole and not is_shared(target):
            # New contents for the whole storage disturb no reader, and can stay pending.
            taken = temporary and fits and node is value.storage.node
            storage.replace(node if taken else copy_node(device, node, target.dtype, target.shape))
        else:
            _write_now(target, node, fits, temporary)


def _write_now(target: View, value: Node, fits: bool, temporary: bool) -> None:
    device = target.device
    block = release_readers(target, value)
    trace, traced = Trace(device, (value,)), (value, value.op)
    near = [read for read in trace.reads if read.block is block or read.block.shared]
    if near and any(_conflicts(read, target, block) for read in near):
        if not value.inputs:
            value = copy_node(device, value, value.dtype, value.shape)
        compute(device, value, "it overlaps the array that it was assigned to")
    elif (
        (not fits or device.ends_long_loops)
        and value.inputs
        and any(read.block is block for read in near)
    ):
        compute(device, value, _OVERWRITTEN)

    root = (
        value if value.dtype is target.dtype else Node("cast", target.dtype, value.shape, (value,))
    )
    # The first trace serves the kernel too, unless the value has been replaced or computed.
    trace = trace_for_kernel(device, (root,), trace if traced == (root, root.op) else None)
    layout = (target.shape, target.strides, misalignment(device, block, target.offset))
    program, results = tuple(trace.instructions), (trace.positions[root],)
    plan = choice.for_map(device, program, results, target.shape, tuple(trace.layouts), layout)
    still_reads = near and value.inputs and any(read.block is block for read in trace.reads)
    if temporary or not still_reads:
        plan.launch(trace, [block], target.offset)
        return
    # The write may change the value's inputs, but the target will hold the value.
    load = load_node(block, target.dtype, target.shape, target.strides, target.offset)
    block.readers.append(ref(value))
    changes = value.becoming(Node("copy", value.dtype, value.shape, (load,)))
    plan.launch(trace, [block], target.offset, changes=changes)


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
        trace = trace_for_kernel(device, roots)
        program, results = tuple(trace.instructions), tuple(trace.positions[root] for root in roots)
        plan = choice.for_map(device, program, results, shape, tuple(trace.layouts), scatter=True)
        plan.launch(trace, [block], 0)
