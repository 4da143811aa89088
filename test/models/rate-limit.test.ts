import { expect, test } from 'vitest';
import { RateLimit } from '../../src/models/rate-limit.ts';

const REPLY = { kind: 'reply' };
const throttled = (retryAfterMs = null) => ({ kind: 'throttled', retryAfterMs });

function fill(limit, now = 0) {
  let started = 0;
  while (limit.tryStart(now)) started += 1;
  return started;
}

test('it grows while replies come, but never past a configured limit', () => {
  const inFlightAfterReplies = (limit) => {
    let inFlight = fill(limit);
    for (let i = 0; i < 20; i++) {
      limit.finish(REPLY, 0);
      inFlight += fill(limit) - 1;
    }
    return inFlight;
  };
  expect([inFlightAfterReplies(new RateLimit(null)), inFlightAfterReplies(new RateLimit(3))]).toEqual([36, 3]);
});

test('it falls to the calls that were accepted, and waits as long as it is told', () => {
  const limit = new RateLimit(null);
  for (let left = fill(limit); left > 0; left--) limit.finish(left > 5 ? throttled(2000) : null, 0);
  expect([fill(limit, 1999), fill(limit, 2000)]).toEqual([0, 5]);
});

test('without Retry-After the pause doubles, until a reply comes', () => {
  const limit = new RateLimit(1);
  let now = 0;
  const pauses = [throttled(), throttled(), throttled(), REPLY, throttled()].map((result) => {
    now += limit.pause(now);
    limit.tryStart(now);
    limit.finish(result, now);
    return limit.pause(now);
  });
  expect(pauses).toEqual([250, 500, 1000, 0, 250]);
});
