import { describe, expect, test } from 'vitest';
import { leftoversOf, livingProcesses, modes, REPORT_WHERE, useClient } from './harness.ts';

const STAY = 'time.sleep(60)';
const SPIN = 'while True: pass';
const MB = 'b"x" * 2**20';
const FORKS = (count: number) => `for _ in range(${count}):\n    if os.fork() == 0: break`;

// Each is bounded, so that a broken sandbox fails the test and not the machine.
const RUNAWAYS = [
  ['spins and ignores SIGTERM', 'cpu', { cpuSeconds: 0.1 }, `signal.signal(signal.SIGTERM, signal.SIG_IGN)\n${SPIN}`],
  [
    'spins in orphans',
    'cpu',
    { cpuSeconds: 0.1 },
    `if os.fork() == 0:\n    if os.fork(): os._exit(0)\n    ${SPIN}\n${STAY}`,
  ],
  ['sleeps', 'wall', { wallSeconds: 0.3 }, STAY],
  ['stops itself', 'wall', { wallSeconds: 0.3 }, 'os.kill(0, signal.SIGSTOP)'],
  ['forks without end', 'processes', { processes: 8 }, `for _ in range(5): os.fork(); os.setsid()\n${STAY}`],
  ['forks and leaves at once', 'processes', { processes: 8 }, `${FORKS(12)}\nelse: os._exit(0)\n${STAY}`],
  ['fills memory', 'memory', { memoryMb: 20 }, `held = ${MB} * 40\n${STAY}`],
  ['fills memory in several processes', 'memory', { memoryMb: 30 }, `${FORKS(3)}\nheld = ${MB} * 12\n${STAY}`],
  ['shares its memory with a child', 'memory', { memoryMb: 20 }, `held = ${MB} * 60\nos.fork()\n${STAY}`],
  [
    'fills memory after its first thread has gone',
    'memory',
    { memoryMb: 20 },
    `import ctypes, threading
def fill(): time.sleep(0.05); held = ${MB} * 40; ${STAY}
threading.Thread(target=fill).start()
ctypes.CDLL(None).syscall(60 if os.uname().machine == "x86_64" else 93, 0)`,
  ],
  ['writes one large file', 'disk', { diskMb: 2 }, `open("f", "wb").write(${MB} * 8)`],
  ['writes files and leaves', 'disk', { diskMb: 2 }, `for n in range(4): open(f"../home/{n}", "wb").write(${MB})`],
  ['makes empty files', 'disk', { diskMb: 1 }, `for n in range(400): open(str(n), "w")\n${STAY}`],
  [
    'writes in a folder that cannot be listed',
    'disk',
    { diskMb: 2 },
    `os.mkdir("d", 0o300)\nfor n in range(4): open(f"d/{n}", "wb").write(${MB})\n${STAY}`,
  ],
  ...Object.entries({
    'unlinked files': 'os.open(".", os.O_TMPFILE | os.O_WRONLY)',
    memfds: '__import__("ctypes").CDLL(None).memfd_create(b"m", 0)',
    '/dev/shm': 'os.open(f"/dev/shm/{n}", os.O_RDWR | os.O_CREAT)',
  }).map(([name, open]) => [
    `fills ${name}`,
    'disk',
    { diskMb: 2 },
    `for n in range(4): os.write(${open}, ${MB})\n${STAY}`,
  ]),
  ['nests folders past the longest path', 'disk', {}, 'for _ in range(1500): os.mkdir("deep"); os.chdir("deep")'],
  ['floods stdout', 'output', {}, `while True: os.write(1, ${MB})`],
  ['floods stderr', 'output', {}, `while True: os.write(2, ${MB})`],
];

