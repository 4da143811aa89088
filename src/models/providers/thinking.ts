import type { Settings } from '../../core/model.ts';
import type { JsonObject } from './json.ts';
import type { Plan } from './plan.ts';

type Effort = NonNullable<Settings['reasoningEffort']>;

const BUDGETS: Record<Effort, number> = {
  none: 0,
  minimal: 1024,
  low: 2048,
  medium: 8192,
  high: 16_384,
  xhigh: 20_480,
  max: 24_576,
};

/** Thinking tokens for a model that takes no level. A quarter of the cap is kept for the answer. */
export function thinkingBudget(effort: Effort, maxTokens: number | null): number {
  return Math.min(BUDGETS[effort], Math.floor((maxTokens ?? Infinity) * 0.75));
}

/** Claude's fields for the reasoning effort, the same on Anthropic and on Bedrock. */
export function claudeThinking({ reasoningEffort: effort, maxTokens, has }: Plan): JsonObject {
  if (effort === null) return {};
  if (effort === 'none') return { thinking: { type: 'disabled' } };
  if (has('useThinkingBudget')) {
    // Claude takes no smaller budget. If the cap cannot hold this one, its error has the effort dropped.
    return {
      thinking: { type: 'enabled', budget_tokens: Math.max(BUDGETS.minimal, thinkingBudget(effort, maxTokens)) },
    };
  }
  return { thinking: { type: 'adaptive' }, output_config: { effort: effort === 'minimal' ? 'low' : effort } };
}
