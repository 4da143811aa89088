import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { InputError } from '../core/errors.ts';
import { readSnapshot } from '../core/layout.ts';
import type { PlannedSuite } from '../core/plan.ts';
import type { Blobs } from '../core/ports.ts';
import { readVersioned } from '../core/read-blob.ts';
import type { Snapshot, Source, Suite, SuiteContent } from '../core/suite.ts';
import { readSuiteFolder } from './folder/read-suite-folder.ts';
import { storeSnapshot } from './store-snapshot.ts';
import { isGitUrl, withClone } from './with-clone.ts';

const ENTRY_FORMAT = 1;
const ENTRIES = 'suites';

/** What `add` leaves behind: the snapshot that a name now stands for. */
interface Entry {
  format: typeof ENTRY_FORMAT;
  name: string;
  snapshot: string;
}

export interface FoundSuite {
  planned: PlannedSuite;
  snapshot: Snapshot;
}

const entryKey = (name: string): string => `${ENTRIES}/${encodeURIComponent(name).slice(0, 200)}.json`;

/** Takes the name of a suite, or its folder, to a snapshot. */
export class Catalogue {
  readonly builtIn: Suite[];
  readonly #blobs: Blobs;
  readonly #say: (line: string) => void;

  constructor(blobs: Blobs, builtIn: Suite[], say: (line: string) => void) {
    this.builtIn = builtIn;
    this.#blobs = blobs;
    this.#say = say;
  }

  async added(): Promise<FoundSuite[]> {
    return Promise.all((await this.#blobs.list(ENTRIES)).map((key) => this.#readEntry(key)));
  }

  /** A folder, bundled or the user's, is read anew each time. A benchmark is imported once. */
  async find(source: string): Promise<FoundSuite> {
    const suite = this.#builtInNamed(source);
    if (suite && 'folder' in suite.origin) return this.#store(source, await suite.read(suite.origin.folder), suite);
    const folder = suite ? null : suiteFolderAt(source);
    if (folder) return this.#store(folder, await readSuiteFolder(folder), null);
    if (await this.#blobs.has(entryKey(source))) return this.#readEntry(entryKey(source));
    if (suite) return this.add(source);
    throw await this.#unknown(source);
  }

  /** Imports a suite, and makes its name stand for the result. */
  async add(source: string, from?: string): Promise<FoundSuite> {
    const suite = this.#builtInNamed(source);
    if (suite && 'folder' in suite.origin) {
      if (from) throw new InputError(`${source} comes with Proctor. To run a copy of it, name the copy's folder.`);
      return this.find(source);
    }
    const found = suite ? await this.#importBenchmark(suite, from) : await this.#importOwnSuite(source, from);
    const entry: Entry = { format: ENTRY_FORMAT, name: found.snapshot.name, snapshot: found.planned.snapshot };
    await this.#blobs.put(entryKey(entry.name), JSON.stringify(entry));
    return found;
  }

  async #importBenchmark(suite: Suite, from: string | undefined): Promise<FoundSuite> {
    const { name, origin } = suite;
    const read = async (folder: string) => this.#store(name, await suite.read(folder), suite);
    if (from && !isGitUrl(from)) return read(resolve(from));
    const { git, commit } = from ? { git: from, commit: 'HEAD' } : (origin as { git: string; commit: string });
    this.#say(`Fetching ${name} (${commit.slice(0, 12)}) from ${git}`);
    return withClone(git, commit, read);
  }

  async #importOwnSuite(source: string, from: string | undefined): Promise<FoundSuite> {
    const folder = suiteFolderAt(source);
    if (!folder) throw await this.#unknown(source);
    if (from) throw new InputError('--from is for a built-in benchmark. For your own suite, give only its folder.');
    const content = await readSuiteFolder(folder);
    if (this.#builtInNamed(content.name)) {
      throw new InputError(`${join(folder, 'suite.yaml')}: the name "${content.name}" is taken. Choose another.`);
    }
    return this.#store(content.name, content, null);
  }

  #builtInNamed(name: string): Suite | undefined {
    return this.builtIn.find((suite) => suite.name === name);
  }

  async #store(source: string, content: SuiteContent<Source>, suite: Suite | null): Promise<FoundSuite> {
    return this.#load({ source, snapshot: await storeSnapshot(this.#blobs, content, suite) });
  }

  async #readEntry(key: string): Promise<FoundSuite> {
    const { name, snapshot } = await readVersioned<Entry>(this.#blobs, key, ENTRY_FORMAT);
    return this.#load({ source: name, snapshot });
  }

  async #load(planned: PlannedSuite): Promise<FoundSuite> {
    return { planned, snapshot: await readSnapshot(this.#blobs, planned.snapshot) };
  }

  async #unknown(source: string): Promise<InputError> {
    if (existsSync(source) || isAbsolute(source) || source.startsWith('.')) {
      return new InputError(`There is no ${join(source, 'suite.yaml')}. Name a folder that holds a suite.yaml.`);
    }
    const names = new Set(
      [...this.builtIn, ...(await this.added()).map(({ snapshot }) => snapshot)].map((s) => s.name),
    );
    return new InputError(`Unknown suite "${source}". Use ${[...names].join(', ')}, or a folder with a suite.yaml.`);
  }
}

function suiteFolderAt(source: string): string | null {
  const folder = resolve(basename(source) === 'suite.yaml' ? dirname(source) : source);
  return existsSync(join(folder, 'suite.yaml')) ? folder : null;
}
