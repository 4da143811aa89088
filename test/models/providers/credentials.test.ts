import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { baseUrlFromEnv, defaultKeyEnv, missingCredentials } from '../../../src/models/providers/vendors.ts';
import { AWS, callOnce, KEY, replyBody, routeTo, serve } from './loopback.ts';

afterEach(() => vi.unstubAllEnvs());

/** An environment whose only AWS settings are these files. */
function awsFiles(config, credentials) {
  for (const name of Object.keys(process.env)) {
    if (name.startsWith('AWS_') && name !== 'AWS_EC2_METADATA_DISABLED') vi.stubEnv(name, undefined);
  }
  const folder = mkdtempSync(join(tmpdir(), 'proctor-aws-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const env = { AWS_CONFIG_FILE: join(folder, 'config'), AWS_SHARED_CREDENTIALS_FILE: join(folder, 'credentials') };
  writeFileSync(env.AWS_CONFIG_FILE, config);
  writeFileSync(env.AWS_SHARED_CREDENTIALS_FILE, credentials);
  return env;
}

test.each([
  ['openai', {}, 'OPENAI_API_KEY'],
  ['anthropic', {}, 'ANTHROPIC_API_KEY'],
  ['openrouter', {}, 'OPENROUTER_API_KEY'],
  ['google', {}, 'GEMINI_API_KEY'],
  ['google', { GEMINI_API_KEY: ' ', GOOGLE_API_KEY: KEY }, 'GOOGLE_API_KEY'],
  ['bedrock', {}, null],
])('the key of %s with %j is in %s', (vendor, env, name) => {
  expect(defaultKeyEnv(vendor, env)).toBe(name);
});

test.each([
  ['openai', { OPENAI_BASE_URL: 'http://127.0.0.1/v1\n' }, 'http://127.0.0.1/v1'],
  ['openai', { OPENAI_BASE_URL: '', ANTHROPIC_BASE_URL: 'http://127.0.0.1' }, null],
  ['bedrock', { AWS_ENDPOINT_URL: 'all', AWS_ENDPOINT_URL_BEDROCK_RUNTIME: 'own' }, 'own'],
])('the base URL of %s with %j is %s', (vendor, env, url) => {
  expect(baseUrlFromEnv(vendor, env)).toBe(url);
});

test.each(['', '/', '/v1', '/v1/'])('ANTHROPIC_BASE_URL may end in %j', async (ending) => {
  const { url, requests } = await serve({ body: replyBody('anthropic') });
  await callOnce('anthropic', {
    route: { baseUrl: baseUrlFromEnv('anthropic', { ANTHROPIC_BASE_URL: url + ending }) },
  });
  expect(requests[0].url).toBe('/v1/messages');
});

test.each([undefined, ' \n', 'sk-one\nsk-two', '“sk-one”'])('the key %j is refused before any request', async (key) => {
  const { result, requests } = await callOnce('openai', { env: { TEST_KEY: key } });
  expect(result).toMatchObject({ kind: 'fatal', message: expect.stringContaining('TEST_KEY') });
  expect(result.message).not.toContain('sk-one');
  expect(requests).toEqual([]);
});

test.each(['compatible', 'openai', 'anthropic', 'google'])('%s with no key borrows none', async (protocol) => {
  for (const name of ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY']) vi.stubEnv(name, KEY);
  const { result, sent } = await callOnce(protocol, { route: { keyEnv: null } });
  expect(result.kind).toBe('reply');
  expect(JSON.stringify(sent.headers)).not.toContain(KEY);
});

test('Bedrock signs with the keys that it is given', async () => {
  vi.stubEnv('AWS_BEARER_TOKEN_BEDROCK', KEY);
  const { headers } = (await callOnce('bedrock')).sent;
  expect(headers.authorization).toMatch(/^AWS4-HMAC-SHA256 Credential=AKIADUMMYDUMMYDUMMY1\/\d+\/eu-west-1\/bedrock\//);
  expect(headers['x-amz-security-token']).toBe(AWS.AWS_SESSION_TOKEN);
});

test('Bedrock takes its keys and region from a profile, and hides them', async () => {
  const files = awsFiles(
    '[profile lab]\nregion = ap-south-1\n',
    `[lab]\naws_access_key_id = AKIAPROFILE\naws_secret_access_key = ${KEY}\n`,
  );
  const answer = { status: 403, body: { message: `Wrong: ${KEY}` } };
  const { result, sent } = await callOnce('bedrock', { answer, env: { ...files, AWS_PROFILE: 'lab' } });
  expect(sent.headers.authorization).toMatch(/Credential=AKIAPROFILE\/\d+\/ap-south-1\//);
  expect(result.message).toContain('Wrong: [key]');
});

test('Bedrock says what it lacks', async () => {
  const files = awsFiles('', '');
  const missing = (env) => missingCredentials(routeTo('bedrock', 'http://127.0.0.1'), { ...files, ...env });
  expect(await missing({})).toContain('Set AWS_REGION');
  expect(await missing({ AWS_REGION: 'eu-west-1' })).toContain('Set AWS_BEARER_TOKEN_BEDROCK');
  expect(await missing({ AWS_DEFAULT_REGION: 'eu-west-1', AWS_BEARER_TOKEN_BEDROCK: KEY })).toBeNull();
});
