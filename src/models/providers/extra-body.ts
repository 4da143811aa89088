import { isObject, type JsonObject, merge } from './json.ts';
import type { Plan } from './plan.ts';

// Names are compared in lower case without underscores, since some servers accept any spelling.
const FIXED = /^(model|messages|contents|system|systeminstruction|stream|streamoptions|continuationtoken)$/;
const SEVERAL_COMPLETIONS = /^(n|ncmpl|bestof|candidatecount|numreturnsequences|numgenerations|usebeamsearch)$/;
const OUTPUT_CAP = /^(max(completion|output|new)?tokens(tosample)?|maxgenlen|maxtokencount|npredict|numpredict)$/;
const NESTED_SETTINGS =
  /^(generationconfig|inferenceconfig|additionalmodelrequestfields|options|samplingparams|extrabody)$/;

/** The route's extra body under `settings`, less whatever would make the call cost more than was reserved for it. */
export function withExtraBody(plan: Plan, settings: JsonObject): JsonObject {
  return merge(allowed(plan.route.extraBody, plan.maxTokens !== null), settings);
}

function allowed(fields: JsonObject, capped: boolean): JsonObject {
  const entries = Object.entries(fields).flatMap(([key, value]) => {
    const name = key.replaceAll('_', '').toLowerCase();
    if (FIXED.test(name) || SEVERAL_COMPLETIONS.test(name) || (capped && OUTPUT_CAP.test(name))) return [];
    if (!NESTED_SETTINGS.test(name)) return [[key, value]];
    // Google reads both spellings, and the second would replace the one that holds the cap.
    return isObject(value) ? [[name === 'generationconfig' ? 'generationConfig' : key, allowed(value, capped)]] : [];
  });
  return Object.fromEntries(entries);
}
