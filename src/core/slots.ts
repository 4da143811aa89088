import type { Plan, PlannedModel } from './plan.ts';

/** The place of one attempt in a run. `task` and `model` are positions in the plan. */
export interface Slot {
  index: number;
  task: number;
  model: number;
  sample: number;
}

/** Numbers a plan's attempts by task, then sample, then model, so that any first part of a run is a fair comparison. */
export class Slots {
  readonly #plan: Plan;
  readonly #mostSamples: number;
  /** One past the last index. Replayed models leave gaps below it. */
  readonly end: number;

  constructor(plan: Plan) {
    this.#plan = plan;
    const samples = plan.models.flatMap((model) => (model.kind === 'replay' ? model.samplesByTask : plan.samples));
    this.#mostSamples = samples.reduce((most, count) => Math.max(most, count), 1);
    this.end = plan.tasks.length * this.#mostSamples * plan.models.length;
  }

  samplesOf(task: number, model: number): number {
    const entry = this.#plan.models[model] as PlannedModel;
    return entry.kind === 'replay' ? (entry.samplesByTask[task] ?? 0) : this.#plan.samples;
  }

  /** How many attempts are left when the tasks in `leftOut` are. */
  count(leftOut: ReadonlyMap<number, unknown>): number {
    let count = 0;
    for (const task of this.#plan.tasks.keys()) {
      if (!leftOut.has(task)) for (const model of this.#plan.models.keys()) count += this.samplesOf(task, model);
    }
    return count;
  }

  firstIndexOf(task: number): number {
    return task * this.#mostSamples * this.#plan.models.length;
  }

  at(index: number): Slot {
    const models = this.#plan.models.length;
    const round = Math.floor(index / models);
    const task = Math.floor(round / this.#mostSamples);
    return { index, task, model: index % models, sample: round % this.#mostSamples };
  }

  *from(start: number, leftOut: ReadonlyMap<number, unknown>): Generator<Slot> {
    for (let index = start; index < this.end; index++) {
      const slot = this.at(index);
      if (!leftOut.has(slot.task) && slot.sample < this.samplesOf(slot.task, slot.model)) yield slot;
    }
  }
}
