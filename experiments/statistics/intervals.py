"""Intervals and the sequential test. The unit is the pair, since its two matches share a seed."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from defilade.base.arrays import Doubles

_ERROR, _NORMAL_QUANTILE = 0.05, 1.96
SPRT_BOUND = math.log((1 - _ERROR) / _ERROR)


class Estimate(NamedTuple):
    """A value with its 95% interval, which is infinite where the pairs are too few."""

    value: float
    low: float
    high: float


def score_estimate(scores: Sequence[float]) -> Estimate:
    """Returns Wilson's interval, with the sample size scaled to the pairs' own variance."""
    mean = float(np.mean(scores))
    if len(scores) < 2:
        return Estimate(mean, 0.0, 1.0)
    center, variance = _padded(scores)
    return wilson(mean, len(scores) * center * (1 - center) / variance, _quantile(len(scores)))


def ratio_estimate(above: Sequence[float], below: Sequence[float]) -> Estimate | None:
    """Returns one sum over another, by the delta method, or None if the divisor is 0."""
    if not (found := _linearised(np.asarray(above, float), np.asarray(below, float))):
        return None
    ratio, half = found[0], _margin(found[1])
    return Estimate(ratio, ratio - half, ratio + half)


def paired_risk_ratio(first: Sequence[float], second: Sequence[float]) -> Estimate | None:
    """Returns how often one event happens over how often another does, from paired 1s and 0s.

    Rare events skew a ratio, so this joins the two shares' Wilson intervals, by the MOVER method.
    """
    if not sum(second):
        return None
    (a, low_a, high_a), (b, low_b, high_b) = (
        wilson(float(np.mean(events)), len(events), _NORMAL_QUANTILE) for events in (first, second)
    )
    varies = 0 < a < 1 and b < 1
    link = float(np.corrcoef(first, second)[0, 1]) if varies else 0.0
    # Each bound is a root of: (a - ratio * b)^2 = the variance of that, read off the intervals.
    bounds = []
    for sign, end_a, end_b in ((-1, low_a, high_b), (1, high_a, low_b)):
        middle = a * b - link * abs((a - end_a) * (b - end_b))
        top, bottom = end_a * (2 * a - end_a), end_b * (2 * b - end_b)
        root = math.sqrt(max(middle**2 - top * bottom, 0))
        bounds.append(top / max(middle + root, 1e-12) if sign < 0 else (middle + root) / bottom)
    return Estimate(a / b, *bounds)


def share_change(
    before: Sequence[tuple[float, float]], after: Sequence[tuple[float, float]]
) -> Estimate | None:
    """Returns the change in a ratio of sums between two series with the same seeds."""
    old, new = (_linearised(*np.reshape(series, (-1, 2)).T) for series in (before, after))
    if not (old and new):
        return None
    change, half = new[0] - old[0], _margin(new[1] - old[1])
    return Estimate(change, change - half, change + half)


def log_likelihood_ratio(scores: Sequence[float], better: float) -> float:
    """Returns the evidence that A's score is `better` and not 0.5, for a normal mean."""
    excess = float(np.mean(scores)) - (0.5 + better) / 2
    return len(scores) * (better - 0.5) * excess / _padded(scores)[1]


def _linearised(tops: Doubles, bottoms: Doubles) -> tuple[float, Doubles] | None:
    """Returns the ratio of the sums, and each pair's residual in the delta method."""
    if not bottoms.sum():
        return None
    ratio = float(tops.sum() / bottoms.sum())
    return ratio, (tops - ratio * bottoms) / bottoms.mean()


def wilson(share: float, tosses: float, quantile: float) -> Estimate:
    pull = quantile**2 / tosses
    middle = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Estimate(share, min(max(middle - half, 0.0), share), max(min(middle + half, 1.0), share))


def _padded(scores: Sequence[float]) -> tuple[float, float]:
    """Returns the mean and variance, kept from 0 by adding half a lost and half a won pair."""
    values, weights = np.r_[scores, 0, 1], np.r_[np.ones(len(scores)), 0.5, 0.5]
    mean = float(np.average(values, weights=weights))
    return mean, float(np.average((values - mean) ** 2, weights=weights))


def _margin(residuals: Doubles) -> float:
    """Returns the 95% margin of the residuals' mean, or infinity if they do not vary.

    Pairs that happen to agree exactly say nothing of how much others would differ.
    """
    if (count := len(residuals)) < 2 or np.ptp(residuals) < 1e-12:
        return math.inf
    return _quantile(count) * float(residuals.std(ddof=1)) / math.sqrt(count)


def _quantile(count: int) -> float:
    return float(stdtrit(count - 1, 1 - _ERROR / 2))
