"""Eigenvalues and eigenvectors of general square matrices."""

from numpy.linalg import LinAlgError

from ... import _dtypes
from ..._dtypes import BOOL, INT32
from ..._engine.execute.launch import launch_items
from ..._engine.nodes import View, allocate
from ..._engine.record import copy, dense
from ..._kernels.source import fixed
from .. import reduce
from ..elementwise import apply, cast
from ..host import item
from ..matmul import matmul
from ..shape import narrow
from .hessenberg import frame_arguments, hessenberg, new_frame
from .householder import group_size, launch_groups
from .scaling import scaled
from .schur import schur
from .stacks import REASON, transposed


def eig(a: View) -> tuple[View, View]:
    """The eigenvalues, and eigenvectors of length 1 as columns. Both are complex."""
    device, (stack, n, _), dtype = a.device, a.shape, _dtypes.complex_dtype(a.dtype)
    if not a.size:
        return allocate(device, dtype, (stack, n)), allocate(device, dtype, a.shape)
    with device.lock:
        frame, scales = _schur_frame("eig", a, n)
        values = _values(frame)
        return scaled(values, scales, undo=True), _vectors(frame, values)


def eigvals(a: View) -> View:
    """The eigenvalues, as complex numbers."""
    if not a.size:
        return allocate(a.device, _dtypes.complex_dtype(a.dtype), a.shape[:2])
    with a.device.lock:
        frame, scales = _schur_frame("eigvals", a, 0)
        return scaled(_values(frame), scales, undo=True)


def _schur_frame(name: str, a: View, above: int) -> tuple[View, View]:
    """The Schur forms of the scaled matrices, below their bases if asked for, and the scales."""
    device, (stack, n, _), real = a.device, a.shape, _dtypes.real_part(a.dtype)
    frame, scales = new_frame(a, above + n, n), allocate(device, real, (stack, 1))
    order, factors = allocate(device, INT32, (stack, 3, n)), allocate(device, real, (stack, n))
    not_finite = allocate(device, BOOL, (stack,))
    arguments = [copy(a), order, factors, scales, not_finite, *frame_arguments(frame)]
    launch_groups("eig_balance", a, stack, group_size(device, n * n), arguments)
    hessenberg(frame)
    if item(reduce.truth("any", apply("logical_or", not_finite, schur(frame)))):
        if item(reduce.truth("any", not_finite)):
            raise LinAlgError(f"{name}: a matrix of shape {(n, n)} contains infinity or NaN")
        raise LinAlgError(f"{name}: the eigenvalues of a matrix of shape {(n, n)} did not converge")
    return frame, scales


def _values(frame: View) -> View:
    device, (stack, _, n) = frame.device, frame.shape
    values = allocate(device, _dtypes.complex_dtype(frame.dtype), (stack, n))
    kernel = device.kernel(fixed("linalg/eig_values", frame.dtype, group=1))
    arguments = [values, *frame_arguments(frame)]
    launch_items(kernel, values.size, arguments, 2 * values.nbytes)
    return values


def _vectors(frame: View, values: View) -> View:
    """The Schur form's eigenvectors, taken to the original basis. They are rows until the end."""
    device, (stack, n), dtype = frame.device, values.shape, values.dtype
    triangle = copy(transposed(narrow(frame, 1, n, 2 * n)), dtype)
    solved, result = (allocate(device, dtype, triangle.shape) for _ in range(2))
    size = group_size(device, 4 * n)
    launch_groups("eig_substitute", solved, stack * n, size, [triangle, values, solved, n])
    product = matmul(solved, cast(transposed(narrow(frame, 1, 0, n)), dtype))
    blocks = [dense(x, REASON)[0] for x in (triangle, product, result)]
    launch_groups("eig_normalise", result, stack * n, size, [*blocks, n])
    return transposed(result)
