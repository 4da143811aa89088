import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** Where a real benchmark is checked out, such as `checkoutOf('ResearchCodeBench')`. */
export function checkoutOf(repository: string) {
  const parent = process.env.PROCTOR_BENCHMARKS;
  if (!parent) throw new Error(`Set PROCTOR_BENCHMARKS to a folder that holds a clone of ${repository}.`);
  const folder = resolve(parent, repository);
  if (!existsSync(folder)) throw new Error(`${folder} is missing. Clone ${repository} there.`);
  return folder;
}
