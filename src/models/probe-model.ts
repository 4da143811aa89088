import type { Adaptation, ModelPort, Settings } from '../core/model.ts';
import { describeAdaptation } from './providers/adaptation.ts';
import type { ResolvedModel } from './resolve-model.ts';

const PROBE_TOKENS = 16;
const MAX_REJECTIONS = 6;

/** Buys one tiny reply, and says what it showed. Throws if none came. */
export async function probeModel(
  port: ModelPort,
  { route, price, options }: Extract<ResolvedModel, { kind: 'live' }>,
): Promise<string> {
  const { temperature = null, system = null } = options;
  const settings: Settings = { temperature, system, maxTokens: PROBE_TOKENS, reasoningEffort: null };
  const prompt = { prefix: '', rest: 'Reply with the word OK.' };
  const adaptations: Adaptation[] = [];
  for (;;) {
    const result = await port.call({ route, settings, adaptations, prompt, signal: new AbortController().signal });
    if (result.kind === 'reply') {
      return [
        `answered as ${result.reply.servedModel ?? route.modelId}`,
        ...adaptations.map(describeAdaptation),
        price ? `$${price.input} in and $${price.output} out per million tokens` : 'price unknown',
      ].join('; ');
    }
    if (result.kind !== 'adapt' || adaptations.length === MAX_REJECTIONS) throw new Error(result.message);
    adaptations.push(result.adaptation);
  }
}
