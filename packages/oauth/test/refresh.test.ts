import { AsyncLocalStorage } from 'node:async_hooks';
import { deferred, failureOf, fakeClock, never, times } from '@hopwise/testkit/test-utils';
import { describe, expect, test, vi } from 'vitest';
import {
  challenge,
  fakeInternet,
  json,
  MCP,
  mswInternet,
  type Route,
  redirect,
  STALE,
  TOKEN,
} from './fake-internet.ts';
import { browser, loggedIn, realServers, stopClock } from './support.ts';

describe('against a server that revokes the grant on any reuse', () => {
  test('50 concurrent calls make one refresh, at each expiry', async () => {
    const { auth, connect } = await loggedIn();
    const { call } = connect();
    for (const round of [1, 2, 3, 4]) {
      auth.expireAccessTokens();
      expect(await times(50, () => call())).toEqual(Array(50).fill('ada'));
      expect(auth.refreshes).toHaveLength(round);
    }
    expect(auth.reuses).toEqual([]);
  });

  test('providers that share a store make one refresh between them', async () => {
    const { auth, connect } = await loggedIn();
    const clients = Array.from({ length: 8 }, () => connect());
    await Promise.all(clients.map(({ call }) => call()));
    auth.expireAccessTokens();
    expect(await Promise.all(clients.map(({ call }) => call()))).toEqual(Array(8).fill('ada'));
    expect([auth.refreshes, auth.reuses]).toEqual([['ada'], []]);
  });

  test('a provider that slept through an expiry refreshes the token that it adopts', async () => {
    const { auth, connect } = await loggedIn();
    const [sleeper, busy] = [connect(), connect()];
    await sleeper.call();
    auth.expireAccessTokens();
    await busy.call();
    auth.expireAccessTokens();
    expect(await sleeper.call()).toBe('ada');
    expect([auth.refreshes.length, auth.reuses]).toEqual([2, []]);
  });

  test.each(['abort', 'close'])('%s in mid-refresh loses nothing', async (interruption) => {
    const { auth, connect, store } = await loggedIn();
    const [rotated, reply] = [deferred(), deferred()];
    auth.onToken = async ({ handle }) => {
      handle();
      rotated.resolve();
      await reply.promise;
    };
    auth.expireAccessTokens();
    const { provider, call } = connect();
    const controller = new AbortController();
    const outcome = failureOf(call({ signal: controller.signal }));
    await rotated.promise;
    if (interruption === 'abort') {
      controller.abort(new Error('enough'));
      expect((await outcome).message).toBe('enough');
    }
    const closed = provider.close();
    reply.resolve();
    await closed;
    expect((await store.read('work'))?.refresh_token).toBe(auth.issued.at(-1));
    expect(await outcome).toMatchObject(interruption === 'abort' ? { message: 'enough' } : { code: 'CLOSED' });
    expect(await connect().call()).toBe('ada');
    expect([auth.refreshes, auth.reuses]).toEqual([['ada'], []]);
  });

  test('a revoked login is retired once, and a login made elsewhere is then picked up', async () => {
    const { auth, connect, store } = await loggedIn();
    const { call, provider } = connect();
    auth.revokeGrants();
    for (const _ of [1, 2]) {
      expect(await failureOf(call())).toMatchObject({
        code: 'LOGIN_REQUIRED',
        message: expect.stringContaining('invalid_grant'),
      });
    }
    expect(auth.received.filter(({ body }) => body.includes('grant_type=refresh_token'))).toHaveLength(1);
    expect(await store.read('work')).not.toHaveProperty('refresh_token');
    expect(await provider.status()).toMatchObject({ loggedIn: false, canRefresh: false });

    await connect().provider.login(browser((url) => auth.approve(url, 'grace')));
    expect(await call()).toBe('grace');
  });

  test.each([
    ['cuts the connection', ({ response }: any) => void response.destroy(), /failed \(UND_ERR_SOCKET\)/],
    [
      'never stops talking',
      ({ response }: any) => void response.on('drain', () => response.write(' '.repeat(1e5))).write(' '.repeat(1e5)),
      /maxReplyBytes/,
    ],
  ])('a token endpoint that %s is an outage, and the login is kept', async (_, onToken, message) => {
    const { auth, connect, store } = await realServers();
    await store.write('work', auth.seed());
    auth.expireAccessTokens();
    auth.onToken = onToken;
    const error = await failureOf(connect().call());
    expect([error.code, error.message]).toEqual(['AUTH_UNAVAILABLE', expect.stringMatching(message)]);
    auth.onToken = undefined;
    expect(await connect().call()).toBe('ada');
  });

  test('a late reply fails its callers on time, and is saved before anyone else may refresh', async () => {
    const { auth, connect, store } = await loggedIn();
    const reply = deferred();
    auth.onToken = ({ handle }) => reply.promise.then(() => handle());
    auth.expireAccessTokens();
    const { call } = connect({ timeoutMs: 300 });
    const error = await failureOf(call());
    expect([error.code, error.problem]).toEqual(['AUTH_UNAVAILABLE', expect.stringContaining('0.3 seconds')]);

    const lock = vi.spyOn(store, 'lock');
    const other = connect().call();
    await expect.poll(() => lock).toHaveBeenCalled();
    reply.resolve();
    expect([await other, await call(), auth.refreshes, auth.reuses]).toEqual(['ada', 'ada', ['ada'], []]);
  });
});

