import { miniTask } from './harness.ts';

const normalise = (body: string) => `
  import numpy as np
  from shared import squash

  def normalise(x, log=None):
      ${body}
      return y
`;

export const CORRECT = 'y = squash(x) / np.linalg.norm(x)';
export const WRONG = 'y = x + 1';

/** A snippet inside a function, compared with a reference file that lies beside it. */
export const snippet = miniTask(
  {
    'model.py': normalise('ANSWER'),
    'model_ref.py': `${normalise(CORRECT)}
  class Normaliser:
      run = staticmethod(normalise)
    `,
    'shared.py': `
      import numpy as np
      def squash(x):
          return np.tanh(x)
    `,
    'check.py': `
      import unittest
      import numpy as np
      from model import normalise
      from model_ref import normalise as normalise_ref

      calls = 0

      def count(value):
          global calls
          calls += 1
          return normalise_ref(value)

      class Normalise(unittest.TestCase):
          def record(self, value):
              self.last = value

          def test_close(self):
              x = np.array([1.0, -2.0, 3.0])
              actual = normalise(x, count)
              self.assertTrue(np.allclose(actual, normalise_ref(x)))

          def test_with_numpy_testing(self):
              x = np.array([0.5, 4.0, 2.0])
              actual = normalise(x, self.record)
              np.testing.assert_allclose(actual, normalise_ref(x))

      if __name__ == '__main__':
          unittest.main()
    `,
  },
  CORRECT,
);

export const MEAN = `
  def mean(values, key=float):
      return sum(map(key, values)) / len(values)
`;

/** A whole file, imported before anything else, against tests that hold their own oracle and have no `main()`. */
export const wholeFile = miniTask(
  {
    'expected.txt': '2.0',
    'check.py': `
      import model
      import statistics
      import unittest

      EXPECTED = 2.0

      def oracle(values):
          return statistics.fmean(values)

      class Mean(unittest.TestCase):
          def test_equal(self):
              expected = oracle([1, 2, 3])
              self.assertEqual(model.mean([1, 2, 3]), expected)

          def test_almost_equal(self):
              expected = EXPECTED
              self.assertAlmostEqual(model.mean([0, 4], lambda value: value * expected / 2), expected)

          def test_from_file(self):
              actual = model.mean([2])
              with open('expected.txt') as file:
                  self.assertTrue(actual == float(file.read()))
    `,
  },
  MEAN,
);

/** A whole file, called many times, with one reference imported before it and one after. */
export const againstReference = miniTask(
  {
    'model_ref.py': MEAN,
    'other_ref.py': MEAN,
    'check.py': `
      import unittest
      import other_ref, model, model_ref

      class Mean(unittest.TestCase):
          def test_many(self):
              means = [model.mean([1, n]) for n in range(30)]
              self.assertEqual(means, [model_ref.mean([1, n]) for n in range(30)])
    `,
  },
  MEAN,
);

/** The tests never take the branch that holds the answer. */
export const unreached = miniTask(
  {
    'model.py': `
      import numpy as np

      def normalise(x, doubled=False):
          for _ in range(2):
              if doubled:
                  ANSWER
                  x = x.copy()
          return x
    `,
    'model_ref.py': 'def normalise(x): return x',
    'check.py': `
      import unittest
      import numpy as np
      import model, model_ref

      class Normalise(unittest.TestCase):
          def test_same(self):
              self.assertTrue(np.allclose(model.normalise(1), model_ref.normalise(1)))

      unittest.main()
    `,
  },
  'x = np.concatenate([x, x])',
);
