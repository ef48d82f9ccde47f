import { compose, HopwiseError } from '@hopwise/core';
import { memoryStore, type OAuthOptions, oauth } from '@hopwise/oauth';
import { originHeaders } from '@hopwise/origin-headers';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { failureOf, times } from '@hopwise/testkit/test-utils';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { challenge, fakeInternet, MCP, TOKEN } from './fake-internet.ts';
import { browser, client, stopClock } from './support.ts';

const LIST_CHANGED = { method: 'notifications/tools/list_changed' } as const;

/** An SDK client, logged in as Ada, with a session and its stream open on an SDK server. */
async function connected() {
  const advance = stopClock();
  const auth = await startAuthServer();
  const whoAmI = (_, { headers }) => String(auth.check(headers.authorization)?.user);
  const server = await startMcpServer({ guard: auth.guard, tools: { whoAmI } });
  for (const each of [auth, server]) onTestFinished(() => each.close());
  const store = memoryStore();
  const newProvider = (options?: Partial<OAuthOptions>) => client({ url: server.url, store, ...options });
  const as = (user: string) => browser((url) => auth.approve(url, user));
  const { provider, events } = newProvider();
  await provider.login(as('ada'));

  async function open() {
    const send = compose(originHeaders({ url: server.url, headers: { 'x-gateway': 'g' } }), oauth(provider))(fetch);
    const sdk = new Client({ name: 'test', version: '1' });
    const heard: string[] = [];
    sdk.fallbackNotificationHandler = async ({ method }) => void heard.push(method);
    onTestFinished(() => sdk.close());
    await sdk.connect(new StreamableHTTPClientTransport(new URL(server.url), { fetch: send }));
    await expect.poll(() => server.notify(LIST_CHANGED).then(() => heard.length)).toBeGreaterThan(0);
    const user = async () => ((await sdk.callTool({ name: 'whoAmI' })).content as any)[0].text;
    return { user, heard };
  }

  const session = await open();
  const [id] = server.sessionIds();
  const tokensInSession = () => {
    const requests = server.requests.filter(({ headers }) => headers['mcp-session-id'] === id);
    return new Set(requests.map(({ headers }) => headers.authorization)).size;
  };
  return { ...session, auth, server, provider, events, advance, newProvider, as, open, tokensInSession };
}

describe('under an SDK client', () => {
  test('logout() ends the session before it revokes the token', async () => {
    const { server, provider, user } = await connected();
    expect(await provider.logout()).toEqual({ wasLoggedIn: true, revoked: true });
    expect(server.sessionIds()).toEqual([]);
    expect(server.requests.at(-1)).toMatchObject({ method: 'DELETE', headers: { 'x-gateway': 'g' } });
    await expect(user()).rejects.toMatchObject({ code: 404 });
  });

  test('logout() ends the session of a client that has been idle past its expiry', async () => {
    const { server, provider, advance } = await connected();
    advance(7200);
    await provider.logout();
    expect(server.sessionIds()).toEqual([]);
  });

  test("a login as someone else ends the session, which never gets the new account's token", async () => {
    const { server, provider, user, as, open, tokensInSession } = await connected();
    await provider.login(as('bob'));
    expect(server.sessionIds()).toEqual([]);
    await expect(user()).rejects.toThrow('Session not found');
    expect([await (await open()).user(), tokensInSession()]).toEqual(['bob', 1]);
  });

  test('a login by another process is noticed after 5 seconds, and gets a new session', async () => {
    const { user, as, open, newProvider, advance, events, tokensInSession } = await connected();
    await newProvider().provider.login(as('bob'));
    advance(5);
    await expect(user()).rejects.toThrow('Session not found');
    expect(events.at(-1)).toMatchObject({ type: 'login-changed', loggedIn: true });
    expect([await (await open()).user(), tokensInSession()]).toEqual(['bob', 1]);
  });

  test('a refresh keeps the session and its stream, whichever process makes it', async () => {
    const { auth, server, user, heard, newProvider, advance, events } = await connected();
    auth.expireAccessTokens();
    expect(await user()).toBe('ada');
    advance(3600);
    await newProvider().provider.token();
    expect([await user(), auth.refreshes.length, server.handshakes.length]).toEqual(['ada', 2, 1]);
    heard.length = 0;
    await server.notify(LIST_CHANGED);
    await expect.poll(() => heard).not.toEqual([]);
    expect(events.map(({ type }) => type)).toEqual(['login', 'refresh']);
  });
});

