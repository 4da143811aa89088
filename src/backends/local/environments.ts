import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { lockFileOf } from '../../python/environment-files.ts';
import { findPython, type Python } from '../../python/find-python.ts';
import { waitForLock } from './file-lock.ts';

export interface LocalEnvironment {
  /** Changes with the lock file and the Python version. */
  id: string;
  folder: string;
  python: string;
  built: boolean;
}

/** Where an environment is, or would be built. */
export function locateEnvironment(name: string, cache: string, base: Python): LocalEnvironment {
  const lock = createHash('sha256')
    .update(readFileSync(lockFileOf(name)))
    .digest('hex');
  const id = `${name}-py${base.version}-${lock.slice(0, 12)}`;
  const folder = join(cache, 'environments', id);
  const python = join(folder, 'bin', 'python');
  return { id, folder, python, built: existsSync(join(folder, 'complete')) && existsSync(python) };
}

/** Builds the environment from its lock unless that is done. Several processes may ask at once. */
export async function ensureEnvironment(
  name: string,
  cache: string,
  say: (line: string) => void,
): Promise<LocalEnvironment> {
  const base = await findPython();
  const environment = locateEnvironment(name, cache, base);
  if (environment.built) return environment;

  const { folder, python } = environment;
  say(`Building the Python environment "${name}" in ${folder} (once).`);
  const unlock = await waitForLock(`${folder}.lock`);
  try {
    if (!locateEnvironment(name, cache, base).built) {
      await rm(folder, { recursive: true, force: true });
      const venvRemedy = 'Install the venv module (python3-venv on Debian and Ubuntu)';
      await runStep(base.executable, ['-I', '-m', 'venv', folder], venvRemedy, say);
      const install = ['-I', '-m', 'pip', 'install', '--no-deps', '--no-input', '-r', lockFileOf(name)];
      await runStep(python, install, 'Check the network, the free disk space and the settings of pip', say);
      await writeFile(join(folder, 'complete'), '');
    }
  } finally {
    unlock();
  }
  return { ...environment, built: true };
}

async function runStep(command: string, args: string[], remedy: string, say: (line: string) => void): Promise<void> {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  let tail: string[] = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on('line', (line) => {
      tail = [...tail.slice(-3), line];
      const step = line.match(/^(Collecting \S+|Installing collected packages)/)?.[1];
      if (step) say(`  ${step}`);
    });
  }
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(`python -m ${args[2]} failed: ${tail.join(' ').trim()} ${remedy}, then try again.`);
}
