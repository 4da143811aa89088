import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { probeSandbox, startSandbox } from '../../containers/worker/sandbox.ts';
import {
  installed,
  isLinux,
  isRoot,
  numpyPython as python,
  pythonWith,
  REPORT_WHERE,
  scriptRequest,
  useClient,
  whereOf,
} from './harness.ts';

/** Takes away what macOS lacks. */
const withoutLinux = pythonWith(`
sys.platform, platform = "darwin", sys.platform
import sandbox.linux
sys.platform = platform
vars(os).pop("splice", None)
def refuse(*arguments): raise AssertionError(arguments)
sandbox.linux.call = sandbox.linux.read_proc = refuse`);

describe.each([
  ...(isLinux ? [{ name: 'confined', python, confine: true }] : []),
  { name: 'unconfined', python, confine: false },
  { name: "unconfined, without Linux's facilities", python: withoutLinux, confine: false },
])('$name', (options) => {
  let sandbox: Awaited<ReturnType<typeof startSandbox>>;
  beforeAll(async () => {
    sandbox = await startSandbox({ ...options, preload: ['numpy.random'] });
  });
  afterAll(() => sandbox.close());
  const run = (...request) => sandbox.run(scriptRequest(...request));

  test.each([
    ['print("é", end="")', { exitCode: 0, signal: null, stdout: 'é', stderr: '', stopped: null }],
    ['sys.exit(7)', { exitCode: 7 }],
    ['sys.exit()', { exitCode: 0 }],
    ['sys.exit("why")', { exitCode: 1, stderr: 'why\n' }],
    ['1 / 0', { exitCode: 1, stderr: expect.stringMatching(/^Traceback.*ZeroDivisionError/s) }],
    ['sys.stderr.close(); 1 / 0', { exitCode: 1 }],
    ['os.kill(os.getpid(), signal.SIGKILL)', { exitCode: null, signal: 'SIGKILL', stopped: null }],
    ['import atexit; atexit.register(print, "last")', { stdout: 'last\n' }],
    ['import threading; threading.Timer(0.05, print, ["late"]).start()', { stdout: 'late\n' }],
    ['import ctypes; ctypes.CDLL(None).puts(b"from C")', { stdout: 'from C\n' }],
  ])('%s ends as a script would', async (code, expected) => {
    expect(await run(code)).toMatchObject(expected);
  });

  test('files, settings and the report arrive unchanged', async () => {
    const files = { 'a/b é.bin': new Uint8Array([0, 255, 13, 10]), 'sandbox.py': 'name = "theirs"' };
    const settings = { text: 'é\n'.repeat(50_000) };
    const code = `import sandbox\nprint(open("a/b é.bin", "rb").read(), sandbox.name)\nopen(report, "w").write(settings["text"])`;
    expect(await run(code, {}, { files, settings })).toMatchObject({
      stdout: "b'\\x00\\xff\\r\\n' theirs\n",
      report: settings.text,
    });
  });

  test('the seed alone decides what is random', async () => {
    const code = 'import random, numpy; print(random.random(), numpy.random.rand(), hash("a"))';
    const [a, b, c] = await Promise.all(
      [5, 5, 6].map(async (seed) => (await run(code, {}, { seed })).stdout.split(' ')),
    );
    expect(b).toEqual(a);
    expect(c.map((value, index) => value === a[index])).toEqual([false, false, true]);
  });

  test('HOME and TMPDIR are private and empty, and our code is off the path', async () => {
    const code = `${REPORT_WHERE}
import tempfile
for folder in os.path.expanduser("~"), tempfile.gettempdir(): print(folder, os.listdir(folder)); open(folder + "/f", "w")
print([path for path in sys.path[1:] if not path.startswith((sys.prefix, sys.base_prefix))])`;
    for (const result of [await run(code), await run(code)]) {
      const { folder } = whereOf(result);
      expect(result.stdout).toBe(`${folder}/home []\n${folder}/tmp []\n[]\n`);
      expect(existsSync(folder)).toBe(false);
    }
  });

  test.concurrent.for([
    ['cpu', 'while True: pass', { cpuSeconds: 0.1 }],
    ['wall', 'time.sleep(60)', { wallSeconds: 0.1 }],
    ['output', 'while True: print("x" * 1000)', {}],
    ['disk', 'for n in range(4): open(str(n), "w").write("x" * 2**20)', { diskMb: 2 }],
  ])('the %s limit holds', async ([stopped, code, limits], { expect }) => {
    expect((await run(code, limits)).stopped).toBe(stopped);
  });

  test.each([
    [{ entry: 'nowhere:main' }, /could not load the entry nowhere:main: ModuleNotFoundError/],
    [{ entry: 'sandbox.script:absent' }, /could not load the entry.*absent/],
    [{ seed: 0.5 }, /could not set up the child: TypeError/],
    [{ files: { '../outside': '' } }, /"..\/outside" is outside the working directory/],
  ])('%j rejects, and the server goes on', async (request, message) => {
    await expect(run('pass', {}, request)).rejects.toThrow(message);
    expect((await run('pass')).exitCode).toBe(0);
  });

  test('a bare fork can be measured', async () => {
    expect(await sandbox.bareForkCpuSeconds(3)).toBeGreaterThan(0);
  });
});