describe.each(modes)('$name', (mode) => {
  const client = useClient(mode);

  test.concurrent.for(RUNAWAYS)('code that %s is stopped for %s', async ([, stopped, limits, code], { expect }) => {
    const neighbour = client.run('time.sleep(0.3); print(subprocess.call(["true"]))');
    const result = await client.run(`${REPORT_WHERE}\n${code}`, limits);
    expect(result.stopped).toBe(stopped);
    expect(leftoversOf(result)).toEqual([]);
    expect(await neighbour).toMatchObject({ stdout: '0\n', stopped: null, exitCode: 0 });
  });

  test('a daemon that holds the output ends with the attempt', async () => {
    const result = await client.run(`${REPORT_WHERE}
told, tell = os.pipe()
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        os.setpgid(0, 0); print(os.getpid(), flush=True); os.write(tell, b"x"); ${STAY}
    os._exit(0)
os.read(told, 1)`);
    expect(result).toMatchObject({ exitCode: 0, stopped: null, stdout: expect.stringMatching(/^\d+\n$/) });
    expect(livingProcesses().map(({ pid }) => pid)).not.toContain(Number(result.stdout));
  });

  test('locked folders, links and odd names are removed', async () => {
    const result = await client.run(`${REPORT_WHERE}
os.makedirs(b"a/\\xff\\n"); os.symlink("../..", "a/up"); os.mkfifo("a/pipe"); os.mkdir("locked", 0)
os.chmod("a", 0); os.chmod(".", 0)`);
    expect(result).toMatchObject({ exitCode: 0, stopped: null });
    expect(leftoversOf(result)).toEqual([]);
  });

  test('code within its limits is left alone', async () => {
    const code = `import threading
for _ in range(20): threading.Thread(target=time.sleep, args=[0.5]).start()
held = ${MB} * 10; open("f", "wb").write(${MB}); os.link("f", "g"); os.link("f", "h"); os.write(report, ${MB})`;
    const result = await client.run(code, { processes: 1, memoryMb: 20, diskMb: 2, outputMb: 1 });
    expect(result).toMatchObject({ exitCode: 0, stopped: null });
    expect(result.report.length).toBe(2 ** 20);
  });

  test('nonsense sent to the broker or to the pipes harms only its sender', async () => {
    const result = await client.run(`
import ctypes, socket
libc = ctypes.CDLL(None)
for path in (None, ctypes.c_long(-1), b"/dev/shm/", b"/dev/shm/..", b"/dev/shm/../x/y", b"/dev/shm/" + b"\\xff" * 5000):
    print(libc.open(path, os.O_RDWR), libc.unlink(path), libc.link(path, path), end=" ")
    for descriptor, size in ((-1, 20), (1, 0), (1, -1), (999, 110)): print(libc.connect(descriptor, path, size), end=" ")
print(libc.sendfile(1, (pair := socket.socketpair())[0].fileno(), None, 1), libc.splice(pair[0].fileno(), None, 1, None, 1, 0), flush=True)
os.write(report, b'\\xff{"error": "forged"}\\n'); os.closerange(0, 100); os.abort()`);
    expect([...new Set(result.stdout.trim().split(' '))]).toEqual(['-1']);
    expect(result).toMatchObject({ signal: 'SIGABRT', stopped: null, report: '\ufffd{"error": "forged"}\n' });
  });
});

describe.each(modes.slice(-1))('limits, as $name', (mode) => {
  const client = useClient(mode);

  test('output is cut at the limit', async () => {
    const result = await client.run(`while True: os.write(report, ${MB})`, { outputMb: 0.5 });
    expect([result.stopped, result.report.length]).toEqual(['output', 2 ** 19]);
  });

  test('CPU time counts finished subprocesses', async () => {
    const result = await client.run('if os.fork(): os.wait()\nelse:\n    while time.process_time() < 0.2: pass');
    expect(result.cpuSeconds).toBeGreaterThanOrEqual(0.2);
  });

  test('descriptors left in transit do not keep a neighbour from starting', async () => {
    const hoarder = client.run(`import socket
ours, theirs = socket.socketpair()
try:
    for _ in range(30): socket.send_fds(ours, [b"x"], [0] * 250)
finally: time.sleep(1)`);
    const neighbours = client.run('time.sleep(0.3)').then(() => client.run('print("started")'));
    expect((await neighbours).stdout).toBe('started\n');
    await hoarder;
  });

  test('threads without end count as processes', async () => {
    const code = `import _thread\n_thread.stack_size(65536)\nfor _ in range(1100): _thread.start_new_thread(time.sleep, (60,))\n${STAY}`;
    expect((await client.run(code)).stopped).toBe('processes');
  });

  test('time spent waiting for a core is not held against an attempt', async () => {
    const code = 'os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\nwhile time.process_time() < 0.25: pass';
    const results = await Promise.all(Array.from({ length: 8 }, () => client.run(code, { wallSeconds: 1.2 })));
    expect(results.map(({ stopped }) => stopped)).toEqual(Array(8).fill(null));
    expect(Math.max(...results.map(({ wallSeconds }) => wallSeconds))).toBeGreaterThan(1.2);
  });
});
