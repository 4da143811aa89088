import type { CallResult, ModelPort, ModelRequest } from '../../core/model.ts';
import { type Env, readVariable } from './env.ts';
import { withoutSecrets } from './secrets.ts';
import { missingCredentials } from './vendors.ts';

export { describeAdaptation } from './adaptation.ts';

/** Calls real providers with the keys in `env`. The SDK and each provider's package load on first use. */
export function createModelPort(env: Env): ModelPort {
  return {
    async call(request) {
      const key = readVariable(env, request.route.keyEnv);
      const secrets = new Set(key === null ? [] : [key]);
      const result = await send(request, env, secrets);
      return withoutSecrets(result, [...secrets]);
    },
  };
}

async function send(request: ModelRequest, env: Env, secrets: Set<string>): Promise<CallResult> {
  try {
    const missing = await missingCredentials(request.route, env);
    if (missing !== null) return { kind: 'fatal', message: missing };
    const { call } = await import('./call.ts');
    return await call(request, env, secrets);
  } catch (error) {
    const remedy = `Check the base URL and extra body of ${request.route.provider}.`;
    return { kind: 'fatal', message: `The request could not be built. ${remedy} ${error}` };
  }
}
