"""Means with 95% confidence intervals. Every value comes from a different deal."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev

import msgspec

CONFIDENCE = 0.95

_QUANTILE = (1 + CONFIDENCE) / 2
_Z = NormalDist().inv_cdf(_QUANTILE)


class Estimate(msgspec.Struct, frozen=True):
    mean: float
    low: float | None
    """None, as is `high`, when one value is all there is to go on."""
    high: float | None

    @property
    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high


def mean_of(values: Sequence[float]) -> Estimate:
    """Student's interval."""
    mean = fmean(values)
    if len(values) == 1:
        return Estimate(mean, None, None)
    margin = _student_quantile(len(values) - 1) * stdev(values) / math.sqrt(len(values))
    return Estimate(mean, mean - margin, mean + margin)


def rate_of(shares: Sequence[float]) -> Estimate:
    """Wilson's interval, which keeps a width at 0% and 100%. Fractions only make it cautious."""
    rate, weight = fmean(shares), _Z**2 / len(shares)
    centre = (rate + weight / 2) / (1 + weight)
    margin = math.sqrt(weight * rate * (1 - rate) + weight**2 / 4) / (1 + weight)
    return Estimate(
        rate, max(0.0, min(rate, centre - margin)), min(1.0, max(rate, centre + margin))
    )


def rate_change_of(changes: Sequence[float]) -> Estimate:
    """Agresti and Min's interval for paired changes from -1 to 1.

    It adds half a pair of each of the four kinds, so that pairs which all agree leave some doubt.
    """
    pairs = len(changes) + 2
    centre = math.fsum(changes) / pairs
    variance = (math.fsum(change**2 for change in changes) + 1) / pairs - centre**2
    margin, mean = _Z * math.sqrt(variance / pairs), fmean(changes)
    return Estimate(
        mean, max(-1.0, min(mean, centre - margin)), min(1.0, max(mean, centre + margin))
    )


def _student_quantile(freedom: int) -> float:
    """Exact for one and two degrees of freedom; from there Fisher's series is within 0.2%."""
    if freedom == 1:
        return math.tan(math.pi * (_QUANTILE - 0.5))
    if freedom == 2:
        return CONFIDENCE * math.sqrt(2 / (1 - CONFIDENCE**2))
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return math.fsum(term / freedom**power for power, term in enumerate(terms))
