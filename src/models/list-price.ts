import { calcPrice, type MatchLogic, type ModelInfo, type ModelPrice } from '@pydantic/genai-prices';
import type { VENDORS } from '../core/model.ts';
import type { Price, Rates } from '../core/price.ts';

const HOUR_MS = 3_600_000;

/** Parts of an id that do not change the price: an ARN's head, a region, a date, a revision, a release stage. */
const SAME_MODEL =
  /^(arn:aws:.*\/)?((us|eu|apac|au|jp|ca|in)\.)?|[-@](20\d{6}|20\d\d-\d\d-\d\d|\d\d-20\d\d|\d\d-\d\d|\d{4}|0\d\d|v\d|latest|preview)(?![a-z\d])|:\d$/g;

/** The dearest list price that is in force within the next day. Null unless the bundled list prices this very model. */
export function listPrice(vendor: (typeof VENDORS)[number], modelId: string): Price | null {
  const providerId = vendor === 'bedrock' ? 'aws' : vendor;
  const id = modelId.toLowerCase().replace(/^models\//, '');
  const hourly = Array.from({ length: 25 }, (_, hour) =>
    calcPrice({}, id, { providerId, timestamp: new Date(Date.now() + hour * HOUR_MS) }),
  ).filter((found) => found !== null);
  if (!hourly[0] || !isSameModel(id, hourly[0].model)) return null;

  const lists = hourly.map((found) => found.model_price);
  // The list leaves a price out both when it is zero and when it is unknown.
  const isFree = vendor === 'openrouter' && id.endsWith(':free');
  if (!isFree && !lists.every((list) => list.input_mtok && list.output_mtok)) return null;

  const starts = lists.flatMap(Object.values).flatMap((rate) => (typeof rate === 'object' ? rate.tiers : []));
  const thresholds = [...new Set<number>(starts.map((tier) => tier.start))].sort((a, b) => a - b);
  return {
    ...dearestRates(lists, 0),
    tiers: thresholds.map((above) => ({ aboveInputTokens: above, ...dearestRates(lists, above + 1) })),
    perCallUsd: dearest(lists, 0, 'requests_kcount') / 1000,
  };
}

function dearestRates(lists: ModelPrice[], inputTokens: number): Rates {
  return {
    input: dearest(lists, inputTokens, 'input_mtok'),
    cacheRead: dearest(lists, inputTokens, 'cache_read_mtok', 'input_mtok'),
    cacheWrite: dearest(lists, inputTokens, 'cache_write_mtok', 'input_mtok'),
    output: dearest(lists, inputTokens, 'output_mtok'),
    reasoning: dearest(lists, inputTokens, 'output_reasoning_mtok', 'output_mtok'),
  };
}

function dearest(lists: ModelPrice[], inputTokens: number, key: string, fallbackKey = key): number {
  const rates = lists.map((list) => {
    const rate = list[key] ?? list[fallbackKey] ?? 0;
    if (typeof rate === 'number') return rate;
    return rate.tiers.findLast((tier) => inputTokens > tier.start)?.price ?? rate.base;
  });
  return Math.max(...rates);
}

/** The list also matches by prefix, which would give a new "-pro" or "-10" the price of its older namesake. */
function isSameModel(id: string, model: ModelInfo): boolean {
  if (exactNames(model.match).includes(id)) return true;
  const listed = wordsOf(model.id);
  const asked = wordsOf(id);
  const count = (words: string[], word: string) => words.filter((each) => each === word).length;
  return asked.every((word) => count(asked, word) <= count(listed, word));
}

function exactNames(match: MatchLogic): string[] {
  if ('or' in match) return match.or.flatMap(exactNames);
  return 'equals' in match ? [match.equals.toLowerCase()] : [];
}

function wordsOf(id: string): string[] {
  return id.replace(SAME_MODEL, '').split(/[^a-z\d]+/);
}
