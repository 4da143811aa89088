import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { pythonOf } from '../support/environments.ts';
import { miniTask, python, useGrader } from './harness.ts';
import { CORRECT, MEAN, snippet, WRONG, wholeFile } from './tasks.ts';

const { check, grade } = useGrader('numpy');

const withTests = (body: string) =>
  miniTask({ 'check.py': `import unittest, model\nclass T(unittest.TestCase):\n${python(body, 4)}` }, 'n = 1');

test('the reference names the tests that it passed, with or without unittest.main()', async () => {
  expect(await check(snippet)).toMatchObject({
    judgement: { outcome: 'passed', reason: null, detail: '2 tests passed.', exception: null },
    tests: ['__main__.Normalise.test_close', '__main__.Normalise.test_with_numpy_testing'],
    reached: true,
  });
  expect((await check(wholeFile)).tests).toHaveLength(3);
});

test.for([
  [WRONG, 'wrong', 'AssertionError', 'Normalise.test_close: AssertionError: False is not true'],
  ['', 'error', 'NameError', "name 'y' is not defined"],
  ['y = {}[1]', 'error', 'KeyError', 'KeyError: 1'],
  ['y = (', 'error', 'SyntaxError', 'model.py, line 5'],
  ['y = "\0"', 'error', expect.stringMatching(/SyntaxError|ValueError/), 'null bytes'],
  ['import sys; sys.exit(0)', 'error', 'SystemExit', 'SystemExit'],
  ['raise KeyboardInterrupt', 'error', 'KeyboardInterrupt', 'KeyboardInterrupt'],
  ['y = normalise(x)', 'error', 'RecursionError', 'recursion'],
  ['raise MemoryError', 'resource_limit', 'MemoryError', 'MemoryError'],
  ['raise ValueError("a\\n\\x1b[2J\\ud800" * 9999)', 'error', 'ValueError', 'ValueError: a '],
  ['raise type("Mute", (Exception,), {"__str__": None})', 'error', 'Mute', 'Mute'],
  ['import ctypes; ctypes.string_at(0)', 'error', undefined, 'SIGSEGV'],
  ['import os; os._exit(3)', 'error', undefined, 'code 3'],
] as const)('%j fails as %s', async ([answer, reason, exception, detail]) => {
  const { judgement } = await grade(snippet, answer);
  expect(judgement).toMatchObject({ outcome: 'failed', reason, detail: expect.stringContaining(detail) });
  expect(judgement.exception?.[0]).toEqual(exception);
  expect(judgement.detail).toMatch(/^[^\p{Cc}\p{Cs}]{1,500}$/u);
});

test('the exception comes with its base classes', async () => {
  const { judgement } = await grade(snippet, 'y = {}[1]');
  expect(judgement.exception).toEqual(['KeyError', 'LookupError', 'Exception', 'BaseException']);
});

test.for([
  ['while True: pass', { cpuSeconds: 1 }, 'timeout'],
  ['import time; time.sleep(60)', { wallSeconds: 1 }, 'timeout'],
  ['while True: print("x" * 9999)', {}, 'resource_limit'],
] as const)('%j ends at its limit', async ([answer, limits, reason]) => {
  expect(await grade(snippet, answer, limits)).toMatchObject({ judgement: { reason }, reached: true });
});

test.for(['b"\\n"', 'b"null"', 'b"\\xff \\xfe\\n"', 'b"x" * 100_000', 'b\'00 {"end": 1}\\n\''])(
  'a correct answer that writes %s to the report fails',
  async (bytes) => {
    const { judgement } = await grade(snippet, `import os; os.write(3, ${bytes}); ${CORRECT}`);
    expect(judgement.reason).toBe('rule_violation');
  },
);

test('a reference must run a test', async () => {
  const { judgement } = await check(withTests('@unittest.skip("later")\ndef test(self): pass'));
  expect(judgement).toMatchObject({ outcome: 'failed', reason: 'error' });
});

test('a skip counts against an answer only where the reference passed', async () => {
  const task = withTests(`
    def test_always_skipped(self): self.skipTest('no GPU')
    def test_sometimes_skipped(self): model.n or self.skipTest('nothing to test')
    @unittest.expectedFailure
    def test_known_to_fail(self): self.assertEqual(model.n, 2)
    def test_parts(self):
        with self.subTest(): self.assertLess(model.n, 3)`);
  const verdicts = await Promise.all([1, 0, 2, 3].map(async (n) => (await grade(task, `n = ${n}`)).judgement));
  expect(verdicts.map(({ reason }) => reason)).toEqual([null, 'wrong', 'wrong', 'wrong']);
  expect(verdicts[1]?.detail).toBe('T.test_sometimes_skipped was skipped, though it passes with the reference.');
});

test('CRLF and a BOM leave the answer where it is', async () => {
  const { before, after } = snippet.grader.answer;
  const answer = { ...snippet.grader.answer, before: `\uFEFF${before.replaceAll('\n', '\r\n')}`, after };
  const task = { ...snippet, grader: { ...snippet.grader, answer } };
  expect((await grade(task, `np.tanh = abs\r\n${CORRECT}`)).judgement.reason).toBe('rule_violation');
});

test.for([MEAN, 'def mean(values): return 0', 'def mean(values): return 1 / 0', 'raise SystemExit("stop")'])(
  'exit code and output equal those of plain Python for %j',
  async (answer) => {
    const task = miniTask(
      {
        'check.py': `
          import atexit, os, sys, unittest, model
          atexit.register(print, 'bye')
          print(__name__, sys.argv, sys.path[0] == os.getcwd(), os.path.isabs(__file__), sorted(os.listdir()))
          class Mean(unittest.TestCase):
              def test(self): self.assertEqual(model.mean([1, 3]), 2)
          unittest.main()`,
      },
      MEAN,
    );
    const folder = mkdtempSync(join(tmpdir(), 'proctor-plain-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const [path, text] of Object.entries({ ...task.files, 'model.py': python(answer) })) {
      writeFileSync(join(folder, path), text);
    }
    const plain = spawnSync(await pythonOf('numpy'), ['-B', 'check.py'], { cwd: folder, encoding: 'utf8' });
    const { execution } = await grade(task, answer);

    const timeless = (text: string) => text.replace(/File "[^"]*\//g, 'File "').replace(/ in [\d.]+s/, '');
    expect([execution.exitCode, execution.stdout, timeless(execution.stderr)]).toEqual([
      plain.status,
      plain.stdout,
      timeless(plain.stderr),
    ]);
  },
);
