import type { Unavailability } from '../../src/core/task.ts';

interface SpecialCase {
  /** Files that hold the solution although their names do not end in `_ref.py`. */
  givesAnswersAway?: string[];
  /** Modules of ours, added to the paper's files. */
  standIns?: Record<string, string>;
  cpuClock?: boolean;
  unavailable?: Unavailability;
}

function standIn(...names: string[]): string {
  const note = '"""Stands in for a package that the paper imports and its test never uses."""\n';
  return note + names.map((name) => `${name} = None\n`).join('');
}

const COMPARE_WITHOUT = 'Nothing on your side fixes this. Compare with published scores on the remaining tasks.';

/** What a paper needs that the checkout does not say, by paper id. */
export const SPECIAL_CASES = new Map<string, SpecialCase>([
  [
    'advantage-alignment',
    {
      standIns: {
        'meltingpot.py': standIn('scenario', 'substrate'),
        'tensordict.py': standIn('TensorDict'),
        'torchrl/__init__.py': standIn(),
        'torchrl/envs/__init__.py': standIn('ParallelEnv'),
        'torchrl/envs/libs/__init__.py': standIn(),
        'torchrl/envs/libs/meltingpot.py': standIn('MeltingpotEnv'),
        'wandb.py': standIn(),
      },
    },
  ],
  // Its test gives one iteration 0.1 s.
  ['LEN', { cpuClock: true }],
  ['fractalgen', { givesAnswersAway: ['models/ar.py'] }],
  [
    'schedule_free',
    { givesAnswersAway: ['schedulefree/adamw_schedulefree.py', 'schedulefree/adamw_schedulefree_closure.py'] },
  ],
  [
    'GMFlow',
    {
      unavailable: {
        reason:
          'Its test holds samples to within 1e-5 of numbers recorded on another machine. ' +
          "The paper's own code misses them by 0.01 or more, by an amount that changes with the CPU kernels.",
        remedy: COMPARE_WITHOUT,
      },
    },
  ],
  [
    'REPA-E',
    {
      unavailable: {
        reason:
          'Its test downloads VGG16 weights, which the sandbox does not allow, ' +
          'and wants four losses to equal, bit for bit, numbers recorded on another machine.',
        remedy: COMPARE_WITHOUT,
      },
    },
  ],
]);
