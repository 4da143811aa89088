import { checkResultKey } from './blob-keys.ts';
import type { UnavailableTasks } from './layout.ts';
import type { Job } from './ports.ts';
import { findBlobJson } from './read-blob.ts';
import type { CheckShard } from './run.ts';
import { type Change, MAX_JOB_TRIES, type RunState, type Step, SUBMIT_GRACE_MS } from './step.ts';

const WORKER_LOST = {
  reason: `The job that checks it ended early ${MAX_JOB_TRIES} times.`,
  remedy: 'Run "proctor doctor", then resume the run.',
};

/** Has every task's reference run before any model is called. A resumed run tries its unavailable tasks again. */
export const check: Step = async (state) => {
  const { ports, run, now } = state;
  if (run.stop) return { run: { ...run, phase: 'running', checks: null }, prompt: () => ports.jobs.stop(run.id) };

  const tasks = await tasksToCheck(state);
  if (!run.checks) {
    const shards = planShards(state, tasks);
    return submit(state, tasks, shards, shards);
  }

  const alive = await ports.jobs.alive(run.id);
  const results = await Promise.all(
    run.checks.map(({ id }) => findBlobJson<UnavailableTasks>(ports.blobs, checkResultKey(run.id, id))),
  );
  const unfinished = run.checks.filter((_, i) => !results[i]);
  const lost = unfinished.filter(({ id, dueAt }) => dueAt <= now && !alive.has(id));
  const retried = lost.filter(({ tries }) => tries < MAX_JOB_TRIES);
  if (retried.length) return submit(state, tasks, run.checks, retried);
  if (lost.length < unfinished.length) return null;

  const unavailable = run.checks.flatMap(
    ({ from, to }, i): UnavailableTasks => results[i] ?? tasks.slice(from, to).map((task) => [task, WORKER_LOST]),
  );
  // Named for this version and this verdict, so that a rival `advance` cannot write anything else there.
  const key = checkResultKey(run.id, `all-${run.version}-${unavailable.length}`);
  await ports.blobs.put(key, JSON.stringify(unavailable));
  return { run: { ...run, phase: 'running', checks: null, unavailable: key } };
};

async function tasksToCheck({ ports, layout, run }: RunState): Promise<number[]> {
  if (layout.plan.generateOnly) return [];
  const candidates = run.unavailable ? (await layout.unavailable(ports.blobs, run)).keys() : layout.tasks.keys();
  return [...candidates].filter((task) => !layout.plan.tasks[task]?.unavailable);
}

function planShards({ ports, layout, run }: RunState, tasks: number[]): CheckShard[] {
  const environments = tasks.map((task) => layout.taskAt(task).task.environment);
  const shards: CheckShard[] = [];
  for (const [position, environment] of environments.entries()) {
    const last = shards.at(-1);
    if (last && environments[last.from] === environment && last.to - last.from < ports.jobs.shardSize) last.to += 1;
    else
      shards.push({
        id: `check-${run.version}-${shards.length}`,
        from: position,
        to: position + 1,
        tries: 0,
        dueAt: 0,
      });
  }
  return shards;
}

function submit({ ports, run, now }: RunState, tasks: number[], all: CheckShard[], due: CheckShard[]): Change {
  const checks = all.map((shard) =>
    due.includes(shard) ? { ...shard, tries: shard.tries + 1, dueAt: now + SUBMIT_GRACE_MS } : shard,
  );
  const jobs = due.map(({ id, from, to }): Job => ({ run: run.id, id, kind: 'check', items: tasks.slice(from, to) }));
  return { run: { ...run, checks }, prompt: () => ports.jobs.submit(jobs) };
}
