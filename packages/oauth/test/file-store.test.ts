import { execFileSync } from 'node:child_process';
import fs, { chown, lstat, mkdir, readdir, readFile, rm, stat, symlink, writeFile } from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { defaultStorePath, fileStore } from '@hopwise/oauth/node';
import { failureOf, temporaryFolder } from '@hopwise/testkit/test-utils';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { expectLocked } from './store-contract.ts';

const isPosix = process.platform !== 'win32';
let folder: string;
let path: string;

beforeEach(async () => {
  folder = await temporaryFolder();
  path = join(folder, 'tokens.json');
});

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  syncBuiltinESMExports();
});

const modeOf = async (file: string) => (await stat(file)).mode & 0o777;
const systemError = (code: string) => Object.assign(new Error(code), { code });

function spyOnFs(name: 'rename' | 'writeFile' | 'open') {
  const spy = vi.spyOn(fs, name as 'rename');
  syncBuiltinESMExports();
  return spy;
}

describe('the file', () => {
  test('is one JSON object with a key for each entry', async () => {
    const store = fileStore(path);
    for (const key of ['first', 'work', 'last']) await store.write(key, { access_token: 'a' });
    for (const key of ['first', 'last']) await store.delete(key);
    expect(await readFile(path, 'utf8')).toBe('{\n  "work": {\n    "access_token": "a"\n  }\n}\n');
  });

  test('is not created by reading', async () => {
    const store = fileStore(join(folder, 'new', 'tokens.json'));
    await store.read('work');
    await store.list();
    expect(await readdir(folder)).toEqual([]);
  });

  test.runIf(isPosix)('is private before it has its name, in private folders', async () => {
    const { rename } = fs;
    const modes: number[] = [];
    spyOnFs('rename').mockImplementation(async (from, to) => {
      modes.push(await modeOf(String(from)));
      await rename(from, to);
    });
    const nested = join(folder, 'a', 'b', 'tokens.json');
    await fileStore(nested).write('work', {});
    expect(new Set(modes)).toEqual(new Set([0o600]));
    expect([await modeOf(nested), await modeOf(join(folder, 'a'))]).toEqual([0o600, 0o700]);
  });

  test.runIf(isPosix)('becomes private if it was not', async () => {
    await writeFile(path, '{}', { mode: 0o644 });
    await fileStore(path).write('work', {});
    expect(await modeOf(path)).toBe(0o600);
  });

  test.runIf(process.getuid?.() === 0)('keeps its owner when root writes it', async () => {
    await writeFile(path, '{}');
    await chown(path, 1234, 1234);
    await fileStore(path).write('work', {});
    expect([(await stat(path)).uid, (await stat(`${path}.locks`)).uid]).toEqual([1234, 1234]);
  });

  test('is never seen half written', async () => {
    const store = fileStore(path);
    const filler = 'x'.repeat(300_000);
    await store.write('work', { filler });
    let isWriting = true;
    const writes = Promise.all(Array.from({ length: 10 }, (_, n) => store.write('work', { filler, n })));
    void writes.finally(() => (isWriting = false));
    while (isWriting) expect(JSON.parse(await readFile(path, 'utf8')).work.filler.length).toBe(filler.length);
  });

  test('stays whole when the disk fills, with no copy left behind', async () => {
    const store = fileStore(path);
    await store.write('work', { n: 1 });
    const real = fs.writeFile;
    spyOnFs('writeFile').mockImplementationOnce(async (file) => {
      await real(file, '{"wo');
      throw systemError('ENOSPC');
    });
    await expect(store.write('work', { n: 2 })).rejects.toMatchObject({
      code: 'STORE_UNAVAILABLE',
      message: expect.stringContaining(`${path}: ENOSPC`),
    });
    expect(await store.read('work')).toEqual({ n: 1 });
    expect(await readdir(`${path}.locks`)).toEqual([]);
  });

  test.each(['open', 'rename'] as const)('is written though Windows at first fails to %s it', async (name) => {
    const real = fs[name] as (...args: unknown[]) => Promise<any>;
    const refused = new Set();
    spyOnFs(name).mockImplementation(async (...args) => {
      if (refused.has(args[0])) return real(...args);
      refused.add(args[0]);
      throw systemError('EPERM');
    });
    await fileStore(path).write('work', { n: 1 });
    expect(refused.size).toBeGreaterThan(0);
    expect(await fileStore(path).read('work')).toEqual({ n: 1 });
  });

  test.runIf(isPosix)('is written in place where it is mounted alone, and so cannot be replaced', async () => {
    await fileStore(path).write('work', { token: 'longer than the next' });
    spyOnFs('rename').mockRejectedValue(systemError('EBUSY'));
    await fileStore(path).write('work', { token: 'é' });
    expect(await fs.readFile(path, 'utf8')).toBe(`${JSON.stringify({ work: { token: 'é' } }, null, 2)}\n`);
  });

  test.runIf(isPosix)('is flushed before it is renamed, and its folder after', async () => {
    const handle = await fs.open(folder);
    await handle.close();
    const existedAtFlush: boolean[] = [];
    vi.spyOn(Object.getPrototypeOf(handle) as typeof handle, 'sync').mockImplementation(async () => {
      existedAtFlush.push((await readdir(folder)).includes('tokens.json'));
    });
    await fileStore(path).write('work', {});
    expect(existedAtFlush).toEqual([false, true]);
  });

  test('is not replaced by a writer whose lock was taken over', async () => {
    const real = fs.writeFile;
    spyOnFs('writeFile').mockImplementationOnce(async (file, text) => {
      for (const claim of await readdir(`${path}.locks`)) await rm(join(`${path}.locks`, claim));
      await real(path, '{"home": {}}');
      await real(file, text as string);
    });
    await expect(fileStore(path).write('work', {})).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
    expect(await fileStore(path).list()).toEqual(['home']);
  });

  test('loses the entries that have expired', async () => {
    const store = fileStore(path);
    await store.write('pending', { verifier: 'v' }, { ttlMs: 0 });
    await store.write('work', {});
    expect(JSON.parse(await readFile(path, 'utf8'))).toEqual({ work: {} });
  });
});

