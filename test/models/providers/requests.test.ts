import { describe, expect, test, vi } from 'vitest';
import { AWS, callOnce, KEY, PROTOCOLS } from './loopback.ts';

const capOf = (body) =>
  body.max_tokens ??
  body.max_completion_tokens ??
  body.generationConfig?.maxOutputTokens ??
  body.inferenceConfig?.maxTokens;
const temperatureOf = (body) => (body.generationConfig ?? body.inferenceConfig ?? body).temperature;
const userOf = (body) => body.contents?.[0].parts ?? body.messages.at(-1).content;
const systemOf = (body) =>
  (body.systemInstruction?.parts ?? body.system)?.[0]?.text ??
  body.messages?.find((message) => message.role === 'system')?.content;
const bodyOf = async (protocol, options) => (await callOnce(protocol, options)).sent.body;

const prompt = { prefix: 'The paper.\r\n ', rest: ' The question.\n' };
const whole = prompt.prefix + prompt.rest;
const useBudget = [{ kind: 'useThinkingBudget' }];

test.each([
  ['openai', '/v1/chat/completions', { authorization: `Bearer ${KEY}` }],
  ['openrouter', '/v1/chat/completions', { authorization: `Bearer ${KEY}` }],
  ['compatible', '/v1/chat/completions', { authorization: `Bearer ${KEY}` }],
  ['anthropic', '/v1/messages', { 'x-api-key': KEY, 'anthropic-version': '2023-06-01' }],
  ['google', '/v1beta/models/model-1:generateContent', { 'x-goog-api-key': KEY }],
  ['bedrock', '/model/us.anthropic.claude-test-v1%3A0/converse', { authorization: `Bearer ${KEY}` }],
])('%s is called at %s, with a pasted key trimmed', async (protocol, url, headers) => {
  const env = { ...AWS, TEST_KEY: ` ${KEY}\r\n`, AWS_BEARER_TOKEN_BEDROCK: `${KEY}\n` };
  expect((await callOnce(protocol, { env })).sent).toMatchObject({ url, headers });
});

describe.each(PROTOCOLS)('%s', (protocol) => {
  test('sends the temperature, cap and system prompt', async () => {
    const body = await bodyOf(protocol, { settings: { temperature: 0, system: 'Be brief.' } });
    expect([temperatureOf(body), capOf(body), systemOf(body)]).toEqual([0, 4000, 'Be brief.']);
  });

  test('sends nothing for a null setting', async () => {
    const { raw, body } = (await callOnce(protocol, { settings: { maxTokens: null } })).sent;
    expect(raw).not.toMatch(/temperature|thinking|reasoning|cache|null/i);
    expect(capOf(body)).toEqual(protocol === 'anthropic' ? expect.any(Number) : undefined);
  });

  test.each(['gpt-5', 'o1-mini', 'claude-opus-4-7', 'us.anthropic.claude-3-haiku', 'gemma-3-27b-it'])(
    'changes no setting for the name %s, and prints nothing',
    async (modelId) => {
      const warn = vi.spyOn(console, 'warn');
      const settings = { temperature: 1.5, maxTokens: 200_000, reasoningEffort: 'high', system: 'Be brief.' };
      const body = await bodyOf(protocol, { route: { modelId }, settings });
      expect([temperatureOf(body), capOf(body), systemOf(body)]).toEqual([1.5, 200_000, 'Be brief.']);
      expect(warn).not.toHaveBeenCalled();
    },
  );

  test('applies every adaptation', async () => {
    const { raw, body } = (
      await callOnce(protocol, {
        prompt,
        settings: { temperature: 0, reasoningEffort: 'high', system: 'Be brief.' },
        adaptations: [
          ...['temperature', 'reasoningEffort', 'cacheMark'].map((setting) => ({ kind: 'drop', setting })),
          ...[9000, 500, 700].map((to) => ({ kind: 'lowerMaxTokens', to })),
          { kind: 'inlineSystem' },
        ],
      })
    ).sent;
    expect(raw).not.toMatch(/temperature|thinking|reasoning|cache/i);
    expect([capOf(body), systemOf(body)]).toEqual([500, undefined]);
    expect(userOf(body)[0].text ?? userOf(body)).toBe(`Be brief.\n\n${whole}`);
  });

  test('a thinking budget is never added to the cap', async () => {
    expect(capOf(await bodyOf(protocol, { settings: { reasoningEffort: 'max' }, adaptations: useBudget }))).toBe(4000);
  });

  test.each([
    { max_tokens: 99_999, max_completion_tokens: 99_999, n: 99_999, best_of: 99_999, n_predict: 99_999, stream: true },
    { Max_Tokens: 99_999, options: { num_predict: 99_999 }, model: '99999', messages: [99_999] },
    { generationConfig: { maxOutputTokens: 99_999, candidateCount: 99_999 }, inferenceConfig: { maxTokens: 99_999 } },
    { generation_config: { max_output_tokens: 99_999 }, additionalModelRequestFields: { max_tokens: 99_999 } },
    { max_tokens: null, generationConfig: null, inferenceConfig: 'none' },
    { reasoningConfig: { type: 'enabled', budgetTokens: 2000 }, thinking: { type: 'enabled', budget_tokens: 2000 } },
  ])('an extra body cannot raise the cost: %j', async (extraBody) => {
    const { raw, body } = (await callOnce(protocol, { route: { extraBody } })).sent;
    expect(capOf(body)).toBe(4000);
    expect(raw).not.toMatch(/99999|"stream"|generation_config/);
  });

  test('an extra body is merged in, under the settings', async () => {
    const nest = (fields) => ({ google: { generationConfig: fields }, bedrock: { inferenceConfig: fields } })[protocol];
    const extraBody = (temperature) => ({
      ...(nest({ topP: 0.5, temperature }) ?? { top_p: 0.5, temperature }),
      serviceTier: { type: 'flex' },
      chat_template_kwargs: { n: 2 },
    });
    const body = await bodyOf(protocol, { route: { extraBody: extraBody(1) }, settings: { temperature: 0 } });
    expect(body).toMatchObject(extraBody(0));
  });
});

