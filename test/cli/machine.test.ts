import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { adder, fenced, rightReply, writeAddingSuite } from '../support/adding-suite.ts';
import { test } from '../support/cli-test.ts';
import { pythonOf } from '../support/environments.ts';
import { completion } from '../support/provider.ts';

const right = ({ prompt }) => completion(rightReply(prompt));

/** Gives the workspace a copy of the environment, which the test may then damage. Returns its site-packages. */
async function ownEnvironment(workspace) {
  const built = dirname(dirname(await pythonOf('numpy')));
  workspace.env.PROCTOR_CACHE = join(workspace.folder, 'cache');
  const copy = join(workspace.env.PROCTOR_CACHE, 'environments', basename(built));
  cpSync(built, copy, { recursive: true, verbatimSymlinks: true });
  return execFileSync(join(copy, 'bin/python'), ['-c', 'import site; print(site.getsitepackages()[0], end="")'], {
    encoding: 'utf8',
  });
}

test('a task whose reference fails is left out before any call, with the reason', async ({ workspace, serve }) => {
  const provider = await serve(right);
  const suite = writeAddingSuite(workspace, 3);
  workspace.write('adding/add-1/reference.py', `import a_package_that_is_missing\n${adder(1)}\n`);
  workspace.write('adding/add-2/reference.py', `open('labels.csv')\n${adder(2)}\n`);
  const { code, value } = await workspace.json(['run', suite, ...provider.flags]);

  expect(code).toBe(0);
  expect(value.unavailable).toMatchObject([
    { suite: 'adding', task: 'add-1', reason: expect.stringContaining('a_package_that_is_missing') },
    { suite: 'adding', task: 'add-2', reason: expect.stringContaining('labels.csv') },
  ]);
  expect(value.results[0]).toMatchObject({ attempts: 1, passed: 1, failed: 0, tasks: { graded: 1, inSuite: 3 } });
  expect(provider.calls).toHaveLength(1);
});

test('a broken environment costs nothing even with checks cached, and resume goes on once it is mended', async ({
  workspace,
  serve,
}) => {
  const provider = await serve(right);
  const packages = await ownEnvironment(workspace);
  const suite = writeAddingSuite(workspace, 2);
  await workspace.proctor(['run', suite, '--model', 'control/reference']);
  renameSync(join(packages, 'numpy'), join(packages, 'away'));

  const { code, value } = await workspace.json(['run', suite, ...provider.flags]);
  expect([code, value.status, value.unavailable.length, provider.calls.length]).toEqual([1, 'incomplete', 2, 0]);
  expect(value.results[0].metrics.passRate.value).toBeNull();
  expect(await workspace.proctor(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAILED +environment numpy/),
  });

  renameSync(join(packages, 'away'), join(packages, 'numpy'));
  expect((await workspace.json(['resume', value.run])).value).toMatchObject({
    unavailable: [],
    results: [{ passed: 2 }],
  });
});

test('a package that vanishes after the check is our fault; one that was never promised is the model’s', async ({
  workspace,
  serve,
}) => {
  const packages = await ownEnvironment(workspace);
  const install = () => workspace.write(join(packages, 'promised.py').slice(workspace.folder.length), '');
  const suite = writeAddingSuite(workspace, 2);
  workspace.write('adding/add-0/reference.py', `import promised\n${adder(0)}\n`);
  install();
  const provider = await serve(({ prompt }) => {
    rmSync(join(packages, 'promised.py'), { force: true });
    return completion(
      fenced(prompt.includes('adds 0') ? `import promised\n${adder(0)}` : `import invented\n${adder(1)}`),
    );
  });
  const { code, value } = await workspace.json(['run', suite, ...provider.flags]);
  expect(code).toBe(1);
  expect((await workspace.rows(value.run)).map(({ reason }) => reason)).toEqual(['infrastructure', 'error']);

  install();
  expect((await workspace.json(['resume', value.run])).value.results[0]).toMatchObject({
    passed: 1,
    failureClasses: { import: 1 },
  });
  expect(provider.calls).toHaveLength(2);
});