describe('a file that a person saved', () => {
  const clean = JSON.stringify({ work: { access_token: 'é' } }, null, 2);

  test.each([
    ['a byte order mark', `\uFEFF${clean}`],
    ['CRLF', `${clean}\n`.replaceAll('\n', '\r\n')],
    ['tabs', clean.replaceAll('  ', '\t')],
    ['one line', '{"work":{"access_token":"é"}}'],
    ['comments', `// mine\n{ /* old */\n"work": {"access_token": "é"} // main\n}`],
    ['a comment on its one line', '{"work":{"access_token":"é"}} // mine'],
    ['trailing commas', '{\n"work": {"access_token": "é",},\n}'],
    ['a null entry', '{"home": null, "work": {"access_token": "é"}}'],
  ])('works with %s', async (_, text) => {
    await writeFile(path, text);
    const store = fileStore(path);
    expect(await store.list()).toEqual(['work']);
    await store.write('home', { n: 1 });
    expect([await store.read('work'), await store.read('home')]).toEqual([{ access_token: 'é' }, { n: 1 }]);
    await store.delete('home');
    await store.delete('work');
    expect(await store.list()).toEqual([]);
  });

  test.each(['', '\r\n', '\uFEFF', '// none yet'])('holds no logins when it is only %j', async (text) => {
    await writeFile(path, text);
    expect(await fileStore(path).list()).toEqual([]);
    await fileStore(path).write('work', { n: 1 });
    expect(await fileStore(path).read('work')).toEqual({ n: 1 });
  });

  test('stays readable and keeps every comment, whatever its layout', async () => {
    const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', '/* , } */', ' // , }\n');
    const keys = fc.subarray(['a', 'b', 'c', 'gone', 'also gone']);
    const gaps = fc.array(gap, { minLength: 17, maxLength: 17 });
    const change = fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.constantFrom({ n: 1 }, undefined));
    const layouts = fc.asyncProperty(keys, gaps, fc.boolean(), change, async (names, spare, comma, [key, entry]) => {
      const unused = [...spare];
      const properties = names.map((name) => {
        const value = name.includes('gone') ? '{"$drop_after": "2000-01-01"}' : '{}';
        return `${unused.pop()}"${name}": ${value}${unused.pop()}`;
      });
      const text = `${unused.pop()}{${properties.join()}${comma && names.length ? ',' : ''}${unused.pop()}}`;
      await writeFile(path, text);
      const store = fileStore(path);
      await (entry ? store.write(key, entry) : store.delete(key));
      const others = names.filter((name) => name !== key && !name.includes('gone'));
      expect(new Set(await store.list())).toEqual(new Set(entry ? [...others, key] : others));
      expect(await store.read(key)).toEqual(entry);
      expect((await readFile(path, 'utf8')).match(/\/[*/] , }/g)).toEqual(text.match(/\/[*/] , }/g));
    });
    await fc.assert(layouts, { seed: 1, numRuns: 100 });
  });

  test('keeps its comments, and other entries to the digit', async () => {
    const others = '{\n  // do not touch\n  "other": { "id": 12345678901234567890 },\n';
    await writeFile(path, `${others}  "work": {}\n}\n`);
    await fileStore(path).write('work', { n: 1 });
    expect(await readFile(path, 'utf8')).toBe(`${others}  "work": {\n    "n": 1\n  }\n}\n`);
  });
});

