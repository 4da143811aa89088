import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// Resolved by the package's own name, so that it is the same from the sources and from the bundle.
const root = dirname(createRequire(import.meta.url).resolve('ml-proctor/package.json'));

export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}
