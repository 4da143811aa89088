import { describe, expect, test } from 'vitest';
import { describeAdaptation } from '../../../src/models/providers/index.ts';
import { callOnce } from './loopback.ts';

const SHAPES = {
  anthropic: (message, more) => ({ type: 'error', error: { type: 'invalid_request_error', message, ...more } }),
  google: (message, more) => ({ error: { code: 400, message, status: 'INVALID_ARGUMENT', ...more } }),
  bedrock: (message) => ({ message }),
  other: (message, more) => ({ error: { message, type: 'invalid_request_error', param: null, code: null, ...more } }),
};
const EVERY_SETTING = {
  settings: { temperature: 0, maxTokens: 20_000, reasoningEffort: 'high', system: 'Be brief.' },
  prompt: { prefix: 'The paper.', rest: 'The question.' },
};

async function resultOf(protocol, status, message, more = {}, options = {}) {
  const { headers, body = (SHAPES[protocol] ?? SHAPES.other)(message, more) } = more;
  const { result, requests } = await callOnce(protocol, {
    ...EVERY_SETTING,
    answer: { status, headers, body },
    ...options,
  });
  expect(requests).toHaveLength(1);
  return result;
}

/** Cases are `[protocol, status, message, more?]`, where `more` adds to the error or gives the headers or whole body. */
function classes(name, expected, cases) {
  describe(name, () => {
    for (const [protocol, status, message, more] of cases) {
      test(`${protocol} ${status} ${message}`, async () => {
        expect(await resultOf(protocol, status, message, more)).toMatchObject(expected);
      });
    }
  });
}

const aws = (type) => ({ headers: { 'x-amzn-errortype': type } });
const googleQuota = (quotaId) => ({
  status: 'RESOURCE_EXHAUSTED',
  details: [
    { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId }] },
    { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '12.5s' },
  ],
});
const OVER_QUOTA = 'You exceeded your current quota, please check your plan and billing details.';
const WINDOW = "This model's maximum context length is 32768 tokens";
const fatal = (remedy) => ({ kind: 'fatal', message: expect.stringMatching(remedy) });

classes('throttled', { kind: 'throttled', retryAfterMs: null }, [
  ['openai', 429, 'Rate limit reached on tokens per min (TPM)', { code: 'rate_limit_exceeded' }],
  ['anthropic', 429, 'Rate limit exceeded. Reduce the prompt length or the maximum tokens requested.'],
  ['anthropic', 529, 'Overloaded', { type: 'overloaded_error' }],
  ['google', 503, 'The model is overloaded.'],
  ['bedrock', 429, 'Too many tokens, please wait before trying again.', aws('ThrottlingException')],
  ['bedrock', 400, 'Your request rate is too high.', aws('ServiceQuotaExceededException')],
  ['compatible', 429, 'not JSON', { body: 'Slow down', headers: { 'retry-after': 'soon' } }],
]);

classes('throttled, with a wait', { kind: 'throttled', retryAfterMs: 12_500 }, [
  ['anthropic', 429, 'seconds', { headers: { 'retry-after': '12.5' } }],
  ['openai', 429, 'milliseconds', { headers: { 'retry-after-ms': '12500', 'retry-after': '13' } }],
  ['google', 429, OVER_QUOTA, googleQuota('GenerateRequestsPerMinutePerProjectPerModel')],
]);

test("a date in Retry-After is read on the server's clock", async () => {
  const headers = { date: 'Wed, 01 Jan 2020 00:00:00 GMT', 'retry-after': 'Wed, 01 Jan 2020 00:00:30 GMT' };
  expect((await resultOf('openai', 429, '', { headers })).retryAfterMs).toBe(30_000);
});

classes('spent quota', fatal(/quota or credit .* resume/), [
  ['openai', 429, OVER_QUOTA, { code: 'insufficient_quota' }],
  ['anthropic', 400, 'Your credit balance is too low to access the Anthropic API.'],
  ['openrouter', 402, 'You requested up to 20000 tokens, but can only afford 222.'],
  ['google', 429, OVER_QUOTA, googleQuota('GenerateRequestsPerDayPerProjectPerModel-FreeTier')],
  ['bedrock', 429, 'Too many tokens per day, please wait before trying again.', aws('ThrottlingException')],
]);

