import { setTimeout as sleep } from 'node:timers/promises';
import type { Unlock } from '../backends/local/file-lock.ts';
import { type Home, openHome } from '../backends/local/home.ts';
import { InputError } from '../core/errors.ts';
import { Layout } from '../core/layout.ts';
import type { Run } from '../core/run.ts';
import { requireRun } from '../core/update-run.ts';

const LOCK_TRIES = 10;

export async function openRun(id: string): Promise<{ home: Home; run: Run; layout: Layout }> {
  const home = openHome();
  const run = await requireRun(home.store, id);
  return { home, run, layout: await Layout.load(home.blobs, id) };
}

/** Whether some command is driving the run now. */
export function isAttended(home: Home, run: Run): boolean {
  if (run.phase === 'ended') return false;
  const unlock = home.lockRun(run.id);
  unlock?.();
  return !unlock;
}

export async function withRunLock<T>(home: Home, id: string, work: () => Promise<T>): Promise<T> {
  let unlock: Unlock | null = home.lockRun(id);
  // `isAttended` in another command holds the lock for a moment.
  for (let tries = 1; !unlock && tries < LOCK_TRIES; tries++) unlock = await sleep(100).then(() => home.lockRun(id));
  if (!unlock) {
    throw new InputError(`Another command is working on run ${id}. Wait for it, or stop it with: proctor cancel ${id}`);
  }
  try {
    return await work();
  } finally {
    unlock();
  }
}

/** The position of a run's model, by name. */
export function modelNamed(run: Run, name: string): number {
  const names = run.models.map((model) => model.name);
  if (names.includes(name)) return names.indexOf(name);
  throw new InputError(`Run ${run.id} has no model "${name}". Use ${names.join(' or ')}.`);
}
