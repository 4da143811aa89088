import { createHash } from 'node:crypto';
import { cpus } from 'node:os';
import type { Layout } from '../../src/core/layout.ts';
import type { Blobs } from '../../src/core/ports.ts';
import { findBlobJson, readBlob, readBlobText } from '../../src/core/read-blob.ts';
import type { Judgement } from '../../src/core/verdict.ts';
import { PROCTOR_VERSION } from '../../src/package-root.ts';
import type { SandboxPool } from './sandbox-pool.ts';
import type { SandboxResult } from './sandbox-protocol.ts';
import { runTests } from './tests-grader.ts';

/** An answer may take this many times the reference's CPU time, even where that is above the task's limit. */
const REFERENCE_TIMES = 5;
const OUTPUT_MB = 8;

export interface TaskExecution {
  judgement: Judgement;
  execution: SandboxResult;
  environment: string;
  confined: boolean;
}

/** What a passing run of the reference teaches about a task on this kind of machine. */
interface Calibration {
  tests: string[];
  cpuSeconds: number;
}

export class ReferenceFailed extends Error {}

/** Runs code against a run's tasks, with limits calibrated on each task's reference. */
export class TaskRunner {
  readonly #blobs: Blobs;
  readonly #layout: Layout;
  readonly #pool: SandboxPool;
  readonly #cpuModel = cpus()[0]?.model;
  #lastFiles: { source: object; files: Promise<Record<string, Uint8Array>> } | null = null;

  constructor(blobs: Blobs, layout: Layout, pool: SandboxPool) {
    this.#blobs = blobs;
    this.#layout = layout;
    this.#pool = pool;
  }

  async runAnswer(position: number, code: string): Promise<TaskExecution> {
    const { tests, cpuSeconds } = await this.calibrate(position);
    const limit = Math.max(this.#layout.taskAt(position).task.limits.cpuSeconds, REFERENCE_TIMES * cpuSeconds);
    return this.#run(position, code, limit, tests);
  }

  /** Only a pass is cached, so that a mended environment takes effect at once. */
  async calibrate(position: number): Promise<Calibration> {
    const { task, suite } = this.#layout.taskAt(position);
    const { environment, confined } = await this.#pool.get(task.environment);
    const { suites, seed } = this.#layout.plan;
    const machine = [PROCTOR_VERSION, environment, confined, this.#cpuModel];
    const identity = JSON.stringify([suites[suite]?.snapshot, task.id, seed, machine]);
    const key = `checks/${createHash('sha256').update(identity).digest('hex')}.json`;
    const cached = await findBlobJson<Calibration>(this.#blobs, key);
    if (cached) return cached;
    const calibration = await this.runReference(position);
    await this.#blobs.put(key, JSON.stringify(calibration));
    return calibration;
  }

  /** Throws `ReferenceFailed` unless it passes. */
  async runReference(position: number): Promise<Calibration> {
    const { task } = this.#layout.taskAt(position);
    const code = await readBlobText(this.#blobs, task.reference.key);
    const cpuSeconds = REFERENCE_TIMES * task.limits.cpuSeconds;
    const { judgement, execution, tests } = await this.#run(position, code, cpuSeconds, null);
    if (judgement.outcome !== 'passed') {
      throw new ReferenceFailed(`Its reference does not pass here (${judgement.reason}): ${judgement.detail}`);
    }
    return { tests, cpuSeconds: execution.cpuSeconds };
  }

  async #run(
    position: number,
    code: string,
    cpuSeconds: number,
    expectedTests: string[] | null,
  ): Promise<TaskExecution & { tests: string[] }> {
    const { task } = this.#layout.taskAt(position);
    const { before, after } = task.grader.answer;
    const answer = {
      ...task.grader.answer,
      before: await readBlobText(this.#blobs, before.key),
      after: await readBlobText(this.#blobs, after.key),
    };
    const files = await this.#filesOf(position);
    const limits = { ...task.limits, cpuSeconds, wallSeconds: 2 * cpuSeconds, outputMb: OUTPUT_MB };
    const { seed } = this.#layout.plan;
    const input = { grader: { ...task.grader, answer }, files, code, seed, limits, expectedTests };
    return this.#pool.use(task.environment, async ({ sandbox, environment, confined }) => ({
      ...(await runTests(sandbox, input)),
      environment,
      confined,
    }));
  }

  /** Neighbouring tasks mostly share their files, so the last set is kept. */
  #filesOf(position: number): Promise<Record<string, Uint8Array>> {
    const { snapshot, task } = this.#layout.taskAt(position);
    const source = snapshot.fileSets[task.grader.fileSet] ?? {};
    if (this.#lastFiles?.source !== source) {
      const reads = Object.entries(source).map(async ([path, { key }]) => [path, await readBlob(this.#blobs, key)]);
      this.#lastFiles = { source, files: Promise.all(reads).then(Object.fromEntries) };
    }
    return this.#lastFiles.files;
  }
}
