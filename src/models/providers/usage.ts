import type { Usage } from '../../core/price.ts';

/** Counts as a provider gives them. Null is a count that it left out. */
interface Reported {
  input: number | null;
  cacheRead: number | null;
  cacheWrite: number | null;
  output: number | null;
  reasoning: number | null;
}

/** For formats whose input count leaves out cached tokens and whose output count takes in reasoning. */
export function usageBesideCache({ input, cacheRead, cacheWrite, output, reasoning }: Reported): Usage | null {
  // Every prompt has tokens, so a server that reports none has not counted.
  if (input === null || output === null || input + (cacheRead ?? 0) + (cacheWrite ?? 0) === 0) return null;
  const allOutput = (reasoning ?? 0) > output ? output + (reasoning ?? 0) : output;
  return { input, cacheRead, cacheWrite, output: allOutput - (reasoning ?? 0), reasoning };
}

/**
 * For formats whose input count takes in cached tokens. Servers differ on whether the output count takes in
 * reasoning, and the total tells: what it holds beyond input and output is reasoning.
 */
export function usageIncludingCache(reported: Reported, total: number | null): Usage | null {
  if (reported.input === null || reported.output === null) return null;
  const cached = (reported.cacheRead ?? 0) + (reported.cacheWrite ?? 0);
  const input = cached > reported.input ? reported.input : reported.input - cached;
  const beyond = Math.max(0, (total ?? 0) - input - cached - reported.output);
  return usageBesideCache({
    ...reported,
    input,
    output: reported.output + beyond,
    reasoning: beyond > (reported.reasoning ?? 0) ? beyond : reported.reasoning,
  });
}
