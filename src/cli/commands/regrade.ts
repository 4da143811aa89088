import { InputError } from '../../core/errors.ts';
import { planRegrade } from '../../planning/plan-regrade.ts';
import { startRun } from '../attend-run.ts';
import { isAttended, openRun } from '../local-state.ts';
import { openCatalogue } from '../open-catalogue.ts';
import { type CommonFlags, say } from '../output.ts';
import { preflight } from '../preflight.ts';

export default async function regrade(id: string, flags: CommonFlags & { unsafeNoSandbox?: boolean }): Promise<void> {
  const named = await openRun(id);
  // A regrade holds no replies of its own.
  const { home, run, layout: old } = named.run.regradeOf ? await openRun(named.run.regradeOf) : named;
  if (isAttended(home, run)) {
    throw new InputError(`Run ${run.id} is still going. Wait for it, or: proctor cancel ${run.id}`);
  }
  const layout = await planRegrade(home.blobs, run, old, {
    catalogue: openCatalogue(home),
    unsafeNoSandbox: Boolean(flags.unsafeNoSandbox),
    warn: (line) => say(`Warning: ${line}`),
  });
  await preflight(layout.plan, []);
  await startRun(home, { layout, budgetUsd: null }, flags);
}
