import { join } from 'node:path';
import Database from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { openHome } from '../../src/backends/local/home.ts';
import { Workspace } from '../support/workspace.ts';
import { storageContract } from './storage-contract.ts';

function emptyHome() {
  const workspace = new Workspace();
  onTestFinished(() => workspace.remove());
  return openHome(workspace.env);
}

storageContract(emptyHome);

test('a home from a later Proctor is refused, not changed', () => {
  const { folder } = emptyHome();
  const database = new Database(join(folder, 'proctor.db'));
  database.exec('PRAGMA user_version = 99');
  expect(() => openHome({ PROCTOR_HOME: folder })).toThrow(/schema 99.*Upgrade Proctor/);
  expect(database.prepare('PRAGMA user_version').all()).toEqual([{ user_version: 99 }]);
});

test('a run has one lock holder at a time', () => {
  const home = emptyHome();
  const unlock = home.lockRun('a');
  expect(home.lockRun('a')).toBeNull();
  expect(home.lockRun('b')).not.toBeNull();
  unlock();
  expect(home.lockRun('a')).not.toBeNull();
});
