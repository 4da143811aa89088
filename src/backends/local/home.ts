import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { InputError, messageOf } from '../../core/errors.ts';
import type { Storage } from '../../core/ports.ts';
import { FileBlobs } from './file-blobs.ts';
import { tryLock, type Unlock } from './file-lock.ts';
import { SqliteStore } from './sqlite-store.ts';

export interface Home extends Storage {
  folder: string;
  cache: string;
  /** Held by the one process that drives or changes a run. Null if another holds it. */
  lockRun(id: string): Unlock | null;
}

export function openHome(env: NodeJS.ProcessEnv = process.env): Home {
  const defaults = envPaths('proctor', { suffix: '' });
  const folder = resolve(env.PROCTOR_HOME || defaults.data);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new InputError(`Cannot keep state in ${folder}: ${messageOf(error)}. Set PROCTOR_HOME to a writable folder.`);
  }
  return {
    folder,
    cache: resolve(env.PROCTOR_CACHE || defaults.cache),
    store: new SqliteStore(join(folder, 'proctor.db')),
    blobs: new FileBlobs(folder),
    lockRun: (id) => tryLock(join(folder, 'runs', id, 'lock')),
  };
}
