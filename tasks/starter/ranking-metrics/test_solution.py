import unittest

import numpy as np
from solution import ranking_metrics


def assert_close(actual, expected):
    np.testing.assert_allclose(np.array(actual, float), np.array(expected, float), rtol=1e-6, atol=1e-6, strict=True)


def by_pairs(labels, scores, weights, max_fpr):
    """Each positive adds a ramp to the ROC curve, across the negatives that it ties with."""
    positive, negative = weights * labels, weights * (1 - labels)
    auc = partial = precision = 0.0
    for i in np.flatnonzero(positive):
        share = positive[i] / positive.sum()
        above, tied = (negative[which].sum() / negative.sum() for which in (scores > scores[i], scores == scores[i]))
        auc += share * (1 - above - tied / 2)
        reach = max(max_fpr - above, 0)
        partial += share * (reach - tied / 2 if reach >= tied else reach**2 / (2 * tied)) / max_fpr
        precision += share * positive[scores >= scores[i]].sum() / weights[scores >= scores[i]].sum()
    return auc, partial, precision


def solve(labels, scores, weights, max_fpr):
    return ranking_metrics(np.array(labels), np.array(scores, float), np.array(weights, float), max_fpr)


class RankingMetrics(unittest.TestCase):
    def check_random(self, values):
        rng = np.random.default_rng(0)
        for max_fpr in (0.05, 0.3, 0.5, 0.85, 1.0):
            case = (rng.integers(0, 2, 40), rng.choice(values, 40), rng.choice([0, 0.5, 1, 3], 40), max_fpr)
            assert_close(solve(*case), by_pairs(*case))

    def test_few_ties(self):
        self.check_random(np.linspace(-5, 5, 1000))

    def test_many_ties(self):
        self.check_random([-1.0, 0.0, 1e-13, 2.0])

    def test_infinite_scores(self):
        self.check_random([-np.inf, 0.0, np.inf])

    def test_cut_at_a_vertical_step(self):
        assert_close(solve([1, 0, 1, 0], [4, 3, 2, 1], [1, 1, 1, 1], 0.5), [0.75, 0.5, 5 / 6])

    def test_highest_score_has_no_weight(self):
        assert_close(solve([0, 1, 0], [3, 2, 1], [0, 1, 1], 0.5), [1, 1, 1])

    def test_missing_class(self):
        assert_close(solve([1, 0], [1, 2], [0, 1], 0.5), [np.nan] * 3)
        assert_close(solve([1, 0], [1, 2], [0, 0], 0.5), [np.nan] * 3)
        assert_close(solve([1, 0], [1, 2], [1, 0], 0.5), [np.nan, np.nan, 1])