test('where the sandbox cannot hold, models are refused before any call, but controls run', async ({
  workspace,
  serve,
}) => {
  // This interpreter can start no fork server. The built environment, which has its own, still can.
  const real = await pythonOf('numpy');
  const wrapper = join(workspace.folder, 'python');
  const version = execFileSync(real, ['-c', 'import platform; print(platform.python_version())'], { encoding: 'utf8' });
  workspace.write(
    'python',
    `#!/bin/sh\n[ "$2" = -S ] && printf '%s\\n%s' "$0" "${version}" && exit\necho no Landlock here >&2\nexit 1\n`,
  );
  chmodSync(wrapper, 0o755);
  workspace.env.PROCTOR_PYTHON = wrapper;
  const provider = await serve(right);
  const args = ['run', writeAddingSuite(workspace, 1), ...provider.flags];

  const refused = await workspace.proctor(args);
  expect(refused).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no Landlock here[\s\S]*--generate-only.*--unsafe-no-sandbox/),
  });
  expect(provider.calls).toEqual([]);
  expect((await workspace.proctor(['run', './adding', '--model', 'control/reference'])).code).toBe(0);

  const { value } = await workspace.json([...args, '--unsafe-no-sandbox']);
  expect(value.unsafeNoSandbox).toBe(true);
  expect(await workspace.rows(value.run)).toMatchObject([{ outcome: 'passed', sandboxed: false }]);
  expect((await workspace.proctor(['status', value.run])).stdout).toContain('WITHOUT the sandbox');
});

test('an answer gets the time that its reference needs here, whatever the limit says', async ({ workspace }) => {
  const burning = (seconds) => `import time\nwhile time.process_time() < ${seconds}:\n    pass\n${adder(0)}\n`;
  const suite = writeAddingSuite(workspace, 1, '{limits: {cpuSeconds: 1}}');
  workspace.write('adding/add-0/reference.py', burning(0.6));
  workspace.writeReplay(
    'r.jsonl',
    [1.5, 60].map((seconds) => ({ task: 'add-0', reply: fenced(burning(seconds)) })),
  );
  const { value } = await workspace.json(['run', suite, '--model', 'replay/r.jsonl']);
  expect((await workspace.rows(value.run)).map(({ reason }) => reason)).toEqual([null, 'timeout']);
});

test('runaway answers end with the right reason, and their neighbours pass', async ({ workspace }) => {
  const answers = [
    ['import signal\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\nwhile True: pass', 'timeout'],
    ['import time\ntime.sleep(1000)', 'timeout'],
    ['while True: print("x" * 10000)', 'resource_limit'],
    ['import time\nkeep = [bytearray(b"x" * 2**24) for _ in range(64)]\ntime.sleep(1000)', 'resource_limit'],
    [
      'import time\nfor i in range(100):\n    open(f"f{i}", "wb").write(b"x" * 2**20)\ntime.sleep(1000)',
      'resource_limit',
    ],
    ['import os, time\nfor _ in range(200):\n    if os.fork() == 0: break\ntime.sleep(1000)', 'resource_limit'],
    ['import os\nos._exit(0)', 'rule_violation'],
  ];
  const lines = answers.flatMap(([code]) => [code, adder(0)]).map((code) => ({ task: 'add-0', reply: fenced(code) }));
  workspace.writeReplay('r.jsonl', lines);
  const suite = writeAddingSuite(workspace, 1, '{limits: {cpuSeconds: 2, memoryMb: 256, diskMb: 16, processes: 16}}');
  const { value } = await workspace.json(['run', suite, '--model', 'replay/r.jsonl']);
  expect((await workspace.rows(value.run)).map(({ reason }) => reason)).toEqual(
    answers.flatMap(([, reason]) => [reason, null]),
  );
});

test('a reply that one regrade had to leave out is graded by the next', async ({ workspace, serve }) => {
  const provider = await serve(right);
  const made = await workspace.json(['run', writeAddingSuite(workspace, 2), ...provider.flags, '--generate-only']);
  workspace.write('adding/add-1/test_solution.py', 'import a_package_that_is_missing\n');
  const first = (await workspace.json(['regrade', made.value.run])).value;
  writeAddingSuite(workspace, 2);
  const second = (await workspace.json(['regrade', first.run])).value;
  expect([first.results[0].passed, second.results[0].passed]).toEqual([1, 2]);
});
