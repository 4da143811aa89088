import { windUp } from '../../backends/local/drive-run.ts';
import { cancelRun, reclaimWork } from '../../core/lifecycle.ts';
import { statusOf } from '../../core/run.ts';
import { requireRun } from '../../core/update-run.ts';
import { isAttended, openRun, withRunLock } from '../local-state.ts';
import { answer, type CommonFlags } from '../output.ts';

export default async function cancel(id: string, flags: CommonFlags): Promise<void> {
  const { home, run, layout } = await openRun(id);
  if (run.phase === 'ended') {
    return answer(
      flags,
      { run: id, status: statusOf(run, false) },
      ({ status }) => `Run ${id} had already ended: ${status}.`,
    );
  }
  await cancelRun(home.store, id);
  const attended = isAttended(home, await requireRun(home.store, id));
  if (!attended) {
    await withRunLock(home, id, async () => {
      await reclaimWork(home, layout, id);
      await windUp(home, layout, id);
    });
  }
  const rest = attended ? ' Calls in flight will finish, and their replies are kept.' : '';
  answer(
    flags,
    { run: id, status: 'cancelled' },
    () => `Cancelled run ${id}.${rest} Continue with: proctor resume ${id}`,
  );
}
