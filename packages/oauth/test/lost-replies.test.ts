import type { TokenHook } from '@hopwise/testkit/auth-server';
import { failureOf, times } from '@hopwise/testkit/test-utils';
import { expect, test, vi } from 'vitest';
import { loggedIn, stopClock } from './support.ts';

const gateway =
  (status: number): TokenHook =>
  ({ response }) =>
    void response.writeHead(status, { 'content-type': 'text/html' }).end('<h1>Upstream error</h1>');

const LOSSES: [string, TokenHook][] = [
  ['a cut socket', ({ response }) => void response.destroy()],
  ['a cut body', ({ response }) => void response.writeHead(200).write('{"access_', () => response.destroy())],
  ['a body that ends early', ({ response }) => void response.end('{"access_token":"at-')],
  ["a gateway's 502", gateway(502)],
  ["a gateway's 504", gateway(504)],
];

/** A login whose token has expired, and whose next refresh is spent and then meets `lose`. */
async function aboutToLose(lose: TokenHook, reuseIntervalMs: number) {
  const servers = await loggedIn({ reuseIntervalMs: () => reuseIntervalMs });
  const { auth } = servers;
  auth.expireAccessTokens();
  auth.onToken = (exchange) => {
    auth.onToken = undefined;
    exchange.handle();
    return lose(exchange);
  };
  return servers;
}

test.each(LOSSES)('with a reuse interval, %s fails no call and loses no login', async (_, lose) => {
  const { auth, connect, store } = await aboutToLose(lose, 60_000);
  const lock = vi.spyOn(store, 'lock');
  const { call, events } = connect();
  expect(await times(5, () => call())).toEqual(Array(5).fill('ada'));
  expect([lock.mock.calls.length, auth.refreshes.length, events]).toMatchObject([1, 2, [{ type: 'refresh' }]]);
  auth.expireAccessTokens();
  expect([await connect().call(), auth.reuses]).toEqual(['ada', []]);
});

test('a strict server has ended the login by then, and the same call says so', async () => {
  const { connect } = await aboutToLose(gateway(502), 0);
  expect(await failureOf(connect().call())).toMatchObject({ code: 'LOGIN_REQUIRED' });
});

test('close() waits for the second request and its save', async () => {
  let closed: Promise<void> | undefined;
  const { auth, connect, store } = await aboutToLose(({ response }) => {
    closed = provider.close();
    response.destroy();
  }, 60_000);
  const { provider, call } = connect();
  await failureOf(call());
  await closed;
  expect([(await store.read('work'))?.refresh_token, auth.refreshes.length]).toEqual([auth.issued.at(-1), 2]);
});

test('a store that is down does not stop a second request that follows at once', async () => {
  const { connect, store } = await aboutToLose(({ response }) => {
    vi.spyOn(store, 'read').mockRejectedValue(new Error('down'));
    response.destroy();
  }, 60_000);
  expect(await connect().call()).toBe('ada');
});

test('a reply that is lost late is asked for again, since the store still has its token', async () => {
  const advance = stopClock();
  const { connect } = await aboutToLose(({ response }) => {
    advance(30);
    response.writeHead(504).end();
  }, 60_000);
  expect(await connect().call()).toBe('ada');
});

test.each(['shows that', 'is out of reach'])(
  'a token that another process has spent, having taken the lock over, is not sent again if the store %s',
  async (state) => {
    const advance = stopClock();
    const { auth, connect, store } = await loggedIn();
    const takingOver = connect({ store: { ...store, lock: async () => ({ async release() {} }) } });
    auth.expireAccessTokens();
    auth.onToken = async ({ response }) => {
      auth.onToken = undefined;
      advance(10);
      await takingOver.call();
      if (state === 'is out of reach') vi.spyOn(store, 'read').mockRejectedValueOnce(new Error('down'));
      response.destroy();
    };
    const { call } = connect();
    expect(await failureOf(call())).toMatchObject({ code: 'AUTH_UNAVAILABLE' });
    expect([await call(), auth.reuses]).toEqual(['ada', []]);
  },
);
