// What the Redis and PostgreSQL stores must both do, with providers on top of them.
import { randomBytes } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { OAuthTokenProvider, reencrypt, type TokenStore } from '@hopwise/oauth';
import type { DatabaseStoreOptions } from '@hopwise/oauth/internal/database';
import { deferred, failureOf, printed, times } from '@hopwise/testkit/test-utils';
import { describe, expect, test, vi } from 'vitest';
import { browser, realServers } from './support.ts';

/** An empty table or prefix, for one test. */
export interface TestDatabase {
  /** Opens it as another replica would. */
  open(options?: DatabaseStoreOptions): Promise<TokenStore>;
  /** The same, over a link on which 10,000 reads take ten seconds or more. */
  openSlow(options?: DatabaseStoreOptions): Promise<TokenStore>;
  /** Every entry's value as the database has it, with its expiry, in a fixed order. */
  rows(): Promise<{ value: string; expiry: unknown }[]>;
}

const LEASE_MS = 3000;
const [oldKey, newKey] = [randomBytes(32), randomBytes(32)];
const redirectUri = 'https://app.example/callback';

export function testDatabase(create: () => TestDatabase): void {
  describe('under a burst of reads', () => testOverload(create));
  describe('with a key that is set late', () => testLateKey(create));
  describe('reencrypt', () => testReencrypt(create));
}

function testOverload(create: () => TestDatabase): void {
  test('a refresh keeps its lease and is saved ahead of 10,000 reads', { timeout: 60_000 }, async () => {
    const database = create();
    const { auth, url, connect } = await realServers();
    const [busy, other] = [await database.openSlow({ leaseMs: LEASE_MS }), await database.open({ leaseMs: LEASE_MS })];
    await other.write('work', { ...auth.seed(), server_url: url });
    auth.expireAccessTokens();
    const [spent, reply] = [deferred(), deferred()];
    auth.onToken = ({ handle }) => {
      auth.onToken = undefined;
      handle();
      spent.resolve();
      return reply.promise;
    };
    const refreshing = connect({ store: busy }).call();
    await spent.promise;

    const read = vi.spyOn(busy, 'read');
    let answered = 0;
    for (let user = 0; user < 10_000; user++) {
      const provider = new OAuthTokenProvider({ url, store: busy, serverName: `user-${user}` });
      void provider.status().then(
        () => answered++,
        () => {},
      );
    }
    await expect.poll(() => read.mock.calls.length).toBeGreaterThanOrEqual(10_000);
    const lock = vi.spyOn(other, 'lock');
    const waiting = connect({ store: other })
      .call()
      .catch((error) => error.code);
    await expect.poll(() => lock).toHaveBeenCalled();
    // Without its renewals, the lease would lapse in this time.
    await delay(1.5 * LEASE_MS);
    reply.resolve();
    expect([await waiting, auth.reuses, await refreshing]).toEqual(['ada', [], 'ada']);
    expect(answered).toBeLessThan(5000);
  });

  test('a read or a wait for a lock leaves the queue when its caller has gone', async () => {
    const store = await create().openSlow();
    await store.write('ada', { n: 1 });
    const gone = new AbortController();
    const { signal } = gone;
    const uses = times(3000, (n) =>
      (n % 2 ? store.read('ada', { signal }) : store.lock(`user-${n}`, { signal })).catch(String),
    );
    const last = store.read('ada');
    gone.abort('gone');
    expect(await last).toEqual({ n: 1 });
    // Only those that were running already have an answer.
    expect((await uses).filter((outcome) => outcome === 'gone').length).toBeGreaterThan(2800);
  });
}

function testLateKey(create: () => TestDatabase): void {
  /** Ada and Grace have logged in on a store with no key, and Linus has begun to. */
  async function setUp(writeOptions?: DatabaseStoreOptions) {
    const database = create();
    const { auth, connect } = await realServers();
    const user = (serverName: string, store: TokenStore) => connect({ serverName, store, redirectUri });
    async function logIn(name: string, store: TokenStore) {
      const { provider } = user(name, store);
      await provider.completeLogin(await auth.approve((await provider.beginLogin()).url, name));
    }
    const before = await database.open(writeOptions);
    for (const name of ['ada', 'grace']) await logIn(name, before);
    await user('linus', before).provider.beginLogin();
    return { database, auth, user, logIn, before, keyed: await database.open({ encryptionKey: newKey }) };
  }

  test('a plain login is not used, and the error says how to keep it', async () => {
    const { database, user, keyed } = await setUp();
    const rows = await database.rows();
    const { call, provider } = user('ada', keyed);
    for (const use of [call, () => provider.status()]) {
      const error = await failureOf(use());
      expect(error).toMatchObject({ code: 'STORE_UNREADABLE', advice: expect.stringContaining('[key, false]') });
    }
    expect(await database.rows()).toEqual(rows);
    expect(await user('ada', await database.open({ encryptionKey: [newKey, false] })).call()).toBe('ada');
  });

  test('old and new users can log in', async () => {
    const { auth, user, logIn, keyed } = await setUp();
    for (const name of ['new', 'ada', 'linus']) await logIn(name, keyed);
    await user('grace', keyed).provider.login(browser((url) => auth.approve(url, 'grace')));
    for (const name of ['new', 'ada', 'linus', 'grace']) expect(await user(name, keyed).call()).toBe(name);
  });

  test('a logout removes a plain login, and a login that fails leaves it', async () => {
    const { auth, user, before, keyed } = await setUp();
    await user('ada', keyed).provider.logout();
    const deny = browser(async (url) => `${await auth.approve(url)}&error=access_denied`);
    expect(await failureOf(user('grace', keyed).provider.login(deny))).toMatchObject({ reason: 'denied' });
    expect([await before.read('ada'), await user('grace', before).call()]).toEqual([undefined, 'grace']);
  });

  test('nothing replaces an entry that is sealed with an unknown key', async () => {
    const { database, auth, user, keyed } = await setUp({ encryptionKey: oldKey });
    const rows = await database.rows();
    for (const store of [keyed, await database.open({ encryptionKey: [newKey, false] }), await database.open()]) {
      const { provider } = user('ada', store);
      const uses = [provider.login(browser((url) => auth.approve(url))), provider.beginLogin(), provider.logout()];
      for (const error of await Promise.all(uses.map(failureOf))) expect(error.code).toBe('STORE_UNREADABLE');
    }
    expect(await database.rows()).toEqual(rows);
  });

  test.each([undefined, false])('%s in place of a key is an error, and not plain text', async (encryptionKey) => {
    const error = await failureOf(create().open({ encryptionKey } as never));
    expect([error.code, error.problem]).toEqual(['CONFIG_INVALID', expect.stringContaining('"encryptionKey"')]);
  });
}

