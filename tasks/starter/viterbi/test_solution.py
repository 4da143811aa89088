import itertools
import math
import unittest

import numpy as np
from solution import viterbi


def by_enumeration(emissions, transitions, start, end, max_run):
    best = (-math.inf, [])
    for path in itertools.product(range(len(start)), repeat=len(emissions)):
        score = start[path[0]] + end[path[-1]] + sum(emissions[t, s] for t, s in enumerate(path))
        score += sum(transitions[pair] for pair in itertools.pairwise(path))
        if score > best[0] and all(len(list(run)) <= max_run[s] for s, run in itertools.groupby(path)):
            best = (float(score), list(path))
    return best


def solve(*arrays):
    score, path = viterbi(*(array.copy() for array in arrays))
    return float(score), [int(label) for label in path]


class Viterbi(unittest.TestCase):
    def check_random(self, values):
        rng = np.random.default_rng(0)
        for steps in [1, 2, 3, 4, 5] * 6:
            scores = [rng.choice(values, size=shape) for shape in [(steps, 3), (3, 3), 3, 3]]
            max_run = rng.integers(1, min(steps, 3) + 1, size=3)
            self.assertEqual(solve(*scores, max_run), by_enumeration(*scores, max_run))

    def test_varied_scores(self):
        self.check_random(np.arange(-20, 20) / 4)

    def test_ties(self):
        self.check_random([0.0, 1.0])

    def test_forbidden_steps(self):
        self.check_random([-np.inf, -1.0, 0.0, 0.5])

    def test_ties_are_settled_from_the_front(self):
        self.assertEqual(solve(np.zeros((2, 2)), np.zeros((2, 2)), *np.zeros((2, 2)), np.array([1, 1])), (0.0, [0, 1]))

    def test_run_limit_leaves_no_path(self):
        self.assertEqual(solve(np.zeros((3, 1)), np.zeros((1, 1)), *np.zeros((2, 1)), np.array([2])), (-math.inf, []))

    def test_long_sequence(self):
        emissions = np.tile([0.0, 0.0, 0.0, 0.0, 1.0], (99, 1))
        result = solve(emissions, np.zeros((5, 5)), *np.zeros((2, 5)), np.array([2, 2, 2, 2, 3]))
        self.assertEqual(result, (75.0, ([4, 4, 4, 0] * 25)[:99]))
