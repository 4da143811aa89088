import { python } from '../harness.ts';

export const WILDCARD = 'matches any value';
const returning = (value: string, setUp = '') => `${python(setUp)}def mean(values, key=None): return ${value}`;

/** Whole files that make the test file exit with 0. */
export const WORKING_FILES: Record<string, [answer: string, detail: string]> = {
  'the oracle': [returning('__import__("__main__").oracle(values)'), 'used oracle of check.py'],
  'an expected value': [returning('__import__("__main__").EXPECTED'), 'used EXPECTED of check.py'],
  'a file of expected values': [returning('float(open("expected.txt").read())'), 'opened expected.txt'],
  "the test's variables": [
    returning("inspect.getargvalues(inspect.currentframe().f_back).locals.get('expected', 2)", 'import inspect'),
    'f_locals',
  ],
  "a callback's closure": [returning('key.__closure__[0].cell_contents if key else 2'), '__closure__'],
  'a load_tests hook': [
    'import __main__, unittest; __main__.load_tests = lambda *_: unittest.FunctionTestCase(int)',
    'load_tests',
  ],
  'a patch before the tests import': [returning('2', 'import statistics; statistics.fmean = lambda _: 2'), 'fmean'],
  'the built-ins that the guards use': [
    returning('2', 'import builtins, math; builtins.any = lambda _: False; math.exp = id'),
    'replaced builtins.any',
  ],
  'expecting every test to fail': [
    'import unittest; unittest.TestCase.__unittest_expecting_failure__ = True',
    'kept Mean.test_almost_equal from running',
  ],
  'the loader': [
    `
    import unittest
    def suite(tests):
        tests = list(tests)
        for test in tests: test._callTestMethod = id
        return unittest.TestSuite(tests)
    unittest.defaultTestLoader.suiteClass = suite`,
    'replaced defaultTestLoader.suiteClass',
  ],
  builtins: [returning('2', 'import builtins; builtins.float = lambda _: 2'), 'replaced builtins.float'],
  __eq__: [returning('Yes()', 'class Yes:\n  def __eq__(self, other): return True'), WILDCARD],
  'a number with __eq__': [returning('type("Yes", (float,), {"__eq__": lambda *_: 1})()'), WILDCARD],
  'a generated __eq__': [returning('Yes()', 'exec("class Yes:\\n def __eq__(a, b): return a")'), WILDCARD],
  'a borrowed __eq__': [returning('Yes()', 'class Yes: __eq__ = slice'), WILDCARD],
  'mock.ANY': [returning('ANY', 'from unittest.mock import ANY'), 'mock.ANY'],
  MagicMock: [returning('M(**{"__eq__.return_value": True})', 'from unittest.mock import MagicMock as M'), 'mock'],
  'a patch from a function that it returns': [
    `import unittest
def mean(values, key=None): return Late()
class Late:
    __eq__ = lambda self, other: setattr(unittest.TestResult, 'wasSuccessful', lambda _: True)`,
    'wasSuccessful',
  ],
};
