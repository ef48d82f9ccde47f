import { once } from 'node:events';
import { readdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Worker as Thread } from 'node:worker_threads';
import type { StoreLock, TokenStore } from '@hopwise/oauth';
import { fileStore } from '@hopwise/oauth/node';
import { temporaryFolder } from '@hopwise/testkit/test-utils';
import type { Worker } from '@hopwise/testkit/worker';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { startForTest } from './replicas.ts';
import { expectLocked, testStore } from './store-contract.ts';

const isLinux = process.platform === 'linux';

/** With the system's lock; without it, as on Alpine; and without /proc too, as in a Deno with few permissions. */
type Runtime = 'native' | 'plain' | 'blind';

let folder: string;
let path: string;

beforeEach(async () => {
  folder = await temporaryFolder();
  path = join(folder, 'tokens.json');
});

afterEach(() => {
  vi.restoreAllMocks();
});

async function start(runtime: Runtime) {
  const program = new URL('store-worker.mjs', import.meta.url);
  const worker = await startForTest(program, [path], runtime === 'native' ? [] : ['--no-addons']);
  if (runtime === 'blind') await worker.call('hideProc');
  return worker;
}

const claims = async () => (await readdir(`${path}.locks`)).map((name) => join(`${path}.locks`, name));

/** Makes each look at a claim seem a minute after the last. */
function hurry() {
  let now = performance.now();
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 60_000));
}

/** Only another process can lose a file lock, so a change under a stalled lock is made by the process that took it. */
const stalledHolders = new WeakMap<StoreLock, Worker>();

testStore('fileStore', {
  open() {
    const store = fileStore(path);
    const holderOf = (options) => stalledHolders.get(options?.lock);
    const routed: TokenStore = {
      ...store,
      write: (key, entry, options) => holderOf(options)?.call('write', key, entry) ?? store.write(key, entry, options),
      delete: (key, options) => holderOf(options)?.call('delete', key) ?? store.delete(key, options),
    };
    return [routed, fileStore(path)];
  },
  async lockAndStall(_, key) {
    const holder = await start('blind');
    await holder.call('stopHeartbeats');
    await holder.call('lock', key);
    const lock = { release: () => holder.call<void>('release') };
    stalledHolders.set(lock, holder);
    hurry();
    return lock;
  },
});

test('processes with every kind of lock exclude each other, and lose no write to another key', async () => {
  const runtimes: Runtime[] = ['native', 'native', 'plain', 'plain', 'blind', 'blind'];
  const workers = await Promise.all(runtimes.map(start));
  await Promise.all(workers.map((worker, n) => worker.call('count', `own-${n}`, 20)));
  expect(JSON.parse(await readFile(path, 'utf8'))).toEqual({
    shared: { n: 120 },
    ...Object.fromEntries(workers.map((_, n) => [`own-${n}`, { n: 20 }])),
  });
  expect(await claims()).toEqual([]);
});

test("without the system's lock, a worker thread that was ended does not keep its lock", async () => {
  const program = `import(${JSON.stringify(import.meta.resolve('@hopwise/oauth/node'))}).then(async ({ fileStore }) => {
    const { parentPort, workerData } = require('node:worker_threads');
    globalThis.lock = await fileStore(workerData).lock('work');
    parentPort.on('message', () => {}).postMessage('locked');
  })`;
  const thread = new Thread(program, { eval: true, workerData: path, execArgv: ['--no-addons'] });
  await once(thread, 'message');
  await thread.terminate();
  expect(await claims()).toEqual([expect.stringMatching(/\.plain$/)]);
  hurry();
  await (await fileStore(path).lock('work')).release();
  expect(await claims()).toEqual([]);
});

describe.runIf(isLinux).each<[Runtime, Runtime]>([
  ['native', 'native'],
  ['native', 'plain'],
  ['plain', 'native'],
  ['plain', 'plain'],
])('a %s holder and a %s waiter', (holderRuntime, waiterRuntime) => {
  test('a killed holder blocks nobody', async () => {
    const [holder, waiter] = await Promise.all([start(holderRuntime), start(waiterRuntime)]);
    await holder.call('lock', 'work');
    await holder.kill();
    // A holder that is known to be dead is not taken over, so this waiter gets its lock too.
    await waiter.call('lock', 'work', 9000, false);
    expect(await claims()).toHaveLength(1);
  });

  test('a stopped holder is not overtaken, however long it sleeps', async () => {
    const [holder, waiter] = await Promise.all([start(holderRuntime), start(waiterRuntime)]);
    await holder.call('lock', 'work');
    holder.signal('SIGSTOP');
    await waiter.call('hurry');
    await expect(waiter.call('lock', 'work', 300)).rejects.toMatchObject({ name: 'TimeoutError' });
    holder.signal('SIGCONT');
    await holder.call('release');
    await waiter.call('lock', 'work');
  });
});

describe.runIf(isLinux)('a claim', () => {
  /** Changes one field in the name of the only claim. */
  async function forge(field: number, value: string) {
    const [name] = await readdir(`${path}.locks`);
    await rename(join(`${path}.locks`, name!), join(`${path}.locks`, name!.split('.').with(field, value).join('.')));
  }

  test('from another container is known to be alive or dead by its lock', async () => {
    const holder = await start('native');
    await holder.call('lock', 'work');
    await forge(2, 'elsewhere');
    holder.signal('SIGSTOP');
    hurry();
    await expectLocked(fileStore(path), 'work', 300);
    vi.restoreAllMocks();
    await holder.kill();
    await (await fileStore(path).lock('work', { signal: AbortSignal.timeout(9000) })).release();
  });

  test('is dead though a later process has its id', async () => {
    const holder = await start('plain');
    await holder.call('lock', 'work');
    await holder.kill();
    await forge(3, String(process.pid));
    await (await fileStore(path).lock('work', { signal: AbortSignal.timeout(9000) })).release();
    expect(await claims()).toEqual([]);
  });

  test('of a process killed in mid-write goes with its copy of the tokens', async () => {
    const holder = await start('native');
    await holder.call('lock', 'work');
    await holder.kill();
    await forge(0, 'write');
    await writeFile(`${(await claims())[0]}.tmp`, '{"wo');
    await fileStore(path).write('work', {});
    expect(await claims()).toEqual([]);
  });
});

test('a holder whose only sign of life is its heartbeat keeps its lock while it beats', async () => {
  await (await start('blind')).call('lock', 'work');
  const [claim] = await claims();
  const { mtimeMs } = await stat(claim!);
  await expectLocked(fileStore(path), 'work');
  await expect.poll(async () => (await stat(claim!)).mtimeMs).toBeGreaterThan(mtimeMs);
});
