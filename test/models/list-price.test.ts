import { calcPrice, findProvider } from '@pydantic/genai-prices';
import { afterEach, expect, test, vi } from 'vitest';
import { VENDORS } from '../../src/core/model.ts';
import { costOf } from '../../src/core/price.ts';
import { listPrice } from '../../src/models/list-price.ts';

afterEach(() => vi.useRealTimers());

test('a missing cache or reasoning rate is the input or output rate', () => {
  const rates = { input: 2.5, cacheRead: 1.25, cacheWrite: 2.5, output: 10, reasoning: 10 };
  expect(listPrice('openai', 'gpt-4o')).toEqual({ ...rates, tiers: [], perCallUsd: 0 });
});

test('long prompts have their own tier', () => {
  expect(listPrice('anthropic', 'claude-sonnet-4-5-20250929').tiers).toEqual([
    { aboveInputTokens: 200_000, input: 6, cacheRead: 0.6, cacheWrite: 7.5, output: 22.5, reasoning: 22.5 },
  ]);
});

test.each([
  ['openai', 'gpt-4o-2024-08-06', 2.5],
  ['anthropic', 'claude-opus-4-1-20250805', 15],
  ['google', 'models/gemini-2.5-pro-preview-05-06', 1.25],
  ['google', 'gemini-2.0-flash-001', 0.1],
  ['bedrock', 'us.anthropic.claude-sonnet-4-5-20250929-v1:0', 3.3],
  ['bedrock', 'global.anthropic.claude-sonnet-4-5-20250929-v1:0', 3],
  ['bedrock', 'arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.amazon.nova-pro-v1:0', 0.8],
  ['openrouter', 'deepseek/deepseek-r1:free', 0],
])('%s/%s costs %d per million in', (vendor, modelId, input) => {
  expect(listPrice(vendor, modelId).input).toBe(input);
});

test.each([
  ['openai', 'no-such-model'],
  ['openai', 'gpt-5-nano-pro'],
  ['openai', 'my-moderation-model'],
  ['openai', 'text-embedding-3-small'],
  ['anthropic', 'claude-opus-4-10'],
  ['anthropic', 'claude-haiku-4-5-fast'],
  ['google', 'gemini-2.5-pro-deep-think'],
  ['google', 'gemma-3-27b-it'],
  ['bedrock', 'us-gov.anthropic.claude-3-haiku-20240307-v1:0'],
  ['openrouter', 'openrouter/auto'],
  ['openrouter', 'google/lyria-3-pro-preview'],
])('%s/%s has no price', (vendor, modelId) => {
  expect(listPrice(vendor, modelId)).toBeNull();
});

test.each([
  ['2026-12-30T12:00Z', 'gemini-3.8-flash', 0.75],
  ['2026-12-31T12:00Z', 'gemini-3.8-flash', 1.5],
  ['2025-06-09T12:00Z', 'o3', 10],
  ['2025-06-10T12:00Z', 'o3', 2],
])('on %s, %s has the dearest price of the day ahead', (now, modelId, input) => {
  vi.setSystemTime(now);
  expect(listPrice(modelId === 'o3' ? 'openai' : 'google', modelId).input).toBe(input);
});

test.each(VENDORS)("every priced model of %s costs what the list's own calculator says", (vendor) => {
  vi.setSystemTime('2030-01-01');
  const providerId = vendor === 'bedrock' ? 'aws' : vendor;
  const ids = findProvider({ providerId }).models.map((model) => model.id.replace('regional.', 'us.'));
  const priced = ids.map((id) => [id, listPrice(vendor, id)]).filter(([, price]) => price !== null);
  expect(priced.length).toBeGreaterThan(0.85 * ids.length);
  for (const [id, price] of priced) {
    for (const input of [1000, 400_000]) {
      const usage = { input, cacheRead: 800, cacheWrite: 50, output: 40, reasoning: 60 };
      const overlapping = {
        input_tokens: input + 850,
        cache_read_tokens: 800,
        cache_write_tokens: 50,
        output_tokens: 100,
        output_reasoning_tokens: 60,
      };
      expect(costOf(usage, price), id).toBeCloseTo(calcPrice(overlapping, id, { providerId }).total_price, 9);
    }
  }
});
