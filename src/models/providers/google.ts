import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { readVariable } from './env.ts';
import { withExtraBody } from './extra-body.ts';
import { at, countAt, type JsonObject, listAt, merge, textAt } from './json.ts';
import type { Plan } from './plan.ts';
import { type Protocol, withVersion } from './protocol.ts';
import { thinkingBudget } from './thinking.ts';
import { usageIncludingCache } from './usage.ts';

export const protocol: Protocol = {
  prepare(plan, env, fetchWith) {
    const settings = {
      systemInstruction: plan.system === null ? undefined : { parts: [{ text: plan.system }] },
      generationConfig: {
        maxOutputTokens: plan.maxTokens ?? undefined,
        temperature: plan.temperature ?? undefined,
        thinkingConfig: thinkingConfig(plan),
      },
    };
    const provider = createGoogleGenerativeAI({
      baseURL: withVersion(plan.route.baseUrl ?? 'https://generativelanguage.googleapis.com', 'v1beta'),
      apiKey: readVariable(env, plan.route.keyEnv) ?? '',
      fetch: fetchWith((body) => merge(body, withExtraBody(plan, settings))),
    });
    return { model: provider(plan.route.modelId), system: null, content: plan.text };
  },

  takesThinkingBudget: () => true,

  // This also leaves out any continuation token, on which the SDK would buy a second call.
  essentials: (body) => ({
    candidates: listAt(body, 'candidates').map((candidate) => ({
      finishReason: textAt(candidate, 'finishReason'),
      content: {
        parts: listAt(candidate, 'content.parts').map((part) => ({
          text: textAt(part, 'text') ?? '',
          thought: at(part, 'thought') === true,
        })),
      },
    })),
    promptFeedback: { blockReason: textAt(body, 'promptFeedback.blockReason') },
  }),

  usage(body) {
    const count = (name: string) => countAt(body, `usageMetadata.${name}`);
    const prompt = count('promptTokenCount');
    const reasoning = count('thoughtsTokenCount');
    const reported = {
      input: prompt && prompt + (count('toolUsePromptTokenCount') ?? 0),
      cacheRead: count('cachedContentTokenCount'),
      cacheWrite: null,
      // Google leaves out a count of zero.
      output: count('candidatesTokenCount') ?? 0,
      reasoning,
    };
    const sum = (reported.input ?? 0) + reported.output + (reasoning ?? 0);
    return usageIncludingCache(reported, count('totalTokenCount') ?? sum);
  },
};

function thinkingConfig({ reasoningEffort: effort, maxTokens, has }: Plan): JsonObject | undefined {
  if (effort === null) return undefined;
  if (effort === 'none' || has('useThinkingBudget')) return { thinkingBudget: thinkingBudget(effort, maxTokens) };
  return { thinkingLevel: effort === 'xhigh' || effort === 'max' ? 'high' : effort };
}
