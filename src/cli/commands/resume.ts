import { reclaimWork, resumeRun } from '../../core/lifecycle.ts';
import { summarize } from '../../core/summary.ts';
import { attendRun } from '../attend-run.ts';
import { openRun, withRunLock } from '../local-state.ts';
import type { CommonFlags } from '../output.ts';
import { preflight } from '../preflight.ts';

export default async function resume(id: string, flags: CommonFlags & { budget?: number }): Promise<void> {
  const { home, run, layout } = await openRun(id);
  await withRunLock(home, id, async () => {
    // Stored replies can be graded without a key.
    const { results } = await summarize(home, layout, run, false);
    const lacksReplies = (name: string) => results.some(({ model, unanswered }) => model === name && unanswered > 0);
    await preflight(layout.plan, run.regradeOf ? [] : layout.plan.models.filter(({ name }) => lacksReplies(name)));

    await resumeRun(home.store, id, flags.budget);
    await reclaimWork(home, layout, id);
    await attendRun(home, layout, id, flags);
  });
}
