import itertools
import unittest

import numpy as np
from solution import beam_search

NEVER = -np.inf


def assert_close(actual, expected):
    np.testing.assert_allclose(np.array(actual, float), np.array(expected, float), rtol=1e-6, atol=1e-6, strict=True)


def every_hypothesis(log_probs, bos, eos, alpha, min_length, ngram):
    found = []
    for n in range(1, len(log_probs) + 1):
        for tokens in itertools.product(range(log_probs.shape[1]), repeat=n):
            total = log_probs[range(n), (bos, *tokens[:-1]), tokens].sum()
            grams = [tokens[i : i + ngram] for i in range(n - ngram + 1)] if ngram else []
            ends = n > min_length if tokens[-1] == eos else n == len(log_probs)
            if ends and eos not in tokens[:-1] and total > NEVER and len(set(grams)) == len(grams):
                found.append((-total / ((5 + n) / 6) ** alpha, list(tokens)))
    return [(tokens, -cost) for cost, tokens in sorted(found)]


def by_step(*rows):
    """A table in which the previous token makes no difference."""
    return np.array([[row] * len(row) for row in rows], float)


class BeamSearch(unittest.TestCase):
    def check(self, log_probs, expected, bos=1, eos=0, width=2, alpha=0.0, min_length=0, ngram=0):
        results = beam_search(log_probs.copy(), bos, eos, width, alpha, min_length, ngram)
        self.assertEqual([[int(token) for token in tokens] for tokens, _ in results], [pair[0] for pair in expected])
        assert_close([score for _, score in results], [pair[1] for pair in expected])

    def test_wide_beam_finds_everything(self):
        rng = np.random.default_rng(0)
        for alpha, min_length, ngram in itertools.product((0.0, 0.7), (0, 2), (0, 1, 2, 3)):
            log_probs = rng.choice([NEVER, *np.arange(-12, 0) / 4], size=(4, 3, 3))
            options = {"bos": 2, "eos": 1, "alpha": alpha, "min_length": min_length, "ngram": ngram}
            self.check(log_probs, every_hypothesis(log_probs, **options), width=100, **options)

    def test_narrow_beam_misses_the_best(self):
        log_probs = by_step([NEVER, -1, -2], [-5, NEVER, NEVER])
        log_probs[1, 2, 0] = 0
        self.check(log_probs, [([1, 0], -6)], width=1)
        self.check(log_probs, [([2, 0], -2), ([1, 0], -6)])

    def test_finished_hypothesis_takes_a_place_for_one_step(self):
        log_probs = by_step([-2, -1, -3], [NEVER, -0.25, -0.5], [-4, NEVER, NEVER])
        log_probs[2, 2, 0] = 0
        self.check(log_probs, [([1, 2, 0], -1.5), ([0], -2)])

    def test_finished_hypothesis_is_not_replaced(self):
        log_probs = by_step([-1, -2, -3], [-9, NEVER, NEVER])
        log_probs[1, 2, 0] = 0
        self.check(log_probs, [([0], -1), ([1, 0], -11)])

    def test_ending_outside_the_beam_is_lost(self):
        self.check(by_step([-3, -1, -2], [-8, NEVER, NEVER]), [([1, 0], -9), ([2, 0], -10)])

    def test_search_goes_on_when_enough_have_finished(self):
        log_probs = by_step([-4, -4.25], [-0.25, -0.5], [0, -9])
        self.check(log_probs, [([1, 1, 0], -4.75 * 36 / 64), ([1, 0], -4.5 * 36 / 49)], alpha=2.0)

    def test_ties_go_by_tokens_and_not_by_the_parent_rank(self):
        self.check(by_step([NEVER, -2, -1], [NEVER, -1, -2]), [([2, 1], -2), ([1, 1], -3)])

    def test_dead_end(self):
        self.check(by_step([-1, -1], [-1, -1]), [], min_length=2, ngram=1)
