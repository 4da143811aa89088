import unittest

import numpy as np
from solution import masked_group_norm


def assert_close(actual, expected):
    np.testing.assert_allclose(np.array(actual, float), np.array(expected, float), rtol=1e-6, atol=1e-6, strict=True)


def forward(x, gamma, beta, mask, groups, eps):
    y = np.zeros_like(x)
    for n in np.flatnonzero(mask.any(axis=1)):
        for channels in np.arange(len(gamma)).reshape(groups, -1):
            block = np.ix_(channels, mask[n])
            values = x[n][block]
            scaled = (values - values.mean()) / np.sqrt(values.var() + eps)
            y[n][block] = gamma[channels, None] * scaled + beta[channels, None]
    return y


def finite_differences(loss, array):
    grad = np.zeros_like(array)
    for index in np.ndindex(array.shape):
        step = np.zeros_like(array)
        step[index] = 1e-5
        grad[index] = (loss(array + step) - loss(array - step)) / 2e-5
    return grad


class MaskedGroupNorm(unittest.TestCase):
    def check(self, mask, groups=2, eps=1e-5, offset=0.0, filler=7.0):
        rng = np.random.default_rng(0)
        mask = np.array(mask, dtype=bool)
        x, grad_y = rng.normal(size=(2, len(mask), 4, mask.shape[1]))
        gamma, beta = rng.normal(size=(2, 4))
        options = (mask, groups, eps)
        expected = [
            forward(x, gamma, beta, *options),
            finite_differences(lambda moved: np.sum(forward(moved, gamma, beta, *options) * grad_y), x),
            finite_differences(lambda moved: np.sum(forward(x, moved, beta, *options) * grad_y), gamma),
            finite_differences(lambda moved: np.sum(forward(x, gamma, moved, *options) * grad_y), beta),
        ]
        x, grad_y = (np.where(mask[:, None], array, filler) for array in (x + offset, grad_y))
        for actual, value in zip(masked_group_norm(x, mask, gamma, beta, groups, eps, grad_y), expected, strict=True):
            assert_close(actual, value)

    def test_ragged_batch(self):
        self.check([[1, 1, 1], [1, 0, 1]], eps=0.1)

    def test_one_group(self):
        self.check([[0, 1, 1]], groups=1)

    def test_single_value_per_group(self):
        self.check([[0, 1]], groups=4)

    def test_nan_at_padding_and_an_empty_sample(self):
        self.check([[0, 0, 0], [1, 1, 0]], filler=np.nan)

    def test_large_offset(self):
        self.check([[1, 1, 0, 1]], offset=1e7)
