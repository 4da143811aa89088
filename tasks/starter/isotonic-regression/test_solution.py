import unittest

import numpy as np
from solution import isotonic_regression

UNBOUNDED = (-np.inf, np.inf)


def assert_close(actual, expected):
    np.testing.assert_allclose(np.array(actual, float), np.array(expected, float), rtol=1e-6, atol=1e-6, strict=True)


def by_min_max_formula(x, y, weights, knots):
    """The rising fit at a knot is the max over left ends of the min over right ends of the range's mean."""
    inside = {(a, b): weights * (a <= x) * (x <= b) for a in knots for b in knots if a <= b}
    mean = {ends: w @ y / w.sum() for ends, w in inside.items()}
    return np.array([max(min(mean[a, b] for b in knots if b >= k) for a in knots if a <= k) for k in knots])


def solve(x, y, weights, queries, increasing=True, bounds=UNBOUNDED):
    return isotonic_regression(*(np.array(array, float) for array in (x, y, weights, queries)), increasing, bounds)


class IsotonicRegression(unittest.TestCase):
    def test_random_fits(self):
        rng = np.random.default_rng(0)
        for sign in [1, -1] * 5:
            x, weights = rng.integers(0, 10, size=20), rng.choice([0, 0.5, 1, 4], size=20)
            y = sign * x / 4 + rng.normal(size=20)
            knots = sorted(set(x[weights > 0]))
            expected = sign * by_min_max_formula(x, sign * y, weights, knots)
            assert_close(solve(x, y, weights, knots, increasing=sign > 0), expected)

    def test_interpolation_and_ends(self):
        assert_close(solve([0, 1, 2, 6], [0, 3, 1, 10], [1, 1, 1, 1], [9, 0.5, 1.5, 3, -4]), [10, 1, 2, 4, 0])

    def test_absent_samples_are_not_knots(self):
        assert_close(solve([0, 1, 4, 9], [0, 50, 8, 70], [1, 0, 1, 0], [1, 9]), [2, 8])

    def test_bounds_hold_the_fitted_values(self):
        assert_close(solve([0, 1, 2], [9, -7, 10], [1, 1, 1], [0, 1.5, 2], bounds=(0, 4)), [1, 2.5, 4])
        assert_close(solve([0, 1], [5, -5], [1, 1], [0, 0.5, 1], increasing=False, bounds=(-1, 3)), [3, 1, -1])

    def test_single_knot(self):
        assert_close(solve([2, 2], [1, 5], [3, 1], [0, 2, 7]), [2, 2, 2])

    def test_last_sample_pools_all_the_others(self):
        y = np.append(np.arange(49.0), -1e4)
        assert_close(solve(np.arange(50), y, np.ones(50), [0, 49]), [y.mean()] * 2)
