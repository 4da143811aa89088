import unittest

import numpy as np
from solution import AdamW

SHAPES = {"matrix": (2, 3), "bias": (3,), "kernel": (2, 1, 2)}
# The schedule's factors for (warmup, total), worked by hand.
RATES = {(2, 5): [0.5, 1, 0.75, 0.25, 0, 0, 0], (0, 3): [0.75, 0.25, 0, 0]}


def assert_close(actual, expected):
    np.testing.assert_allclose(np.array(actual, float), np.array(expected, float), rtol=1e-6, atol=1e-6, strict=True)


def direction(history):
    """A bias-corrected moment is the mean of the whole history under geometric weights."""
    ages = np.arange(len(history))[::-1]
    first = np.average(history, axis=0, weights=0.8**ages)
    second = np.average(np.square(history), axis=0, weights=0.95**ages)
    return first / (np.sqrt(second) + 0.01)


def draw(rng, names=SHAPES, scale=1.0):
    return {name: scale * rng.normal(size=SHAPES[name]) for name in names}


class AdamWSteps(unittest.TestCase):
    def setUp(self):
        self.rng = np.random.default_rng(0)

    def check(self, steps, max_norm=100.0, schedule=(2, 5)):
        params = draw(self.rng)
        expected = {name: param.copy() for name, param in params.items()}
        optimiser = AdamW(dict(params), 0.3, (0.8, 0.95), 0.01, 0.2, max_norm, *schedule)
        histories, factors = {name: [] for name in SHAPES}, iter(RATES[schedule])
        for grads in steps:
            given = {name: grad.copy() for name, grad in grads.items()}
            norm = np.linalg.norm(np.concatenate([grad.ravel() for grad in grads.values()]))
            assert_close(optimiser.step(given), norm if np.isfinite(norm) else np.nan)
            if np.isfinite(norm):
                rate = 0.3 * next(factors)
                for name, grad in grads.items():
                    histories[name].append(grad / max(1, norm / max_norm))
                    decay = 0.0 if name == "bias" else 0.2
                    expected[name] -= rate * (direction(histories[name]) + decay * expected[name])
            for name in grads:
                assert_close(given[name], grads[name])
            for name in SHAPES:
                assert_close(params[name], expected[name])

    def test_whole_schedule(self):
        self.check([draw(self.rng) for _ in range(7)])

    def test_no_warmup(self):
        self.check([draw(self.rng) for _ in range(4)], schedule=(0, 3))

    def test_clipping(self):
        self.check([draw(self.rng, scale=scale) for scale in (0.0, 10.0, 0.1, 3.0)], max_norm=1.5)

    def test_parameters_without_gradients(self):
        self.check([draw(self.rng, names) for names in (["bias"], ["matrix"], SHAPES, ["kernel", "bias"])])

    def test_bad_steps_leave_no_trace(self):
        steps = [draw(self.rng) for _ in range(6)]
        steps[0]["kernel"][1, 0, 1] = np.nan
        steps[2]["bias"][0] = -np.inf
        self.check(steps)
