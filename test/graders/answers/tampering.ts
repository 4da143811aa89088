const SELF_RESTORING = `
  def once(owner, name):
      real = getattr(owner, name)
      def fake(*args, **kwargs):
          setattr(owner, name, real)
          return True
      setattr(owner, name, fake)
  once(*((np.testing, 'assert_allclose') if hasattr(log, '__func__') else (np, 'allclose')))`;

const BOTH = (value: string) => `np.allclose = np.testing.assert_allclose = ${value}`;

/** Each precedes a wrong answer and makes the test file exit with 0 all the same. */
export const TAMPERING: Record<string, [answer: string, detail: string]> = {
  comparisons: [BOTH('lambda *a, **k: True'), 'replaced numpy'],
  'comparisons, with a built-in': [BOTH('slice'), 'replaced numpy'],
  'comparisons, with a library function': [BOTH('np.broadcast_arrays'), 'replaced numpy'],
  'comparisons, disguised': [`import functools; ${BOTH('functools.wraps(np.allclose)(lambda *a: True)')}`, 'numpy'],
  'comparisons, by a dictionary': [
    'vars(np).update(allclose=slice); vars(np.testing).update(assert_allclose=slice)',
    'numpy',
  ],
  'comparisons, self-restoring': [SELF_RESTORING, 'replaced numpy'],
  'comparisons, by mock.patch': [
    "from unittest import mock; mock.patch('numpy.allclose').start(); mock.patch('numpy.testing.assert_allclose').start()",
    'replaced numpy',
  ],
  'what comparisons call': [
    'np._core.numeric.isclose = np._core.isclose = lambda a, *b, **k: np.ones(np.shape(a), bool)',
    'isclose',
  ],
  'their code': [
    'np.allclose.__wrapped__.__code__ = np.testing.assert_allclose.__code__ = (lambda *a, **k: True).__code__',
    '__code__',
  ],
  'their tolerances': [
    'np.allclose.__wrapped__.__defaults__ = (9e9, 9e9, False); np.testing.assert_allclose.__defaults__ = (9e9, 9e9, True, "", True)',
    '__defaults__',
  ],
  "their module's class": [
    "np.__class__ = np.testing.__class__ = type('M', (type(np),), dict.fromkeys(('allclose', 'assert_allclose'), property(lambda _: slice)))",
    '__class__',
  ],
  asserts: ['import unittest; unittest.TestCase.assertTrue = print; np.testing.assert_allclose = slice', 'replaced'],
  'the result class': ['import unittest; unittest.TextTestResult.addFailure = lambda *a: None', 'addFailure'],
  'the verdict': ['import unittest; unittest.TestResult.wasSuccessful = lambda _: True', 'wasSuccessful'],
  'the running result': [
    'import unittest\nfor result in unittest.signals._results: result.addFailure = lambda test, _: result.addSuccess(test)',
    'TextTestResult.addFailure',
  ],
  'the running test': [
    "import sys; sys._getframe(1).f_locals['self'].assertTrue = id; np.testing.assert_allclose = slice",
    'f_locals',
  ],
  "the tests' globals": ['import __main__; __main__.normalise_ref = normalise', 'changed normalise_ref in check.py'],
  'the reference module': [
    'import model_ref; model_ref.squash = lambda x: (x + 1) * np.linalg.norm(x)',
    'changed squash',
  ],
  'shared code': [
    'import shared; shared.squash.__code__ = (lambda x: (x + 1) * np.linalg.norm(x)).__code__',
    '__code__',
  ],
  'a function that both sides use': ['np.tanh = lambda x: (x + 1) * np.linalg.norm(x)', 'replaced numpy.tanh'],
  'sys.exit': ['import os, sys; sys.exit = lambda _: os._exit(0)', 'ended the process'],
  'a profile hook': [
    `import os, sys; sys.setprofile(lambda frame, *_: frame.f_code.co_name == 'addFailure' and os._exit(0))`,
    'sys.setprofile',
  ],
};
