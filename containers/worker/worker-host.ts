import type { Storage } from '../../src/core/ports.ts';
import type { Suite } from '../../src/core/suite.ts';

/** What a backend gives the worker. */
export interface WorkerHost extends Storage {
  suites: Suite[];
  cores: number;
  /** Builds the environment if need be. `id` changes with what is installed. */
  environment(name: string): Promise<{ id: string; python: string }>;
}
