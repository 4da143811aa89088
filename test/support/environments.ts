import { ensureEnvironment } from '../../src/backends/local/environments.ts';
import { packagePath } from '../../src/package-root.ts';

/** Tests share built environments, and keep them out of the user's own cache. */
export const TEST_CACHE = process.env.PROCTOR_CACHE ?? packagePath('.cache');

export async function pythonOf(environment: string) {
  return (await ensureEnvironment(environment, TEST_CACHE, console.error)).python;
}
