import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { livingProcesses, modes, REPORT_WHERE, startClient, whereOf } from './harness.ts';

/** A client whose attempt of two processes is running. */
async function busyClient(mode, code = 'os.fork(); time.sleep(60)') {
  const client = startClient(mode);
  const { server, folder } = whereOf(await client.run(REPORT_WHERE));
  const outcome = client.run(code).catch((error) => error.message);
  const childOf = (pid) => livingProcesses().find(({ parent }) => parent === pid).pid;
  const attempt = await vi.waitFor(() => [childOf(server), childOf(childOf(server))], 20_000);
  const keeper = childOf(client.pid);
  const expectNothingLeft = () =>
    vi.waitFor(() => {
      expect(livingProcesses().filter(({ pid }) => [keeper, server, ...attempt].includes(pid))).toEqual([]);
      expect(existsSync(dirname(folder))).toBe(false);
    }, 20_000);
  return { client, server, keeper, outcome, expectNothingLeft };
}

describe.each(modes.filter(({ abi }) => abi))('$name', (mode) => {
  test('closing ends what is running, and rejects it', async () => {
    const { client, outcome, expectNothingLeft } = await busyClient(mode);
    await client.close();
    expect(await outcome).toBe('the sandbox is closed');
    await expectNothingLeft();
  });

  test('nothing outlives a killed client', async () => {
    const { client, expectNothingLeft } = await busyClient(mode);
    process.kill(client.pid, 'SIGKILL');
    await expectNothingLeft();
  });

  test.each(['server', 'keeper'])('nothing outlives a killed %s, and requests reject', async (victim) => {
    const busy = await busyClient(mode);
    process.kill(busy[victim], 'SIGKILL');
    expect(await busy.outcome).toMatch(/the sandbox server ended.*(Killed|SIGKILL)/);
    await expect(busy.client.run('pass')).rejects.toThrow('the sandbox server ended');
    await busy.expectNothingLeft();
    await busy.client.close();
  });

  test("Ctrl-C, which signals the client's whole group, leaves attempts running", async () => {
    const { client, outcome } = await busyClient(mode, 'os.fork(); time.sleep(0.5)');
    process.kill(-client.pid, 'SIGINT');
    expect(await outcome).toMatchObject({ exitCode: 0, stderr: '' });
    await client.close();
  });
});