test('a reply that never comes is given up after two more minutes, and the login is kept', async () => {
  const net = fakeInternet({ [TOKEN]: never });
  const { call, events } = await net.seed();
  fakeClock();
  const outcome = failureOf(call());
  await vi.waitFor(() => expect(net.to(TOKEN)).toHaveLength(1), { interval: 1, timeout: 5000 });
  await vi.advanceTimersByTimeAsync(31_000);
  expect([(await outcome).code, events]).toEqual(['AUTH_UNAVAILABLE', []]);
  await vi.advanceTimersByTimeAsync(120_000);
  expect([events, net.to(TOKEN).length]).toMatchObject([[{ type: 'refresh-failed' }], 1]);
  net.routes[TOKEN] = net.issue;
  expect(await call()).toBe('Bearer at-1');
});

describe('when the clock is set back an hour', () => {
  function stopBothClocks() {
    fakeClock({ toFake: ['Date', 'performance'] });
    return (seconds: number) => {
      vi.setSystemTime(Date.now() - 3_600_000);
      vi.advanceTimersByTime(seconds * 1000);
    };
  }

  test('a token is still refreshed before it expires', async () => {
    const setBackAndWait = stopBothClocks();
    const { call } = await fakeInternet().logIn();
    setBackAndWait(3570);
    expect(await call()).toBe('Bearer at-2');
  });

  test('the pause after rejected tokens is no longer than before', async () => {
    const setBackAndWait = stopBothClocks();
    const net = fakeInternet({ [MCP]: challenge() });
    const { call } = await net.seed();
    for (const _ of [1, 2, 3]) await failureOf(call());
    expect(net.to(TOKEN)).toHaveLength(2);
    setBackAndWait(1);
    await failureOf(call());
    expect(net.to(TOKEN)).toHaveLength(3);
  });
});