test('with no cap of ours, the extra body may set one', async () => {
  const options = { settings: { maxTokens: null }, route: { extraBody: { max_tokens: 50 } } };
  expect(capOf(await bodyOf('compatible', options))).toBe(50);
});

test("the cap takes OpenAI's newer name when asked, and only that name", async () => {
  const body = await bodyOf('compatible', { adaptations: [{ kind: 'useMaxCompletionTokens' }] });
  expect([body.max_completion_tokens, body.max_tokens]).toEqual([4000, undefined]);
});

const adaptive = (effort) => ({ thinking: { type: 'adaptive' }, output_config: { effort } });
const enabled = (budget_tokens) => ({ thinking: { type: 'enabled', budget_tokens } });
const google = (thinkingConfig) => ({ generationConfig: { thinkingConfig } });

test.each([
  ['openai', 'high', [], { reasoning_effort: 'high' }],
  ['compatible', 'none', [], { reasoning_effort: 'none' }],
  ['openrouter', 'low', [], { reasoning: { effort: 'low' } }],
  ['anthropic', 'max', [], adaptive('max')],
  ['anthropic', 'minimal', [], adaptive('low')],
  ['anthropic', 'none', [], { thinking: { type: 'disabled' } }],
  ['anthropic', 'low', useBudget, enabled(2048)],
  ['anthropic', 'high', useBudget, enabled(3000)],
  ['bedrock', 'high', [], { additionalModelRequestFields: adaptive('high') }],
  ['bedrock', 'high', useBudget, { additionalModelRequestFields: enabled(3000) }],
  ['google', 'low', [], google({ thinkingLevel: 'low' })],
  ['google', 'max', [], google({ thinkingLevel: 'high' })],
  ['google', 'none', [], google({ thinkingBudget: 0 })],
  ['google', 'high', useBudget, google({ thinkingBudget: 3000 })],
])('%s: effort %s with %j', async (protocol, reasoningEffort, adaptations, fields) => {
  expect(await bodyOf(protocol, { settings: { reasoningEffort }, adaptations })).toMatchObject(fields);
});

test.each([
  ['openai.gpt-oss-120b-1:0', { reasoning_effort: 'low' }],
  ['us.openai.gpt-6-sol', { reasoning: { effort: 'low' } }],
  ['us.amazon.nova-2-lite-v1:0', { reasoningConfig: { type: 'enabled', maxReasoningEffort: 'low' } }],
])("Bedrock passes the effort in its maker's field to %s", async (modelId, fields) => {
  const body = await bodyOf('bedrock', { route: { modelId }, settings: { reasoningEffort: 'low' } });
  expect(body.additionalModelRequestFields).toEqual(fields);
});

describe('prompt caching', () => {
  const marked = (mark) => [
    { type: 'text', text: prompt.prefix, ...mark },
    { type: 'text', text: prompt.rest },
  ];
  const ephemeral = { cache_control: { type: 'ephemeral' } };

  test.each([
    ['anthropic', 'claude-test', marked(ephemeral)],
    ['openrouter', 'anthropic/claude-test', marked(ephemeral)],
    ['openai', 'gpt-5.6-sol', marked({ prompt_cache_breakpoint: { mode: 'explicit' } })],
    ['bedrock', 'amazon.nova', [{ text: prompt.prefix }, { cachePoint: { type: 'default' } }, { text: prompt.rest }]],
    ['openai', 'gpt-5.5', whole],
    ['openrouter', 'deepseek/deepseek-r1', whole],
    ['compatible', 'anthropic/claude-test', whole],
    ['google', 'gemini-test', [{ text: whole }]],
  ])('%s %s', async (protocol, modelId, content) => {
    expect(userOf(await bodyOf(protocol, { prompt, route: { modelId } }))).toEqual(content);
  });

  test('no part is blank', async () => {
    const body = await bodyOf('anthropic', { prompt: { prefix: 'All of it.', rest: '\n' } });
    expect(userOf(body)).toEqual([{ type: 'text', text: 'All of it.\n', ...ephemeral }]);
  });

  test("OpenAI's cache key follows the prefix alone", async () => {
    const keyOf = async (prefix, rest) => (await bodyOf('openai', { prompt: { prefix, rest } })).prompt_cache_key;
    expect(await keyOf('a', '1')).toBe(await keyOf('a', '2'));
    expect(await keyOf('a', '1')).not.toBe(await keyOf('b', '1'));
  });

  test('OpenAI is told to cache only what is marked, where it takes marks', async () => {
    const optionsOf = async (modelId) => (await bodyOf('openai', { prompt, route: { modelId } })).prompt_cache_options;
    expect([await optionsOf('gpt-6-sol'), await optionsOf('gpt-4o')]).toEqual([{ mode: 'explicit' }, undefined]);
  });
});
