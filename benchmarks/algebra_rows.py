"""The rows on products, factorisations and transforms."""

from fractions import Fraction

import numpy as np

from .row import Random, Row

# The random matrices have condition numbers of up to a million.
_INVERSE_TOLERANCE = 1e-9


def _product(name: str, *inputs: Random) -> Row:
    return Row(name, lambda xp, a, b: a @ b, inputs)


def _solve(name: str, a: Random) -> Row:
    inputs = a, Random((*a.shape[:-1], 1), a.dtype)
    return Row(name, lambda xp, a, b: xp.linalg.solve(a, b), inputs, tolerance=_INVERSE_TOLERANCE)


def svdvals(xp, a):
    # CuPy lacks the standard's name.
    return xp.linalg.svd(a, compute_uv=False) if xp.__name__ == "cupy" else xp.linalg.svdvals(a)


def _cholesky(name: str, a: Random) -> Row:
    return Row(
        name, lambda xp, a: xp.linalg.cholesky(a), (Random(a.shape, a.dtype, definite=True),)
    )


def _qr(name: str, a: Random) -> Row:
    def rebuilt(q: np.ndarray, r: np.ndarray) -> tuple:
        return q @ r, q.T @ q, np.tril(r, -1)

    return Row(name, lambda xp, a: xp.linalg.qr(a), (a,), invariant=rebuilt)


def _svd(name: str, a: Random) -> Row:
    def rebuilt(u: np.ndarray, s: np.ndarray, vh: np.ndarray) -> tuple:
        return (u * s) @ vh, s

    return Row(name, lambda xp, a: xp.linalg.svd(a, full_matrices=False), (a,), invariant=rebuilt)


def groups(gpu: bool, shrink: Fraction) -> dict[str, list[Row]]:
    """The rows of each group, with about `shrink` times fewer elements than they are named for."""
    side = int(2048 / shrink**0.5)
    product_side = 2 * side if gpu else side
    square, thin = Random((side, side), "float64"), Random((100_000 // shrink, 64), "float64")
    many, tiny = Random((10_000 // shrink, 16, 16), "float64"), Random((500_000 // shrink, 3, 3))
    tall, factor = Random((2**20 // shrink, 128)), Random((product_side, product_side))
    symmetric = Random(square.shape, "float64", definite=True)

    def transform(name: str, function: str, *shape: int, dtype: str = "complex64") -> Row:
        return Row(name, lambda xp, x: getattr(xp.fft, function)(x), (Random(shape, dtype),))

    return {
        "matmul, square": [
            _product("float32", factor, factor),
            _product("float64", *[Random(factor.shape, "float64")] * 2),
            Row("a @ b.T", lambda xp, a, b: a @ b.T, (factor, factor)),
        ],
        "matmul, other": [
            Row("X.T @ X, 1M x 128", lambda xp, x: x.T @ x, (tall,)),
            _product("100k x 64 by 64 x 5", Random(thin.shape), Random((64, 5))),
            _product(
                "matrix by vector", Random((2 * product_side,) * 2), Random((2 * product_side,))
            ),
            _product("500k of 3 x 3", tiny, tiny),
        ],
        "linalg, square": [
            _solve("solve", square),
            Row("inv", lambda xp, a: xp.linalg.inv(a), (square,), tolerance=_INVERSE_TOLERANCE),
            _cholesky("cholesky", square),
            _qr("qr", square),
            Row(
                "eigh",
                lambda xp, a: xp.linalg.eigh(a),
                (symmetric,),
                invariant=lambda values, vectors: ((vectors * values) @ vectors.T, values),
            ),
            Row("eigvalsh", lambda xp, a: xp.linalg.eigvalsh(a), (symmetric,)),
            _svd("svd", square),
            Row("svdvals", svdvals, (square,)),
        ],
        "linalg, other": [
            _qr("qr, 100k x 64", thin),
            _svd("svd, 100k x 64", thin),
            _solve("solve, 10k of 16 x 16", many),
            _cholesky("cholesky, 10k of 16 x 16", many),
        ],
        "FFT": [
            transform("2^22", "fft", 2**22 // shrink),
            transform("4096 rows of 1024", "fft", 4096 // shrink, 1024),
            transform("2048 x 2048", "fftn", side, side),
            transform("real, 405,000", "rfft", 405_000 // shrink, dtype="float32"),
            transform("prime, 100,003", "fft", 100_003 // shrink),
        ],
    }
