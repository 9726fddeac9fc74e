"""Random numbers with NumPy's interface, drawn on the device."""

# Seeds and states touch no array's data, so they are NumPy's own.
from numpy.random import (  # type: ignore[attr-defined, unused-ignore]
    MT19937,
    PCG64,
    PCG64DXSM,
    SFC64,
    BitGenerator,
    Philox,
    SeedSequence,
    get_bit_generator,
    get_state,
    seed,
    set_bit_generator,
    set_state,
)

from ._api.left_out import missing_names
from ._api.random import Generator, default_rng
from ._api.random.legacy import GLOBAL as _GLOBAL
from ._api.random.legacy import RandomState

__all__ = [
    "MT19937",
    "PCG64",
    "PCG64DXSM",
    "SFC64",
    "BitGenerator",
    "Generator",
    "Philox",
    "RandomState",
    "SeedSequence",
    "beta",
    "binomial",
    "bytes",
    "chisquare",
    "choice",
    "default_rng",
    "dirichlet",
    "exponential",
    "f",
    "gamma",
    "geometric",
    "get_bit_generator",
    "get_state",
    "gumbel",
    "hypergeometric",
    "laplace",
    "logistic",
    "lognormal",
    "logseries",
    "multinomial",
    "multivariate_normal",
    "negative_binomial",
    "noncentral_chisquare",
    "noncentral_f",
    "normal",
    "pareto",
    "permutation",
    "poisson",
    "power",
    "rand",
    "randint",
    "randn",
    "random",
    "random_integers",
    "random_sample",
    "ranf",
    "rayleigh",
    "sample",
    "seed",
    "set_bit_generator",
    "set_state",
    "shuffle",
    "standard_cauchy",
    "standard_exponential",
    "standard_gamma",
    "standard_normal",
    "standard_t",
    "triangular",
    "uniform",
    "vonmises",
    "wald",
    "weibull",
    "zipf",
]
__getattr__ = missing_names("numpy.random")

beta = _GLOBAL.beta
binomial = _GLOBAL.binomial
bytes = _GLOBAL.bytes
chisquare = _GLOBAL.chisquare
choice = _GLOBAL.choice
dirichlet = _GLOBAL.dirichlet
exponential = _GLOBAL.exponential
f = _GLOBAL.f
gamma = _GLOBAL.gamma
geometric = _GLOBAL.geometric
gumbel = _GLOBAL.gumbel
hypergeometric = _GLOBAL.hypergeometric
laplace = _GLOBAL.laplace
logistic = _GLOBAL.logistic
lognormal = _GLOBAL.lognormal
logseries = _GLOBAL.logseries
multinomial = _GLOBAL.multinomial
multivariate_normal = _GLOBAL.multivariate_normal
negative_binomial = _GLOBAL.negative_binomial
noncentral_chisquare = _GLOBAL.noncentral_chisquare
noncentral_f = _GLOBAL.noncentral_f
normal = _GLOBAL.normal
pareto = _GLOBAL.pareto
permutation = _GLOBAL.permutation
poisson = _GLOBAL.poisson
power = _GLOBAL.power
rand = _GLOBAL.rand
randint = _GLOBAL.randint
randn = _GLOBAL.randn
random = _GLOBAL.random
random_integers = _GLOBAL.random_integers
random_sample = _GLOBAL.random_sample
rayleigh = _GLOBAL.rayleigh
shuffle = _GLOBAL.shuffle
standard_cauchy = _GLOBAL.standard_cauchy
standard_exponential = _GLOBAL.standard_exponential
standard_gamma = _GLOBAL.standard_gamma
standard_normal = _GLOBAL.standard_normal
standard_t = _GLOBAL.standard_t
triangular = _GLOBAL.triangular
uniform = _GLOBAL.uniform
vonmises = _GLOBAL.vonmises
wald = _GLOBAL.wald
weibull = _GLOBAL.weibull
zipf = _GLOBAL.zipf
ranf = sample = random_sample
