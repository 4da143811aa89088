import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { adder, fenced, numberIn, rightReply, writeAddingSuite } from '../support/adding-suite.ts';
import { test } from '../support/cli-test.ts';
import { completion, refusal } from '../support/provider.ts';

test('drafts are never run; a cut-off reply is truncated, billed once, and its share is shown', async ({
  workspace,
  serve,
}) => {
  const replies = [
    completion(`<think>\n${fenced(adder(9))}\n</think>\n${fenced(adder(0))}`),
    completion(`<think>\n${fenced(adder(1))}\n</think>\nI cannot say.`),
    completion(fenced(adder(2)), { finish: 'length' }),
    completion(null, { finish: 'length' }),
    completion(null),
  ];
  const provider = await serve(({ prompt }) => replies[numberIn(prompt)]);
  const { code, stdout } = await workspace.proctor([
    'run',
    writeAddingSuite(workspace, 5),
    ...provider.flags,
    '--price',
    '1000,1000',
  ]);

  const rows = await workspace.rows(await workspace.lastRun());
  expect(rows.map(({ reason }) => reason)).toEqual([null, 'no_code', 'truncated', 'truncated', 'no_code']);
  expect(rows.map(({ seconds }) => seconds !== null)).toEqual([true, false, false, false, false]);
  expect(rows.map(({ costUsd }) => costUsd)).toEqual(Array(5).fill(0.15));
  expect(provider.calls).toHaveLength(5);
  expect(stdout).toMatch(/20\.0% \[.*5 of 5 graded.*2 \(40\.0%\) +\$0\.75/);
  expect(code).toBe(0);
});

test('a rejected setting is dropped with one warning, and the record shows what was sent', async ({
  workspace,
  serve,
}) => {
  const provider = await serve(({ body, prompt }) =>
    'temperature' in body ? refusal(400, "Unsupported parameter: 'temperature'") : completion(rightReply(prompt)),
  );
  const { value, stderr } = await workspace.json([
    'run',
    writeAddingSuite(workspace, 6),
    ...provider.flags,
    '--concurrency',
    '2',
  ]);
  expect(value.results[0]).toMatchObject({ passed: 6, settings: { temperature: null } });
  expect(stderr.match(/without a temperature/g)).toHaveLength(1);
  expect(provider.calls.filter(({ body }) => 'temperature' in body).length).toBeLessThanOrEqual(2);
  expect((await workspace.rows(value.run)).map(({ settings }) => settings.temperature)).toEqual(Array(6).fill(null));
});

test('the room that one long prompt leaves does not cap the others', async ({ workspace, serve }) => {
  const tooLong =
    "This model's maximum context length is 1000 tokens. However, you requested 1400 tokens (900 in the messages, 500 in the completion).";
  const provider = await serve(({ body, prompt }) =>
    numberIn(prompt) === 0 && body.max_tokens > 100 ? refusal(400, tooLong) : completion(rightReply(prompt)),
  );
  const flags = ['--max-tokens', '500', '--concurrency', '1', '--generate-only'];
  const { value } = await workspace.json(['run', writeAddingSuite(workspace, 3), ...provider.flags, ...flags]);
  expect((await workspace.rows(value.run)).map(({ settings }) => settings.maxTokens)).toEqual([100, 500, 500]);
});

test('a 429 with Retry-After holds back every model of that provider', async ({ workspace, serve }) => {
  const provider = await serve(({ prompt }, call) =>
    call === 1 ? refusal(429, 'Slow down', { headers: { 'retry-after': '1' } }) : completion(rightReply(prompt)),
  );
  const flags = ['--model', 'compatible/other', '--concurrency', '1'];
  const { value } = await workspace.json(['run', writeAddingSuite(workspace, 2), ...provider.flags, ...flags]);
  expect(value.results.map(({ passed }) => passed)).toEqual([2, 2]);
  expect(provider.calls).toHaveLength(5);
  expect(provider.calls[1].at - provider.calls[0].at).toBeGreaterThanOrEqual(1000);
});

test('concurrency settles near what the provider allows', async ({ workspace, serve }) => {
  let accepted = 0;
  const provider = await serve(async () => {
    if (accepted >= 5) return refusal(429, 'Too many at once');
    accepted += 1;
    await sleep(50);
    accepted -= 1;
    return completion('');
  });
  const { value } = await workspace.json([
    'run',
    writeAddingSuite(workspace, 1),
    ...provider.flags,
    '--samples',
    '100',
    '--generate-only',
  ]);
  expect(value.status).toBe('completed');
  expect(provider.calls.length - 100).toBeLessThan(40);
});

test.for([
  ['a spent quota', refusal(429, 'You exceeded your current quota', { code: 'insufficient_quota' })],
  ['a bad key', refusal(401, 'Incorrect API key')],
])('%s stops that model at once, and the run can be resumed', async ([, response], { workspace, serve }) => {
  const provider = await serve(({ body, prompt }) =>
    body.model === 'm' && numberIn(prompt) >= 2 ? response : completion(rightReply(prompt)),
  );
  const flags = ['--model', 'compatible/other', '--concurrency', '1'];
  const { code, stdout } = await workspace.proctor([
    'run',
    writeAddingSuite(workspace, 10),
    ...provider.flags,
    ...flags,
  ]);
  const run = await workspace.lastRun();

  expect(code).toBe(1);
  expect(provider.calls.filter(({ body }) => body.model === 'm')).toHaveLength(3);
  expect(stdout).toMatch(/compatible\/m .* 2 of 10 graded/);
  expect(stdout).toContain('compatible/m: INCOMPLETE, 8 ungraded: 8 provider_error');
  expect(stdout).toMatch(/compatible\/other .* 10 of 10 graded/);
  expect(stdout).toContain(`proctor resume ${run}`);

  provider.script = ({ prompt }) => completion(rightReply(prompt));
  const resumed = await workspace.json(['resume', run]);
  expect(resumed).toMatchObject({ code: 0, value: { results: [{ passed: 10, stopped: null }, { passed: 10 }] } });
  expect(provider.calls).toHaveLength(21);
});

test('a model that has never answered is not tried on every task', async ({ workspace, serve }) => {
  const provider = await serve(() => refusal(422, 'No such route'));
  const flags = ['--samples', '1000', '--concurrency', '1', '--generate-only'];
  const { value } = await workspace.json(['run', writeAddingSuite(workspace, 1), ...provider.flags, ...flags]);
  expect(value.results[0]).toMatchObject({ ungraded: 1000, stopped: expect.stringContaining('No such route') });
  expect(provider.calls.length).toBeLessThanOrEqual(256);
});

test('a key that the provider echoes is in no output, record or sandbox', async ({ workspace, serve }) => {
  const key = 'sk-test-7f3a9c2e5b8d4f6a1c0e';
  const snoop = 'import os\nprint(dict(os.environ))\nprint(open("/proc/self/environ").read())';
  const provider = await serve(({ prompt, headers }) =>
    numberIn(prompt) === 0
      ? completion(`${headers.authorization}\n${fenced(snoop)}`)
      : refusal(401, `Bad key: ${headers.authorization}`),
  );
  const outputs = [
    await workspace.proctor(['run', writeAddingSuite(workspace, 2), ...provider.flags], { PROCTOR_API_KEY: key }),
  ];
  const run = await workspace.lastRun();
  for (const args of [
    ['status', run],
    ['export', run],
    ['show', run, 'add-1'],
    ['show', run, 'add-0'],
  ])
    outputs.push(await workspace.proctor(args));

  expect(provider.calls[0].headers.authorization).toBe(`Bearer ${key}`);
  expect(outputs[0].stderr).toContain('Bad key');
  expect(outputs.at(-1).stdout).toContain("'HOME'");
  expect(JSON.stringify(outputs) + workspace.storedText()).not.toContain(key);
});

test('an hour’s Retry-After stops that model, and does not hold up its neighbour', async ({ workspace, serve }) => {
  const later = refusal(429, 'Later', { headers: { 'retry-after': '3600' } });
  const provider = await serve(({ body }) => (body.model === 'm' ? later : completion('')));
  const flags = ['--model', 'compatible/other', '--concurrency', '1', '--generate-only'];
  const { value } = await workspace.json(['run', writeAddingSuite(workspace, 3), ...provider.flags, ...flags]);
  expect(value.results.map(({ unanswered }) => unanswered)).toEqual([3, 0]);
});

test('resume takes a key that was forgotten, and a longer timeout', async ({ workspace, serve }) => {
  const provider = await serve(({ headers }) =>
    headers.authorization ? sleep(1500, completion('')) : refusal(401, 'No key'),
  );
  const flags = ['--timeout', '1', '--generate-only'];
  const { value, stderr } = await workspace.json(['run', writeAddingSuite(workspace, 1), ...provider.flags, ...flags]);
  expect(stderr).toContain('PROCTOR_API_KEY');
  const resumed = await workspace.json(['resume', value.run, '--timeout', '60'], {
    PROCTOR_API_KEY: 'k-0123456789abcdef',
  });
  expect([resumed.value.status, provider.calls.length]).toEqual(['completed', 2]);
});
