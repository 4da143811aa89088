import { type Attempt, decide } from './attempt.ts';
import type { Reply } from './model.ts';
import { costOf, dearestCost, type Price } from './price.ts';
import { ungraded } from './verdict.ts';

const MAX_CALL_FAILURES = 4;
const FIRST_RETRY_MS = 1000;

export function withReply(attempt: Attempt, key: string, { finish, usage, servedModel }: Reply): Attempt {
  return { ...attempt, stage: 'replied', failures: 0, reservedUsd: 0, reply: { key, finish, usage, servedModel } };
}

/** Swaps a call's reservation for its cost. With no usage reported, the reservation stays charged. */
export function settleReply(attempt: Attempt, key: string, reply: Reply, price: Price | null): Attempt {
  const replied = withReply(attempt, key, reply);
  if (price && reply.usage) return { ...replied, costUsd: costOf(reply.usage, price) };
  if (price && dearestCost(1, 1, price) === 0) return replied;
  return { ...replied, costUsd: null, unknownCostUsd: attempt.unknownCostUsd + attempt.reservedUsd };
}

/** After a call that brought no reply: tries again later under a new reservation, or gives up. */
export function settleFailure(
  attempt: Attempt,
  failure: { retryable: boolean; mayBeBilled: boolean; message: string },
  now: number,
): Attempt {
  const failures = attempt.failures + 1;
  const unknownCostUsd = attempt.unknownCostUsd + (failure.mayBeBilled ? attempt.reservedUsd : 0);
  const failed = { ...attempt, failures, unknownCostUsd, reservedUsd: 0, throttledSince: null };
  return failure.retryable && failures < MAX_CALL_FAILURES
    ? { ...failed, stage: 'waiting', dueAt: now + FIRST_RETRY_MS * 2 ** attempt.failures }
    : decide(failed, ungraded('provider_error', failure.message));
}

/** After a call that we gave up ourselves, which uses up none of the attempt's tries. */
export function settleAbandoned(attempt: Attempt, mayBeBilled: boolean): Attempt {
  const retried = settleFailure({ ...attempt, failures: 0 }, { retryable: true, mayBeBilled, message: '' }, 0);
  return { ...retried, failures: attempt.failures };
}
