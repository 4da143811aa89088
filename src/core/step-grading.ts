import { type Attempt, decide } from './attempt.ts';
import type { Job } from './ports.ts';
import { batchOf, changeOf, MAX_JOB_TRIES, type Step, SUBMIT_GRACE_MS } from './step.ts';
import { ungraded } from './verdict.ts';

/** Hands stored replies that share an environment to one job. */
export const dispatchGrading: Step = ({ ports, layout, run, open, now }) => {
  const replied = open.filter(({ stage }) => stage === 'replied');
  if (!replied[0]) return null;
  const environmentOf = ({ index }: Attempt) => layout.at(index).task.environment;
  const environment = environmentOf(replied[0]);
  const shard = replied.filter((attempt) => environmentOf(attempt) === environment).slice(0, ports.jobs.shardSize);

  const job: Job = { run: run.id, id: `grade-${run.version}`, kind: 'grade', items: shard.map(({ index }) => index) };
  return {
    attempts: shard.map((attempt) => ({ ...attempt, stage: 'grading', shard: job.id, dueAt: now + SUBMIT_GRACE_MS })),
    prompt: () => ports.jobs.submit([job]),
  };
};

export const recoverLostGrading: Step = async ({ ports, run, open, now }) => {
  const due = open.filter(({ stage, dueAt }) => stage === 'grading' && dueAt <= now);
  if (!due.length) return null;
  const alive = await ports.jobs.alive(run.id);
  const lost = batchOf(due, ({ shard }) => !alive.has(shard as string));
  return changeOf(
    lost.map((attempt) =>
      attempt.failures + 1 < MAX_JOB_TRIES
        ? { ...attempt, stage: 'replied', shard: null, failures: attempt.failures + 1 }
        : decide(attempt, ungraded('infrastructure', `The job that grades it ended early ${MAX_JOB_TRIES} times.`)),
    ),
  );
};
