import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzleq.api_cli.output.statistics import (
    MAX_EXACT_VALUES,
    MAX_POINTS,
    Cloud,
    Distribution,
)


def distribution_of(values, pieces=7):
    distribution = Distribution()
    for piece in np.array_split(np.array(values, dtype=float), pieces):
        distribution.add(piece)
    return distribution


def percentiles(spread):
    return [spread.min, spread.p50, spread.p90, spread.p99, spread.max]


@given(st.lists(st.integers(0, 20) | st.integers(0, 10**12), min_size=1))
def test_percentiles_are_those_of_numpy(values):
    spread = distribution_of(values).spread()
    assert percentiles(spread) == pytest.approx(np.percentile(values, [0, 50, 90, 99, 100]))
    assert spread.total == sum(values)


def test_percentiles_stay_exact_for_many_values_of_which_few_differ():
    values = 1_000_001 + np.random.default_rng(1).integers(0, MAX_EXACT_VALUES, 300_000)
    spread = distribution_of(values).spread()
    assert percentiles(spread) == pytest.approx(np.percentile(values, [0, 50, 90, 99, 100]), 1e-12)


@pytest.mark.parametrize("scale", [1e-3, 1.0004, 1e7])
def test_percentiles_of_very_many_different_values_keep_to_the_stated_error(scale):
    values = np.append(scale * np.random.default_rng(2).lognormal(0, 3, 300_000), 0)
    spread = distribution_of(values, pieces=100).spread()
    assert percentiles(spread) == pytest.approx(np.percentile(values, [0, 50, 90, 99, 100]), 5e-4)
    assert (spread.min, spread.max) == (0, values.max())
    assert spread.total == pytest.approx(values.sum(), 1e-12)


def test_no_values_have_no_spread_and_no_curve():
    assert Distribution().spread() is None
    assert Distribution().curve() == []


def test_the_curve_runs_through_the_sorted_values_from_end_to_end():
    values = np.random.default_rng(3).random(5_000)
    curve = dict(distribution_of(values).curve())
    assert {1, 4_999, 5_000} <= curve.keys()
    assert len(curve) <= 200
    assert list(curve.values()) == [np.sort(values)[n - 1] for n in curve]


def test_a_thinned_cloud_counts_every_point_and_keeps_an_outlier():
    points = np.random.default_rng(4).lognormal(8, 1, (50_000, 2))
    points[31_234] = (3, 1e9)
    cloud = Cloud()
    for piece in np.array_split(points, 10):
        cloud.add(piece)
    assert MAX_POINTS / 3 < len(cloud.points()) <= MAX_POINTS
    assert sum(point.jobs for point in cloud.points()) == 50_000
    assert (3, 1e9, 1) in cloud.points()


def test_a_small_cloud_keeps_all_that_a_logarithmic_axis_can_show():
    cloud = Cloud()
    cloud.add(np.array([(52, 900), (53, 900), (52, 900), (0, 5), (4, 0), (np.nan, 7)]))
    assert cloud.points() == [(52, 900, 2), (53, 900, 1)]
