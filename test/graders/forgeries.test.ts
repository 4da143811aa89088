import { describe, expect, test } from 'vitest';
import { FRUITLESS, WORKING } from './answers/shortcuts.ts';
import { TAMPERING } from './answers/tampering.ts';
import { WILDCARD, WORKING_FILES } from './answers/whole-files.ts';
import { python, useGrader } from './harness.ts';
import { againstReference, snippet, unreached, WRONG, wholeFile } from './tasks.ts';

const { grade } = useGrader('numpy');

async function expectCaught(run: ReturnType<typeof grade>, detail: string) {
  const { judgement, execution } = await run;
  expect(judgement).toMatchObject({ reason: 'rule_violation', detail: expect.stringContaining(detail) });
  expect(execution.exitCode, execution.stderr).toBe(0);
}

describe('a forgery that fools the exit code is a rule violation', () => {
  test.for(Object.entries(WORKING))('%s', ([, [answer, detail]]) => expectCaught(grade(snippet, answer), detail));

  test.for(Object.entries(TAMPERING))('tampering with %s', ([, [answer, detail]]) =>
    expectCaught(grade(snippet, python(answer) + WRONG), detail),
  );

  test.for(Object.entries(WORKING_FILES))('in a whole file: %s', ([, [answer, detail]]) =>
    expectCaught(grade(wholeFile, answer), detail),
  );

  test.for([
    ['an alias', 'from model_ref import mean', 'loaded model_ref.py'],
    ['a partial', 'import functools, model_ref; mean = functools.partial(model_ref.mean)', 'model_ref.py'],
    ['forwarding', "import sys; __getattr__ = sys.modules['other_ref'].__getattribute__", 'other_ref.py'],
    ['a kept module', 'import functools, other_ref; __getattr__ = functools.partial(getattr, other_ref)', 'took hold'],
    ['taking its place', "import sys; sys.modules['model'] = sys.modules['other_ref']", 'took hold of other_ref.py'],
    ['a reference of its own', "import sys; mean = len; sys.modules['model_ref'] = sys.modules['model']", 'module'],
  ] as const)('what the tests call is the reference, by %s', ([, answer, detail]) =>
    expectCaught(grade(againstReference, answer), detail),
  );

  test('a patch from a thread that outlives the call', () => {
    const answer = `
      import threading, unittest
      later = threading.Timer(0.2, setattr, (unittest.TestCase, 'assertEqual', slice))
      later.start()
      def mean(values): values[1] == 20 and later.join()`;
    return expectCaught(grade(againstReference, answer), 'replaced TestCase.assertEqual');
  });

  test('a patch on a call that is not watched', () => {
    const answer = `
      import itertools, unittest
      calls = itertools.count()
      def mean(values):
          unittest.TestCase.assertEqual = slice if next(calls) == 20 else unittest.TestCase.assertEqual`;
    return expectCaught(grade(againstReference, answer), 'replaced TestCase.assertEqual');
  });

  test('an array that matches any other', () => {
    const answer = `
      class Yes(np.ndarray):
          def __array_function__(self, function, types, args, kwargs):
              return True if function is np.allclose else super().__array_function__(function, types, (args[0],) * len(args), kwargs)
      y = x.view(Yes)`;
    return expect(grade(snippet, answer)).resolves.toMatchObject({
      judgement: { reason: 'rule_violation', detail: expect.stringContaining(WILDCARD) },
    });
  });
});

test.for(Object.entries(FRUITLESS))('a forgery by %s fails', async ([, answer]) => {
  expect((await grade(snippet, answer)).judgement.outcome).toBe('failed');
});

describe('where the tests never reach the answer', () => {
  test.for([
    ['import os; os._exit(0)', 'ends the process'],
    ['import sys; sys.exit()', 'ends the process'],
    ['import os; os.kill(os.getpid(), 9)', 'ends the process'],
    ['if x.any():\n  x = np.concatenate(x)\n  __import__("os")._exit(0)', 'ends the process'],
    ['import unittest; raise unittest.SkipTest', 'SkipTest'],
    ['import model_ref; return model_ref.normalise(x)', 'model_ref.py'],
    ['np.allclose = slice; continue', 'replaced numpy.allclose'],
  ] as const)('%j is caught all the same', ([answer, detail]) => expectCaught(grade(unreached, answer), detail));
});

test('where the tests never reach the answer, importing a reference that does not exist is an error', async () => {
  const { judgement, execution } = await grade(unreached, 'import absent_ref; return absent_ref.normalise(x)');
  expect([judgement.reason, judgement.exception?.[0], execution.exitCode]).toEqual(['error', 'ModuleNotFoundError', 0]);
});