describe('an entry', () => {
  writeFileSync(
    join(installed, 'containers/warming.py'),
    `import gc, os, pathlib, time
warmed_in, CACHE = [], pathlib.Path.home() / "cache"
def warm_up():
    global ballast
    warmed_in.append(os.getpid()); ballast = b"x" * 2**26
    print("noise", flush=True)
def main(settings, report):
    CACHE.mkdir(); time.sleep(0.5)
    print(warmed_in == [os.getppid()], CACHE.parent == pathlib.Path.home(), any(o is warmed_in for o in gc.get_objects()))`,
  );
  const client = useClient({ uid: process.getuid(), python: () => python }, { confine: isLinux });

  test("is warmed once and frozen; its paths follow HOME, and its memory is not the attempt's", async () => {
    const results = await Promise.all([1, 2].map(() => client.run('', { memoryMb: 20 }, { entry: 'warming:main' })));
    for (const result of results) expect(result).toMatchObject({ stdout: 'True True False\n', stopped: null });
  });
});

describe('starting', () => {
  const start = (options) => startSandbox({ python, preload: [], confine: isLinux, ...options });

  test('names a missing interpreter or module', async () => {
    await expect(start({ python: '/no/python' })).rejects.toThrow('could not run the interpreter /no/python');
    await expect(start({ preload: ['absent'] })).rejects.toThrow('could not preload absent: ModuleNotFoundError');
    expect(await probeSandbox('/no/python')).toEqual({ holds: false, why: expect.stringContaining('/no/python') });
  });

  test('says that confinement needs Linux', async () => {
    expect(await probeSandbox(withoutLinux)).toEqual({ holds: false, why: expect.stringContaining('needs Linux') });
  });

  test.runIf(isLinux)('the probe holds here', async () => {
    expect(await probeSandbox(python)).toEqual({ holds: true, landlockAbi: expect.any(Number), ownUid: isRoot });
  });

  test.runIf(isLinux).each([
    ['import sandbox.landlock as l; l.Ruleset.enforce = lambda *_: None', 'could read a file outside'],
    ['import sandbox.syscall_rules as r; r._network = list', 'could open a TCP socket'],
    ['import sandbox.broker as b; b.Broker._perform = lambda *_: None', 'could connect to a Unix socket'],
  ])('the probe notices %s', async (fault, why) => {
    const broken = pythonWith(fault);
    await expect(start({ python: broken, maxLandlockAbi: 2 })).rejects.toThrow(why);
  });

  test.runIf(isLinux)('refuses a PROCTOR_HOME that attempts could read', async () => {
    vi.stubEnv('PROCTOR_HOME', join(dirname(python), 'state'));
    onTestFinished(() => vi.unstubAllEnvs() && undefined);
    await expect(start({})).rejects.toThrow(/state lies under .* which sandboxed code can read/);
  });
});
