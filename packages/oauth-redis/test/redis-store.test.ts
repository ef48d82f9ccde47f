import { randomBytes, randomUUID } from 'node:crypto';
import { inspect } from 'node:util';
import { type RedisStoreOptions, redisStore } from '@hopwise/oauth-redis';
import { findRedis, hasRedis, type SharedRedis } from '@hopwise/testkit/redis';
import { failureOf } from '@hopwise/testkit/test-utils';
import { createClient, RESP_TYPES } from 'redis';
import { createClient as createClient5 } from 'redis-5';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { expectLocked, lockWithoutRenewal, testStore } from '../../oauth/test/store-contract.ts';
import { afterScript, connect } from './clients.ts';

const encryptionKey = randomBytes(32);

describe.runIf(hasRedis('any', 'the tests of redisStore'))('on Redis', () => {
  let redis: SharedRedis;
  let admin: Awaited<ReturnType<typeof connect>>;
  let prefix: string;

  beforeAll(async () => {
    redis = await findRedis();
  });
  afterAll(() => redis.close());

  beforeEach(async () => {
    prefix = `hopwise-test-${randomUUID()}:`;
    admin = await connect(redis.url);
    return async () => {
      for await (const keys of admin.scanIterator({ MATCH: `${prefix}*` })) if (keys.length) await admin.del(keys);
    };
  });

  const open = async (options?: RedisStoreOptions) => redisStore(await connect(redis.url), { prefix, ...options });
  const openPair = (options?: RedisStoreOptions) => Promise.all([open(options), open(options)]);
  const entryKey = (key: string) => `${prefix}{key:${key}}:entry`;
  const leaseKey = (key: string) => `${prefix}{key:${key}}:lease`;

  async function openOnVersion5() {
    const client = await createClient5({ url: redis.url }).connect();
    onTestFinished(() => client.destroy());
    return redisStore(client, { prefix });
  }

  // Only the stalled holder has a short lease, so that a busy machine makes no other lease lapse.
  const stallWith = (options?: RedisStoreOptions) => async (_, key: string) =>
    lockWithoutRenewal(await open({ ...options, leaseMs: 200 }), key);

  testStore('redisStore', { open: openPair, lockAndStall: stallWith() });
  testStore('redisStore with encryption', {
    open: () => openPair({ encryptionKey }),
    lockAndStall: stallWith({ encryptionKey }),
  });
  testStore('redisStore on version 5 of the client', {
    open: () => Promise.all([openOnVersion5(), openOnVersion5()]),
    lockAndStall: stallWith(),
  });

  describe('keys', () => {
    test('hold one versioned entry each, and a released lock leaves none', async () => {
      const store = await open();
      const lock = await store.lock('ada');
      await store.write('ada', { n: 1 }, { lock });
      await lock.release();
      expect(await admin.get(entryKey('ada'))).toBe('{"version":1,"entry":{"n":1}}');
      expect(await admin.exists(leaseKey('ada'))).toBe(0);
    });

    test('are listed over many pages, and only under their own prefix', async () => {
      const [store, neighbour] = [await open({ prefix: `${prefix}a*` }), await open({ prefix: `${prefix}a*b` })];
      const keys = Array.from({ length: 1500 }, (_, n) => `user-${n}`);
      await Promise.all([neighbour.write('stranger', {}), ...keys.map((key) => store.write(key, {}))]);
      expect((await store.list()).toSorted()).toEqual(keys.toSorted());
    });

    test('work on a client with its own prefix, protocol and reply types', async () => {
      const client = await connect(redis.url, { keyPrefix: prefix, RESP: 2 });
      const store = redisStore(client.withTypeMapping({ [RESP_TYPES.BLOB_STRING]: Buffer }));
      const lock = await store.lock('ada');
      await store.write('ada', { n: 1 }, { lock });
      await lock.release();
      expect([await store.list(), await store.read('ada')]).toEqual([['ada'], { n: 1 }]);
    });
  });

  describe('a lease', () => {
    test('is renewed for as long as it is held', async () => {
      const [store, other] = await openPair({ leaseMs: 1000 });
      const lock = await store.lock('ada');
      await expectLocked(other, 'ada', 1500);
      await lock.release();
    });

    test('that was taken over still saves first, and its new holder then gets the conflict', async () => {
      const [store, other] = await openPair({ leaseMs: 200 });
      const lock = await lockWithoutRenewal(store, 'ada');
      const taken = await other.lock('ada');
      await store.write('ada', { n: 2 }, { lock });
      await expect(other.delete('ada', { lock: taken })).rejects.toMatchObject({ code: 'STORE_CONFLICT' });
      await taken.release();
      expect(await other.read('ada')).toEqual({ n: 2 });
    });

    test("that was last tried before Redis's clock was set back still runs down", async () => {
      await admin.hSet(leaseKey('ada'), { owner: 'dead', left_ms: 100, at: Date.now() + 3_600_000 });
      await (await (await open()).lock('ada')).release();
      expect(await admin.exists(leaseKey('ada'))).toBe(0);
    });

    test('overwrites nothing that lands between its check and its write', async () => {
      const other = await open();
      const client = afterScript(await connect(redis.url), 2, () => other.write('ada', {}));
      const store = redisStore(client, { prefix });
      const lock = await store.lock('ada');
      onTestFinished(() => lock.release());
      await expect(store.write('ada', { n: 1 }, { lock })).rejects.toMatchObject({ code: 'STORE_CONFLICT' });
      expect(await other.read('ada')).toEqual({});
    });

    test('that is won after its caller gave up is handed back', async () => {
      const store = await open({ leaseMs: 600_000 });
      const giveUp = new AbortController();
      const waiting = store.lock('ada', { signal: giveUp.signal });
      giveUp.abort('no time');
      await expect(waiting).rejects.toBe('no time');
      await (await store.lock('ada')).release();
    });
  });

  describe('encryption', () => {
    const login = { refresh_token: 'SECRET' };

    async function expectRefused(options: RedisStoreOptions, key: string, cause: string) {
      const [store, before] = [await open(options), await admin.get(entryKey(key))];
      for (const use of [() => store.read(key), () => store.write(key, {}), () => store.delete(key)]) {
        const error = await failureOf(use());
        expect(error).toMatchObject({ code: 'STORE_UNREADABLE', message: expect.stringContaining(cause) });
        expect(inspect(error)).not.toContain('SECRET');
      }
      expect(await admin.get(entryKey(key))).toBe(before);
    }

    test("names an entry that it refuses without the key in its URL's path", async () => {
      const name = 'https://mcp.example.com/SECRET-0f3a9c5e7b1d4286/mcp';
      await (await open({ encryptionKey })).write(name, login);
      await expectRefused({}, name, 'https://mcp.example.com/[redacted]/mcp');
    });

    test('hides the entry, differently each time', async () => {
      const store = await open({ encryptionKey });
      const stored = async () => store.write('ada', login).then(() => admin.get(entryKey('ada')));
      const [first, second] = [await stored(), await stored()];
      expect(JSON.parse(first!)).toEqual({ version: 1, sealed: expect.any(String) });
      expect(atob(JSON.parse(first!).sealed)).not.toContain('SECRET');
      expect(second).not.toBe(first);
    });

    test.each(['base64', 'base64url', 'hex'] as const)('takes the key in %s, as read from a file', async (encoding) => {
      await (await open({ encryptionKey })).write('ada', login);
      const store = await open({ encryptionKey: `${encryptionKey.toString(encoding)}\r\n` });
      expect(await store.read('ada')).toEqual(login);
    });

    test('moves an entry to the first of several keys when it is written', async () => {
      const next = randomBytes(32);
      await (await open({ encryptionKey })).write('ada', login);
      const both = await open({ encryptionKey: [next, encryptionKey] });
      await both.write('ada', (await both.read('ada'))!);
      expect(await (await open({ encryptionKey: next })).read('ada')).toEqual(login);
    });

    test('refuses a wrong key, or none', async () => {
      await (await open({ encryptionKey })).write('ada', login);
      await expectRefused({ encryptionKey: randomBytes(32) }, 'ada', 'another key');
      await expectRefused({}, 'ada', 'is encrypted');
    });

    test('does not read a plain entry, and lets it be replaced', async () => {
      await (await open()).write('ada', login);
      const store = await open({ encryptionKey });
      const error = await failureOf(store.read('ada'));
      expect([error.code, error.problem]).toEqual(['STORE_UNREADABLE', expect.stringContaining('not encrypted')]);
      expect(inspect(error)).not.toContain('SECRET');
      await store.write('ada', { n: 1 });
      expect(await store.read('ada')).toEqual({ n: 1 });
    });

    test("refuses one user's entry under another's name", async () => {
      await (await open({ encryptionKey })).write('ada', login);
      await admin.copy(entryKey('ada'), entryKey('eve'));
      await expectRefused({ encryptionKey }, 'eve', 'moved');
    });

    test.each([
      ['{"version":1,"sealed":"AAAA"}', 'altered'],
      ['{"version":2,"entry":"SECRET"}', 'newer format'],
      ['{"version":1,"entry":"SECRET"}', 'damaged'],
      ['SECRET', 'damaged'],
    ])('refuses the value %s', async (value, cause) => {
      await admin.set(entryKey('ada'), value);
      await expectRefused({ encryptionKey }, 'ada', cause);
    });
  });
});

test.each<[RedisStoreOptions, string]>([
  [{ encryptionKey: '' }, '"encryptionKey"'],
  [{ encryptionKey: 'SECRET-password-of-32-characters' }, '"encryptionKey"'],
  [{ encryptionKey: randomBytes(16) }, '"encryptionKey"'],
  [{ encryptionKey: [] }, '"encryptionKey"'],
  [{ encryptionKey: [encryptionKey, undefined as never] }, '"encryptionKey"'],
  [{ prefix: 'app{}' }, '"prefix"'],
  [{ leaseMs: 0 }, '"leaseMs"'],
  [{ timeoutMs: Infinity }, '"timeoutMs"'],
])('a bad option is refused by name, and not quoted (%#)', (options, name) => {
  const message = expect.stringMatching(`^${name}(?!.*SECRET)`);
  expect(() => redisStore(createClient(), options)).toThrow(
    expect.objectContaining({ code: 'CONFIG_INVALID', message }),
  );
});

test('something that is no client is refused', () => {
  expect(() => redisStore(Promise.resolve(createClient()) as never)).toThrow('needs a client of the "redis" package');
});

test('a client that was never connected is reported', async () => {
  await expect(redisStore(createClient()).read('ada')).rejects.toThrow('ClientClosedError');
});
