import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { researchcodebench } from '../../tasks/researchcodebench/index.ts';
import { writeMiniCheckout } from '../support/mini-researchcodebench.ts';

/** A miniature checkout that lasts for one test. `path('..')` is the test's own, too. */
export async function scratchCheckout() {
  const parent = await realpath(await mkdtemp(join(tmpdir(), 'proctor-checkout-')));
  onTestFinished(() => rm(parent, { recursive: true }));
  const path = (relative: string) => join(parent, 'my checkout', relative);
  await writeMiniCheckout(path('.'));
  return {
    path,
    read: () => researchcodebench.read(path('.')),
    remove: (relative: string) => rm(path(relative), { recursive: true }),
    async write(relative: string, content: string | Buffer) {
      await mkdir(dirname(path(relative)), { recursive: true });
      await writeFile(path(relative), content);
    },
    async replace(relative: string, from: string, to: string) {
      const text = await readFile(path(relative), 'utf8');
      expect(text).toContain(from);
      await writeFile(path(relative), text.replaceAll(from, to));
    },
  };
}
