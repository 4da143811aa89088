import unittest

import numpy as np
from solution import sample_tokens


def assert_close(actual, expected):
    np.testing.assert_allclose(np.array(actual, float), np.array(expected, float), rtol=1e-6, atol=1e-6, strict=True)


class NucleusSampling(unittest.TestCase):
    def check(self, logits, odds, tokens, uniforms=(0.01,), history=None, penalty=1.0, heat=1.0, top_k=0, top_p=1.0):
        history = history or [[] for _ in logits]
        probs, drawn = sample_tokens(np.array(logits, float), history, np.array(uniforms), penalty, heat, top_k, top_p)
        assert_close(probs, odds / np.sum(odds, axis=1, keepdims=True))
        self.assertEqual([int(token) for token in drawn], tokens)

    def test_draws_in_id_order(self):
        self.check(np.log([[1, 6, 3]] * 3), [[1, 6, 3]] * 3, [0, 1, 2], uniforms=[0.05, 0.65, 0.75])

    def test_draw_on_a_boundary(self):
        self.check([[-np.inf, 0, 0]] * 2, [[0, 1, 1]] * 2, [1, 2], uniforms=[0.0, 0.5])

    def test_penalty_follows_the_sign_and_applies_once(self):
        odds = np.exp([[1, -2, 0, 1], [2, -1, 0, 1], [2, -1, 0, 0.5]])
        history = [[0, 1, 0, 2, 1], [], [3]]
        self.check([[2, -1, 0, 1]] * 3, odds, [0, 0, 0], uniforms=[0.1] * 3, history=history, penalty=2.0)

    def test_penalty_comes_before_ranking(self):
        self.check([[4, 3, 3]], [[0, 1, 0]], [1], history=[[0]], penalty=2.0, heat=0.0)
        self.check([[4, 3, 3]], [[0, 1, 1]], [1], history=[[0]], penalty=2.0, top_k=2)

    def test_top_k(self):
        self.check(np.log([[2, 5, 2, 2]]), [[2, 5, 0, 0]], [0], top_k=2)
        self.check(np.log([[2, 5, 2, 2]]), [[2, 5, 2, 2]], [0], top_k=9)

    def test_ties_in_a_large_vocabulary(self):
        ids = np.arange(300)
        self.check([ids % 3], [(ids % 3 == 2) & (ids < 60)], [2], top_k=20)

    def test_top_p_keeps_the_token_that_crosses_it(self):
        logits = np.log([[1, 5, 3, 1], [1, 1, 1, 17]])
        self.check(logits, [[0, 5, 3, 0], [0, 0, 0, 1]], [1, 3], uniforms=[0.1, 0.1], top_p=0.6)

    def test_top_p_met_exactly(self):
        self.check([[0, 0, 0, 0]], [[1, 1, 0, 0]], [0], top_p=0.5)

    def test_top_p_follows_top_k_and_temperature(self):
        self.check(np.log([[4, 3, 2, 1]]), [[1, 0, 0, 0]], [0], top_k=2, top_p=0.55)
        self.check(np.log([[4, 3, 2, 1]]), [[16, 9, 0, 0]], [0], heat=0.5, top_p=0.8)

    def test_extreme_logits(self):
        logits = [[1e4, 1e4 - 1, -1e4], [-1e4, -np.inf, -1e4]]
        self.check(logits, [[np.exp(2), 1, 0], [1, 0, 1]], [1, 2], uniforms=[0.95, 0.6], heat=0.5)
