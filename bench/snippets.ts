import { readFileSync } from 'node:fs';
import type { Source } from '../src/core/suite.ts';
import type { TestsGrader } from '../src/core/task.ts';
import { researchcodebench } from '../tasks/researchcodebench/index.ts';
import { checkoutOf } from '../test/conformance/checkouts.ts';

export interface Snippet {
  group: string;
  grader: TestsGrader<string>;
  reference: string;
  /** With the reference in place. */
  files: Record<string, string | Uint8Array>;
}

export async function availableSnippets(): Promise<Snippet[]> {
  const { tasks, fileSets } = await researchcodebench.read(checkoutOf('ResearchCodeBench'));
  const contentOf = (source: Source) => (typeof source === 'string' ? source : readFileSync(source.path));
  return tasks
    .filter(({ unavailable }) => !unavailable)
    .map((task) => {
      const [grader, reference] = [task.grader as TestsGrader<string>, task.reference as string];
      const { file, before, after } = grader.answer;
      const files = Object.entries(fileSets[grader.fileSet] ?? {}).map(([path, source]) => [path, contentOf(source)]);
      return {
        group: task.group,
        grader,
        reference,
        files: { ...Object.fromEntries(files), [file]: before + reference + after },
      };
    });
}
