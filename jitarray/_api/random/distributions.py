"""The methods that `Generator` and `RandomState` have in common."""

import builtins
import operator
from typing import Any, TypeAlias

import numpy as np

from ... import _dtypes
from ..._array import Array
from ..._routines import draws, host
from ..._runtime.device import Device
from ..arguments import ArrayLike, device_among
from . import laws, vectors
from .call import Call, Size
from .source import Source
from .streams import Stream

Parameter: TypeAlias = ArrayLike

# Ten standard deviations below the largest int64.
_MOST_EVENTS = 2.0**63 - 10 * 2.0**31.5


class Distributions:
    """Parameters broadcast against each other, and to `size` if there is one."""

    _stream: Stream
    # Without one, a draw is on the device of its parameters, or else on the default one.
    _device: Device | None = None
    # Whether the rules for parameters are those of `RandomState`.
    _legacy = False

    def _call(self, name: str, *arguments: Any) -> Call:
        device = self._device or device_among(name, arguments)
        return Call(name, self._stream, device, _dtypes.default_for(0.0, device.has_float64))

    def _placed(self, law: Any, loc: Parameter, scale: Parameter, size: Size) -> Array:
        call = self._call(law.__name__, loc, scale)
        return call.draw(law, size, call.real(loc), call.not_negative("scale", scale))

    def _of_positives(self, law: Any, size: Size, **given: Parameter) -> Array:
        call = self._call(law.__name__, *given.values())
        return call.draw(law, size, *(call.positive(*each) for each in given.items()))

    def _of_not_negatives(self, law: Any, size: Size, **given: Parameter) -> Array:
        call = self._call(law.__name__, *given.values())
        return call.draw(law, size, *(call.not_negative(*each) for each in given.items()))

    def bytes(self, length: int) -> builtins.bytes:
        """Random bytes, on the host."""
        call = self._call("bytes")
        (count,) = call.shape(operator.index(length))
        words = host.to_host(call.routine(draws.words, (-(-count // 8),)))
        return words.astype("<u8", copy=False).tobytes()[:count]

    def uniform(self, low: Parameter = 0.0, high: Parameter = 1.0, size: Size = None) -> Array:
        """Uniform floats from `low` up to `high`."""
        call = self._call("uniform", low, high)
        start, stop = call.real(low), call.real(high)
        call.shape(size, start, stop)
        width, largest = stop - start, float(np.finfo(call.dtype).max)
        message = "high - low must be finite, got {0}"
        call.require("less_equal", abs(width), largest, message, OverflowError)
        if not self._legacy:
            call.require("less_equal", start, stop, "the range from low={0} to high={1} is empty")
        return call.draw(laws.uniform, size, start, width)

    def normal(self, loc: Parameter = 0.0, scale: Parameter = 1.0, size: Size = None) -> Array:
        """Normal floats with mean `loc` and standard deviation `scale`."""
        return self._placed(laws.normal, loc, scale, size)

    def lognormal(self, mean: Parameter = 0.0, sigma: Parameter = 1.0, size: Size = None) -> Array:
        """Floats whose logarithms are normal, with this mean and standard deviation."""
        call = self._call("lognormal", mean, sigma)
        return call.draw(laws.lognormal, size, call.real(mean), call.not_negative("sigma", sigma))

    def gumbel(self, loc: Parameter = 0.0, scale: Parameter = 1.0, size: Size = None) -> Array:
        """Gumbel's law of maxima, with its mode at `loc`."""
        return self._placed(laws.gumbel, loc, scale, size)

    def laplace(self, loc: Parameter = 0.0, scale: Parameter = 1.0, size: Size = None) -> Array:
        """An exponential distance with mean `scale`, to either side of `loc`."""
        return self._placed(laws.laplace, loc, scale, size)

    def logistic(self, loc: Parameter = 0.0, scale: Parameter = 1.0, size: Size = None) -> Array:
        """The law whose distribution function is the logistic one of (x - loc) / scale."""
        return self._placed(laws.logistic, loc, scale, size)

    def standard_cauchy(self, size: Size = None) -> Array:
        """Cauchy's law, with quartiles at -1 and 1."""
        return self._call("standard_cauchy").draw(laws.standard_cauchy, size)

    def exponential(self, scale: Parameter = 1.0, size: Size = None) -> Array:
        """Exponential floats with mean `scale`."""
        return self._of_not_negatives(laws.exponential, size, scale=scale)

    def rayleigh(self, scale: Parameter = 1.0, size: Size = None) -> Array:
        """The length of a vector of two normal floats with standard deviation `scale`."""
        return self._of_not_negatives(laws.rayleigh, size, scale=scale)

    def weibull(self, a: Parameter, size: Size = None) -> Array:
        """The `a`-th root of a standard exponential float."""
        return self._of_not_negatives(laws.weibull, size, a=a)

    def pareto(self, a: Parameter, size: Size = None) -> Array:
        """Floats that exceed x with probability (1 + x) ** -a."""
        return self._of_positives(laws.pareto, size, a=a)

    def power(self, a: Parameter, size: Size = None) -> Array:
        """Floats in [0, 1] that are below x with probability x ** a."""
        return self._of_positives(laws.power, size, a=a)

    def gamma(self, shape: Parameter, scale: Parameter = 1.0, size: Size = None) -> Array:
        """Gamma floats with mean `shape * scale`."""
        return self._of_not_negatives(laws.gamma, size, shape=shape, scale=scale)

    def beta(self, a: Parameter, b: Parameter, size: Size = None) -> Array:
        """Beta floats in [0, 1], with mean a / (a + b)."""
        return self._of_positives(laws.beta, size, a=a, b=b)

    def chisquare(self, df: Parameter, size: Size = None) -> Array:
        """Chi-square floats with `df` degrees of freedom."""
        return self._of_positives(laws.chisquare, size, df=df)

    def f(self, dfnum: Parameter, dfden: Parameter, size: Size = None) -> Array:
        """The quotient of two chi-square floats, each over its degrees of freedom."""
        return self._of_positives(laws.f, size, dfnum=dfnum, dfden=dfden)

    def standard_t(self, df: Parameter, size: Size = None) -> Array:
        """Student's t with `df` degrees of freedom."""
        return self._of_positives(laws.standard_t, size, df=df)

    def wald(self, mean: Parameter, scale: Parameter, size: Size = None) -> Array:
        """Inverse Gaussian floats, with variance mean ** 3 / scale."""
        return self._of_positives(laws.wald, size, mean=mean, scale=scale)

    def noncentral_chisquare(self, df: Parameter, nonc: Parameter, size: Size = None) -> Array:
        """The sum of `df` squared normal floats, whose squared means add up to `nonc`."""
        call = self._call("noncentral_chisquare", df, nonc)
        values = call.positive("df", df), call.not_negative("nonc", nonc)
        return call.draw(laws.noncentral_chisquare, size, *values)

    def noncentral_f(
        self, dfnum: Parameter, dfden: Parameter, nonc: Parameter, size: Size = None
    ) -> Array:
        """`f`, with a noncentral chi-square float as the numerator."""
        call = self._call("noncentral_f", dfnum, dfden, nonc)
        degrees = call.positive("dfnum", dfnum), call.positive("dfden", dfden)
        return call.draw(laws.noncentral_f, size, *degrees, call.not_negative("nonc", nonc))

    def triangular(
        self, left: Parameter, mode: Parameter, right: Parameter, size: Size = None
    ) -> Array:
        """Floats whose density rises in a line from `left` to `mode`, then falls to `right`."""
        call = self._call("triangular", left, mode, right)
        start, peak, end = map(call.real, (left, mode, right))
        call.shape(size, start, peak, end)
        call.refuse("less", peak, start, "mode={0} is less than left={1}")
        call.refuse("less", end, peak, "right={0} is less than mode={1}")
        call.refuse("equal", start, end, "left and right are both {0}")
        return call.draw(laws.triangular, size, start, peak, end)

    def vonmises(self, mu: Parameter, kappa: Parameter, size: Size = None) -> Array:
        """Angles in [-pi, pi], with a density in proportion to exp(kappa * cos(x - mu))."""
        call = self._call("vonmises", mu, kappa)
        return call.draw(laws.vonmises, size, call.real(mu), call.not_negative("kappa", kappa))

    def poisson(self, lam: Parameter = 1.0, size: Size = None) -> Array:
        """Poisson counts with mean `lam`."""
        call = self._call("poisson", lam)
        mean = call.real(lam)
        call.require("less_equal", 0.0, mean, "lam must be at least 0, got {1}")
        call.require("less_equal", mean, _MOST_EVENTS, "lam must be at most {1}, got {0}")
        return call.draw(Source.poisson, size, mean)

    def binomial(self, n: Parameter, p: Parameter, size: Size = None) -> Array:
        """The number of successes in `n` trials that each have probability `p`."""
        call = self._call("binomial", n, p)
        trials, chance = call.natural("n", n), call.chance("p", p)
        return call.draw(laws.binomial, size, trials, chance, 1 - chance)

    def negative_binomial(self, n: Parameter, p: Parameter, size: Size = None) -> Array:
        """The number of failures before `n` successes that each have probability `p`."""
        call = self._call("negative_binomial", n, p)
        successes, chance = call.real(n), call.chance("p", p, "(]")
        call.require("less", 0.0, successes, "n must be positive, got {1}")
        call.shape(size, successes, chance)
        odds = (1 - chance) / chance
        reach = odds * (successes + 10 * successes**0.5)
        call.require("less_equal", reach, _MOST_EVENTS, "n and p could give {0}, beyond int64")
        return call.draw(laws.negative_binomial, size, successes, odds)

    def geometric(self, p: Parameter, size: Size = None) -> Array:
        """The number of trials up to and with the first success, which has probability `p`."""
        call = self._call("geometric", p)
        return call.draw(laws.geometric, size, call.chance("p", p, "(]"))

    def logseries(self, p: Parameter, size: Size = None) -> Array:
        """Integers k from 1 on, with probabilities in proportion to p ** k / k."""
        call = self._call("logseries", p)
        return call.draw(laws.logseries, size, call.chance("p", p, "[)"))

    def zipf(self, a: Parameter, size: Size = None) -> Array:
        """Integers k from 1 to the largest int64, with probabilities in proportion to k ** -a."""
        call = self._call("zipf", a)
        exponent = call.real(a)
        call.require("less", 1.0, exponent, "a must be above 1, got {1}")
        return call.draw(Source.zipf, size, exponent - 1)

    def hypergeometric(
        self, ngood: Parameter, nbad: Parameter, nsample: Parameter, size: Size = None
    ) -> Array:
        """The number of good items among `nsample` that are taken without replacement."""
        call = self._call("hypergeometric", ngood, nbad, nsample)
        good, bad = call.natural("ngood", ngood), call.natural("nbad", nbad)
        sample = call.natural("nsample", nsample)
        call.shape(size, good, bad, sample)
        fewest, limit = (1, laws.MOST_ITEMS // 2) if self._legacy else (0, 10**9)
        for label, items in (("ngood", good), ("nbad", bad)):
            call.require("less", items, limit, f"{label} must be below {{1}}, got {{0}}")
        call.require("less_equal", fewest, sample, "nsample must be at least {0}, got {1}")
        call.require("less_equal", sample, good + bad, "can't take {0} from a population of {1}")
        return call.draw(Source.hypergeometric, size, good, bad, sample)

    def multinomial(self, n: Parameter, pvals: Parameter, size: Size = None) -> Array:
        """How `n` trials fall into categories. The last takes the probability that is left."""
        return vectors.multinomial(self._call("multinomial", n, pvals), n, pvals, size)

    def dirichlet(self, alpha: Parameter, size: Size = None) -> Array:
        """Vectors that sum to 1, with means in proportion to `alpha`."""
        call = self._call("dirichlet", alpha)
        checked = call.positive if self._legacy else call.not_negative
        return vectors.dirichlet(call, checked("alpha", alpha), size)
