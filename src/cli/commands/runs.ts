import { openHome } from '../../backends/local/home.ts';
import { mayBeBilledUsd } from '../../core/attempt.ts';
import { statusOf } from '../../core/run.ts';
import { dollars, textTable } from '../../reports/plain-text.ts';
import { isAttended } from '../local-state.ts';
import { answer, type CommonFlags } from '../output.ts';

export default async function runs(flags: CommonFlags): Promise<void> {
  const home = openHome();
  const rows = await Promise.all(
    (await home.store.listRuns()).map(async (run) => ({
      run: run.id,
      status: statusOf(run, isAttended(home, run)),
      createdAt: new Date(run.createdAt).toISOString(),
      suites: run.suites,
      models: run.models.map(({ name }) => name),
      graded: run.closed.passed + run.closed.failed,
      chargedUsd: run.priced
        ? (await home.store.openAttempts(run.id)).reduce(
            (sum, open) => sum + (open.costUsd ?? 0) + mayBeBilledUsd(open),
            run.closed.chargedUsd,
          )
        : null,
    })),
  );
  answer(flags, rows, () =>
    rows.length
      ? textTable([
          ['Run', 'Status', 'Graded', 'Charged', 'Suites', 'Models'],
          ...rows.map((r) => [
            r.run,
            r.status,
            String(r.graded),
            dollars(r.chargedUsd),
            r.suites.join(', '),
            r.models.join(', '),
          ]),
        ])
      : 'No runs yet. Try: proctor run starter --model control/reference',
  );
}
