import type { Adaptation } from './model.ts';

/** The changing part of a run. Its size does not grow with the attempts. */
export interface Run {
  id: string;
  /** Raised by the store at each write; 0 before the first. */
  version: number;
  createdAt: number;
  suites: string[];
  models: ModelState[];
  regradeOf: string | null;
  budgetUsd: number | null;
  /** Whether the price of every call is known. */
  priced: boolean;
  phase: 'checking' | 'running' | 'ended';
  /** Why no more calls are made. */
  stop: 'budget' | 'cancelled' | null;
  /** The check jobs of this round. Null until they are planned. */
  checks: CheckShard[] | null;
  /** Blob key of the `UnavailableTasks`, once a round of checks has ended. */
  unavailable: string | null;
  /** Attempts below this index have been admitted. */
  cursor: number;
  /** Totals of the closed attempts. `chargedUsd` includes calls whose result is unknown. */
  closed: { passed: number; failed: number; ungraded: number; unanswered: number; chargedUsd: number };
  /** Set as it ends: whether it did all that it was asked. */
  whole: boolean;
  /** Prompt prefixes of open attempts that a provider has cached. */
  warmPrefixes: string[];
}

export interface ModelState {
  name: string;
  adaptations: Adaptation[];
  /** Why it gets no more calls until the run is resumed. */
  stopped: string | null;
  /** About when it last replied. */
  lastReplyAt: number | null;
  /** Attempts that provider errors ended before its first reply. */
  failedBeforeReply: number;
}

export interface CheckShard {
  id: string;
  /** Its range in the list of tasks to check. */
  from: number;
  to: number;
  tries: number;
  /** When to ask whether its job is still alive. */
  dueAt: number;
}

export function withModel(run: Run, model: number, change: (state: ModelState) => Partial<ModelState>): Run {
  return { ...run, models: run.models.map((state, i) => (i === model ? { ...state, ...change(state) } : state)) };
}

export type Status = 'checking' | 'running' | 'interrupted' | 'completed' | 'incomplete' | 'cancelled';

/** `attended` says whether anything is still driving the run. */
export function statusOf(run: Run, attended: boolean): Status {
  if (run.phase !== 'ended') return attended ? run.phase : 'interrupted';
  if (run.whole) return 'completed';
  return run.stop === 'cancelled' ? 'cancelled' : 'incomplete';
}
