import { startSandbox } from '../containers/worker/sandbox.ts';
import { preloadOf } from '../src/python/environment-files.ts';
import { writeAddingSuite } from '../test/support/adding-suite.ts';
import { pythonOf } from '../test/support/environments.ts';
import type { Workspace } from '../test/support/workspace.ts';
import { measure } from './measure.ts';

const TARGET_MS = 30;
const TASKS = 10;
const [FEW, MANY] = [10, 110];

/** The CPU that one more answer costs all of Proctor's processes, on tasks whose own work is nil, with PyTorch loaded. */
export async function harnessOverhead(workspace: Workspace): Promise<boolean> {
  const suite = writeAddingSuite(workspace, TASKS, '{environment: research}');
  const cpuOf = async (samples: number) => {
    const args = ['run', suite, '--model', 'control/reference', '--samples', String(samples)];
    const { cpu, result } = await measure(() => workspace.json(args));
    if (result.value.results[0].passed !== TASKS * samples) throw new Error(`The references failed: ${result.stdout}`);
    return cpu;
  };
  await cpuOf(1);
  const eachMs = (1000 * ((await cpuOf(MANY)) - (await cpuOf(FEW)))) / (TASKS * (MANY - FEW));

  const sandbox = await startSandbox({
    python: await pythonOf('research'),
    preload: preloadOf('research'),
    confine: true,
  });
  const bareMs = 1000 * (await sandbox.bareForkCpuSeconds(300));
  await sandbox.close();

  console.log(`An answer: ${eachMs.toFixed(1)} ms of CPU. A bare fork and exit: ${bareMs.toFixed(1)} ms.`);
  console.log(`The harness adds ${(eachMs - bareMs).toFixed(1)} ms (target: at most ${TARGET_MS} ms)`);
  return eachMs - bareMs <= TARGET_MS;
}
