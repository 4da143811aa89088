import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rename, symlink } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { findPython } from '../../src/python/find-python.ts';
import { researchcodebench } from '../../tasks/researchcodebench/index.ts';
import { MINI_FILES, MINI_PUBLISHED, MINI_WEIGHTS } from '../support/mini-researchcodebench.ts';
import { scratchCheckout } from './scratch-checkout.ts';

const REQUEST = 'One part of this program is gone:\n';
const CLOSING = '\nSend that part alone, in a python fence, {indented} to fit.\n';

async function readTask(id: string) {
  const { tasks } = await (await scratchCheckout()).read();
  return tasks.find((task) => task.id === id);
}

test('every pair of tags in an annotated file is a task, weighed by its lines of code', async () => {
  const content = await (await scratchCheckout()).read();
  expect(content.tasks.map(({ id, weight }) => [id, weight])).toEqual(Object.entries(MINI_WEIGHTS));
  expect(content).toMatchObject({ headline: 'scaledPassRate', cluster: 'group', settings: { temperature: 0 } });
  expect(content.tasks[3]).toMatchObject({
    group: 'momentum',
    date: '2025-02-20',
    reference: '        self.velocity = DECAY * self.velocity + gradient\n',
    grader: { fileSet: 'momentum', answer: { file: 'optim/momentum.py', indent: 8, defines: [] }, referenceFiles: [] },
    limits: { cpuSeconds: 60 },
    unavailable: null,
  });
  expect(content.tasks[0].grader.referenceFiles).toEqual(['softmax_ref.py']);
});

