import { setTimeout as delay } from 'node:timers/promises';
import { redisStore } from '@hopwise/oauth-redis';
import { hasRedis, startRedis } from '@hopwise/testkit/redis';
import { createClient } from 'redis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { expectLocked } from '../../oauth/test/store-contract.ts';
import { afterScript, connect } from './clients.ts';

const unavailable = { code: 'STORE_UNAVAILABLE' };

async function setUp() {
  const redis = await startRedis();
  onTestFinished(() => redis.close());
  const client = await connect(redis.url);
  // `shortLimit` is for commands that must fail, and `store` for those that must not.
  return { redis, client, shortLimit: redisStore(client, { timeoutMs: 100 }), store: redisStore(client) };
}

describe.runIf(hasRedis('own', 'the tests that stop Redis'))('while Redis is down', () => {
  test('every command fails in time, and none runs late when it is back', async () => {
    const { redis, client, shortLimit, store } = await setUp();
    await store.write('ada', { n: 1 });
    await redis.stop();
    await expect.poll(() => client.isReady).toBe(false);
    const uses = [
      shortLimit.read('ada'),
      shortLimit.write('ada', {}),
      shortLimit.delete('ada'),
      shortLimit.list(),
      shortLimit.lock('ada'),
    ];
    await Promise.all(uses.map((use) => expect(use).rejects.toMatchObject(unavailable)));
    await redis.start();
    expect(await store.read('ada')).toEqual({ n: 1 });
    expect(await client.info('commandstats')).not.toMatch(/cmdstat_(hset|scan)/);
  });

  test('a client with no error listener outlives its connection', async () => {
    const { redis, client } = await setUp();
    const store = redisStore(client.removeAllListeners('error'));
    await store.write('ada', { n: 1 });
    await redis.stop();
    await expect.poll(() => client.isReady).toBe(false);
    await redis.start();
    expect(await store.read('ada')).toEqual({ n: 1 });
  });

  test('a command that was sent and gets no answer fails in time, and its lock is handed back', async () => {
    const { redis, client, store } = await setUp();
    redis.signal('SIGSTOP');
    await expect(redisStore(client, { timeoutMs: 300, leaseMs: 600_000 }).lock('ada')).rejects.toMatchObject(
      unavailable,
    );
    redis.signal('SIGCONT');
    await (await store.lock('ada')).release();
  });

  test('a command that a restart cuts off is sent again', async () => {
    const { redis, store } = await setUp();
    await store.write('ada', { n: 1 });
    redis.signal('SIGSTOP');
    const entry = store.read('ada');
    await redis.stop();
    await redis.start();
    expect(await entry).toEqual({ n: 1 });
  });

  test("a command waits for it past the client's own time limit", async () => {
    const { redis, store } = await setUp();
    await store.write('ada', { n: 1 });
    const hasty = createClient({ url: redis.url, commandOptions: { timeout: 1 } });
    const waiting = redisStore(hasty);
    await hasty.connect();
    onTestFinished(() => hasty.destroy());
    await redis.stop();
    await expect.poll(() => hasty.isReady).toBe(false);
    const [entry] = await Promise.all([waiting.read('ada'), redis.start()]);
    expect(entry).toEqual({ n: 1 });
  });

  test('a lease whose release failed is released when it is back', async () => {
    const { redis, client, store } = await setUp();
    const lock = await redisStore(client, { timeoutMs: 300, leaseMs: 1000 }).lock('ada');
    await redis.stop();
    await lock.release();
    await redis.start();
    // Without a takeover, only the release can end this wait.
    await (await store.lock('ada', { takeOver: false })).release();
  });

  test('releasing a lock does not reject', async () => {
    const { client, store } = await setUp();
    const lock = await store.lock('ada');
    client.destroy();
    await expect(lock.release()).resolves.toBeUndefined();
  });

  test('a write whose answer was lost can be tried again', async () => {
    const { client } = await setUp();
    const store = redisStore(afterScript(client, 3, () => Promise.reject(new Error('cut'))));
    const lock = await store.lock('ada');
    await expect(store.write('ada', { n: 1 }, { lock })).rejects.toMatchObject(unavailable);
    expect(await store.read('ada')).toEqual({ n: 1 });
    await store.write('ada', { n: 2 }, { lock });
    await lock.release();
    expect(await store.read('ada')).toEqual({ n: 2 });
  });

  test('a lease does not run down, so a holder that reconnects last still has it', async () => {
    const { redis, store } = await setUp();
    const slowClient = await connect(redis.url, { socket: { reconnectStrategy: false } });
    const holder = redisStore(slowClient, { leaseMs: 1500 });
    const lock = await holder.lock('ada');
    await redis.stop();
    await delay(1600);
    await redis.start();
    await store.read('ada');
    await expectLocked(store, 'ada');
    await slowClient.connect();
    await holder.write('ada', { n: 1 }, { lock });
    await lock.release();
  });

  test('an error reply is named by its code alone', async () => {
    const { client, store } = await setUp();
    await client.configSet('maxmemory', '1');
    await expect(store.write('ada', { n: 1 })).rejects.toThrow('in Redis (OOM).');
  });
});

describe.runIf(hasRedis('own', 'the tests of a failover'))('during a failover', () => {
  type Client = Awaited<ReturnType<typeof connect>>;

  async function demote(client: Client) {
    const primary = await startRedis();
    onTestFinished(() => primary.close());
    // The first sync would replace the data, so it is put off.
    await (await connect(primary.url)).configSet('repl-diskless-sync-delay', '600');
    await client.sendCommand(['REPLICAOF', '127.0.0.1', new URL(primary.url).port]);
  }

  const promote = (client: Client) => client.sendCommand(['REPLICAOF', 'NO', 'ONE']);

  test.each<[string, (client: Client) => Promise<unknown>, (client: Client) => Promise<unknown>]>([
    ['READONLY', demote, promote],
    ['MASTERDOWN', (client) => client.configSet('replica-serve-stale-data', 'no').then(() => demote(client)), promote],
    [
      'NOREPLICAS',
      (client) => client.configSet('min-replicas-to-write', '1'),
      (client) => client.configSet('min-replicas-to-write', '0'),
    ],
  ])('a save that gets %s is retried, and the error names it if it lasts', async (code, begin, end) => {
    const { client, store } = await setUp();
    const lock = await store.lock('ada');
    await begin(client);
    const saved = store.write('ada', { n: 1 }, { lock });
    await expect(redisStore(client, { timeoutMs: 500 }).write('bob', {})).rejects.toThrow(`in Redis (${code}).`);
    await end(client);
    await saved;
    await lock.release();
    expect(await store.read('ada')).toEqual({ n: 1 });
  });
});
