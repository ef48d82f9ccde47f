import { randomBytes, randomUUID } from 'node:crypto';
import { type RedisStoreOptions, redisStore } from '@hopwise/oauth-redis';
import { findRedis, hasRedis, type SharedRedis, startRedis } from '@hopwise/testkit/redis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { expectServed, holdTokenRequest, startForTest } from '../../oauth/test/replicas.ts';
import { realServers } from '../../oauth/test/support.ts';
import { connect } from './clients.ts';

const USERS = Array.from({ length: 100 }, (_, n) => `user-${n}`).toSorted();
const newKey = () => randomBytes(32).toString('base64');

async function setUp<Redis extends SharedRedis>(getRedis: () => Promise<Redis>, users: string[]) {
  const redis = await getRedis();
  onTestFinished(() => redis.close());
  const { auth, url } = await realServers();
  const shared = { prefix: `hopwise-test-${randomUUID()}:`, encryptionKey: newKey() };
  const client = await connect(redis.url);
  onTestFinished(async () => {
    for await (const keys of client.scanIterator({ MATCH: `${shared.prefix}*` })) {
      if (keys.length) await client.del(keys);
    }
  });
  const store = redisStore(client, shared);
  await Promise.all(users.map((user) => store.write(user, auth.seed(user))));

  const program = new URL('redis-replica.mjs', import.meta.url);
  const startReplica = (options?: RedisStoreOptions) =>
    startForTest(program, [url, redis.url, JSON.stringify({ ...shared, ...options })]);

  /** Expects that each user's token was refreshed once since the last look, and that none was ever sent twice. */
  function expectOneRefreshEach() {
    expect(auth.refreshes.splice(0).toSorted()).toEqual(users);
    expect(auth.reuses).toEqual([]);
  }

  return { redis, auth, store, startReplica, expectOneRefreshEach };
}

const four = <T>(start: () => Promise<T>) => Promise.all([start(), start(), start(), start()]);

describe.runIf(hasRedis('any', 'the tests of replicas on Redis'))('replicas on one Redis', () => {
  test('4 of them with 100 users make one refresh a user for each expiry', async () => {
    const { auth, startReplica, expectOneRefreshEach } = await setUp(findRedis, USERS);
    const replicas = await four(startReplica);
    await expectServed(replicas, USERS);
    for (let expiries = 1; expiries <= 2; expiries++) {
      auth.expireAccessTokens();
      await expectServed(replicas, USERS);
      expectOneRefreshEach();
    }
  }, 90_000);

  test('take over from one that is killed while it holds a lease', async () => {
    const { auth, startReplica, expectOneRefreshEach } = await setUp(findRedis, USERS);
    const [doomed, ...others] = await Promise.all([
      startReplica({ leaseMs: 1000 }),
      ...[1, 2, 3].map(() => startReplica()),
    ]);
    await expectServed([doomed, ...others], USERS);
    auth.expireAccessTokens();
    const held = holdTokenRequest(auth);
    void doomed.call('request', ['user-7']).catch(() => {});
    await held;
    await doomed.kill();
    await expectServed(others, USERS);
    expectOneRefreshEach();
  }, 90_000);

  test('one with a wrong encryption key reads nothing and overwrites nothing', async () => {
    const { auth, store, startReplica } = await setUp(findRedis, ['ada']);
    const [right, wrong] = await Promise.all([startReplica(), startReplica({ encryptionKey: newKey() })]);
    const before = await store.read('ada');
    expect(await wrong.call('request', ['ada'])).toEqual(['STORE_UNREADABLE']);
    await expect(wrong.call('beginLogin', 'ada')).rejects.toMatchObject({ code: 'STORE_UNREADABLE' });
    expect([await store.list(), await store.read('ada')]).toEqual([['ada'], before]);
    auth.expireAccessTokens();
    await expectServed([right], ['ada']);
  });

  test('complete a web login that another began: once, for its user alone, on one registration', async () => {
    const { auth, startReplica } = await setUp(findRedis, []);
    const [one, two] = await Promise.all([startReplica(), startReplica()]);
    const [ada, bob] = await Promise.all([
      one.call<{ url: string }>('beginLogin', 'ada', { next: '/inbox' }),
      two.call<{ url: string }>('beginLogin', 'bob'),
    ]);
    const [adaCallback, bobCallback] = [await auth.approve(ada.url, 'ada'), await auth.approve(bob.url, 'bob')];

    await expect(two.call('completeLogin', 'bob', adaCallback)).rejects.toMatchObject({ code: 'LOGIN_FAILED' });
    expect(await two.call('completeLogin', 'ada', adaCallback)).toEqual({ data: { next: '/inbox' } });
    await expect(one.call('completeLogin', 'ada', adaCallback)).rejects.toMatchObject({ code: 'LOGIN_FAILED' });
    const race = await Promise.allSettled([one, two].map((each) => each.call('completeLogin', 'bob', bobCallback)));
    expect(race.map(({ status }) => status).toSorted()).toEqual(['fulfilled', 'rejected']);

    await expectServed([one, two], ['ada', 'bob']);
    expect(auth.registrations).toHaveLength(1);
  });
});

