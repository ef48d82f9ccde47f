import { AsyncLocalStorage } from 'node:async_hooks';
import dns from 'node:dns/promises';
import { access, readFile } from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { loopbackLogin, McpClient, memoryStore, OAuthTokenProvider } from '@hopwise/mcp-client';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { startOidcProvider } from '@hopwise/testkit/oidc';
import { temporaryFolder } from '@hopwise/testkit/test-utils';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';

const url = 'https://mcp.example/mcp';
const invalid = { code: 'CONFIG_INVALID' };
const browserFor = (auth) => async (loginUrl) => (await fetch(await auth.approve(loginUrl))).text();

let folder;
beforeEach(async () => {
  folder = await temporaryFolder();
  vi.stubEnv('HOPWISE_TOKEN_STORE', join(folder, 'default.json'));
});

async function seeded(auth) {
  const store = memoryStore();
  await store.write('work', auth.seed());
  return store;
}

test('200 users at once on one client each arrive as themselves, beside the token', async () => {
  await using auth = await startAuthServer();
  await using server = await startMcpServer({ guard: auth.guard });
  const user = new AsyncLocalStorage<string>();
  const headers = () => ({ 'x-user': user.getStore() });
  await using client = new McpClient({
    url: server.url,
    serverName: 'work',
    oauth: { store: await seeded(auth) },
    headers,
  });

  auth.expireAccessTokens();
  const names = Array.from({ length: 200 }, (_, index) => `user-${index}`);
  await Promise.all(names.map((text) => user.run(text, () => client.callTool('echo', { text }))));
  expect(server.executions.filter(({ args, headers }) => args.text === headers['x-user'])).toHaveLength(200);
  expect(auth.refreshes).toHaveLength(1);
});

test('against oidc-provider: login, a restart, a forced 401, the rotated token on disk, and logout', async () => {
  await using auth = await startOidcProvider();
  await using server = await startMcpServer({ guard: auth.guard });
  const tokenStorePath = join(folder, 'tokens.json');
  const options = { url: server.url, serverName: 'work', oauth: { tokenStorePath } };
  const storedToken = async () => JSON.parse(await readFile(tokenStorePath, 'utf8')).work.refresh_token;

  await using first = new McpClient(options);
  const required = { code: 'LOGIN_REQUIRED', message: expect.stringContaining(`hopwise login ${server.url}`) };
  await expect(first.listTools()).rejects.toMatchObject(required);
  await first.login({ openUrl: browserFor(auth) });
  const firstToken = await storedToken();

  await using client = new McpClient(options);
  expect((await client.listTools()).tools).toHaveLength(2);
  await auth.expireAccessTokens();
  expect((await client.listTools()).tools).toHaveLength(2);
  expect(auth.refreshes).toHaveLength(1);
  expect(await storedToken()).not.toBe(firstToken);

  await client.logout();
  expect(await client.status()).toMatchObject({ loggedIn: false });
  await expect(client.listTools()).rejects.toMatchObject(required);
});

test('a web login begun on one client is completed on another', async () => {
  await using auth = await startAuthServer();
  await using server = await startMcpServer({ guard: auth.guard });
  const options = {
    url: server.url,
    serverName: 'ada',
    oauth: { store: memoryStore(), redirectUri: 'https://app.example/callback' },
  };
  await using first = new McpClient(options);
  await using second = new McpClient(options);
  const begun = await first.beginLogin({ data: '/home' });
  expect(await second.completeLogin(await auth.approve(begun.url))).toEqual({ data: '/home' });
  expect((await first.listTools()).tools).toHaveLength(2);
});

test("a person's login does not count against the call's deadline", async () => {
  await using auth = await startAuthServer();
  await using server = await startMcpServer({ guard: auth.guard });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'], shouldAdvanceTime: true });
  const openUrl = (loginUrl) => (vi.advanceTimersByTime(120_000), browserFor(auth)(loginUrl));
  await using client = new McpClient({ url: server.url, oauth: { login: loopbackLogin({ openUrl }) } });
  const lists = await Promise.all([client.listTools(), client.listTools()]).finally(() => vi.useRealTimers());
  expect(lists.map(({ tools }) => tools.length)).toEqual([2, 2]);
  await access(join(folder, 'default.json'));
});

test("headers reach OAuth requests on the server's origin only, and all traffic takes the caller's fetch", async () => {
  await using auth = await startAuthServer();
  await using server = await startMcpServer({ guard: auth.guard });
  const send = vi.fn(fetch);
  await using client = new McpClient({ url: server.url, oauth: true, headers: { 'x-gate': 'key' }, fetch: send });
  await client.login({ openUrl: browserFor(auth) });
  await client.listTools();

  expect(server.requests.some(({ path }) => path.startsWith('/.well-known/'))).toBe(true);
  expect(server.requests.filter(({ headers }) => headers['x-gate'] !== 'key')).toEqual([]);
  expect(auth.received.filter(({ headers }) => headers['x-gate'])).toEqual([]);
  const byBrowser = 1;
  expect(send).toHaveBeenCalledTimes(server.requests.length + auth.received.length - byBrowser);
});

