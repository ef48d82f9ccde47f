import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fs, { chmod, mkdir, readFile, writeFile } from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { dirname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { listLogins } from '@hopwise/oauth';
import { fileStore } from '@hopwise/oauth/node';
import { deferred, temporaryFile, times } from '@hopwise/testkit/test-utils';
import { afterEach, describe, expect, test, vi } from 'vitest';

afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

/** Gives a function that counts the calls of `name` on `path`. */
function countCalls(name: 'open' | 'rename', path: string) {
  const spy = vi.spyOn(fs, name);
  syncBuiltinESMExports();
  return () => spy.mock.calls.filter((args) => args.includes(path)).length;
}

async function fileWithLogins(count: number) {
  const path = await temporaryFile();
  const logins = Array.from({ length: count }, (_, n) => [`user-${n}`, { refresh_token: `old-${n}` }]);
  await writeFile(path, JSON.stringify(Object.fromEntries(logins)));
  return path;
}

describe('many stores on one file', () => {
  test('share one read and one write among concurrent calls', async () => {
    const path = await fileWithLogins(1000);
    const [reads, writes] = [countCalls('open', path), countCalls('rename', path)];
    await times(1000, (n) => fileStore(path).write(`user-${n}`, { n }));
    const entries = await times(1000, (n) => fileStore(path).read(`user-${n}`));
    expect(entries).toEqual(entries.map((_, n) => ({ n })));
    expect([reads(), writes()]).toEqual([2, 1]);
  });

  test('never share a read that began before the call', async () => {
    const path = await fileWithLogins(1);
    const [hasRead, resume] = [deferred(), deferred()];
    const real = fs.open;
    vi.spyOn(fs, 'open').mockImplementationOnce(async () => {
      const oldFile = await real(path);
      hasRead.resolve();
      await resume.promise;
      return oldFile;
    });
    syncBuiltinESMExports();
    const first = fileStore(path).read('user-0');
    await hasRead.promise;
    await writeFile(`${path}.new`, '{"user-0": {"refresh_token": "new"}}');
    await fs.rename(`${path}.new`, path);
    const second = fileStore(path).read('user-0');
    resume.resolve();
    expect([await first, await second]).toEqual([{ refresh_token: 'old-0' }, { refresh_token: 'new' }]);
  });

  test('make concurrent changes in order, and fail only the bad ones', async () => {
    const path = await temporaryFile();
    await writeFile(path, '{"damaged": 1, "gone": {}}');
    const store = fileStore(path);
    const outcomes = await Promise.allSettled([
      store.write('damaged', {}),
      store.write('twice', { n: 1 }),
      store.write('not JSON', { n: 1n }),
      store.write('brief', {}),
      store.delete('brief'),
      store.delete('gone'),
      store.write('twice', { n: 2 }),
    ]);
    expect(outcomes.flatMap(({ status }, n) => (status === 'rejected' ? n : []))).toEqual([0, 2]);
    expect(JSON.parse(await readFile(path, 'utf8'))).toEqual({ damaged: 1, twice: { n: 2 } });
  });
});

test('listLogins reads the file once, and shows a damaged entry as not logged in', async () => {
  const path = await fileWithLogins(100);
  await writeFile(path, (await readFile(path, 'utf8')).replace('{', '{"bad": 1, "hopwise:client:1": {},'));
  const reads = countCalls('open', path);
  const logins = await listLogins(fileStore(path));
  expect(logins.filter(({ loggedIn }) => !loggedIn)).toMatchObject([{ serverName: 'bad' }]);
  expect([logins.length, reads()]).toEqual([101, 1]);
});

describe.skipIf(process.platform === 'win32')('writing an entry back unchanged, as a refresh first does,', () => {
  /** Runs concurrent writes under their locks in a process that is not root, and gives each one's outcome. */
  async function write(path: string, entries: object, maxFileBlocks = 'unlimited') {
    const program = `
      const store = (await import('@hopwise/oauth/node')).fileStore(process.argv[1]);
      if (process.getuid() === 0) process.setuid(65534);
      const entries = Object.entries(JSON.parse(process.argv[2]));
      const locks = await Promise.all(entries.map(([key]) => store.lock(key)));
      const writes = entries.map(([key, entry], n) => store.write(key, entry, { lock: locks[n] }));
      console.log(JSON.stringify(await Promise.all(writes.map((write) => write.then(() => 'saved', (error) => error.cause.code)))));`;
    const node = [process.execPath, '--input-type=module', '-e', program, path, JSON.stringify(entries)];
    const args = ['-c', `ulimit -f ${maxFileBlocks} && exec "$@"`, 'sh', ...node];
    return JSON.parse((await promisify(execFile)('sh', args, { cwd: import.meta.dirname })).stdout);
  }

  async function fileForAnyUser() {
    const path = await fileWithLogins(2);
    await mkdir(`${path}.locks`);
    for (const each of [path, `${path}.locks`, dirname(path)]) await chmod(each, 0o777);
    return path;
  }

  test('fails in a read-only folder, even where the lock can be taken', async () => {
    const path = await fileForAnyUser();
    await chmod(dirname(path), 0o555);
    const outcomes = await write(path, { 'user-0': { refresh_token: 'old-0' } }).finally(() =>
      chmod(dirname(path), 0o700),
    );
    expect(outcomes).toEqual(['EACCES']);
  });

  test.runIf(process.getuid?.() === 0)("fails on another user's file in a folder such as /tmp", async () => {
    const path = await fileForAnyUser();
    await chmod(dirname(path), 0o1777);
    expect(await write(path, { 'user-0': { refresh_token: 'old-0' } })).toEqual(['EPERM']);
  });

  test('fails without room for longer tokens, and does not stop another login from saving', async () => {
    const path = await fileForAnyUser();
    const entries = { 'user-0': { refresh_token: 'old-0' }, 'user-1': { refresh_token: 'new-1' } };
    expect(await write(path, entries, '16')).toEqual(['EFBIG', 'saved']);
    expect(JSON.parse(await readFile(path, 'utf8'))).toEqual(entries);
  });

  test('succeeds with room, and leaves no padding', async () => {
    const path = await fileForAnyUser();
    expect(await write(path, { 'user-0': { refresh_token: 'old-0' } })).toEqual(['saved']);
    expect(await readFile(path, 'utf8')).toMatch(/"old-1"}}$/);
  });
});

