"""The functions of `jitarray.special`, which leave a ufunc's other keywords to SciPy."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from ...._errors import Unsupported
from ... import special
from ..host import replaces


def _public(function: Callable[..., Any]) -> Callable[..., Any]:
    """One of those functions, for `jitarray.scipy.special`."""
    inputs = function.__code__.co_argcount - 1

    @wraps(function)
    def call(*args: Any, out: Any = None, **options: Any) -> Any:
        if options:
            raise Unsupported(f"{function.__name__}: takes only `out`, not {', '.join(options)}")
        if len(args) == inputs + 1 and out is None:
            *args, out = args  # type: ignore[assignment]
        out = out[0] if type(out) is tuple and len(out) == 1 else out
        result = function(*args, out=out)
        return result if out is None else out

    return replaces("scipy.special")(call)


betainc = _public(special.betainc)
betaincc = _public(special.betaincc)
betaln = _public(special.betaln)
binom = _public(special.binom)
chdtr = _public(special.chdtr)
chdtrc = _public(special.chdtrc)
entr = _public(special.entr)
erf = _public(special.erf)
erfc = _public(special.erfc)
erfcx = _public(special.erfcx)
erfinv = _public(special.erfinv)
expit = _public(special.expit)
fdtr = _public(special.fdtr)
fdtrc = _public(special.fdtrc)
gamma = _public(special.gamma)
gammainc = _public(special.gammainc)
gammaincc = _public(special.gammaincc)
gammaln = _public(special.gammaln)
i0 = _public(special.i0)
i0e = _public(special.i0e)
i1 = _public(special.i1)
i1e = _public(special.i1e)
j0 = _public(special.j0)
j1 = _public(special.j1)
k0 = _public(special.k0)
k0e = _public(special.k0e)
k1 = _public(special.k1)
k1e = _public(special.k1e)
log_ndtr = _public(special.log_ndtr)
logit = _public(special.logit)
ndtr = _public(special.ndtr)
ndtri = _public(special.ndtri)
psi = _public(special.psi)
rel_entr = _public(special.rel_entr)
stdtr = _public(special.stdtr)
stdtrit = _public(special.stdtrit)
xlog1py = _public(special.xlog1py)
xlogy = _public(special.xlogy)
y0 = _public(special.y0)
y1 = _public(special.y1)
digamma = psi
