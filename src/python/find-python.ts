import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { InputError } from '../core/errors.ts';

export interface Python {
  executable: string;
  version: string;
}

// The locks are made and tested on 3.11, so it goes before newer ones.
const NAMES = ['python3.11', 'python3', 'python3.12', 'python3.13', 'python3.14', 'python'];
const DESCRIBE = 'import sys, platform; print(sys.executable); print(platform.python_version())';

/** `PROCTOR_PYTHON`, or else the first Python 3.11 or newer on the PATH. */
export async function findPython(): Promise<Python> {
  const chosen = process.env.PROCTOR_PYTHON;
  for (const name of chosen ? [chosen] : NAMES) {
    const answer = await promisify(execFile)(name, ['-I', '-S', '-c', DESCRIBE]).catch(() => null);
    const [executable = '', version = ''] = answer?.stdout.trim().split(/\r?\n/) ?? [];
    if (Number(version.match(/^3\.(\d+)/)?.[1]) >= 11) return { executable, version };
  }
  throw new InputError(
    chosen
      ? `PROCTOR_PYTHON is ${chosen}, which is not Python 3.11 or newer. Correct it, or unset it.`
      : 'No Python 3.11 or newer is on the PATH. Install one, or set PROCTOR_PYTHON to its interpreter.',
  );
}
