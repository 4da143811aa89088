import type { Attempt } from './attempt.ts';
import { planKey, runFolder } from './blob-keys.ts';
import { InputError } from './errors.ts';
import type { Layout } from './layout.ts';
import type { Storage, Store } from './ports.ts';
import type { Run } from './run.ts';
import { settleLostCall } from './step-calls.ts';
import { updateRun } from './update-run.ts';

export async function createRun(
  { store, blobs }: Storage,
  { plan, snapshots }: Layout,
  start: Pick<Run, 'id' | 'createdAt' | 'budgetUsd'>,
): Promise<void> {
  await blobs.put(planKey(start.id), JSON.stringify(plan));
  const run: Run = {
    ...start,
    version: 0,
    suites: snapshots.map(({ name }) => name),
    models: plan.models.map(({ name }) => ({
      name,
      adaptations: [],
      stopped: null,
      lastReplyAt: null,
      failedBeforeReply: 0,
    })),
    regradeOf: plan.regradeOf,
    priced: plan.regradeOf !== null || plan.models.every((model) => model.kind !== 'live' || model.price),
    phase: 'checking',
    stop: null,
    checks: null,
    unavailable: null,
    cursor: 0,
    closed: { passed: 0, failed: 0, ungraded: 0, unanswered: 0, chargedUsd: 0 },
    whole: false,
    warmPrefixes: [],
  };
  if (!(await store.commit({ run }))) throw new Error(`A run "${start.id}" exists already. Try again.`);
}

/** Lets `advance` go over the run again, reopening whatever is ungraded. */
export function resumeRun(store: Store, id: string, budgetUsd?: number): Promise<void> {
  return updateRun(store, id, (run) => ({
    ...run,
    budgetUsd: raisedBudget(run, budgetUsd),
    models: run.models.map((model) => ({ ...model, stopped: null, failedBeforeReply: 0 })),
    phase: 'checking',
    stop: null,
    checks: null,
    cursor: 0,
    warmPrefixes: [],
  }));
}

function raisedBudget({ id, budgetUsd }: Run, asked: number | undefined): number | null {
  if (asked === undefined) return budgetUsd;
  if (budgetUsd === null) {
    throw new InputError(
      `Run ${id} began with no budget, so its calls have no output cap. Resume it without --budget.`,
    );
  }
  if (asked < budgetUsd) {
    throw new InputError(`--budget is the total for the run, and can only be raised. Give at least ${budgetUsd}.`);
  }
  return asked;
}

export function cancelRun(store: Store, id: string): Promise<void> {
  return updateRun(store, id, (run) => (run.phase === 'ended' ? run : { ...run, stop: 'cancelled' }));
}

/** Takes back work at once, with no wait for leases. Only for a caller that knows that no process holds any. */
export async function reclaimWork({ store, blobs }: Storage, layout: Layout, id: string): Promise<void> {
  const reclaim = async (attempt: Attempt): Promise<Attempt | null> => {
    if (attempt.stage === 'queued') return { ...attempt, stage: 'reserved', dueAt: 0 };
    if (attempt.stage === 'grading') return { ...attempt, stage: 'replied', shard: null };
    if (attempt.stage !== 'calling') return null;
    return settleLostCall(blobs, layout, { ...attempt, failures: 0 }, 0);
  };
  for (const attempt of await store.openAttempts(id)) {
    const reclaimed = await reclaim(attempt);
    if (reclaimed) await store.commit({ attempts: [reclaimed] });
  }
}

export async function deleteRun({ store, blobs }: Storage, id: string): Promise<void> {
  const dependents = (await store.listRuns()).filter(({ regradeOf }) => regradeOf === id).map((run) => run.id);
  if (dependents.length) {
    throw new InputError(`Run ${id} holds the replies of ${dependents.join(' and ')}. Remove that first.`);
  }
  await store.deleteRun(id);
  await blobs.deleteFolder(runFolder(id));
}
