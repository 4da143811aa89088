import itertools
import math
import unittest

import numpy as np
from solution import ctc_loss


def assert_close(actual, expected):
    np.testing.assert_allclose(np.array(actual, float), np.array(expected, float), rtol=1e-6, atol=1e-6, strict=True)


def by_enumeration(logits, target, blank):
    probs = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    frames = np.arange(len(logits))
    total, visits = 0.0, np.zeros_like(logits)
    for path in itertools.product(range(logits.shape[1]), repeat=len(logits)):
        if [label for label, _ in itertools.groupby(path) if label != blank] == target:
            probability = probs[frames, path].prod()
            total += probability
            visits[frames, path] += probability
    return -math.log(total), probs - visits / total


class CtcLoss(unittest.TestCase):
    def check(self, logits, target, blank, loss, grad):
        actual_loss, actual_grad = ctc_loss(logits.copy(), list(target), blank)
        assert_close(actual_loss, loss)
        assert_close(actual_grad, grad)

    def test_sums_over_every_path(self):
        rng = np.random.default_rng(0)
        cases = [(5, [1, 2], 0), (5, [0, 0, 1], 3), (5, [3, 0, 3], 1), (3, [2, 2], 0), (3, [1, 2, 3], 0), (1, [0], 2)]
        for frames, target, blank in cases:
            logits = 2 * rng.normal(size=(frames, 4))
            self.check(logits, target, blank, *by_enumeration(logits, target, blank))

    def test_empty_target(self):
        for frames in (1, 4):
            logits = np.random.default_rng(1).normal(size=(frames, 3))
            self.check(logits, [], 1, *by_enumeration(logits, [], 1))

    def test_target_that_cannot_fit(self):
        for target in ([1, 1], [1, 2, 1]):
            self.check(np.ones((2, 3)), target, 0, math.inf, np.zeros((2, 3)))

    def test_long_sequence(self):
        # All paths are equally likely, and C(T + L, 2L) of them spell L distinct labels.
        loss, grad = ctc_loss(np.zeros((300, 30)), [4, 9, 2], 0)
        assert_close(loss, 300 * math.log(30) - math.log(math.comb(303, 6)))
        assert_close(np.asarray(grad)[:, 7], np.full(300, 1 / 30))

    def test_extreme_logits(self):
        # The paths (blank, 1) and (1, blank) each have probability exp(-2000).
        logits = np.array([[1000.0, -1000.0], [1000.0, -1000.0]])
        self.check(logits, [1], 0, 2000 - math.log(2), [[0.5, -0.5], [0.5, -0.5]])
