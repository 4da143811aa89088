import type { Layout } from './layout.ts';
import type { Storage } from './ports.ts';
import { type Result, ResultBuilder } from './result.ts';
import type { Run } from './run.ts';
import { runAttempts } from './run-attempts.ts';
import type { Unavailability } from './task.ts';

export type Status = 'checking' | 'running' | 'interrupted' | 'completed' | 'incomplete' | 'cancelled';

export interface Summary {
  run: string;
  status: Status;
  createdAt: string;
  proctorVersion: string;
  seed: number;
  budgetUsd: number | null;
  generateOnly: boolean;
  unsafeNoSandbox: boolean;
  regradeOf: string | null;
  unavailable: ({ suite: string; task: string } & Unavailability)[];
  results: Result[];
}

/** `attended` says whether anything is still driving the run. */
export async function summarize(storage: Storage, layout: Layout, run: Run, attended: boolean): Promise<Summary> {
  const { plan } = layout;
  const builders = plan.suites.map((_, suite) =>
    plan.models.map((_, model) => new ResultBuilder(layout, run, suite, model)),
  );
  for await (const placed of runAttempts(storage, layout, run))
    builders[placed.suite]?.[placed.slot.model]?.add(placed);
  const results = builders.flat().map((builder) => builder.build());

  const unavailable = [...(await layout.unavailable(storage.blobs, run))].sort(([a], [b]) => a - b);
  return {
    run: run.id,
    status: statusOf(run, attended, isWhole(results, layout)),
    createdAt: new Date(run.createdAt).toISOString(),
    proctorVersion: plan.proctorVersion,
    seed: plan.seed,
    budgetUsd: run.budgetUsd,
    generateOnly: plan.generateOnly,
    unsafeNoSandbox: plan.unsafeNoSandbox,
    regradeOf: plan.regradeOf,
    unavailable: unavailable.map(([position, why]) => {
      const { snapshot, task } = layout.taskAt(position);
      return { suite: snapshot.name, task: task.id, ...why };
    }),
    results,
  };
}

/** A suite with no available task has not been measured, even though nothing in it is ungraded. */
function isWhole(results: Result[], { plan, snapshots }: Layout): boolean {
  const done = (result: Result) => (plan.generateOnly ? result.unanswered : result.ungraded) === 0;
  const measured = (suite: string) => results.some((result) => result.suite === suite && result.attempts > 0);
  return results.every(done) && snapshots.every(({ name }) => measured(name));
}

function statusOf(run: Run, attended: boolean, whole: boolean): Status {
  if (run.phase !== 'ended') return attended ? run.phase : 'interrupted';
  if (whole) return 'completed';
  return run.stop === 'cancelled' ? 'cancelled' : 'incomplete';
}