test('the reference goes back between its tags to give the original file', async () => {
  for (const { group, reference, grader } of (await (await scratchCheckout()).read()).tasks) {
    const { file, before, after } = grader.answer;
    expect(before + reference + after).toBe(MINI_FILES[`pset/${group}/${file}`]);
    expect(before).toMatch(/<paper2code name=".*">\n$/);
    expect(after).toMatch(/^ *# <\/paper2code/);
  }
});

test('a prompt hides the snippet with its children, and a long paper is its prefix', async () => {
  const rest = `import math\n\n\ndef softmax(scores):\n    # GAP: whole softmax\n\n    # Size: 4\n${CLOSING}`;
  expect((await readTask('softmax/whole softmax')).prompts).toEqual({
    default: { prefix: `Read this article.\n${MINI_FILES['pset/softmax/paper2code_paper.tex']}\n${REQUEST}`, rest },
    'no-paper': { prefix: null, rest: `No article this time.\n${REQUEST}${rest}` },
  });
});

test('a prompt keeps other snippets without their tags, and runs the lines of a context file together', async () => {
  expect((await readTask('momentum/velocity')).prompts.default).toEqual({
    prefix: null,
    rest: `Read this article.
Decay the velocity, add the gradient, and step against the result.

${REQUEST}## optim/settings.py

DECAY = 0.5RATE = 0.1

from optim.settings import DECAY, RATE


class Momentum:
    def __init__(self):
        self.velocity = 0.0

    def step(self, weight, gradient):
        # GAP: velocity

        # Size: 1

        weight -= RATE * self.velocity
        return weight${CLOSING}`,
  });
});

test('braces and dollars in a name or a paper stay text', async () => {
  const checkout = await scratchCheckout();
  await checkout.replace('pset/standardise/moments.py', '"mean"', '"{num_lines} $$&"');
  await checkout.write('pset/standardise/paper2code_paper.tex', "{masked_code_str} $'");
  const { rest } = (await checkout.read()).tasks[5].prompts.default;
  expect(rest).toContain("Read this article.\n{masked_code_str} $'\n");
  expect(rest).toContain('# GAP: {num_lines} $&\n');
});

test("each task's test passes with the reference and fails without it", async () => {
  const checkout = await scratchCheckout();
  const { tasks, fileSets } = await checkout.read();
  const python = (await findPython()).executable;
  for (const { id, reference, grader } of tasks) {
    const { file, before, after } = grader.answer;
    const passes = async (answer: string) => {
      const files = { ...fileSets[grader.fileSet], [file]: before + answer + after };
      for (const [path, text] of Object.entries(files)) await checkout.write(`../run/${path}`, text);
      const run = spawnSync(python, ['-B', '-S', grader.testFile], { cwd: checkout.path('../run'), encoding: 'utf8' });
      return researchcodebench.upstream.passed({ ...run, exitCode: run.status });
    };
    expect([id, await passes(reference), await passes('')]).toEqual([id, true, false]);
  }
});

test('a file set leaves out the paper, bytecode and git, and keeps binary files as they are', async () => {
  const checkout = await scratchCheckout();
  for (const path of ['.git/HEAD', 'optim/__pycache__/momentum.cpython-311.pyc', 'optim/momentum.pyc']) {
    await checkout.write(`pset/momentum/${path}`, 'an answer');
  }
  await checkout.write('pset/momentum/zeros.bin', '\0\r\n');
  await checkout.write('pset/momentum/high.bin', Buffer.from([0xff, 0x0d, 0x0a]));
  await symlink('../softmax/softmax.py', checkout.path('pset/momentum/linked.py'));
  expect((await checkout.read()).fileSets.momentum).toEqual({
    'high.bin': { path: checkout.path('pset/momentum/high.bin') },
    'zeros.bin': { path: checkout.path('pset/momentum/zeros.bin') },
    'linked.py': MINI_FILES['pset/softmax/softmax.py'],
    'optim/momentum.py': MINI_FILES['pset/momentum/optim/momentum.py'],
    'optim/settings.py': MINI_FILES['pset/momentum/optim/settings.py'],
    'paper2code_test.py': MINI_FILES['pset/momentum/paper2code_test.py'],
  });
});

test('CRLF, BOMs and a link to the checkout change nothing', async () => {
  const checkout = await scratchCheckout();
  const clean = await checkout.read();
  for (const [path, text] of Object.entries(MINI_FILES))
    await checkout.write(path, `\ufeff${text.replaceAll('\n', '\r\n')}`);
  await symlink(checkout.path('.'), checkout.path('../link'));
  expect(await researchcodebench.read(checkout.path('../link'))).toEqual(clean);
});

test("none of the checkout's code runs", async () => {
  const checkout = await scratchCheckout();
  const marker = checkout.path('../ran');
  for (const [path, text] of Object.entries(MINI_FILES)) {
    if (path.endsWith('.py')) await checkout.write(path, `open(${JSON.stringify(marker)}, "w")\n${text}`);
  }
  expect((await checkout.read()).tasks).toHaveLength(8);
  expect(existsSync(marker)).toBe(false);
});

test('published verdicts cover the tasks that are unchanged, and are null without the file', async () => {
  const checkout = await scratchCheckout();
  const verdictsOn = (ids: string[]) =>
    Object.fromEntries(
      Object.entries(MINI_PUBLISHED).map(([model, passes]) => [
        model,
        Object.fromEntries(ids.map((id) => [id, passes.includes(id)])),
      ]),
    );
  const ids = Object.keys(MINI_WEIGHTS);
  expect(JSON.parse((await checkout.read()).published)).toEqual(verdictsOn(ids));
  await checkout.replace('pset/standardise/moments.py', '    mean = sum', '    assert values\n    mean = sum');
  expect(JSON.parse((await checkout.read()).published)).toEqual(
    verdictsOn(ids.filter((id) => id !== 'standardise/mean')),
  );
  await checkout.remove('outputs');
  expect((await checkout.read()).published).toBeNull();
});

test('a paper that is known not to pass is imported, and marked unavailable', async () => {
  const checkout = await scratchCheckout();
  await rename(checkout.path('pset/momentum'), checkout.path('pset/REPA-E'));
  await checkout.replace('pset/papers.yaml', 'id: momentum', 'id: REPA-E');
  const unavailable = (await checkout.read()).tasks.filter((task) => task.unavailable);
  expect(unavailable.map(({ id }) => id)).toEqual(['REPA-E/velocity', 'REPA-E/step, then return']);
});
