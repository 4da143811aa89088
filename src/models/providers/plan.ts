import type { Adaptation, ModelRequest, Route, Settings } from '../../core/model.ts';

/** A request with its adaptations applied: what goes on the wire. */
export interface Plan extends Settings {
  route: Route;
  /** The whole user message. */
  text: string;
  /** The start of `text` that other calls share, if it is to be marked for caching. */
  cachedPrefix: string | null;
  has(kind: Adaptation['kind']): boolean;
}

export function planOf({ route, settings, adaptations, prompt }: ModelRequest): Plan {
  const has = (kind: Adaptation['kind']) => adaptations.some((each) => each.kind === kind);
  const dropped = new Set(adaptations.flatMap((each) => (each.kind === 'drop' ? [each.setting] : [])));
  const lowered = adaptations.flatMap((each) => (each.kind === 'lowerMaxTokens' ? [each.to] : []));
  const cap = Math.min(settings.maxTokens ?? Infinity, ...lowered);
  const lead = has('inlineSystem') && settings.system ? `${settings.system}\n\n` : '';
  return {
    route,
    temperature: dropped.has('temperature') ? null : settings.temperature,
    maxTokens: Number.isFinite(cap) ? cap : null,
    reasoningEffort: dropped.has('reasoningEffort') ? null : settings.reasoningEffort,
    system: lead ? null : settings.system || null,
    text: lead + prompt.prefix + prompt.rest,
    cachedPrefix: dropped.has('cacheMark') || prompt.prefix.trim() === '' ? null : lead + prompt.prefix,
    has,
  };
}