classes('bad key', fatal(/Check the key in TEST_KEY/), [
  ['openai', 401, 'Incorrect API key provided'],
  ['anthropic', 403, 'Your API key does not have permission.'],
  ['google', 400, 'API key not valid.', { details: [{ reason: 'API_KEY_INVALID' }] }],
]);

classes('bad AWS credentials', fatal(/bedrock:InvokeModel/), [
  ['bedrock', 403, 'The security token included in the request is expired', aws('ExpiredTokenException')],
]);

classes('unknown model', fatal(/Check the model id/), [
  ['openai', 404, 'The model `model-1` does not exist', { code: 'model_not_found' }],
  ['anthropic', 404, 'model: model-1', { type: 'not_found_error' }],
  ['openrouter', 400, 'model-1 is not a valid model ID'],
  ['bedrock', 400, 'The provided model identifier is invalid.'],
  ['bedrock', 400, 'Invocation of model ID x with on-demand throughput isn’t supported.'],
]);

classes('another API', fatal(/not served by Chat Completions/), [
  ['openai', 404, 'This model is only supported in v1/responses and not in v1/chat/completions.'],
]);

classes('a prompt that does not fit', { kind: 'rejected', reason: 'context_limit' }, [
  ['openai', 400, 'Too many input tokens.', { code: 'context_length_exceeded' }],
  ['openai', 400, `${WINDOW}. However, your messages resulted in 40000 tokens.`],
  ['anthropic', 400, 'prompt is too long: 200049 tokens > 200000 maximum'],
  ['google', 400, 'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).'],
  ['bedrock', 400, 'Input is too long for requested model.'],
  [
    'compatible',
    400,
    `${WINDOW}. However, you requested 60000 tokens (40000 in the messages, 20000 in the completion).`,
  ],
  ['compatible', 400, 'The decoder prompt (length 40000) is longer than the maximum model length of 32768.'],
  ['compatible', 400, 'request (5000 tokens) exceeds the available context size (4096 tokens)'],
  ['compatible', 500, 'Ollama', { body: { error: 'the input length exceeds the context length' } }],
  ['compatible', 400, 'prompt too long; exceeded max context length by 12 tokens'],
  ['openrouter', 400, 'Provider returned error', { metadata: { raw: '{"error":{"message":"prompt is too long"}}' } }],
]);

classes('a refused prompt', { kind: 'rejected', reason: 'refused' }, [
  ['openai', 400, 'Invalid prompt: your prompt was flagged as potentially violating our usage policy.'],
  ['compatible', 400, 'The response was filtered.', { code: 'content_filter' }],
  ['openrouter', 403, 'model-1 requires moderation. Your input was flagged for "violence".'],
]);

const lowered = (to) => ({ kind: 'adapt', adaptation: { kind: 'lowerMaxTokens', to } });

classes('a cap that is too high', lowered(8192), [
  ['openai', 400, 'max_tokens is too large: 20000. This model supports at most 8192 completion tokens.'],
  ['anthropic', 400, 'max_tokens: 20000 > 8192, which is the maximum allowed number of output tokens for model-1'],
  ['anthropic', 400, 'input length and `max_tokens` exceed context limit: 191808 + 20000 > 200000'],
  ['google', 400, 'maxOutputTokens value of 20000 but the supported range is from 1 (inclusive) to 8193 (exclusive).'],
  ['bedrock', 400, 'The maximum tokens you requested exceeds the model limit of 8192.'],
  ['compatible', 400, 'Invalid max_tokens value, the valid range of max_tokens is [1, 8192]'],
  ['compatible', 400, '`max_tokens` must be less than or equal to `8192`'],
  ['compatible', 400, `'max_tokens' is too large: 20000. ${WINDOW} and your request has 24576 input tokens`],
  [
    'compatible',
    400,
    `${WINDOW}. However, you requested 44576 tokens (24576 in the messages, 20000 in the completion).`,
  ],
  ['compatible', 422, '`inputs` tokens + `max_new_tokens` must be <= 32768. Given: 24576 `inputs` tokens and 20000'],
  [
    'openrouter',
    400,
    `${WINDOW}. However, you requested about 44576 tokens (24576 of text input, 20000 in the output).`,
  ],
]);