function testReencrypt(create: () => TestDatabase): void {
  test('takes a store from plain text to a key and on to another, while users call', { timeout: 60_000 }, async () => {
    const database = create();
    const { auth, connect } = await realServers();
    const users = Array.from({ length: 8 }, (_, n) => `user-${n}`);
    const stages: DatabaseStoreOptions['encryptionKey'][] = [
      [false, oldKey],
      [oldKey, false],
      oldKey,
      [oldKey, newKey],
      [newKey, oldKey],
      newKey,
    ];
    let previous = await database.open();
    for (const user of users) await previous.write(user, auth.seed(user));

    /** Has every user refresh and call on each replica, over and over, until `work` is done. */
    async function whileCalling(replicas: TokenStore[], work: () => Promise<unknown>) {
      let isDone = false;
      const calling = users.map(async (serverName) => {
        const clients = replicas.map((store) => connect({ serverName, store }));
        do {
          auth.expireAccessTokens(serverName);
          expect(await Promise.all(clients.map(({ call }) => call()))).toEqual(clients.map(() => serverName));
        } while (!isDone);
      });
      await Promise.all([work().finally(() => (isDone = true)), ...calling]);
    }

    for (const [stage, encryptionKey] of stages.entries()) {
      const store = await database.open({ encryptionKey });
      // A deployment rolls, so each setting runs beside the last one for a while.
      await whileCalling([previous, store], async () => {});
      // This user never calls, so only `reencrypt` can move the entry.
      if (stage === 0) await store.write('idle', auth.seed('idle'));
      await whileCalling([store], async () => expect((await reencrypt(store)).unreadable).toEqual([]));
      previous = store;
    }
    auth.expireAccessTokens();
    for (const serverName of [...users, 'idle'])
      expect(await connect({ serverName, store: previous }).call()).toBe(serverName);
    expect(auth.reuses).toEqual([]);
    expect(printed(await database.rows())).not.toContain('rt-');
  });

  test('keeps each expiry, reports what it cannot open, and has nothing left to do the second time', async () => {
    const database = create();
    const [plain, old] = [await database.open(), await database.open({ encryptionKey: oldKey })];
    await plain.write('a', { n: 1 }, { ttlMs: 600_000 });
    await old.write('b', { n: 2 }, { ttlMs: 900_000 });
    await old.write('c', { n: 3 });
    await (await database.open({ encryptionKey: randomBytes(32) })).write('d', { secret: 'hush' });
    const before = await database.rows();

    const store = await database.open({ encryptionKey: [newKey, oldKey, false] });
    const unreadable = [{ key: 'd', error: { code: 'STORE_UNREADABLE' } }];
    expect([await reencrypt(store), await reencrypt(store)]).toMatchObject([
      { rewritten: 3, unreadable },
      { rewritten: 0, unreadable },
    ]);
    const after = await database.rows();
    expect([after.map(({ expiry }) => expiry), after[3]]).toEqual([before.map(({ expiry }) => expiry), before[3]]);
    const current = await database.open({ encryptionKey: newKey });
    expect(await Promise.all(['a', 'b', 'c'].map((key) => current.read(key)))).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }]);
  });

  test('goes on where it was stopped, and can go back to plain text', async () => {
    const database = create();
    const old = await database.open({ encryptionKey: oldKey });
    await times(5, (n) => old.write(`user-${n}`, { n }));
    const store = await database.open({ encryptionKey: [false, oldKey] });
    const stop = new AbortController();
    const stopping = { ...store, reseal: (key: string) => store.reseal!(key).finally(() => stop.abort('enough')) };
    await expect(reencrypt(stopping, { signal: stop.signal })).rejects.toBe('enough');
    expect(await reencrypt(store)).toEqual({ rewritten: 4, unreadable: [] });
    expect(await (await database.open()).read('user-4')).toEqual({ n: 4 });
  });

  test('neither waits for a lock nor fails its holder, and undoes no change that overtakes it', async () => {
    const database = create();
    const encryptionKey = [newKey, oldKey];
    const [old, store, slow] = [
      await database.open({ encryptionKey: [oldKey, newKey] }),
      await database.open({ encryptionKey }),
      await database.openSlow({ encryptionKey }),
    ];
    await old.write('ada', { n: 0 });
    const lock = await old.lock('ada');
    expect((await reencrypt(store)).rewritten).toBe(1);
    // Over the slow link, each rewrite is based on a value that has been replaced by the time that it arrives.
    const rewriting = times(3, () => reencrypt(slow));
    for (let n = 1; n <= 40; n++) {
      await old.write('ada', { n }, { lock });
      await delay(10);
    }
    await old.delete('ada', { lock });
    await lock.release();
    await rewriting;
    expect(await store.list()).toEqual([]);
  });
}
