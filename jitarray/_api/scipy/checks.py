"""Arguments that several of SciPy's modules share: `check_finite` and `rng`."""

from typing import Any

import numpy as np

from ..._array import Array
from ..elementwise import isfinite


def check_values(name: str, check_finite: bool, *arrays: Array) -> None:
    """Refuse NaN and infinity, if asked to."""
    for x in arrays if check_finite else ():
        if x.dtype.kind in "fc" and not isfinite(x).all():
            raise ValueError(f"{name}: an array of shape {x.shape} holds NaN or infinity")


def generator_of(name: str, rng: Any, seed: Any) -> Any:
    """The generator for `rng`, or the legacy one for its older name. By default, NumPy's own."""
    if rng is not None and seed is not None:
        raise TypeError(f"{name}: got both {rng=} and its older form, {seed!r}")
    given = seed if rng is None else rng
    if given is None or hasattr(given, "standard_normal"):
        return given or np.random
    return np.random.RandomState(seed) if rng is None else np.random.default_rng(rng)
