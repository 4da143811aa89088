import { describe, expect, test } from 'vitest';
import { costOf } from '../../../src/core/price.ts';
import { callOnce, PROTOCOLS, replyBody } from './loopback.ts';

const resultOf = async (protocol, body) => (await callOnce(protocol, { answer: { body } })).result;
const STOPS = {
  anthropic: { cut: ['max_tokens', 'model_context_window_exceeded'], filtered: ['refusal'] },
  bedrock: {
    cut: ['max_tokens', 'model_context_window_exceeded'],
    filtered: ['content_filtered', 'guardrail_intervened'],
  },
  google: { cut: ['MAX_TOKENS'], filtered: ['SAFETY', 'RECITATION', 'PROHIBITED_CONTENT'] },
};

describe.each(PROTOCOLS)('%s', (protocol) => {
  const { cut, filtered } = STOPS[protocol] ?? { cut: ['length', 'model_length'], filtered: ['content_filter'] };

  test('keeps reasoning apart and splits usage into parts that sum to 1,100', async () => {
    const { result, requests } = await callOnce(protocol);
    // Converse reports neither the model nor the reasoning tokens.
    const converse = protocol === 'bedrock';
    expect(requests).toHaveLength(1);
    expect(result.reply).toEqual({
      text: 'answer',
      reasoning: 'draft',
      finish: 'complete',
      servedModel: converse ? null : 'served-1',
      usage: {
        input: 200,
        cacheRead: 800,
        cacheWrite: protocol === 'anthropic' ? 0 : null,
        output: converse ? 100 : 40,
        reasoning: converse ? null : 60,
      },
    });
    const price = { input: 10, cacheRead: 1, cacheWrite: 20, output: 100, reasoning: 200, tiers: [], perCallUsd: 0 };
    expect(costOf(result.reply.usage, price)).toBeCloseTo(converse ? 0.0128 : 0.0188, 10);
  });

  test.each([...cut.map((stop) => [stop, 'truncated']), ...filtered.map((stop) => [stop, 'refused'])])(
    'no content and a stop of %s is %s, with its usage',
    async (stop, finish) => {
      const { reply } = await resultOf(protocol, replyBody(protocol, null, stop));
      expect(reply).toMatchObject({ text: '', finish, usage: { input: 200 } });
    },
  );

  test('no content and an ordinary stop is an empty reply', async () => {
    const { reply } = await resultOf(protocol, replyBody(protocol, null));
    expect(reply).toMatchObject({ text: '', finish: 'complete' });
  });

  test('leaves the text as it came', async () => {
    const answer = '\n    x = "é😀"\r\n\n';
    expect((await resultOf(protocol, replyBody(protocol, answer))).reply.text).toBe(answer);
  });

  test.each([undefined, null, {}, 'none'])('usage of %j and no model are null', async (usage) => {
    const body = { ...replyBody(protocol), usage, usageMetadata: usage, model: undefined, modelVersion: undefined };
    expect((await resultOf(protocol, body)).reply).toMatchObject({ text: 'answer', usage: null, servedModel: null });
  });

  test.each([
    '',
    '<html>Welcome</html>',
    '{"choices": [{"mess',
    'null',
    '{}',
    '{"choices": [], "candidates": [], "content": []}',
    '{"choices": [{}], "candidates": [{}]}',
    '{"error": {"code": 502, "message": "Provider returned error"}}',
  ])('a 200 with the body %j is an error that may be billed', async (body) => {
    expect(await resultOf(protocol, body)).toMatchObject({ kind: 'error', retryable: true, mayBeBilled: true });
  });
});

test.each([
  ['no details', {}, [1000, null, null, 100, null]],
  [
    'reasoning outside the completion',
    { total_tokens: 1160, completion_tokens_details: { reasoning_tokens: 60 } },
    [1000, null, null, 100, 60],
  ],
  ['reasoning that only the total shows', { total_tokens: 1160 }, [1000, null, null, 100, 60]],
  ['more reasoning than completion', { reasoning_tokens: 300 }, [1000, null, null, 100, 300]],
  ["DeepSeek's cache hits", { prompt_cache_hit_tokens: 800 }, [200, 800, null, 100, null]],
  [
    'cache writes',
    { prompt_tokens_details: { cached_tokens: 100, cache_write_tokens: 700 } },
    [200, 100, 700, 100, null],
  ],
  ['cache reads outside the prompt', { prompt_tokens_details: { cached_tokens: 5000 } }, [1000, 5000, null, 100, null]],
  [
    'odd details',
    { prompt_tokens_details: { cached_tokens: -1 }, completion_tokens_details: null },
    [1000, null, null, 100, null],
  ],
])('chat usage with %s', async (_, changes, [input, cacheRead, cacheWrite, output, reasoning]) => {
  const usage = { prompt_tokens: 1000, completion_tokens: 100, ...changes };
  const { reply } = await resultOf('compatible', { ...replyBody('compatible'), usage });
  expect(reply.usage).toEqual({ input, cacheRead, cacheWrite, output, reasoning });
});

test('a server that reports zero tokens has not made the call free', async () => {
  const usage = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 };
  expect((await resultOf('compatible', { ...replyBody('compatible'), usage })).reply.usage).toBeNull();
});

test.each([
  [{ id: 7, created: 'today', choices: [{ message: { role: 'model', content: 'ok', tool_calls: {} } }] }],
  [{ error: null, choices: [{ message: { content: [{ type: 'text', text: 'ok' }] }, finish_reason: 'eos' }] }],
  [{ choices: [{ message: { content: 'ok', reasoning: { effort: 'low' } }, finish_reason: 1 }] }],
])('an odd but usable reply is read: %j', async (body) => {
  expect((await resultOf('compatible', body)).reply).toMatchObject({ text: 'ok', finish: 'complete' });
});

test("OpenAI's refusal field is a refusal", async () => {
  const choices = [{ message: { content: null, refusal: 'I cannot help.' }, finish_reason: 'stop' }];
  expect((await resultOf('openai', { ...replyBody('openai'), choices })).reply.finish).toBe('refused');
});

test('a prompt that Google blocks is a refusal, with its usage', async () => {
  const body = { promptFeedback: { blockReason: 'OTHER' }, usageMetadata: { promptTokenCount: 9, totalTokenCount: 9 } };
  expect((await resultOf('google', body)).reply).toMatchObject({ finish: 'refused', usage: { input: 9, output: 0 } });
});

test("Google's offer to continue buys no second call", async () => {
  const body = replyBody('google', 'half', 'CONTINUATION');
  body.candidates[0].continuationToken = 'more';
  const { result, requests } = await callOnce('google', { answer: { body } });
  expect(requests).toHaveLength(1);
  expect(result.reply).toMatchObject({ text: 'half', finish: 'truncated' });
});

test.each([
  [{ finish_reason: 'error' }],
  [{ finish_reason: 'insufficient_system_resource' }],
  [{ finish_reason: 'stop', error: { code: 502, message: 'Upstream closed the stream' } }],
])('half a reply that the server broke off is not graded: %j', async (ending) => {
  const result = await resultOf('openrouter', { choices: [{ message: { content: 'def f(' }, ...ending }] });
  expect(result).toMatchObject({ kind: 'error', retryable: true, mayBeBilled: true });
});
