import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// Resolved by the package's own name, so that it is the same from the sources and from the bundle.
const require = createRequire(import.meta.url);
const manifest = require.resolve('ml-proctor/package.json');
const root = dirname(manifest);

export const PROCTOR_VERSION: string = require(manifest).version;

export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}
