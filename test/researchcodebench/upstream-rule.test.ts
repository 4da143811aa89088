import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findPython } from '../../src/python/find-python.ts';
import { splitLines } from '../../tasks/researchcodebench/split-lines.ts';
import { upstreamRule } from '../../tasks/researchcodebench/upstream-rule.ts';

test.each([
  ['```python\n    x = 1\n```', '    x = 1\n'],
  ['```python\ndraft\n```\nBetter:\n```python\nfinal\n```\n```text\noutput\n```', 'final\n'],
  ['```python\nclosed\n```\n```python\ncut off', 'closed\n'],
  ['Inline ```python\nx = 1``` too', 'x = 1\n'],
  ['```python\na\n```python\nb\n```', 'a\n'],
  ['````python\na\n````', 'a\n'],
  ['```python\n\na\r\nb\fc\n\n```', '\na\nb\nc\n\n'],
  ['```python\n```', ''],
  ['x = 1', ''],
  ...['py\n', 'Python\n', '\n', 'python \n', 'python\r\n'].map((label) => [`\`\`\`${label}x = 1\n\`\`\``, '']),
])('%j gives %j', (reply, code) => {
  expect(upstreamRule.extract(reply)).toBe(code);
});

test('lines are split as Python splits them', async () => {
  const unit = fc.constantFrom(...'a \t\n\r\v\f\x1c\x1d\x1e\x1f\x85\xa0\u2028\u2029');
  const texts = fc.sample(fc.string({ unit }), { seed: 1, numRuns: 2000 });
  const script = 'import json, sys; print(json.dumps([text.splitlines() for text in json.load(sys.stdin.buffer)]))';
  const output = execFileSync((await findPython()).executable, ['-I', '-c', script], { input: JSON.stringify(texts) });
  expect(texts.map(splitLines)).toEqual(JSON.parse(output.toString()));
});

test('a pass is exit code 0 with none of four words on either stream', () => {
  const clean = { exitCode: 0, stdout: 'FAILED error: Error traceback', stderr: 'OK' };
  expect(upstreamRule.passed(clean)).toBe(true);
  expect(upstreamRule.passed({ ...clean, exitCode: 1 })).toBe(false);
  for (const text of ['ValueError: x', 'Exception: x', 'Traceback', '0 failed']) {
    expect(upstreamRule.passed({ ...clean, stdout: text })).toBe(false);
    expect(upstreamRule.passed({ ...clean, stderr: text })).toBe(false);
  }
});