describe('a refresh that fails', () => {
  const throws = (error: Error) => () => Promise.reject(error);

  test.each<[string, Route, requests?: number]>([
    ['a 503', json(503, {}), 2],
    ['a 503 that asks for a pause', json(503, {}, { 'retry-after': '5' })],
    ['a 429', json(429, { error: 'slow_down' })],
    ['invalid_grant in a 500', json(500, { error: 'invalid_grant' }), 2],
    ['temporarily_unavailable', json(400, { error: 'temporarily_unavailable' })],
    ['a DNS failure', throws(new TypeError('fetch failed', { cause: { code: 'ENOTFOUND' } })), 2],
    ['a page in place of JSON', new Response('<html>'), 2],
    ["a firewall's 403", new Response('Blocked', { status: 403 })],
    ['an empty token', { access_token: '' }],
    ['a wrong client secret', json(401, { error: 'invalid_client' })],
    ["a gateway's 401 for its own credential", json(401, { error: 'invalid_token' })],
    ['a wrong resource', json(400, { error: 'invalid_target' })],
    ['a redirect to another origin', redirect(307, 'https://other.example/token')],
  ])('with %s keeps the login, is repeated at most once, and is not remembered', async (_, answer, requests = 1) => {
    const net = fakeInternet({ [TOKEN]: answer });
    const { call, events } = await net.seed();
    expect(await failureOf(call())).toMatchObject({ code: 'AUTH_UNAVAILABLE' });
    expect(net.sent.map(({ url }) => url)).toEqual([MCP, ...Array(requests).fill(TOKEN)]);
    expect(await net.store.read('work')).toMatchObject(STALE);
    expect(events).toMatchObject([{ type: 'refresh-failed', error: { code: 'AUTH_UNAVAILABLE' } }]);
    net.routes[TOKEN] = net.issue;
    expect(await call()).toBe('Bearer at-1');
  });

  test.each([
    [400, { error: 'invalid_grant' }],
    [401, { error: 'invalid_grant' }],
    [403, { error: 'invalid_grant' }],
    [400, { error: 'invalid_token' }],
    [400, { error: 'invalid_refresh_token' }],
    [200, { error: 'bad_refresh_token' }],
    [200, { ok: false, error: 'token_revoked' }],
    [400, { code: 400, error_code: 'refresh_token_already_used' }],
  ])('with %i %j ends the login', async (status, body) => {
    const net = fakeInternet({ [TOKEN]: json(status, body) });
    expect(await failureOf((await net.seed()).call())).toMatchObject({ code: 'LOGIN_REQUIRED' });
    expect(await failureOf(net.connect().call())).toMatchObject({ code: 'LOGIN_REQUIRED' });
    expect(net.to(TOKEN)).toHaveLength(1);
  });

  test('ends the login though its code happens to hold the token, which is then not shown', async () => {
    const net = fakeInternet({ [TOKEN]: json(400, { error: 'invalid_grant' }) });
    const error = await failureOf((await net.seed({ ...STALE, refresh_token: 'grant' })).call());
    expect([error.code, error.message.includes('grant')]).toEqual(['LOGIN_REQUIRED', false]);
  });

  test('for a token that a tool with no lock has replaced meanwhile ends nothing', async () => {
    const theirs = { ...STALE, access_token: 'at-theirs', refresh_token: 'rt-theirs' };
    const net = fakeInternet({
      [TOKEN]: async () => {
        await net.store.write('work', theirs);
        return json(400, { error: 'invalid_grant' });
      },
    });
    expect(await (await net.seed()).call()).toBe('Bearer at-theirs');
    expect(await net.store.read('work')).toMatchObject(theirs);
  });

  test('in a way that keeps the token but calls for a login starts one, given `login`', async () => {
    const net = fakeInternet({
      [TOKEN]: ({ form }) => (form.refresh_token ? json(401, { error: 'unauthorized_client' }) : net.issue()),
    });
    for (const entry of [STALE, { ...STALE, expires_at: 1 }]) {
      expect(await (await net.seed(entry, { login: net.person })).call()).toMatch(/^Bearer at-/);
    }
    expect(net.opened).toHaveLength(2);
  });

  test('still saves a refresh token that came back', async () => {
    const net = fakeInternet({ [TOKEN]: { access_token: null, refresh_token: 'rotated' } });
    expect(await failureOf((await net.seed()).call())).toMatchObject({ code: 'AUTH_UNAVAILABLE' });
    expect(await net.store.read('work')).toMatchObject({ refresh_token: 'rotated' });
  });
});

