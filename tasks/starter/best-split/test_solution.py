import itertools
import unittest

import numpy as np
from solution import best_split


def assert_close(actual, expected):
    np.testing.assert_allclose(np.array(actual, float), np.array(expected, float), rtol=1e-6, atol=1e-6, strict=True)


def by_trying_each(x, grad, hess, l1, l2, min_child_weight):
    def loss(rows):
        """The regularised loss at the leaf's best value, which is 0 or a stationary point on one side of it."""
        g, h = grad[rows].sum(), hess[rows].sum() + l2
        return min(g * w + h * w**2 / 2 + l1 * abs(w) for w in (0, -(g + l1) / h, -(g - l1) / h))

    best, best_gain = None, 0.0
    for feature, column in enumerate(x.T):
        midpoints = [(a + b) / 2 for a, b in itertools.pairwise(sorted(set(column[~np.isnan(column)])))]
        for threshold, missing_left in [*itertools.product(midpoints, (True, False)), (np.inf, False)]:
            left = np.where(np.isnan(column), missing_left, column <= threshold)
            if all(side.any() and hess[side].sum() >= min_child_weight for side in (left, ~left)):
                gain = loss(left | ~left) - loss(left) - loss(~left)
                if gain > best_gain + 1e-9:
                    best, best_gain = (feature, threshold, missing_left, gain), gain
    return best


class BestSplit(unittest.TestCase):
    def check(self, x, grad, hess, options, expected):
        actual = best_split(*(np.array(array, float) for array in (x, grad, hess)), *options)
        self.assertEqual(actual is None, expected is None)
        if expected is not None:
            assert_close(actual, expected)

    def test_random_nodes(self):
        rng = np.random.default_rng(0)
        for options in list(itertools.product((0.0, 1.5), (0.0, 2.0), (0.0, 3.0))) * 6:
            x = rng.choice([np.nan, -2, 0, 1, 5], size=(10, 3))
            grad, hess = rng.integers(-4, 5, size=10) / 2, rng.integers(1, 6, size=10) / 4
            self.check(x, grad, hess, options, by_trying_each(x, grad, hess, *options))

    def test_missing_rows_alone(self):
        self.check([[np.nan, 3], [np.nan, 3], [np.nan] * 2], [1, 1, -2], [1] * 3, (0, 0, 0), (1, np.inf, False, 3))

    def test_ties(self):
        self.check([[1, 1], [2, 2], [3, 3]], [1, 0, -1], [1] * 3, (0, 0, 0), (0, 1.5, True, 0.75))
        self.check([[1], [2], [3], [np.nan]], [3, 0, -3, 0], [1] * 4, (0, 0, 0), (0, 1.5, False, 6))

    def test_child_weight_met_exactly(self):
        self.check([[0], [1]], [1, -1], [0.5, 0.5], (0, 0, 0.5), (0, 0.5, True, 2))

    def test_no_valid_split(self):
        self.check([[0], [1]], [1, -1], [0.5, 2], (0, 0, 0.75), None)
        self.check([[0], [1]], [1, 1], [1, 1], (0, 0, 0), None)
        self.check([[7], [7]], [1, -1], [1, 1], (0, 0, 0), None)
        self.check([[7]], [1], [1], (0, 0, 0), None)
