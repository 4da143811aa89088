import { stringify } from 'yaml';
import { openHome } from '../../backends/local/home.ts';
import { estimateRun } from '../../core/estimate.ts';
import type { Layout } from '../../core/layout.ts';
import type { RunSpec } from '../../core/run-spec.ts';
import type { ResolvedModel } from '../../models/resolve-model.ts';
import { planRun, storeReplays } from '../../planning/plan-run.ts';
import { counted, dollars } from '../../reports/plain-text.ts';
import { startRun } from '../attend-run.ts';
import { estimateText, estimateWarnings, totalCost } from '../estimate-text.ts';
import { openCatalogue } from '../open-catalogue.ts';
import { answer, type CommonFlags, say } from '../output.ts';
import { preflight } from '../preflight.ts';
import { readSpec, type SpecFlags } from '../read-spec.ts';

interface Flags extends CommonFlags, SpecFlags {
  dryRun?: boolean;
  unsafeNoSandbox?: boolean;
}

export default async function run(suites: string[], flags: Flags): Promise<void> {
  const { spec, models } = await readSpec(suites, flags);
  const home = openHome();
  const layout = await planRun(
    { ...spec, unsafeNoSandbox: Boolean(flags.unsafeNoSandbox) },
    models,
    openCatalogue(home),
  );
  if (!flags.dryRun) await preflight(layout.plan, layout.plan.models);

  const budgetUsd = spec.budget ?? null;
  const estimates = estimateRun(layout);
  const calls = estimates.reduce((sum, estimate) => sum + estimate.calls, 0);
  const costUsd = totalCost(estimates);
  const warnings = estimateWarnings(estimates, budgetUsd);
  for (const warning of warnings) say(`Warning: ${warning}`);
  if (flags.dryRun) {
    const dryRun = { spec: fullSpec(spec, models, layout), calls, costUsd, estimates, warnings };
    return answer(flags, dryRun, () => `${stringify(dryRun.spec)}\n${estimateText(estimates)}`);
  }

  if (calls && costUsd)
    say(`Estimate: ${counted(calls, 'call')}, ${dollars(costUsd)}${budgetUsd === null ? '; no --budget is set' : ''}.`);
  const prepare = (id: string) => storeReplays(home.blobs, id, layout, models);
  await startRun(home, { layout, budgetUsd, prepare }, flags);
}

/** The spec with its defaults filled in, fit for --spec. A setting that differs by suite is left to each suite. */
function fullSpec(spec: RunSpec, models: ResolvedModel[], { plan }: Layout): RunSpec {
  const entries = plan.models.map((planned, i) => {
    const { name, model, options } = models[i] as ResolvedModel;
    const bySuite = planned.kind === 'live' ? planned.settingsBySuite : [];
    const shared = new Set(bySuite.map((settings) => JSON.stringify(settings))).size === 1 ? bySuite[0] : options;
    return { name, model, ...(planned.kind === 'live' && shared), promptStyle: planned.promptStyle };
  });
  return { ...spec, suites: plan.suites.map(({ source }) => source), models: entries };
}
