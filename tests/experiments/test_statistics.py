import numpy as np
import pytest
from scipy import stats

from defilade.experiments.statistics.intervals import (
    SPRT_BOUND,
    log_likelihood_ratio,
    paired_risk_ratio,
    ratio_estimate,
    score_estimate,
    share_change,
)

RUNS = 1500


def simulated_pairs(rng, truth, count, luck):
    """A seed's `luck` goes to one team in both matches, so to A in one and B in the other."""
    edge = luck * min(truth, 1 - truth) * rng.uniform(-1, 1, count)
    return (rng.random((2, count)) < truth + np.array([edge, -edge])).mean(axis=0)


@pytest.mark.parametrize("luck", [0, 1])
@pytest.mark.parametrize(("truth", "count"), [(0.5, 10), (0.5, 100), (0.75, 30), (0.9, 100)])
def test_score_interval_covers_the_truth_about_95_times_in_100(truth, count, luck):
    rng = np.random.default_rng(1)
    found = [score_estimate(simulated_pairs(rng, truth, count, luck)) for _ in range(RUNS)]
    covered = np.mean([low <= truth <= high for _, low, high in found])
    assert 0.935 <= covered <= (0.975 if count > 10 else 0.995)


@pytest.mark.parametrize("scores", [[0.5] * 50, [1.0] * 5, [0.0] * 5, [0.5], [1.0, 1.0]])
def test_score_interval_never_has_zero_width(scores):
    value, low, high = score_estimate(scores)
    assert 0 <= low <= value <= high <= 1
    assert high - low > 0.02


def test_ratio_of_constant_denominators_is_students_interval():
    values = [3, 7, 4, 9, 5, 6]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert ratio_estimate(values, [1] * 6)[1:] == pytest.approx(tuple(expected))
    assert ratio_estimate([1, 2], [2, 4]) == (0.5, -np.inf, np.inf)
    assert ratio_estimate([0, 0], [0, 0]) is None


def test_share_and_its_change_are_covered_about_95_times_in_100():
    rng, shares, changes = np.random.default_rng(2), [], []
    for _ in range(RUNS):
        frags, luck = rng.poisson(rng.uniform(20, 200, (2, 40))), rng.uniform(-0.1, 0.1, 40)
        won = rng.binomial(frags, np.array([[0.6], [0.55]]) + luck)
        shares.append(ratio_estimate(won[0], frags[0]))
        changes.append(share_change(*np.stack([won, frags], axis=-1)))
    assert 0.93 <= np.mean([low <= 0.6 <= high for _, low, high in shares]) <= 0.97
    assert 0.93 <= np.mean([low <= -0.05 <= high for _, low, high in changes]) <= 0.97


@pytest.mark.parametrize(
    ("count", "risks"), [(20, (0.1, 0.3)), (50, (0.05, 0.2)), (200, (0.2, 0.2))]
)
def test_ratio_of_rare_failures_is_covered_about_95_times_in_100(count, risks):
    rng, covered = np.random.default_rng(4), []
    for _ in range(RUNS):
        # In half the scenarios, both runners have the same luck.
        luck = np.where(rng.random(count) < 0.5, rng.random(count), rng.random((2, count)))
        if found := paired_risk_ratio(*(luck < np.array(risks)[:, None]).astype(float)):
            covered.append(found.low <= risks[0] / risks[1] <= found.high)
    assert 0.93 <= np.mean(covered) <= 0.99


@pytest.mark.parametrize(("truth", "least", "most"), [(0.5, 0.02, 0.07), (0.6, 0.93, 0.98)])
def test_sequential_test_errs_about_5_times_in_100(truth, least, most):
    rng, accepted = np.random.default_rng(3), []
    for _ in range(500):
        scores = simulated_pairs(rng, truth, 1000, luck=0.5)
        ratios = (log_likelihood_ratio(scores[:count], 0.6) for count in range(10, 1000))
        accepted.append(next(ratio > 0 for ratio in ratios if abs(ratio) >= SPRT_BOUND))
    assert least <= np.mean(accepted) <= most
