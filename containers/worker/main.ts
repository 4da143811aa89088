import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensureEnvironment } from '../../src/backends/local/environments.ts';
import { openHome } from '../../src/backends/local/home.ts';
import type { FromWorker, ToWorker } from '../../src/backends/local/worker-messages.ts';
import { messageOf } from '../../src/core/errors.ts';
import { Layout } from '../../src/core/layout.ts';
import { suites } from '../../tasks/index.ts';
import { Worker } from './worker.ts';
import type { WorkerHost } from './worker-host.ts';

/** A server that is still importing its libraries ends by itself once this process has gone. */
const STOP_WAIT_MS = 2000;

const home = openHome();
const tell = (message: FromWorker) => process.send?.(message, undefined, undefined, () => {});
const say = (line: string) => tell({ kind: 'say', line });
const host: WorkerHost = {
  ...home,
  suites,
  cores: availableParallelism(),
  environment: (name) => ensureEnvironment(name, home.cache, say),
};
let worker: Promise<Worker> | undefined;

process.on('message', async ({ job }: ToWorker) => {
  try {
    worker ??= Layout.load(home.blobs, job.run).then((layout) => new Worker(host, layout));
    await (await worker).run(job, () => tell({ kind: 'checkedTask' }));
  } catch (error) {
    say(`A ${job.kind} job failed: ${messageOf(error)}`);
  }
  tell({ kind: 'ended', job: job.id });
});

async function stop(): Promise<void> {
  const stopped = worker?.then((started) => started.stop()).catch(() => {});
  await Promise.race([stopped, sleep(STOP_WAIT_MS)]);
  // The whole group, which takes along whatever an environment's build has started.
  process.kill(-process.pid, 'SIGKILL');
}

// The command has finished, or was killed.
process.on('disconnect', stop);
if (!process.connected) await stop();
