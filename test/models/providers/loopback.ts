import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { createModelPort } from '../../../src/models/providers/index.ts';

process.env.AWS_EC2_METADATA_DISABLED = 'true';

export const PROTOCOLS = ['openai', 'openrouter', 'compatible', 'anthropic', 'google', 'bedrock'];
export const KEY = 'sk-test-0123456789abcdef';
export const AWS = {
  AWS_REGION: 'eu-west-1',
  AWS_ACCESS_KEY_ID: 'AKIADUMMYDUMMYDUMMY1',
  AWS_SECRET_ACCESS_KEY: 'dummy/secret+0123456789abcdef',
  AWS_SESSION_TOKEN: 'dummy/session+0123456789abcdef==',
};

/** A successful reply in the protocol's own shape: 1,000 tokens in (800 cached) and 100 out (60 reasoning). */
export function replyBody(protocol, answer: string | null = 'answer', stop?: string) {
  switch (protocol) {
    case 'anthropic':
      return {
        id: 'msg_1',
        type: 'message',
        role: 'assistant',
        model: 'served-1',
        content: [
          { type: 'thinking', thinking: 'draft', signature: 'c2ln' },
          ...(answer === null ? [] : [{ type: 'text', text: answer }]),
        ],
        stop_reason: stop ?? 'end_turn',
        usage: {
          input_tokens: 200,
          cache_read_input_tokens: 800,
          cache_creation_input_tokens: 0,
          output_tokens: 100,
          output_tokens_details: { thinking_tokens: 60 },
        },
      };
    case 'google':
      return {
        candidates: [
          {
            content: {
              role: 'model',
              parts: [{ text: 'draft', thought: true }, ...(answer === null ? [] : [{ text: answer }])],
            },
            finishReason: stop ?? 'STOP',
          },
        ],
        modelVersion: 'served-1',
        usageMetadata: {
          promptTokenCount: 1000,
          cachedContentTokenCount: 800,
          candidatesTokenCount: 40,
          thoughtsTokenCount: 60,
          totalTokenCount: 1100,
        },
      };
    case 'bedrock':
      return {
        output: {
          message: {
            role: 'assistant',
            content: [
              { reasoningContent: { reasoningText: { text: 'draft', signature: 'c2ln' } } },
              ...(answer === null ? [] : [{ text: answer }]),
            ],
          },
        },
        stopReason: stop ?? 'end_turn',
        usage: { inputTokens: 200, cacheReadInputTokens: 800, outputTokens: 100, totalTokens: 1100 },
        metrics: { latencyMs: 5 },
      };
    default:
      return {
        id: 'chatcmpl-1',
        object: 'chat.completion',
        created: 1,
        model: 'served-1',
        choices: [
          {
            index: 0,
            message: {
              role: 'assistant',
              content: answer,
              [protocol === 'compatible' ? 'reasoning_content' : 'reasoning']: 'draft',
            },
            finish_reason: stop ?? 'stop',
          },
        ],
        usage: {
          prompt_tokens: 1000,
          completion_tokens: 100,
          total_tokens: 1100,
          prompt_tokens_details: { cached_tokens: 800 },
          completion_tokens_details: { reasoning_tokens: 60 },
        },
      };
  }
}

/** A server that lasts for the test. `answer` is `{status, headers, body}`, or a function of the raw response. */
export async function serve(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    requests.push({ url: request.url, headers: request.headers, raw, body: JSON.parse(raw) });
    if (typeof answer === 'function') return answer(response);
    response.writeHead(answer.status ?? 200, { 'content-type': 'application/json', ...answer.headers });
    response.end(typeof answer.body === 'string' ? answer.body : JSON.stringify(answer.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

export function routeTo(protocol, url, changes = {}) {
  return {
    provider: protocol,
    protocol,
    modelId: protocol === 'bedrock' ? 'us.anthropic.claude-test-v1:0' : 'model-1',
    baseUrl: ['openai', 'openrouter', 'compatible'].includes(protocol) ? `${url}/v1` : url,
    keyEnv: protocol === 'bedrock' ? null : 'TEST_KEY',
    timeoutSeconds: 60,
    extraBody: {},
    contextWindow: null,
    concurrency: null,
    ...changes,
  };
}

/** One call through the real port to a loopback server. */
export async function callOnce(protocol, options = {}) {
  const { answer = { body: replyBody(protocol) }, env = { TEST_KEY: KEY, ...AWS } } = options;
  const { url, requests } = await serve(answer);
  const result = await createModelPort(env).call({
    route: routeTo(protocol, url, options.route),
    settings: { temperature: null, maxTokens: 4000, reasoningEffort: null, system: null, ...options.settings },
    adaptations: options.adaptations ?? [],
    prompt: options.prompt ?? { prefix: '', rest: 'question' },
    signal: options.signal ?? new AbortController().signal,
  });
  return { result, requests, sent: requests[0] };
}
