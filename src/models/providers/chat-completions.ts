import { createHash } from 'node:crypto';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { InputError } from '../../core/errors.ts';
import type { Route } from '../../core/model.ts';
import { readVariable } from './env.ts';
import { withExtraBody } from './extra-body.ts';
import { at, countAt, type JsonObject, listAt, merge, textAt } from './json.ts';
import type { Plan } from './plan.ts';
import { markedContent, type Protocol } from './protocol.ts';
import { usageIncludingCache } from './usage.ts';

const VENDOR_URLS: Partial<Record<Route['protocol'], string>> = {
  openai: 'https://api.openai.com/v1',
  openrouter: 'https://openrouter.ai/api/v1',
};

/** OpenAI, OpenRouter and every compatible endpoint. */
export const protocol: Protocol = {
  prepare(plan, env, fetchWith) {
    const { route } = plan;
    const baseURL = route.baseUrl ?? VENDOR_URLS[route.protocol];
    if (!baseURL) throw new InputError(`${route.provider} has no base URL. Give its endpoint one.`);
    const provider = createOpenAICompatible({
      name: 'chat',
      baseURL,
      apiKey: readVariable(env, route.keyEnv) ?? undefined,
      fetch: fetchWith((body) => merge(body, withExtraBody(plan, settingsOf(plan)))),
    });
    const needsMark = route.protocol === 'openrouter' && route.modelId.includes('anthropic/');
    const mark = { openaiCompatible: { cache_control: { type: 'ephemeral' } } };
    return {
      model: provider.chatModel(route.modelId),
      system: plan.system,
      content: needsMark ? markedContent(plan, mark) : plan.text,
    };
  },

  takesThinkingBudget: () => false,

  essentials: (body) => ({
    choices: listAt(body, 'choices').map((choice) => ({
      finish_reason: textAt(choice, 'finish_reason'),
      message: {
        content: at(choice, 'message.content') ?? textAt(choice, 'text'),
        refusal: textAt(choice, 'message.refusal'),
        reasoning: textAt(choice, 'message.reasoning_content') ?? textAt(choice, 'message.reasoning'),
      },
    })),
  }),

  usage(body) {
    const count = (...paths: string[]) => countAt(at(body, 'usage'), ...paths);
    const reported = {
      input: count('prompt_tokens'),
      cacheRead: count('prompt_tokens_details.cached_tokens', 'prompt_cache_hit_tokens', 'cached_tokens'),
      cacheWrite: count('prompt_tokens_details.cache_write_tokens', 'cache_creation_input_tokens'),
      output: count('completion_tokens'),
      reasoning: count('completion_tokens_details.reasoning_tokens', 'reasoning_tokens'),
    };
    return usageIncludingCache(reported, count('total_tokens'));
  },
};

function settingsOf({ route, temperature, maxTokens, reasoningEffort, cachedPrefix, has }: Plan): JsonObject {
  // Some servers ignore the newer name without a word, which would leave the call with no cap.
  const knowsNewName = has('useMaxCompletionTokens') || (route.protocol === 'openai' && route.baseUrl === null);
  return {
    [knowsNewName ? 'max_completion_tokens' : 'max_tokens']: maxTokens ?? undefined,
    temperature: temperature ?? undefined,
    ...(reasoningEffort &&
      (route.protocol === 'openrouter'
        ? { reasoning: { effort: reasoningEffort } }
        : { reasoning_effort: reasoningEffort })),
    // Calls with one key are sent to the machine that holds their cache.
    ...(route.protocol === 'openai' &&
      cachedPrefix !== null && { prompt_cache_key: createHash('sha256').update(cachedPrefix).digest('base64url') }),
  };
}
