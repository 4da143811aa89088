import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { researchcodebench } from '../../tasks/researchcodebench/index.ts';
import { checkoutOf } from './checkouts.ts';

const checkout = checkoutOf('ResearchCodeBench');
const { tasks, fileSets, published } = await researchcodebench.read(checkout);
const textOf = (...path: string[]) => readFileSync(join(checkout, ...path), 'utf8');
const stats = JSON.parse(textOf('outputs/20llms_greedy/2025-05-12-17-13-20/overall_stats.json'));

const sizeOf = (some: typeof tasks) => ({
  papers: new Set(some.map(({ group }) => group)).size,
  snippets: some.length,
  lines: some.reduce((sum, { weight }) => sum + weight, 0),
});

test('the benchmark, its contamination-safe subset and its available part have the known sizes', () => {
  expect(sizeOf(tasks)).toEqual({ papers: 20, snippets: 212, lines: 1449 });
  expect(sizeOf(tasks.filter(({ date }) => date > '2025-01-01'))).toEqual({ papers: 13, snippets: 143, lines: 1054 });
  expect(sizeOf(tasks.filter(({ unavailable }) => !unavailable))).toEqual({ papers: 18, snippets: 191, lines: 1264 });
});

test('every snippet has its published name and line count', () => {
  const expected = Object.entries(stats.results).flatMap(([paper, { results }]) =>
    Object.entries(results.GPT_4_1.results).map(([name, [run]]) => [`${paper}/${name}`, run.snippet_code_line_count]),
  );
  expect(Object.fromEntries(tasks.map(({ id, weight }) => [id, weight]))).toEqual(Object.fromEntries(expected));
});

test("the imported verdicts give all 32 models' published scores", () => {
  const models = Object.entries(JSON.parse(published));
  expect(models).toHaveLength(32);
  for (const [model, verdicts] of models) {
    expect(Object.keys(verdicts)).toHaveLength(212);
    const { snippets, lines } = sizeOf(tasks.filter(({ id }) => verdicts[id]));
    expect((100 * snippets) / 212).toBeCloseTo(stats.overall_scores[model].task_rates.mean, 9);
    expect((100 * lines) / 1449).toBeCloseTo(stats.overall_scores[model].line_rates.mean, 9);
  }
});

test("each reference survives upstream's extraction, and gives back the original file", () => {
  for (const { group, reference, grader } of tasks) {
    const { file, before, after } = grader.answer;
    const answer = researchcodebench.upstream.extract(`\`\`\`python\n${reference}\`\`\``);
    expect(before + answer + after).toBe(textOf('pset', group, file));
  }
});

test('no file of a paper repeats a whole snippet unless it is a reference file or the test', () => {
  const linesOf = (text: string) => text.split('\n').map((line) => line.trim());
  for (const { id, reference, grader } of tasks) {
    const code = linesOf(reference).filter((line) => line && !line.startsWith('#'));
    const holdsCode = (lines: string[]) => code.every((line) => lines.includes(line));
    const holders = Object.entries(fileSets[grader.fileSet])
      .filter(([, source]) => typeof source === 'string' && holdsCode(linesOf(source)))
      .map(([path]) => path);
    expect([grader.answer.file, grader.testFile, ...grader.referenceFiles], id).toEqual(
      expect.arrayContaining(holders),
    );
    expect(holders).toContain(grader.answer.file);
  }
});

test("all 424 prompts are upstream's, byte for byte", () => {
  const hash = createHash('sha256');
  for (const { prompts } of tasks) {
    for (const { prefix, rest } of [prompts.default, prompts['no-paper']]) hash.update(`${prefix ?? ''}${rest}\0`);
  }
  // Taken from the messages that upstream's own code sends to a stub client, at the pinned commit.
  expect(hash.digest('hex')).toBe('8038546cfbdbce459bd2ade36f524f4f4a65d08cc4389a10ad01789e0bd40ae2');
});

test("a paper's snippets share one prefix", () => {
  const prefixes = new Set(tasks.map(({ prompts }) => prompts.default.prefix));
  expect(prefixes.size).toBe(20);
  expect(prefixes.has(null)).toBe(false);
});
