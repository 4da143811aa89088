import math
import unittest

import numpy as np
from solution import soft_nms

# IoUs: 3/5 for the first two and the last two, 1/3 for the outer pair.
CHAIN = [[0, 0, 4, 2], [1, 0, 5, 2], [2, 0, 6, 2]]


def assert_close(actual, expected):
    np.testing.assert_allclose(np.array(actual, float), np.array(expected, float), rtol=1e-6, atol=1e-6, strict=True)


class SoftNms(unittest.TestCase):
    def check(self, boxes, scores, method, expected, classes=None, threshold=0.5, min_score=0.001, limit=10):
        given = [np.array(boxes, float).reshape(-1, 4), np.array(scores, float)]
        labels = np.array(classes or [0] * len(scores), int)
        indices, final_scores = soft_nms(*given, labels, method, threshold, 0.5, min_score, limit)
        self.assertEqual([int(index) for index in indices], list(expected))
        assert_close(final_scores, list(expected.values()))
        assert_close(given[0], np.reshape(boxes, (-1, 4)))
        assert_close(given[1], scores)

    def test_suppressed_box_suppresses_nothing(self):
        self.check(CHAIN, [0.9, 0.8, 0.7], "hard", {0: 0.9, 2: 0.7})

    def test_decay_reorders_and_accumulates(self):
        self.check(CHAIN, [0.9, 0.8, 0.7], "linear", {0: 0.9, 2: 0.7, 1: 0.8 * 0.4 * 0.4})

    def test_gaussian_ignores_the_threshold(self):
        expected = {2: 0.9, 0: 0.7 * math.exp(-2 / 9), 1: 0.8 * math.exp(-4 * 0.36)}
        self.check(CHAIN, [0.7, 0.8, 0.9], "gaussian", expected)

    def test_iou_equal_to_the_threshold(self):
        for method in ("hard", "linear"):
            self.check([[0, 0, 2, 2], [0, 0, 2, 1]], [0.9, 0.8], method, {0: 0.9, 1: 0.8})

    def test_classes_are_independent_and_share_the_limit(self):
        self.check(CHAIN, [0.7, 0.8, 0.9], "linear", {2: 0.9, 1: 0.8, 0: 0.7 * 2 / 3}, [4, -1, 4], threshold=0.2)
        self.check(CHAIN, [0.7, 0.8, 0.9], "linear", {2: 0.9, 1: 0.8}, [4, -1, 4], limit=2)

    def test_min_score(self):
        self.check([[0, 0, 2, 2], [0, 0, 2, 1]], [1, 0.5], "linear", {0: 1, 1: 0.25}, threshold=0.1, min_score=0.25)
        self.check(CHAIN, [0.9, 0.8, 0.7], "linear", {0: 0.9, 2: 0.7}, min_score=0.2)
        self.check(CHAIN, [0.1, 0.1, 0.1], "hard", {}, min_score=0.2)

    def test_ties_go_by_the_original_index(self):
        apart = [[3 * i, 3 * i, 3 * i + 2, 3 * i + 2] for i in range(4)]
        self.check(apart, [0.5, 0.5, 0.5, 0.9], "gaussian", {3: 0.9, 0: 0.5, 1: 0.5, 2: 0.5})

    def test_boxes_with_no_area(self):
        self.check([[1, 1, 1, 1], [1, 1, 1, 1], [0, 0, 2, 2]], [0.9, 0.8, 0.7], "gaussian", {0: 0.9, 1: 0.8, 2: 0.7})

    def test_nothing_to_select(self):
        self.check([], [], "linear", {})
        self.check(CHAIN, [0.9, 0.8, 0.7], "hard", {}, limit=0)
