import type { Attempt } from './attempt.ts';
import type { Run } from './run.ts';

/** The most attempts in one commit: with the run, well within a DynamoDB transaction. */
export const COMMIT_LIMIT = 48;

/** The truth about runs. Every read is strongly consistent. */
export interface Store {
  getRun(id: string): Promise<Run | null>;
  /** Newest first. */
  listRuns(): Promise<Run[]>;
  getAttempt(run: string, index: number): Promise<Attempt | null>;
  /** Attempts that are not closed, by index, at a cost that does not depend on the closed ones. */
  openAttempts(run: string): Promise<Attempt[]>;
  /** Stored attempts with `from <= index < to`, by index. */
  attemptsBetween(run: string, from: number, to: number): Promise<Attempt[]>;
  /** Writes every record with its version raised by one, or none if any stored version is not the one given. */
  commit(records: { run?: Run; attempts?: Attempt[] }): Promise<boolean>;
  deleteRun(id: string): Promise<void>;
}

export interface Blobs {
  /** All or nothing, and durable once it returns. */
  put(key: string, data: string | Uint8Array): Promise<void>;
  get(key: string): Promise<Uint8Array | null>;
  has(key: string): Promise<boolean>;
  /** The keys directly in `folder/`. */
  list(folder: string): Promise<string[]>;
  /** Deletes every key under `folder/`. */
  deleteFolder(folder: string): Promise<void>;
}

export interface Storage {
  store: Store;
  blobs: Blobs;
}

/** Prompts `generate` for an attempt. It may be lost, repeated or late. */
export interface CallMessage {
  run: string;
  index: number;
  /** Null for controls and replays, which call nobody. */
  provider: string | null;
}

export interface CallQueue {
  send(messages: CallMessage[]): Promise<void>;
}

/** Work for a worker. It may be lost or run twice. */
export interface Job {
  run: string;
  id: string;
  kind: 'check' | 'grade';
  /** Task positions to check, or attempt indexes to grade. */
  items: number[];
}

export interface Jobs {
  /** Items in one job, at most `COMMIT_LIMIT`. */
  readonly shardSize: number;
  submit(jobs: Job[]): Promise<void>;
  /** The ids of the run's jobs that are waiting or running. */
  alive(run: string): Promise<Set<string>>;
  stop(run: string): Promise<void>;
}

export interface Ports extends Storage {
  calls: CallQueue;
  jobs: Jobs;
  /** Milliseconds since the epoch. */
  now(): number;
  /** Attempts of one run that may be open at once. */
  window: number;
}
