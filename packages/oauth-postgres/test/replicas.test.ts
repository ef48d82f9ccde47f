import { randomBytes } from 'node:crypto';
import { type PostgresStoreOptions, postgresStore } from '@hopwise/oauth-postgres';
import { hasPostgres, type OwnPostgres, startPgBouncer, startPostgres } from '@hopwise/testkit/postgres';
import { beforeAll, describe, expect, test } from 'vitest';
import { expectServed, holdTokenRequest, startForTest } from '../../oauth/test/replicas.ts';
import { realServers } from '../../oauth/test/support.ts';
import { createPool, uniqueName } from './pools.ts';

const USERS = Array.from({ length: 200 }, (_, n) => `user-${n}`).toSorted();

describe.each([
  ['directly', 'own'],
  ['through PgBouncer in transaction mode', 'pgbouncer'],
] as const)('two replicas, each with 2 connections %s,', (route, kind) => {
  const canRun = hasPostgres(kind, `the tests of replicas that connect ${route}`);
  let postgres: OwnPostgres;
  let databaseUrl: string;

  beforeAll(async () => {
    if (!canRun) return;
    postgres = await startPostgres();
    const bouncer = kind === 'pgbouncer' ? await startPgBouncer(postgres) : undefined;
    databaseUrl = (bouncer ?? postgres).url;
    return async () => {
      await bouncer?.close();
      await postgres.close();
    };
  });

  async function setUp(users: string[], options?: PostgresStoreOptions) {
    const { auth, url } = await realServers();
    const shared = { table: uniqueName(), encryptionKey: randomBytes(32).toString('hex') };
    const store = postgresStore(createPool(databaseUrl), shared);
    await Promise.all(users.map((user) => store.write(user, auth.seed(user))));
    const program = new URL('postgres-replica.mjs', import.meta.url);
    const start = () => startForTest(program, [url, databaseUrl, JSON.stringify({ ...shared, ...options })]);
    const replicas = await Promise.all([start(), start()]);
    await expectServed(replicas, users);

    /** Expires every token, and expects each user to be served after exactly one refresh. */
    async function expectOneRefreshEach(from = replicas.slice()) {
      auth.expireAccessTokens();
      await expectServed(from, users);
      expect([auth.refreshes.splice(0).toSorted(), auth.reuses]).toEqual([users, []]);
    }

    return { auth, replicas, expectOneRefreshEach };
  }

  test.runIf(canRun)('refresh 200 users at once, each of them once', { timeout: 90_000 }, async () => {
    const { replicas, expectOneRefreshEach } = await setUp(USERS);
    await expectOneRefreshEach();
    const events = await Promise.all(replicas.map((replica) => replica.call<string[]>('events')));
    expect(events.flat()).toEqual(USERS.map(() => 'refresh'));
  });

  test.runIf(canRun)('do so across a crash of the database in mid-refresh', { timeout: 90_000 }, async () => {
    // A restart on a busy machine can take longer than the default limit.
    const { auth, expectOneRefreshEach } = await setUp(USERS, { timeoutMs: 20_000 });
    let restarted: Promise<void> | undefined;
    auth.onToken = async ({ handle }) => {
      if (auth.refreshes.length < 50 || restarted) return;
      // This token is spent, and its successor reaches the replica while the database is down.
      handle();
      const stopped = postgres.stop();
      restarted = stopped.then(() => postgres.start());
      await stopped;
    };
    await expectOneRefreshEach();
    await expect(restarted).resolves.toBeUndefined();
    await expectOneRefreshEach();
  });

  test.runIf(canRun)('take over from one that is killed while it holds a lease', async () => {
    const { auth, replicas, expectOneRefreshEach } = await setUp(['ada'], { leaseMs: 500 });
    const [doomed, other] = replicas;
    auth.expireAccessTokens();
    const held = holdTokenRequest(auth);
    void doomed.call('request', ['ada']).catch(() => {});
    await held;
    await doomed.kill();
    await expectOneRefreshEach([other]);
  });

  test.runIf(canRun)('complete a web login that the other began', async () => {
    const { auth, replicas } = await setUp([]);
    const { url } = await replicas[0].call<{ url: string }>('beginLogin', 'ada', { next: '/inbox' });
    const callback = await auth.approve(url, 'ada');
    expect(await replicas[1].call('completeLogin', 'ada', callback)).toEqual({ data: { next: '/inbox' } });
    await expectServed(replicas, ['ada']);
  });
});
