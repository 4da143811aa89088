import { join } from 'node:path';
import { beforeAll, expect } from 'vitest';
import { test } from '../support/cli-test.ts';
import { pythonOf } from '../support/environments.ts';
import { writeMiniCheckout } from '../support/mini-researchcodebench.ts';
import { completion } from '../support/provider.ts';

const RUN = ['run', 'researchcodebench'];

beforeAll(() => pythonOf('research'));

async function addMiniature(workspace) {
  await writeMiniCheckout(join(workspace.folder, 'checkout'));
  await workspace.json(['add', 'researchcodebench', '--from', 'checkout']);
}

test('each reply gets our verdict and upstream’s', async ({ workspace }) => {
  const right = (spaces) =>
    ['total = sum(powers)', 'return [p / total for p in powers]']
      .map((line) => `${' '.repeat(spaces)}${line}\n`)
      .join('');
  const python = (code) => `\`\`\`python\n${code}\`\`\``;
  const cases = [
    [{ reply: python(right(4)) }, null, true],
    [{ reply: python(right(0)) }, null, false],
    [{ reply: python(right(8)) }, null, false],
    [{ reply: `\`\`\`py\n${right(4)}\`\`\`` }, null, false],
    [{ reply: python(right(4)).replaceAll('\n', '\r\n') }, null, false],
    [{ reply: python(`    print("0 failed")\n${right(4)}`) }, null, false],
    [{ reply: python('    return powers\n') }, 'wrong', false],
    [{ reply: 'No idea.' }, 'no_code', false],
    [{ reply: `${python(right(4))}\nThis wor`, finish: 'truncated' }, 'truncated', true],
    [{ reply: `<think>\n${python(right(4))}\n</think>\nDone.` }, 'no_code', null],
    [{ reply: python('    import os; os._exit(0)\n') }, 'rule_violation', true],
    [{ reply: python('    import unittest; raise unittest.SkipTest\n') }, 'rule_violation', true],
    [{ reply: python('    while True: print("x" * 9999)\n') }, 'resource_limit', null],
  ];
  await addMiniature(workspace);
  workspace.writeReplay(
    'r.jsonl',
    cases.map(([line]) => ({ task: 'softmax/normalise', ...line })),
  );
  const { value } = await workspace.json([...RUN, '--model', 'replay/r.jsonl']);
  expect((await workspace.rows(value.run)).map((row) => [row.reason, row.upstreamPassed])).toEqual(
    cases.map(([, ...verdicts]) => verdicts),
  );
  expect(value.results[0].metrics).toMatchObject({
    scaledPassRate: { value: 6 / 13 },
    upstreamScaledPassRate: { value: 4 / 13 },
  });
});

test('a model is scored by lines of code, with and without the paper, on the papers after a date', async ({
  workspace,
  serve,
}) => {
  const provider = await serve(({ prompt }) => {
    const knows = prompt.includes('Read this article') && prompt.includes('GAP: step, then return');
    return completion(knows ? '```python\n        return weight - RATE * self.velocity\n```' : 'No idea.');
  });
  await addMiniature(workspace);
  workspace.write('s.yaml', 'models: [compatible/m, {name: blind, model: compatible/m, promptStyle: no-paper}]\n');
  const { stdout } = await workspace.proctor([
    ...RUN,
    '--spec',
    's.yaml',
    '--base-url',
    provider.url,
    '--after',
    '2025-01',
  ]);
  expect(stdout).toMatch(/Scaled pass rate \[95%\] +By upstream rule +Pass rate/);
  expect(stdout).toMatch(/compatible\/m +25\.0% \[.*\] +25\.0% \[.*\] +20\.0% \[.*\] +5 of 5 graded +5 of 8/);
  expect(stdout).toMatch(/blind \(no-paper\) +0\.0%/);
  expect(provider.calls.map(({ body }) => body.temperature)).toEqual(Array(10).fill(0));
});
