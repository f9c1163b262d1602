"""The intervals, against known values and by how often they hold the truth."""

import math
from random import Random
from statistics import stdev

import pytest

from matchlog.simulation.estimates import Estimate, mean_of, rate_change_of, rate_of


@pytest.mark.parametrize(
    ("freedom", "quantile"), [(1, 12.706), (2, 4.303), (3, 3.182), (9, 2.262), (120, 1.980)]
)
def test_a_mean_has_students_interval(freedom, quantile):
    values = range(freedom + 1)
    estimate, error = mean_of(values), stdev(values) / math.sqrt(len(values))
    assert (estimate.high - estimate.mean) / error == pytest.approx(quantile, rel=0.002)


def test_one_value_has_no_interval():
    assert mean_of([3]) == Estimate(3, None, None)
    assert not mean_of([3]).excludes_zero


def test_agreement_leaves_some_doubt():
    assert rate_of([1] * 100) == Estimate(1, pytest.approx(100 / (100 + 1.96**2), abs=1e-5), 1)
    unchanged = rate_change_of([0] * 100)
    assert unchanged.low < 0 < unchanged.high


@pytest.mark.parametrize(
    ("estimate", "draw", "truth"),
    [
        (mean_of, lambda random: random.gauss(50, 4), 50),
        (rate_of, lambda random: random.random() < 0.9, 0.9),
        (rate_change_of, lambda random: random.choices((-1, 0, 1), (1, 7, 2))[0], 0.1),
    ],
)
def test_about_95_intervals_in_100_hold_the_truth(estimate, draw, truth):
    random = Random(0)
    intervals = [estimate([draw(random) for _ in range(60)]) for _ in range(2000)]
    assert 0.93 < sum(one.low <= truth <= one.high for one in intervals) / len(intervals) < 0.975
