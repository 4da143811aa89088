import unittest

import numpy as np
from solution import estimate_advantages


def assert_close(actual, expected):
    np.testing.assert_allclose(np.array(actual, float), np.array(expected, float), rtol=1e-6, atol=1e-6, strict=True)


def lambda_returns(rewards, values, last_values, terminated, truncated, final_values, gamma, lam):
    """The forward view: a mixture of n-step returns, in which the longest takes the weight that is left."""
    following = np.vstack([values[1:], last_values])
    returns = np.zeros_like(rewards)
    for t, e in np.ndindex(rewards.shape):
        collected = 0.0
        for n, u in enumerate(range(t, len(rewards))):
            collected += gamma**n * rewards[u, e]
            tail = 0.0 if terminated[u, e] else final_values[u, e] if truncated[u, e] else following[u, e]
            longest = terminated[u, e] or truncated[u, e] or u == len(rewards) - 1
            returns[t, e] += lam**n * (1 if longest else 1 - lam) * (collected + gamma ** (n + 1) * tail)
            if longest:
                break
    return returns


class AdvantageEstimation(unittest.TestCase):
    def check(self, shape=(10, 6), terminations=0.0, truncations=0.0, gamma=0.9, lam=0.8):
        rng = np.random.default_rng(0)
        rewards, values, final_values = rng.normal(size=(3, *shape))
        terminated, truncated = rng.random(shape) < terminations, rng.random(shape) < truncations
        final_values[terminated | ~truncated] = np.nan
        arrays = (rewards, values, rng.normal(size=shape[1]), terminated, truncated, final_values)
        advantages, returns = estimate_advantages(*(array.copy() for array in arrays), gamma, lam)
        expected = lambda_returns(*arrays, gamma, lam)
        assert_close(returns, expected)
        raw = expected - values
        assert_close(advantages, (raw - raw.mean()) / (raw.std() + 1e-8))

    def test_unbroken_episodes(self):
        self.check()

    def test_termination(self):
        self.check(terminations=0.3)

    def test_truncation(self):
        self.check(truncations=0.3)

    def test_both_flags(self):
        self.check(terminations=0.4, truncations=0.4)

    def test_extreme_discounts(self):
        for gamma, lam in [(1.0, 1.0), (0.9, 0.0), (0.0, 0.5)]:
            self.check(terminations=0.2, truncations=0.2, gamma=gamma, lam=lam)

    def test_single_entry(self):
        self.check(shape=(1, 1))
