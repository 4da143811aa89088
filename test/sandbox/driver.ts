// A client in a process of its own, so that a test can give it another uid, or kill it.
import { startSandbox } from '../../containers/worker/sandbox.ts';

const { uid, ...options } = JSON.parse(process.argv[2]);
if (uid !== process.getuid()) {
  process.setgroups([]);
  process.setgid(uid);
  process.setuid(uid);
}
const starting = startSandbox(options);

process.on('message', async ({ id, method, argument }) => {
  if (method === 'leave') return process.disconnect();
  try {
    process.send({ id, value: await (await starting)[method](argument) });
  } catch (error) {
    process.send({ id, error: error.message });
  }
});

// As the worker does, so that what is running can finish.
process.on('SIGINT', () => {});