test('a machine grant writes no token file', async () => {
  await using auth = await startAuthServer({ clients: { job: 'secret' } });
  await using server = await startMcpServer({ guard: auth.guard });
  const oauth = {
    grant: 'client_credentials',
    clientId: 'job',
    clientSecret: 'secret',
    authorizationServerUrl: auth.issuer,
  } as const;
  await using client = new McpClient({ url: server.url, oauth });
  expect((await client.listTools()).tools).toHaveLength(2);
  await expect(access(join(folder, 'default.json'))).rejects.toMatchObject({ code: 'ENOENT' });
});

test('close() waits until a refresh in progress is saved', async () => {
  await using auth = await startAuthServer();
  await using server = await startMcpServer({ guard: auth.guard });
  const store = await seeded(auth);
  const client = new McpClient({ url: server.url, serverName: 'work', oauth: { store } });
  auth.expireAccessTokens();
  const closed = new Promise((resolve) => (auth.onToken = () => resolve(client.close())));
  await expect(client.listTools()).rejects.toMatchObject({ code: 'CLOSED' });
  await closed;
  expect((await store.read('work'))?.refresh_token).toBe(auth.issued.at(-1));
});

describe('oauth beside an Authorization header', () => {
  test('is refused at once for a record', () => {
    expect(() => new McpClient({ url, oauth: true, headers: { AUTHORIZATION: 'Bearer x' } })).toThrow(
      expect.objectContaining(invalid),
    );
  });

  test('is refused at the request for a function or a call, and the header goes nowhere', async () => {
    await using auth = await startAuthServer();
    await using server = await startMcpServer({ guard: auth.guard });
    const headers = { Authorization: 'Bearer static' };
    await using byFunction = new McpClient({ url: server.url, oauth: true, headers: () => headers });
    await byFunction.login({ openUrl: browserFor(auth) });
    await expect(byFunction.listTools()).rejects.toMatchObject(invalid);
    await using byCall = new McpClient({ url: server.url, oauth: true });
    await expect(byCall.listTools({ headers })).rejects.toMatchObject(invalid);
    expect(server.requests.filter((request) => request.headers.authorization)).toEqual([]);
  });
});

test.for<any>([
  undefined,
  { oauth: true },
  { oauth: true, transport: () => {} },
  { url, oauth: 'yes' },
  { url, oauth: true, middleware: () => {} },
  { url, oauth: true, fetch: 'fetch' },
  { url, oauth: { store: memoryStore(), tokenStorePath: 'tokens.json' } },
])('the options %j are refused', (options) => {
  expect(() => new McpClient(options)).toThrow(expect.objectContaining(invalid));
});

test('without oauth, the login methods say so', async () => {
  await expect(new McpClient({ url }).status()).rejects.toMatchObject(invalid);
});

describe('an option that picks the login is never passed over', () => {
  test('serverName counts among the OAuth options too', async () => {
    await using client = new McpClient({ url, oauth: { serverName: 'second', store: memoryStore() } });
    expect(await client.status()).toMatchObject({ serverName: 'second' });
  });

  test.for<[string, object]>([
    ['differ', { serverName: 'a', oauth: { serverName: 'b' } }],
    ['"oauth.store"', { oauth: true, store: memoryStore() }],
    ['"oauth.tokenStorePath"', { tokenStorePath: 'own.json' }],
    ['"oauth.tokenStorePath"', { oauth: { token_store_path: 'own.json' } }],
    ['"serverName"', { oauth: true, servername: 'a' }],
    ['oauth(provider)', { oauth: new OAuthTokenProvider({ url, store: memoryStore() }) }],
  ])('a slip is refused with %s', ([advice, options]) => {
    const refusal = { ...invalid, message: expect.stringContaining(advice) };
    expect(() => new McpClient({ url, ...options })).toThrow(expect.objectContaining(refusal));
  });
});

test('login() with no way to reach a person says what to give it', async () => {
  await using client = new McpClient({ url, oauth: true });
  await expect(client.login()).rejects.toMatchObject({
    ...invalid,
    message: expect.stringContaining('login({ openUrl })'),
  });
});

test("an issuer's name is resolved, and one on a private network is not visited", async () => {
  const visited: string[] = [];
  vi.stubGlobal('fetch', async (url) => {
    visited.push(new URL(url).hostname);
    return Response.json({ authorization_servers: ['https://sso.example'] });
  });
  const addressOf = (name) => [{ address: name === 'sso.example' ? '10.0.0.1' : '8.8.8.8', family: 4 }];
  const lookup = vi.spyOn(dns, 'lookup').mockImplementation((async (name) => addressOf(name)) as never);
  syncBuiltinESMExports();
  onTestFinished(() => {
    lookup.mockRestore();
    syncBuiltinESMExports();
    vi.unstubAllGlobals();
  });
  await using client = new McpClient({ url: 'https://mcp.example/mcp', oauth: { store: memoryStore() } });
  await expect(client.login({ openUrl() {} })).rejects.toThrow('it is a private address');
  expect(new Set(visited)).toEqual(new Set(['mcp.example']));
});

test('an oauth.fetch that is not a function is reported at once, and not as an outage', () => {
  const oauth = { fetch: 'https://proxy.example' as never };
  expect(() => new McpClient({ url: 'https://mcp.example/mcp', oauth })).toThrow('"oauth.fetch" must be a function.');
});