test.each([
  `${WINDOW}. However, you requested 20000 output tokens and your prompt contains at least 12769 input tokens`,
  'Please reduce the length of the messages or completion.',
])('with no count of the prompt, the cap is halved until no answer would fit: %s', async (message) => {
  expect(await resultOf('compatible', 400, message)).toMatchObject(lowered(10_000));
  const last = await resultOf('compatible', 400, message, {}, { adaptations: [lowered(312).adaptation] });
  expect(last).toMatchObject({ kind: 'rejected', reason: 'context_limit' });
});

const drop = (setting) => ({ kind: 'drop', setting });
const budget = { kind: 'useThinkingBudget' };
const inline = { kind: 'inlineSystem' };

test.each([
  ['openai', 400, "Unsupported value: 'temperature' does not support 0 with this model.", [drop('temperature')]],
  ['openai', 400, "'max_tokens' is not supported. Use 'max_completion_tokens'.", [{ kind: 'useMaxCompletionTokens' }]],
  ['openai', 400, 'Unrecognized request argument supplied: reasoning_effort', [drop('reasoningEffort')]],
  ['openai', 400, 'Unsupported parameter(s): prompt_cache_key', [drop('cacheMark')]],
  ['openai', 400, "Unsupported value: 'messages[0].role' does not support 'system' with this model.", [inline]],
  ['openai', 400, 'max_tokens is too large. This model supports at most 99 tokens.', [lowered(99).adaptation]],
  ['compatible', 500, 'System role not supported', [inline]],
  ['compatible', 422, 'unknown field `reasoning_effort`, expected one of `temperature`', [drop('reasoningEffort')]],
  ['anthropic', 400, 'adaptive thinking is not supported on this model', [budget, drop('reasoningEffort')]],
  ['google', 400, 'Thinking level is not supported for this model.', [budget, drop('reasoningEffort')]],
  ['google', 400, 'Developer instruction is not enabled for models/gemma-3-27b-it', [inline]],
  ['bedrock', 400, "This model doesn't support system messages.", [inline]],
  [
    'bedrock',
    403,
    'You invoked an unsupported model or your request did not allow prompt caching.',
    [drop('cacheMark')],
  ],
])('%s %i %s: adapts, and never the same way twice', async (protocol, status, message, expected) => {
  const adaptations = [];
  for (const adaptation of expected) {
    expect(await resultOf(protocol, status, message, {}, { adaptations })).toMatchObject({ kind: 'adapt', adaptation });
    expect(describeAdaptation(adaptation)).toMatch(/^with(out)? \w/);
    adaptations.push(adaptation);
  }
  expect((await resultOf(protocol, status, message, {}, { adaptations })).kind).toMatch(/error|fatal/);
});

test('a temperature that clashes with thinking is dropped, and the thinking is kept', async () => {
  const result = await resultOf('anthropic', 400, '`temperature` may only be set to 1 when thinking is enabled.');
  expect(result.adaptation).toEqual(drop('temperature'));
});

test("a model's name is not taken for a rejected setting", async () => {
  const route = { modelId: 'kimi-k2-thinking' };
  expect((await resultOf('compatible', 400, 'top_k is wrong for kimi-k2-thinking', {}, { route })).kind).toBe('error');
});

classes('server faults', { kind: 'error', retryable: true, mayBeBilled: true }, [
  ['openai', 500, 'The server had an error while applying the temperature.'],
  ['compatible', 502, 'a web page', { body: '<html>Bad Gateway</html>' }],
  ['google', 504, 'Deadline exceeded'],
  ['bedrock', 408, 'Model has timed out in processing the request.', aws('ModelTimeoutException')],
]);

const quoting = { detail: [{ loc: ['body', 'seed'], msg: 'Not an integer', input: 'A softmax with temperature' }] };

classes('other client errors', { kind: 'error', retryable: false, mayBeBilled: false }, [
  ['openai', 400, 'Unrecognized request argument supplied: top_k'],
  ['openai', 429, 'Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 50000.'],
  ['compatible', 422, 'quotes the prompt', { body: quoting }],
  ['compatible', 400, "[{'msg': 'Field required', 'input': 'The prompt is too long at this temperature'}]"],
  ['compatible', 413, 'an empty body', { body: '' }],
]);