describe.runIf(hasRedis('own', 'the tests of replicas that lose Redis'))('replicas that lose Redis', () => {
  test('4 of them with 100 users reuse no token when it restarts amid their refreshes', async () => {
    const { redis, auth, startReplica, expectOneRefreshEach } = await setUp(startRedis, USERS);
    const replicas = await four(() => startReplica({ timeoutMs: 20_000 }));
    await expectServed(replicas, USERS);

    auth.expireAccessTokens();
    let restarted: Promise<void> | undefined;
    auth.onToken = () => {
      if (auth.refreshes.length >= 30) restarted ??= redis.stop().then(() => redis.start());
    };
    await expectServed(replicas, USERS);
    await expect(restarted).resolves.toBeUndefined();
    expectOneRefreshEach();

    auth.expireAccessTokens();
    await expectServed(replicas, USERS);
    expectOneRefreshEach();
  }, 90_000);

  test('go on with a good token, and refresh nothing until it is back', async () => {
    const { redis, auth, store, startReplica, expectOneRefreshEach } = await setUp(startRedis, ['ada']);
    await store.write('ada', { ...auth.seed('ada'), expires_at: Date.now() / 1000 + 3600 });
    const replica = await startReplica({ timeoutMs: 1000 });
    await expectServed([replica], ['ada']);
    await redis.stop();
    await expectServed([replica], ['ada']);

    // Into the token's last minute, where a request would refresh it early.
    await replica.call('advanceClock', 3_541_000);
    await expectServed([replica], ['ada']);
    await expect.poll(() => replica.call('events')).toContain('refresh-failed');

    auth.expireAccessTokens();
    expect(await replica.call('request', ['ada'])).toEqual(['AUTH_UNAVAILABLE']);
    expect(auth.refreshes).toEqual([]);

    await redis.start();
    await expectServed([replica], ['ada']);
    expectOneRefreshEach();
  });

  test('use a token that was rotated while it was down, and save it before another may refresh', async () => {
    const { redis, auth, startReplica, expectOneRefreshEach } = await setUp(startRedis, ['ada']);
    const [holder, other] = await Promise.all([startReplica({ timeoutMs: 1000 }), startReplica()]);
    await expectServed([holder, other], ['ada']);
    auth.expireAccessTokens();
    auth.onToken = () => redis.stop();
    await expectServed([holder], ['ada']);
    expect(await holder.call('events')).toContain('save-failed');

    // The other replica gets to Redis first, and finds the spent token there.
    auth.onToken = undefined;
    holder.signal('SIGSTOP');
    await redis.start();
    const served = expectServed([other], ['ada']);
    const watcher = await connect(redis.url);
    await expect.poll(() => watcher.info('commandstats')).toContain('cmdstat_hmget');
    holder.signal('SIGCONT');
    await served;
    expectOneRefreshEach();
  });
});
