import { createAnthropic } from '@ai-sdk/anthropic';
import { readVariable } from './env.ts';
import { withExtraBody } from './extra-body.ts';
import { at, countAt, listAt, merge, textAt } from './json.ts';
import { markedContent, type Protocol, withVersion } from './protocol.ts';
import { claudeThinking } from './thinking.ts';
import { usageBesideCache } from './usage.ts';

export const protocol: Protocol = {
  prepare(plan, env, fetchWith) {
    const settings = {
      // The API requires a cap. Without ours, the SDK sends the largest that it knows for the model.
      max_tokens: plan.maxTokens ?? undefined,
      temperature: plan.temperature ?? undefined,
      ...claudeThinking(plan),
    };
    const provider = createAnthropic({
      baseURL: withVersion(plan.route.baseUrl ?? 'https://api.anthropic.com', 'v1'),
      apiKey: readVariable(env, plan.route.keyEnv) ?? '',
      fetch: fetchWith((body) => merge(body, withExtraBody(plan, settings))),
    });
    return {
      model: provider(plan.route.modelId),
      system: plan.system,
      content: markedContent(plan, { anthropic: { cacheControl: { type: 'ephemeral' } } }),
    };
  },

  takesThinkingBudget: () => true,

  essentials: (body) => ({
    type: 'message',
    content: listAt(body, 'content').map((block) =>
      at(block, 'type') === 'text'
        ? { type: 'text', text: textAt(block, 'text') ?? '' }
        : { type: 'thinking', thinking: textAt(block, 'thinking') ?? '', signature: '' },
    ),
    stop_reason: textAt(body, 'stop_reason'),
    usage: { input_tokens: 0, output_tokens: 0 },
  }),

  usage: (body) =>
    usageBesideCache({
      input: countAt(body, 'usage.input_tokens'),
      cacheRead: countAt(body, 'usage.cache_read_input_tokens'),
      cacheWrite: countAt(body, 'usage.cache_creation_input_tokens'),
      output: countAt(body, 'usage.output_tokens'),
      reasoning: countAt(body, 'usage.output_tokens_details.thinking_tokens'),
    }),
};
