import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const USAGE = { prompt_tokens: 100, completion_tokens: 50 };

export function completion(content, { finish = 'stop', usage = USAGE } = {}) {
  const choices = [{ index: 0, message: { role: 'assistant', content }, finish_reason: finish }];
  return { status: 200, body: { id: 'c', object: 'chat.completion', model: 'served-1', choices, usage } };
}

export function refusal(status, message, { headers = {}, code } = {}) {
  return { status, headers, body: { error: { message, code } } };
}

export const never = () => new Promise(() => {});

/** An OpenAI-compatible server on loopback. `script` gets each call and returns the response. */
export async function startProvider(script) {
  const provider = { calls: [], inFlight: 0, mostInFlight: 0, script };
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => null);
    if (!body) return;
    const call = { body, prompt: body.messages.at(-1).content, headers: request.headers, at: Date.now() };
    provider.calls.push(call);
    provider.mostInFlight = Math.max(provider.mostInFlight, ++provider.inFlight);
    const { status, headers, body: reply } = await provider.script(call, provider.calls.length);
    provider.inFlight -= 1;
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(reply));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return Object.assign(provider, { url, flags: ['--model', 'compatible/m', '--base-url', url], close });
}
