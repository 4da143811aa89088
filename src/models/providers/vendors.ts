import type { Route, VENDORS } from '../../core/model.ts';
import { type Env, readVariable } from './env.ts';

type Vendor = (typeof VENDORS)[number];

/** The key of `compatible/ID`, which many such servers do without. */
export const OPTIONAL_KEY_ENV = 'PROCTOR_API_KEY';

const KEY_VARIABLES: Record<Vendor, string[]> = {
  openai: ['OPENAI_API_KEY'],
  anthropic: ['ANTHROPIC_API_KEY'],
  google: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
  bedrock: [],
  openrouter: ['OPENROUTER_API_KEY'],
};

const BASE_URL_VARIABLES: Record<Vendor, string[]> = {
  openai: ['OPENAI_BASE_URL'],
  anthropic: ['ANTHROPIC_BASE_URL'],
  google: ['GOOGLE_GEMINI_BASE_URL'],
  bedrock: ['AWS_ENDPOINT_URL_BEDROCK_RUNTIME', 'AWS_ENDPOINT_URL'],
  openrouter: ['OPENROUTER_BASE_URL'],
};

/** The first of the vendor's usual variables that is set, or else the most usual. */
export function defaultKeyEnv(vendor: Vendor, env: Env): string | null {
  const names = KEY_VARIABLES[vendor];
  return names.find((name) => readVariable(env, name)) ?? names[0] ?? null;
}

export function baseUrlFromEnv(vendor: Vendor, env: Env): string | null {
  return BASE_URL_VARIABLES[vendor].map((name) => readVariable(env, name)).find(Boolean) ?? null;
}

/** What the user must set before this route can be called, or null. */
export async function missingCredentials(route: Route, env: Env): Promise<string | null> {
  if (route.keyEnv !== null) {
    const key = readVariable(env, route.keyEnv);
    if (key === null && route.provider === 'compatible' && route.keyEnv === OPTIONAL_KEY_ENV) return null;
    if (key === null) return `${route.keyEnv} is not set. Set it to your API key for ${route.provider}.`;
    if (/[^ -~]/.test(key)) {
      return `${route.keyEnv} holds a line break or a character that no key has. Copy the key again.`;
    }
  }
  if (route.protocol !== 'bedrock') return null;
  const { findAwsAccess } = await import('./aws-access.ts');
  return findAwsAccess(route, env).then(
    () => null,
    (error: Error) => error.message,
  );
}