describe.each([
  ['a GET stream', { method: 'GET', headers: { accept: 'text/event-stream' } }],
  ['a subscription', { method: 'POST', headers: { 'mcp-method': 'subscriptions/listen' } }],
])('%s', (_, init) => {
  async function listening() {
    const advance = stopClock();
    const cancel = vi.fn();
    let server!: ReadableStreamDefaultController;
    const body = new ReadableStream({ start: (controller) => void (server = controller), cancel });
    const net = fakeInternet();
    const { provider, send } = await net.logIn();
    net.routes[MCP] = () => new Response(body);
    const reader = (await send(MCP, init)).body!.getReader();
    const deliver = async () => {
      server.enqueue(new Uint8Array(1));
      return !(await reader.read()).done;
    };
    expect(await deliver()).toBe(true);
    return { net, provider, advance, reader, deliver, cancel, server };
  }

  test('ends at once on logout()', async () => {
    const { provider, reader, cancel } = await listening();
    const next = reader.read();
    await provider.logout();
    expect([(await next).done, cancel.mock.calls.length]).toEqual([true, 1]);
  });

  test('delivers nothing more 5 seconds after a logout by another process', async () => {
    const { net, advance, deliver, cancel } = await listening();
    await net.connect().provider.logout();
    advance(5);
    expect([await deliver(), cancel.mock.calls.length]).toEqual([false, 1]);
  });

  test('passes on a cut, and a cancellation', async () => {
    const cut = await listening();
    const next = failureOf(cut.reader.read());
    cut.server.error('cut');
    expect(await next).toBe('cut');

    const cancelled = await listening();
    await cancelled.reader.cancel();
    expect(cancelled.cancel).toHaveBeenCalled();
  });
});

describe('the check for a change by another process', () => {
  test('costs one read in 5 seconds, even where another server has the name', async () => {
    const advance = stopClock();
    const net = fakeInternet();
    await net.store.write('work', { access_token: 'at-theirs', server_url: 'https://other.example/mcp' });
    const { call } = await net.logIn();
    await call();
    const read = vi.spyOn(net.store, 'read');
    for (let second = 1; second <= 20; second++) {
      advance(1);
      await times(3, () => call());
    }
    expect(read).toHaveBeenCalledTimes(4);
  });

  test.each([
    ['is down', () => Promise.reject(new HopwiseError('STORE_UNAVAILABLE', 'Down.'))],
    ['is damaged', () => Promise.reject(new HopwiseError('STORE_UNREADABLE', 'Damaged.'))],
    ['hangs', () => new Promise<never>(() => {})],
  ])('fails no call when the store %s, and is made again', async (_, fault) => {
    const advance = stopClock();
    const net = fakeInternet();
    const { call } = await net.logIn();
    vi.spyOn(net.store, 'read').mockImplementationOnce(fault);
    expect([await call(), await call()]).toEqual(['Bearer at-1', 'Bearer at-1']);
    await net.store.delete('work');
    advance(5);
    expect(await failureOf(call())).toMatchObject({ code: 'LOGIN_REQUIRED' });
  });

  test('also serves a client that takes the token itself', async () => {
    const advance = stopClock();
    const net = fakeInternet();
    const { provider } = await net.logIn();
    expect(await provider.token()).toBe('at-1');
    await net.connect().provider.logout();
    advance(5);
    expect(await provider.token()).toBeUndefined();
  });
});

describe('a login that a request starts', () => {
  const jwt = (sub: string) => `at-.${Buffer.from(JSON.stringify({ sub })).toString('base64url')}.signature`;

  test.each([
    ['keeps its session', 'ada', 200],
    ['ends its session if the token names another account', 'bob', 404],
  ])('%s', async (_, account, status) => {
    const net = fakeInternet({ [TOKEN]: { access_token: jwt('ada') } });
    const { send } = await net.logIn({ login: net.person });
    net.routes[TOKEN] = { access_token: `${jwt(account)}2` };
    net.routes[MCP] = ({ headers }) =>
      headers.authorization?.endsWith('2') ? {} : challenge('Bearer error="insufficient_scope", scope="write"', 403);
    const response = await send(MCP, { method: 'POST', headers: { 'mcp-session-id': 's1' } });
    expect([response.status, net.opened.length]).toEqual([status, 2]);
  });
});

test('a stream keeps a status text that is not Latin-1', async () => {
  const net = fakeInternet();
  const { send } = await net.logIn();
  net.routes[MCP] = () => Object.defineProperty(new Response('data: 1'), 'statusText', { value: '成功' });
  const response = await send(MCP, { headers: { accept: 'text/event-stream' } });
  expect([response.statusText, await response.text()]).toEqual(['成功', 'data: 1']);
});

test("the older transport's session, which is in the URL, does not get the next account's token", async () => {
  const net = fakeInternet();
  const { send, provider } = await net.logIn();
  const post = async () => (await send(`${MCP}?sessionId=s1`, { method: 'POST' })).status;
  expect(await post()).toBe(200);
  await provider.login(net.person);
  expect(await post()).toBe(404);
});
