"""The linalg extension of the standard."""

from numpy.linalg import LinAlgError  # noqa: F401

from ._api.linear_algebra import matmul, matrix_transpose, tensordot, vecdot  # noqa: F401
from ._api.linalg.basic import *  # noqa: F403
from ._api.linalg.eig import *  # noqa: F403
from ._api.linalg.qr import *  # noqa: F403
from ._api.linalg.solvers import *  # noqa: F403
from ._api.linalg.spectral import *  # noqa: F403
