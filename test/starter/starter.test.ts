import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/package-root.ts';
import { starter } from '../../tasks/starter/index.ts';
import { pythonOf } from '../support/environments.ts';
import { MISTAKES } from './mistakes.ts';

const python = await pythonOf('numpy');
const suite = await starter.read(starter.origin.folder);

function tryAnswers(tests, answers) {
  const output = execFileSync(python, ['-I', '-W', 'ignore', packagePath('test', 'starter', 'try_answers.py')], {
    input: JSON.stringify({ tests, answers }),
    env: { OPENBLAS_NUM_THREADS: '1' },
    encoding: 'utf8',
  });
  return JSON.parse(output);
}

test('every task folder is listed', () => {
  const folders = readdirSync(starter.origin.folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(suite.tasks.map(({ id }) => id)).toEqual(folders.map(({ name }) => name).sort());
  expect(suite).toMatchObject({ name: starter.name, headline: 'passRate' });
});

test.each(suite.tasks)('$id: the prompt declares what the tests import', ({ prompts, grader }) => {
  const imported = suite.fileSets[grader.fileSet][grader.testFile].match(/^from solution import (.+)$/m)[1].split(', ');
  const declared = [...prompts.default.rest.matchAll(/^(?:def|class) (\w+)/gm)].map((match) => match[1]);
  expect(declared).toEqual(grader.answer.defines);
  expect(imported.sort()).toEqual(declared.sort());
  expect(prompts.default.rest).toContain('one Python code block');
});

test.each(suite.tasks)(
  '$id: the reference passes, and each mistake fails an assertion',
  ({ id, reference, grader }) => {
    const mistakes = Object.entries(MISTAKES[id]);
    expect(mistakes.length).toBeGreaterThanOrEqual(3);
    const mutants = mistakes.map(([name, [right, wrong]]) => {
      expect(reference.split(right), `"${name}" applies in one place`).toHaveLength(2);
      return reference.replace(right, wrong);
    });

    const [original, ...results] = tryAnswers(suite.fileSets[grader.fileSet][grader.testFile], [reference, ...mutants]);
    expect(original).toMatchObject({ failures: [], errors: [] });
    expect(original.passes).toBeGreaterThan(0);
    expect(mistakes.filter((_, index) => results[index].failures.length === 0).map(([name]) => name)).toEqual([]);
  },
);
