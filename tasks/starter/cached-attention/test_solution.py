import unittest

import numpy as np
from solution import cached_attention


def assert_close(actual, expected):
    np.testing.assert_allclose(np.array(actual, float), np.array(expected, float), rtol=1e-6, atol=1e-6, strict=True)


def turned(vector, position):
    real, imaginary = np.split(vector, 2)
    z = (real + 1j * imaginary) * np.exp(1j * position / 10000 ** (np.arange(0, len(vector), 2) / len(vector)))
    return np.concatenate([z.real, z.imag])


def one_query_at_a_time(q, k, v, k_cache, v_cache, key_mask, window):
    past = k_cache.shape[2]
    keys, values = np.concatenate([k_cache, k], axis=2), np.concatenate([v_cache, v], axis=2)
    for b, g, t in np.ndindex(k.shape[:3]):
        keys[b, g, past + t] = turned(k[b, g, t], past + t)
    out = np.zeros_like(q)
    for b, h, t in np.ndindex(q.shape[:3]):
        g, position = h * k.shape[1] // q.shape[1], past + t
        seen = [j for j in range(position + 1)[-(window or position + 1) :] if key_mask[b, j]]
        if seen:
            scores = keys[b, g, seen] @ turned(q[b, h, t], position) / q.shape[3] ** 0.5
            out[b, h, t] = np.exp(scores - np.logaddexp.reduce(scores)) @ values[b, g, seen]
    return out, keys, values


class CachedAttention(unittest.TestCase):
    def check(self, heads=6, groups=2, past=4, new=3, window=None, hidden=(), scale=1.0):
        rng = np.random.default_rng(0)
        q = scale * rng.normal(size=(2, heads, new, 8))
        k, v, k_cache, v_cache = (rng.normal(size=(2, groups, length, 8)) for length in (new, new, past, past))
        key_mask = np.ones((2, past + new), dtype=bool)
        key_mask[1, list(hidden)] = False
        arrays = (q, k, v, k_cache, v_cache, key_mask)
        results = cached_attention(*(array.copy() for array in arrays), window)
        for actual, expected in zip(results, one_query_at_a_time(*arrays, window), strict=True):
            assert_close(actual, expected)

    def test_empty_cache(self):
        self.check(past=0, new=5)

    def test_head_sharing(self):
        for groups in (1, 2, 3, 6):
            self.check(groups=groups)

    def test_single_new_token(self):
        self.check(new=1, hidden=[2])

    def test_window(self):
        for window in (1, 3, 50):
            self.check(window=window, hidden=[3])

    def test_queries_that_see_nothing(self):
        self.check(past=0, new=4, hidden=[0, 1])
        self.check(window=2, hidden=[4, 5])

    def test_large_scores(self):
        self.check(scale=1e5, window=2, hidden=[3])
