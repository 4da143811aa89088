import type { CallResult } from '../core/model.ts';

const FIRST_LIMIT = 16;
export const MAX_LEARNED_LIMIT = 128;
const FIRST_PAUSE_MS = 250;
const MAX_PAUSE_MS = 30_000;

/** How many calls one provider will take at once, learned from its answers. */
export class RateLimit {
  readonly #ceiling: number;
  #limit: number;
  #inFlight = 0;
  #everLimited = false;
  #pausesInARow = 0;
  #pausedUntil = 0;

  constructor(configured: number | null) {
    this.#ceiling = configured ?? MAX_LEARNED_LIMIT;
    this.#limit = configured ?? FIRST_LIMIT;
  }

  /** Milliseconds that every caller must still wait. */
  pause(now: number): number {
    return Math.max(this.#pausedUntil - now, 0);
  }

  tryStart(now: number): boolean {
    if (this.pause(now) > 0 || this.#inFlight + 1 > this.#limit) return false;
    this.#inFlight += 1;
    return true;
  }

  /** `result` is null when no request was sent after all. */
  finish(result: CallResult | null, now: number): void {
    const wasFull = this.#inFlight + 1 > this.#limit;
    this.#inFlight -= 1;
    if (result?.kind === 'reply') {
      this.#pausesInARow = 0;
      // Doubles each round until the provider first objects, then creeps up.
      if (wasFull) this.#limit = Math.min(this.#limit + (this.#everLimited ? 1 / this.#limit : 1), this.#ceiling);
    } else if (result?.kind === 'throttled') {
      // The calls still in flight are the ones that it accepted.
      this.#lowerTo(this.#inFlight);
      const backOff = this.pause(now) > 0 ? 0 : Math.min(FIRST_PAUSE_MS * 2 ** this.#pausesInARow++, MAX_PAUSE_MS);
      this.#pausedUntil = Math.max(this.#pausedUntil, now + Math.max(result.retryAfterMs ?? 0, backOff));
    } else if (result?.kind === 'error' && result.mayBeBilled) {
      // A server that queues instead of refusing shows overload only as timeouts.
      this.#lowerTo(this.#limit * 0.75);
    }
  }

  #lowerTo(limit: number): void {
    this.#everLimited = true;
    this.#limit = Math.max(Math.min(this.#limit, limit), 1);
  }
}
