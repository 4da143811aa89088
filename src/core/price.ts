/** Token counts that do not overlap. Null means that the provider did not tell that part from the others. */
export interface Usage {
  input: number;
  cacheRead: number | null;
  cacheWrite: number | null;
  output: number;
  reasoning: number | null;
}

/** US dollars per million tokens. */
export interface Rates {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
  reasoning: number;
}

export interface Price extends Rates {
  /** In rising order. A tier prices the whole call once its input is above `aboveInputTokens`. */
  tiers: (Rates & { aboveInputTokens: number })[];
  perCallUsd: number;
}

export function costOf(usage: Usage, price: Price): number {
  const cacheRead = usage.cacheRead ?? 0;
  const cacheWrite = usage.cacheWrite ?? 0;
  const allInput = usage.input + cacheRead + cacheWrite;
  const rates = price.tiers.findLast((tier) => allInput > tier.aboveInputTokens) ?? price;
  const microDollars =
    usage.input * rates.input +
    cacheRead * rates.cacheRead +
    cacheWrite * rates.cacheWrite +
    usage.output * rates.output +
    (usage.reasoning ?? 0) * rates.reasoning;
  return microDollars / 1e6 + price.perCallUsd;
}

/** The most that a call within these token counts can cost. */
export function dearestCost(inputTokens: number, outputTokens: number, price: Price): number {
  const reachable: Rates[] = [price, ...price.tiers.filter((tier) => inputTokens > tier.aboveInputTokens)];
  const input = Math.max(...reachable.flatMap((rates) => [rates.input, rates.cacheRead, rates.cacheWrite]));
  const output = Math.max(...reachable.flatMap((rates) => [rates.output, rates.reasoning]));
  return (inputTokens * input + outputTokens * output) / 1e6 + price.perCallUsd;
}