describe('near expiry', () => {
  test.each([
    [3600, 3539, 3541],
    [20, 14, 16],
  ])('a token of %i s is used at %i s, and refreshed at %i s with no 401', async (expires_in, early, late) => {
    const advance = stopClock();
    const net = fakeInternet({ [TOKEN]: () => ({ ...net.issue(), expires_in }) });
    const { call } = await net.logIn();
    advance(early);
    expect(await call()).toBe('Bearer at-1');
    advance(late - early);
    expect(await call()).toBe('Bearer at-2');
    expect(net.to(MCP).filter(({ headers }) => headers.authorization)).toHaveLength(2);
  });

  test('a token that is said to last for ages is not taken for an expired one', async () => {
    const net = fakeInternet({ [TOKEN]: () => ({ ...net.issue(), expires_in: 999_999_999_999 }) });
    await net.logIn();
    expect(await net.connect().call()).toBe('Bearer at-1');
  });

  test('after a restart the refresh needs no discovery, and repeats the resource of the login', async () => {
    const advance = stopClock();
    const net = fakeInternet();
    await net.logIn({ resource: 'https://mcp.example' });
    advance(7200);
    net.sent.length = 0;
    expect(await net.connect({ tokenParams: { scope: 'read' } }).call()).toBe('Bearer at-2');
    expect(net.sent.map(({ url }) => url)).toEqual([TOKEN, MCP]);
    expect(net.sent[0]?.form).toEqual({
      grant_type: 'refresh_token',
      refresh_token: 'rt-1',
      client_id: 'client-1',
      resource: 'https://mcp.example',
      scope: 'read',
    });
  });

  test('the call that starts a refresh waits for it, and other calls go on with the old token', async () => {
    const advance = stopClock();
    const net = fakeInternet();
    const { call, events } = await net.logIn();
    const reply = deferred();
    net.routes[TOKEN] = () => reply.promise.then(net.issue);
    advance(3570);
    const first = call();
    await expect.poll(() => net.to(TOKEN)).toHaveLength(2);
    expect(await call()).toBe('Bearer at-1');
    advance(10);
    expect(await call()).toBe('Bearer at-1');
    reply.resolve();
    expect(await first).toBe('Bearer at-2');
    expect(events.at(-1)).toMatchObject({ type: 'refresh', durationMs: expect.any(Number) });
  });

  test('that call goes on with the old token after 10 seconds', async () => {
    const net = fakeInternet();
    const { call } = await net.logIn();
    const reply = deferred();
    net.routes[TOKEN] = () => reply.promise.then(net.issue);
    fakeClock({ toFake: ['Date', 'setTimeout', 'clearTimeout'], now: Date.now() + 3_570_000 });
    const first = call();
    await vi.waitFor(() => expect(net.to(TOKEN)).toHaveLength(2), { interval: 1, timeout: 5000 });
    await vi.advanceTimersByTimeAsync(11_000);
    expect(await first).toBe('Bearer at-1');
    reply.resolve();
  });

  test('a stream of notifications, which no caller waits for, starts no refresh', async () => {
    const advance = stopClock();
    const { call } = await fakeInternet().logIn();
    advance(3570);
    expect(await call({ method: 'GET', body: null, headers: { accept: 'text/event-stream' } })).toBe('Bearer at-1');
    expect(await call()).toBe('Bearer at-2');
  });

  test('an outage is not hammered, and shows only once the token has expired', async () => {
    const advance = stopClock();
    const net = fakeInternet();
    const { call } = await net.logIn();
    net.routes[TOKEN] = json(503, {});
    advance(3570);
    for (const _ of [1, 2, 3]) expect(await call()).toBe('Bearer at-1');
    // The login, and one refresh with its retry.
    expect(net.to(TOKEN)).toHaveLength(3);
    advance(31);
    expect(await failureOf(call())).toMatchObject({ code: 'AUTH_UNAVAILABLE' });
  });

  test('a token outlives the refusal of its refresh token', async () => {
    const advance = stopClock();
    const net = fakeInternet();
    const { call } = await net.logIn();
    net.routes[TOKEN] = json(400, { error: 'invalid_grant' });
    advance(3570);
    expect(await call()).toBe('Bearer at-1');
  });
});

describe('after a 401', () => {
  test('a late one, for a token that is already replaced, is only replayed', async () => {
    const late = deferred();
    const net = mswInternet();
    const answer = net.routes[MCP] as (request: unknown) => Response;
    net.routes[MCP] = async (request) => {
      if (request.body === 'slow') await late.promise;
      return answer(request);
    };
    const { call } = await net.seed();
    const slow = call({ body: 'slow' });
    await call();
    late.resolve();
    expect(await slow).toBe('Bearer at-1');
    expect(net.to(TOKEN)).toHaveLength(1);
  });

  test.each(['POST', 'GET', 'DELETE'])('a %s that refuses every token backs off', async (method) => {
    fakeClock({ toFake: ['Date', 'performance'] });
    const net = mswInternet();
    const working = net.routes[MCP];
    net.routes[MCP] = challenge();
    const { call } = await net.seed();
    expect(await failureOf(call({ method }))).toMatchObject({ code: 'TOKEN_REJECTED' });
    expect([net.to(MCP).length, net.to(TOKEN).length]).toEqual([2, 1]);
    for (let count = 0; count < 20; count++) await failureOf(call({ method }));
    expect(await failureOf(call({ method }))).toMatchObject({ code: 'TOKEN_REJECTED', retryAfterMs: 1000 });
    expect(net.to(TOKEN)).toHaveLength(2);

    vi.advanceTimersByTime(1000);
    await failureOf(call({ method }));
    expect(await failureOf(call({ method }))).toMatchObject({ retryAfterMs: 2000 });
    net.routes[MCP] = working;
    expect(await call({ method })).toBe('Bearer at-3');
  });

  test("the replay runs in its own caller's context", async () => {
    const caller = new AsyncLocalStorage<number>();
    const net = mswInternet({
      [MCP]: ({ headers }) => (headers.authorization === 'Bearer stale' ? challenge() : { caller: caller.getStore() }),
    });
    const { call } = await net.seed();
    const answers = await times(3, (index) => caller.run(index, call));
    expect(answers).toEqual(['{"caller":0}', '{"caller":1}', '{"caller":2}']);
  });
});
