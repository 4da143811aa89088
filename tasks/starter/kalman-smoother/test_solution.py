import unittest

import numpy as np
from solution import kalman_smoother


def assert_close(actual, expected):
    np.testing.assert_allclose(np.array(actual, float), np.array(expected, float), rtol=1e-6, atol=1e-6, strict=True)


def by_conditioning(y, A, Q, H, R, mean0, cov0):
    """Writes all states and observations as one Gaussian, and conditions it on what was seen."""
    steps, size = len(y), len(A)
    from_noise = np.linalg.inv(np.eye(steps * size) - np.kron(np.eye(steps, k=-1), A))
    noise = np.kron(np.eye(steps), Q)
    noise[:size, :size] = cov0
    mean, cov = from_noise[:, :size] @ mean0, from_noise @ noise @ from_noise.T
    seen = ~np.isnan(y.ravel())
    observe = np.kron(np.eye(steps), H)[seen]
    precision = np.linalg.inv(observe @ cov @ observe.T + np.kron(np.eye(steps), R)[seen][:, seen])
    surprise = y.ravel()[seen] - observe @ mean
    pull = cov @ observe.T @ precision
    blocks = (cov - pull @ observe @ cov).reshape(steps, size, steps, size)
    t = np.arange(steps)
    log_density = (np.linalg.slogdet(precision / (2 * np.pi))[1] - surprise @ precision @ surprise) / 2
    return (mean + pull @ surprise).reshape(steps, size), blocks[t, :, t], blocks[t[1:], :, t[:-1]], log_density


class KalmanSmoother(unittest.TestCase):
    def check(self, steps, missing=(), size=2, outputs=3):
        rng = np.random.default_rng(0)
        roots = [rng.normal(size=(n, n)) for n in (size, outputs, size)]
        Q, R, cov0 = (root @ root.T + 0.3 * np.eye(len(root)) for root in roots)
        y = rng.normal(size=(steps, outputs))
        for index in missing:
            y[index] = np.nan
        A, H = 0.6 * rng.normal(size=(size, size)), rng.normal(size=(outputs, size))
        arrays = (y, A, Q, H, R, rng.normal(size=size), cov0)
        results = kalman_smoother(*(array.copy() for array in arrays))
        for actual, expected in zip(results, by_conditioning(*arrays), strict=True):
            assert_close(actual, expected)

    def test_fully_observed(self):
        self.check(6)
        self.check(5, size=3, outputs=1)

    def test_missing_entries(self):
        self.check(6, [(0, 1), (2, 0), (2, 2), (5, 0)])

    def test_missing_rows(self):
        self.check(6, [0, 3, 5])

    def test_nothing_observed(self):
        self.check(3, [0, 1, 2])

    def test_single_step(self):
        self.check(1)
