import { ASSUMED_OUTPUT_TOKENS, type CostEstimate } from '../core/estimate.ts';
import { counted, dollars, textTable } from '../reports/plain-text.ts';

const figure = (count: number): string => count.toLocaleString('en-US');

export function estimateText(estimates: CostEstimate[]): string {
  const table = textTable([
    ['Suite', 'Model', 'Attempts', 'Calls', 'Input tokens', 'Output tokens', 'Cost', 'With caching'],
    ...estimates.map((e) => [
      e.suite,
      e.model,
      ...[e.attempts, e.calls, e.inputTokens, e.outputTokens].map(figure),
      dollars(e.costUsd),
      dollars(e.cachedCostUsd),
    ]),
  ]);
  return `${table}\n\nThis assumes up to ${figure(ASSUMED_OUTPUT_TOKENS)} output tokens a call. A reasoning model may write many times that.`;
}

export function totalCost(estimates: CostEstimate[]): number | null {
  return estimates.reduce<number | null>(
    (sum, { costUsd }) => (sum === null || costUsd === null ? null : sum + costUsd),
    0,
  );
}

export function estimateWarnings(estimates: CostEstimate[], budget: number | null): string[] {
  const total = totalCost(estimates) ?? 0;
  const warnings = estimates.flatMap(({ suite, model, promptsTooLong, largestReservationUsd, costUsd }) => [
    promptsTooLong > 0 &&
      `${model}: about ${counted(promptsTooLong, 'prompt')} of ${suite} will not fit its context window, and will fail.`,
    largestReservationUsd > (budget ?? largestReservationUsd) &&
      `${model}: one call can reserve ${dollars(largestReservationUsd)}, more than the budget. Raise it, or lower --max-tokens.`,
    costUsd === null &&
      `${model}: its price is not known, so no cost will be shown. Give it with --price INPUT,OUTPUT.`,
  ]);
  if (budget !== null && total > budget) {
    warnings.push(
      `The estimate of ${dollars(total)} is above the budget of ${dollars(budget)}. The run stops before it passes the budget, and can be resumed.`,
    );
  }
  return [...new Set(warnings.filter((warning) => warning !== false))];
}