describe('damage', () => {
  const good = '{"work": {"refresh_token": "SECRET"}}';

  test.each([
    ['a stray brace', `${good}\n}`, 'not valid JSON at line 2'],
    ['a cut', good.slice(0, -3), 'not valid JSON at line 1'],
    ['a bare token', 'SECRET', 'not valid JSON'],
    ['zeros', '\0'.repeat(64), 'not valid JSON'],
    ['a list', `[${good}]`, 'one JSON object'],
    ['endless nesting', `{"work":${'['.repeat(100_000)}`, 'not valid JSON'],
    ['UTF-16', Buffer.from(`\uFEFF${good}`, 'utf16le'), 'Save it as UTF-8'],
    ['Latin-1', Buffer.from(good.replace('work', 'café'), 'latin1'), 'Save it as UTF-8'],
  ])('from %s is reported with the path, unquoted and untouched', async (_, content, cause) => {
    await writeFile(path, content);
    const store = fileStore(path);
    const uses = [store.read('work'), store.list(), store.write('home', {}), store.delete('work')];
    for (const error of await Promise.all(uses.map(failureOf))) {
      expect(error).toMatchObject({ code: 'STORE_UNREADABLE', message: expect.stringContaining(cause) });
      expect(error.message).toContain(path);
      expect(inspect(error)).not.toContain('SECRET');
    }
    expect(await readFile(path)).toEqual(Buffer.from(content));
  });

  test.each([
    ['is no object', '"bad": "SECRET"'],
    ['is there twice', '"bad": {"n": 1}, "bad": {"n": 2}'],
  ])('to an entry that %s affects no other', async (_, bad) => {
    await writeFile(path, `{\n${bad},\n"work": {"n": 1}\n}`);
    const store = fileStore(path);
    const refusal = { code: 'STORE_UNREADABLE', message: expect.stringMatching(/^(?!.*SECRET).*entry at line 2/) };
    await expect(store.read('bad')).rejects.toMatchObject(refusal);
    await expect(store.write('bad', {})).rejects.toMatchObject(refusal);
    await store.write('work', { n: 2 });
    expect(await store.read('work')).toEqual({ n: 2 });
    expect(await readFile(path, 'utf8')).toContain(bad);
  });
});

describe.runIf(isPosix)('a symbolic link', () => {
  test('stays a link, and shares its lock with its target', async () => {
    await writeFile(path, '{}');
    await symlink('tokens.json', join(folder, 'link.json'));
    const linked = fileStore(join(folder, 'link.json'));
    const lock = await linked.lock('work');
    await linked.write('work', { n: 1 }, { lock });
    await expectLocked(fileStore(path), 'work');
    await lock.release();
    expect((await lstat(linked.path)).isSymbolicLink()).toBe(true);
    expect(await fileStore(path).read('work')).toEqual({ n: 1 });
  });

  test('is followed to a file and a folder that do not exist yet', async () => {
    await mkdir(join(folder, 'deep', 'config'), { recursive: true });
    await symlink(join('deep', 'config'), join(folder, 'config'));
    await symlink(join('..', 'vault', 'tokens.json'), join(folder, 'config', 'tokens.json'));
    await symlink('later', join(folder, 'deep', 'vault'));
    const [linked, direct] = [
      fileStore(join(folder, 'config', 'tokens.json')),
      fileStore(join(folder, 'deep', 'later', 'tokens.json')),
    ];
    const lock = await linked.lock('work');
    await expectLocked(direct, 'work');
    await linked.write('work', { n: 1 }, { lock });
    await lock.release();
    expect(await direct.read('work')).toEqual({ n: 1 });
    expect((await lstat(linked.path)).isSymbolicLink()).toBe(true);
  });

  test('that loops is reported', async () => {
    await symlink('tokens.json', path);
    await expect(fileStore(path).write('work', {})).rejects.toThrow('ELOOP');
  });
});

describe('the path', () => {
  test('must name a file', async () => {
    expect(() => fileStore('')).toThrow(expect.objectContaining({ code: 'CONFIG_INVALID' }));
    await mkdir(path);
    await expect(fileStore(path).read('work')).rejects.toThrow('is a folder');
  });

  test('is made absolute, with ~ as the home folder', () => {
    vi.stubEnv(isPosix ? 'HOME' : 'USERPROFILE', folder);
    expect(fileStore('~/tokens.json').path).toBe(path);
    expect(fileStore('~tokens.json').path).toBe(join(process.cwd(), '~tokens.json'));
  });

  test('is HOPWISE_TOKEN_STORE by default', () => {
    vi.stubEnv('HOPWISE_TOKEN_STORE', path);
    expect([defaultStorePath(), fileStore().path]).toEqual([path, path]);
  });

  test.runIf(process.platform === 'linux')("is otherwise in the user's data folder", () => {
    vi.stubEnv('HOPWISE_TOKEN_STORE', '');
    vi.stubEnv('XDG_DATA_HOME', folder);
    expect(defaultStorePath()).toBe(join(folder, 'hopwise', 'tokens.json'));
  });
});

test('importing the store loads no addon, and using it installs no signal handler', () => {
  const program = `
    const { fileStore } = await import('@hopwise/oauth/node');
    const hasAddon = () => process.report.getReport().sharedObjects.some((name) => name.endsWith('.node'));
    const atImport = hasAddon();
    await fileStore(process.argv[1]).write('work', {});
    console.log(JSON.stringify([atImport, process.listenerCount('SIGINT'), process.listenerCount('SIGTERM')]));`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', program, path], {
    cwd: import.meta.dirname,
  });
  expect(JSON.parse(String(output))).toEqual([false, 0, 0]);
});
