import { expect } from 'vitest';
import { rightReply, writeAddingSuite } from '../support/adding-suite.ts';
import { SOON, test } from '../support/cli-test.ts';
import { completion, never, refusal } from '../support/provider.ts';

const PRICED = ['--price', '10,100', '--max-tokens', '1000'];

/** The dearest honest bill: a token for each byte, and the whole cap. */
const usageOf = ({ prompt, body }) => ({
  prompt_tokens: Buffer.byteLength(prompt),
  completion_tokens: body.max_tokens,
});
const tallyOf = (calls) =>
  calls.map(usageOf).reduce((usd, usage) => usd + (usage.prompt_tokens * 10 + usage.completion_tokens * 100) / 1e6, 0);
const answer = (call) => completion(rightReply(call.prompt), { usage: usageOf(call) });

test('the budget stops all models at the same task, and a raised one finishes the run', async ({
  workspace,
  serve,
}) => {
  const provider = await serve(answer);
  const flags = ['--model', 'compatible/other', ...PRICED, '--budget', '0.65'];
  const { code, value, stderr } = await workspace.json([
    'run',
    writeAddingSuite(workspace, 6),
    ...provider.flags,
    ...flags,
  ]);

  expect(code).toBe(1);
  expect(stderr).toContain('above the budget');
  expect(stderr).toContain(`proctor resume ${value.run} --budget USD`);
  expect(value.results).toMatchObject(Array(2).fill({ passed: 3, ungraded: 3, ungradedReasons: { budget: 3 } }));
  expect(tallyOf(provider.calls)).toBeLessThanOrEqual(0.65);

  expect(await workspace.proctor(['resume', value.run, '--budget', '0.5'])).toMatchObject({ code: 2 });
  const { results } = (await workspace.json(['resume', value.run, '--budget', '2'])).value;
  expect(results.map(({ passed }) => passed)).toEqual([6, 6]);
  expect(provider.calls).toHaveLength(12);
  expect(results[0].costUsd + results[1].costUsd).toBeCloseTo(tallyOf(provider.calls), 9);
});

test('a provider that bills every error, timeout and killed call stays within the budget', async ({
  workspace,
  serve,
}) => {
  const provider = await serve((call, n) => [answer, () => refusal(500, 'Oops'), never][n % 3](call));
  const flags = [
    ...PRICED,
    '--budget',
    '3',
    '--timeout',
    '1',
    '--concurrency',
    '4',
    '--samples',
    '20',
    '--generate-only',
  ];
  let command = workspace.start(['run', writeAddingSuite(workspace, 3), ...provider.flags, ...flags]);
  let run = null;
  for (const calls of [5, 12, 20]) {
    await expect.poll(() => provider.calls.length, SOON).toBeGreaterThanOrEqual(calls);
    command.child.kill('SIGKILL');
    await command.ended;
    run ??= await workspace.lastRun();
    command = workspace.start(['resume', run, '--json']);
  }
  const [result] = JSON.parse((await command.ended).stdout).results;

  expect(result.ungradedReasons.budget).toBeGreaterThan(0);
  expect(tallyOf(provider.calls)).toBeLessThanOrEqual(result.costUsd + result.unknownCostUsd);
  expect(result.costUsd + result.unknownCostUsd).toBeLessThanOrEqual(3);
  expect(result.costUsd + result.unknownCostUsd).toBeGreaterThan(2.85);
});

test('with a budget a cap is always sent, and a reply with no usage stays charged', async ({ workspace, serve }) => {
  const provider = await serve(({ prompt }) => completion(rightReply(prompt), { usage: null }));
  const flags = ['--price', '0.001,100', '--budget', '4'];
  const { value } = await workspace.json(['run', writeAddingSuite(workspace, 3), ...provider.flags, ...flags]);
  expect(provider.calls.map(({ body }) => body.max_tokens)).toEqual([16_384, 16_384]);
  expect(value.results[0]).toMatchObject({ passed: 2, costUsd: null, unknownCostUsd: expect.closeTo(2 * 1.6384, 4) });
});

test('a server that ignores the cap is not called again', async ({ workspace, serve }) => {
  const provider = await serve(({ prompt }) =>
    completion(rightReply(prompt), { usage: { prompt_tokens: 9, completion_tokens: 5000 } }),
  );
  const flags = [...PRICED, '--budget', '0.4', '--concurrency', '1'];
  const { value } = await workspace.json(['run', writeAddingSuite(workspace, 3), ...provider.flags, ...flags]);
  expect(provider.calls).toHaveLength(1);
  expect(value.results[0]).toMatchObject({ passed: 1, stopped: expect.stringContaining('the budget cannot be kept') });
  expect((await workspace.proctor(['status', value.run])).stdout).toContain('budget $0.40 EXCEEDED');
});

test('--price for a local model leaves a vendor’s price alone', async ({ workspace }) => {
  const models = ['--model', 'openai/gpt-4.1', '--model', 'compatible/m', '--base-url', 'http://127.0.0.1:9/v1'];
  const { value } = await workspace.json(['run', 'starter', ...models, '--price', '0', '--dry-run']);
  expect(value.estimates.map(({ costUsd }) => costUsd > 0)).toEqual([true, false]);
});
