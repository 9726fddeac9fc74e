"""Searches outward from the peaks of a signal, and thins out those that crowd each other."""

from .._dtypes import INT32, INT64
from .._engine.execute.launch import launch_items
from .._engine.nodes import View, allocate
from .._engine.record import dense
from .._engine.write import write
from .._kernels.source import fixed
from . import host, reduce
from .shape import narrow, reshape

UNDECIDED, KEPT, DROPPED = range(3)
_REASON = "its peaks were measured"
# As in walk.cl.
_BLOCK = 16
# The peaks that one launch takes in turn, within the limit of a device that ends long loops.
_MOST_TURNS = 1 << 11


class Terrain:
    """A real vector, with the extremes of its blocks: a walk costs the logarithm of its length."""

    def __init__(self, x: View) -> None:
        self._x = x
        self._extremes = [self._blocks(name) for name in ("max", "min")]

    def _blocks(self, name: str) -> View:
        level, start = self._x, 0
        levels = allocate(level.device, level.dtype, (level.size // (_BLOCK - 1) + 1,))
        while count := level.size // _BLOCK:
            blocks = reshape(narrow(level, 0, 0, count * _BLOCK), (count, _BLOCK))
            level = reduce.extreme(name, blocks, 1)
            write(narrow(levels, 0, start, start + count), level)
            start += count
        return levels

    def walk(self, peaks: View, limits: View, step: int, floors: View | None = None) -> View:
        """From each peak in a direction, up to its limit: the first place not above its floor.

        Without `floors`, the first of the lowest places before one that is higher than the peak.
        Peaks and limits must be in bounds.
        """
        x = self._x
        found = allocate(x.device, INT64, peaks.shape)
        if peaks.size:
            with x.device.lock:
                signal = *dense(x, _REASON), x.size, *self._extremes
                ends = *dense(peaks, _REASON), *dense(limits, _REASON)
                goal = *dense(x if floors is None else floors, _REASON), floors is not None
                kernel = x.device.kernel(fixed("peaks/walk", x.dtype))
                launch_items(kernel, peaks.size, (*signal, *ends, *goal, step, found), x.nbytes)
        return found


def thin(peaks: View, heights: View, distance: int, order: View | None = None) -> View:
    """The fate of each of some ascending peaks, where a higher one drops those within `distance`.

    With the `order` of their heights, all are decided, one after another. Without, they are tried
    side by side, and only the highest of each neighbourhood and its neighbours are decided.
    """
    device, count = peaks.device, peaks.size
    states = {"undecided": UNDECIDED, "kept": KEPT, "dropped": DROPPED}
    kernel = device.kernel(fixed("peaks/thin", heights.dtype, **states))
    fates = allocate(device, INT32, peaks.shape)
    write(fates, host.constant("find_peaks", device, UNDECIDED, INT32))
    with device.lock:
        inputs = *dense(peaks, _REASON), *dense(heights, _REASON), count, distance
        if order is None:
            launch_items(kernel, count, (*inputs, *inputs[:2], 0, fates), peaks.nbytes)
            return fates
        block, offset = dense(order, _REASON)
        most = _MOST_TURNS if device.ends_long_loops else count
        for start in reversed(range(0, count, most)):
            turns = block, offset + start, min(most, count - start)
            launch_items(kernel, 1, (*inputs, *turns, fates), peaks.nbytes)
    return fates