test('a file that stays busy, as when a program on Windows keeps it open, is written in place', async () => {
  const path = await fileWithLogins(2);
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  const real = fs.rename;
  const busy = Object.assign(new Error('busy'), { code: 'EPERM' });
  const rename = vi
    .spyOn(fs, 'rename')
    .mockImplementation((from, to) => (to === path ? Promise.reject(busy) : real(from, to)));
  syncBuiltinESMExports();
  await fileStore(path).write('user-0', { n: 1 });
  expect(JSON.parse(await readFile(path, 'utf8'))).toEqual({
    'user-0': { n: 1 },
    'user-1': { refresh_token: 'old-1' },
  });
  expect([rename.mock.calls.length > 1, await fs.readdir(`${path}.locks`)]).toEqual([true, []]);
});

test.skipIf(process.platform === 'win32')(
  'a file that shrinks in place is whole wherever the program ends',
  async () => {
    const path = await fileWithLogins(20);
    vi.spyOn(fs, 'rename').mockRejectedValue(Object.assign(new Error('mounted'), { code: 'EBUSY' }));
    syncBuiltinESMExports();
    const seen = new Set<string>();
    for (let user = 0; user < 20; user++) {
      let isDone = false;
      const deleting = fileStore(path)
        .delete(`user-${user}`)
        .finally(() => (isDone = true));
      do seen.add(readFileSync(path, 'utf8'));
      while (!(await nextTurn(isDone)));
      await deleting;
    }
    for (const text of seen) expect(() => JSON.parse(text)).not.toThrow();
  },
);
