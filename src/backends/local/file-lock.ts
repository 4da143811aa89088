import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'libsql';

export type Unlock = () => void;

/** Takes the lock, or returns null. It is SQLite's, so the kernel frees it however its holder ends. */
export function tryLock(file: string): Unlock | null {
  mkdirSync(dirname(file), { recursive: true });
  const database = new Database(file, { timeout: 0 });
  try {
    database.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    return () => void database.close();
  } catch (error) {
    database.close();
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return null;
    throw error;
  }
}

export async function waitForLock(file: string): Promise<Unlock> {
  for (;;) {
    const unlock = tryLock(file);
    if (unlock) return unlock;
    await sleep(200);
  }
}
