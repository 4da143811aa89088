import { inputBytesOf, reservationFor, settingsOf } from './budget.ts';
import { knownUnavailable, type Layout } from './layout.ts';
import type { Settings } from './model.ts';
import type { LiveModel } from './plan.ts';
import { costOf } from './price.ts';

/** Papers and code run at 3 to 4 bytes a token. */
const BYTES_PER_TOKEN = 3.5;
export const ASSUMED_OUTPUT_TOKENS = 1000;

/** For one model on one suite. Dollars are null where the price is unknown. */
export interface CostEstimate {
  suite: string;
  model: string;
  attempts: number;
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** With no help from the provider's cache. */
  costUsd: number | null;
  /** If each shared prefix is written to the cache once and then read. */
  cachedCostUsd: number | null;
  /** What the dearest single call must reserve. */
  largestReservationUsd: number;
  /** Prompts that seem longer than the context window. */
  promptsTooLong: number;
  settings: Settings | null;
}

export function estimateRun(layout: Layout): CostEstimate[] {
  return layout.snapshots.flatMap((_, suite) =>
    layout.plan.models.map((_, model) => estimateOne(layout, suite, model)),
  );
}

function estimateOne(layout: Layout, suite: number, position: number): CostEstimate {
  const { plan, slots } = layout;
  const leftOut = knownUnavailable(plan.tasks);
  const tasks = [...plan.tasks.keys()].filter((task) => plan.tasks[task]?.suite === suite && !leftOut.has(task));
  const model = plan.models[position];
  const estimate: CostEstimate = {
    suite: layout.snapshots[suite]?.name as string,
    model: model?.name as string,
    attempts: tasks.reduce((sum, task) => sum + slots.samplesOf(task, position), 0),
    calls: 0,
    inputTokens: 0,
    outputTokens: 0,
    costUsd: 0,
    cachedCostUsd: 0,
    largestReservationUsd: 0,
    promptsTooLong: 0,
    settings: null,
  };
  if (model?.kind !== 'live') return estimate;

  const settings = settingsOf(model, suite);
  const output = Math.min(ASSUMED_OUTPUT_TOKENS, settings.maxTokens ?? ASSUMED_OUTPUT_TOKENS);
  const written = new Set<string | undefined>();
  let [costUsd, cachedCostUsd] = [0, 0];
  for (const task of tasks) {
    const place = layout.at(slots.firstIndexOf(task) + position);
    const { prefix } = place.prompt;
    const input = Math.ceil(inputBytesOf(place, model) / BYTES_PER_TOKEN);
    const shared = Math.floor((prefix?.bytes ?? 0) / BYTES_PER_TOKEN);
    const writes = written.has(prefix?.key) ? 0 : 1;
    written.add(prefix?.key);

    estimate.inputTokens += plan.samples * input;
    estimate.largestReservationUsd = Math.max(estimate.largestReservationUsd, reservationFor(place));
    if (input > (model.route.contextWindow ?? input)) estimate.promptsTooLong += 1;
    costUsd += plan.samples * callCost(model, input, output, 0, 0);
    cachedCostUsd += writes * callCost(model, input, output, 0, shared);
    cachedCostUsd += (plan.samples - writes) * callCost(model, input, output, shared, 0);
  }
  return {
    ...estimate,
    calls: estimate.attempts,
    outputTokens: estimate.attempts * output,
    costUsd: model.price && costUsd,
    cachedCostUsd: model.price && cachedCostUsd,
    settings,
  };
}

function callCost(
  { price }: LiveModel,
  allInput: number,
  output: number,
  cacheRead: number,
  cacheWrite: number,
): number {
  const input = allInput - cacheRead - cacheWrite;
  return price ? costOf({ input, cacheRead, cacheWrite, output, reasoning: 0 }, price) : 0;
}
