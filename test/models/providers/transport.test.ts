import { describe, expect, test } from 'vitest';
import { AWS, callOnce, KEY, PROTOCOLS, replyBody, routeTo, serve } from './loopback.ts';

describe.each(PROTOCOLS)('%s', (protocol) => {
  const baseUrlOf = (url) => routeTo(protocol, url).baseUrl;

  test('a refused connection is retryable and free', async () => {
    const { url, close } = await serve({});
    close();
    const { result } = await callOnce(protocol, { route: { baseUrl: baseUrlOf(url) } });
    expect(result).toMatchObject({ kind: 'error', retryable: true, mayBeBilled: false });
    expect(result.message).toContain(url);
  });

  test.each([
    ['a reset', (response) => response.socket.resetAndDestroy()],
    ['half a body', (response) => response.write('{"choices":', () => response.destroy())],
  ])('%s is retryable and may be billed', async (_, answer) => {
    const { result, requests } = await callOnce(protocol, { answer });
    expect(result).toMatchObject({ kind: 'error', retryable: true, mayBeBilled: true });
    expect(requests).toHaveLength(1);
  });

  test('a call that is cancelled in flight may be billed', async () => {
    const controller = new AbortController();
    const { result } = await callOnce(protocol, { answer: () => controller.abort(), signal: controller.signal });
    expect(result).toMatchObject({ kind: 'error', retryable: false, mayBeBilled: true });
  });

  test('a call that is cancelled beforehand is not sent', async () => {
    const { result, requests } = await callOnce(protocol, { signal: AbortSignal.abort() });
    expect(result).toMatchObject({ kind: 'error', mayBeBilled: false });
    expect(requests).toEqual([]);
  });

  test('a redirect is not followed', async () => {
    const elsewhere = await serve({ body: replyBody(protocol) });
    const { result } = await callOnce(protocol, {
      answer: { status: 307, headers: { location: elsewhere.url }, body: '' },
    });
    expect(result).toMatchObject({ kind: 'fatal', message: expect.stringContaining(elsewhere.url) });
    expect(elsewhere.requests).toEqual([]);
  });

  const secrets = protocol === 'bedrock' ? [AWS.AWS_SECRET_ACCESS_KEY, AWS.AWS_SESSION_TOKEN] : [KEY];
  const echo = secrets.flatMap((secret) => [`key=${secret}`, encodeURIComponent(secret)]).join(' ');

  test.each([
    ['an error', { status: 401, body: { error: { message: echo } } }],
    ['a page', { status: 500, body: `<p>${echo}</p>` }],
    ['an unreadable reply', { body: { debug: echo } }],
    ['a redirect', { status: 302, headers: { location: `/?${echo}` }, body: '' }],
    ['a reply', { body: JSON.stringify(replyBody(protocol)).replace(/answer|draft|served-1/g, echo) }],
  ])('a key echoed in %s is hidden', async (_, answer) => {
    const returned = JSON.stringify((await callOnce(protocol, { answer })).result);
    expect(returned).toContain('[key]');
    expect(returned).not.toContain('0123456789');
  });
});

test.each([
  ['no headers', () => {}],
  ['a body that never ends', (response) => response.write(' ')],
])('%s: the timeout ends the call', async (_, answer) => {
  const { result } = await callOnce('compatible', { answer, route: { timeoutSeconds: 1.5 } });
  expect(result).toMatchObject({ kind: 'error', retryable: true, mayBeBilled: true });
  expect(result.message).toContain('1.5 s');
});

test("a timeout beyond the timer's range does not fire at once", async () => {
  expect((await callOnce('compatible', { route: { timeoutSeconds: 1e9 } })).result.kind).toBe('reply');
});

test('https to a server that speaks http stops the model', async () => {
  const { url } = await serve({});
  const { result } = await callOnce('compatible', { route: { baseUrl: url.replace('http', 'https') } });
  expect(result).toMatchObject({ kind: 'fatal', message: expect.stringContaining('http or https') });
});

test.each([null, 'not a url', 'localhost:8000/v1'])('the base URL %j stops the model', async (baseUrl) => {
  const { result } = await callOnce('compatible', { route: { baseUrl } });
  expect(result).toMatchObject({ kind: 'fatal', message: expect.stringContaining('base URL') });
});

test.each(['x', 'EMPTY', 'placeholder', '1234'])('the dummy key %s is left in a reply', async (key) => {
  const text = 'x = tf.placeholder(EMPTY, 1234)';
  const answer = { body: replyBody('compatible', text) };
  expect((await callOnce('compatible', { answer, env: { TEST_KEY: key } })).result.reply.text).toBe(text);
});

test('a weak key is still hidden in an error', async () => {
  const answer = { status: 401, body: { error: 'Bad key: swordfish.' } };
  const { result } = await callOnce('compatible', { answer, env: { TEST_KEY: 'swordfish' } });
  expect(result.message).toContain('Bad key: [key].');
});

test('a long message becomes one short line, with no key cut in half', async () => {
  const answer = { status: 400, body: `\u001b[2J\n${KEY.repeat(100_000)}` };
  const { message } = (await callOnce('compatible', { answer })).result;
  expect(message).toHaveLength(800);
  expect(message).not.toMatch(/sk-|\p{Cc}/u);
});
