import numpy as np
import scipy.signal

import jitarray as xp
from jitarray._api.fallback import leaves
from jitarray.scipy import signal
from tests.helpers import assert_same


def agrees(device, name, *args, **options):
    """Ours gives SciPy's dtypes and values, with each ndarray among `args` on the device."""
    moved = [xp.asarray(x, device=device) if isinstance(x, np.ndarray) else x for x in args]
    result = getattr(signal, name)(*moved, **options)
    expected = getattr(scipy.signal, name)(*args, **options)
    assert_same(list(leaves(result)), list(leaves(expected)), tolerance=500)
