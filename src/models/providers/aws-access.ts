import { defaultProvider } from '@aws-sdk/credential-provider-node';
import { loadSharedConfigFiles } from '@smithy/core/config';
import { InputError } from '../../core/errors.ts';
import type { Route } from '../../core/model.ts';
import { type Env, readVariable } from './env.ts';

interface AwsKeys {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

// A chain remembers its credentials and renews them before they expire.
const chains = new WeakMap<Env, () => Promise<AwsKeys>>();

/** The region, with a Bedrock API key or else keys to sign with. */
export async function findAwsAccess(
  route: Route,
  env: Env,
): Promise<{ region: string; apiKey: string } & Partial<AwsKeys>> {
  const region = await findRegion(env);
  const apiKey = readVariable(env, route.keyEnv ?? 'AWS_BEARER_TOKEN_BEDROCK');
  if (apiKey !== null) return { region, apiKey };
  const { accessKeyId, secretAccessKey, sessionToken } = await findKeys(env);
  // An empty API key keeps the SDK from looking for one in this process's own environment.
  return { region, apiKey: '', accessKeyId, secretAccessKey, sessionToken };
}

function profileOf(env: Env) {
  return {
    profile: env.AWS_PROFILE || undefined,
    filepath: env.AWS_SHARED_CREDENTIALS_FILE || undefined,
    configFilepath: env.AWS_CONFIG_FILE || undefined,
  };
}

async function findRegion(env: Env): Promise<string> {
  const named = readVariable(env, 'AWS_REGION') ?? readVariable(env, 'AWS_DEFAULT_REGION');
  if (named !== null) return named;
  const { profile = 'default', ...paths } = profileOf(env);
  const { configFile, credentialsFile } = await loadSharedConfigFiles(paths);
  const region = configFile[profile]?.region ?? credentialsFile[profile]?.region;
  if (!region) throw new InputError('Bedrock needs a region. Set AWS_REGION, or give your AWS profile a region.');
  return region;
}

async function findKeys(env: Env): Promise<AwsKeys> {
  const accessKeyId = readVariable(env, 'AWS_ACCESS_KEY_ID');
  const secretAccessKey = readVariable(env, 'AWS_SECRET_ACCESS_KEY');
  if (accessKeyId !== null && secretAccessKey !== null) {
    return { accessKeyId, secretAccessKey, sessionToken: readVariable(env, 'AWS_SESSION_TOKEN') ?? undefined };
  }
  const chain = chains.get(env) ?? defaultProvider(profileOf(env));
  chains.set(env, chain);
  return chain().catch((error: Error) => {
    throw new InputError(
      `Bedrock needs AWS credentials (${error.message}). Set AWS_BEARER_TOKEN_BEDROCK, AWS_PROFILE, ` +
        'or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY; renew an expired login with `aws sso login`.',
    );
  });
}
