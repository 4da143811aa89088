import type { Slot } from './slots.ts';

export const runFolder = (run: string): string => `runs/${run}`;

export const planKey = (run: string): string => `${runFolder(run)}/plan.json`;

/** Known before the call, so that a reply is found even if its writer died before recording it. Replays are call 0. */
export const replyKey = (run: string, slot: Omit<Slot, 'index'>, call: number): string =>
  `${runFolder(run)}/replies/${slot.task}-${slot.model}-${slot.sample}-${call}.json`;

export const logKey = (run: string, index: number, job: string): string =>
  `${runFolder(run)}/logs/${index}-${job}.json`;

export const checkResultKey = (run: string, job: string): string => `${runFolder(run)}/checks/${job}.json`;
