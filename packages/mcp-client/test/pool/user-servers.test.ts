import dns from 'node:dns/promises';
import { syncBuiltinESMExports } from 'node:module';
import { listLogins, memoryStore } from '@hopwise/mcp-client';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { sendJson } from '@hopwise/testkit/guard';
import { autoClose, never, textOf } from '@hopwise/testkit/test-utils';
import { Agent } from 'undici';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { codesOf, logIn, newPool, oauthServer, openServer, slowTool } from './setup.ts';

beforeEach(() => {
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy']) vi.stubEnv(name, '');
  // Discovery resolves the names that a server supplies, and no test may ask a real resolver.
  vi.spyOn(dns, 'lookup').mockRejectedValue(new Error('No such name'));
  syncBuiltinESMExports();
});
afterEach(() => vi.unstubAllEnvs());

/** Every name resolves to loopback. */
function lookup(_, { all }, callback) {
  callback(null, all ? [{ address: '127.0.0.1', family: 4 }] : '127.0.0.1', 4);
}

/** Plays the public internet: a dispatcher that takes each of these https origins to its server on loopback. */
async function internet(tools = {}) {
  const issuer = 'https://auth.example.com';
  const auth = autoClose(await startAuthServer());
  Object.assign(auth, { issuer, tokenEndpoint: `${issuer}/oauth/token` });
  const guard = ({ path, headers }, response) => {
    if (path.startsWith('/.well-known')) {
      return sendJson(response, 200, { resource: `https://${headers.host}/mcp`, authorization_servers: [issuer] });
    }
    if (headers.authorization !== 'Bearer key' && !auth.check(headers.authorization)) sendJson(response, 401, {});
  };
  const mcp = await openServer({ guard, tools });
  const agent = new Agent();
  onTestFinished(() => agent.destroy());
  const dispatch = (request, handler) => {
    const { origin, host } = new URL(request.origin);
    const target = origin === issuer ? auth.origin : mcp.origin;
    return agent.dispatch({ ...request, origin: target, headers: { ...request.headers, host } }, handler);
  };
  return {
    auth,
    mcp,
    browser: { approve: (url, account?) => auth.approve(url.replace(issuer, auth.origin), account) },
    userServerOptions: { network: { dispatcher: { dispatch }, proxyEnforcesAddresses: true } },
  };
}

test('a server on a private address gets no connection, for MCP or for OAuth', async () => {
  const mcp = await openServer();
  const added = {
    address: { url: `https://127.0.0.1:${mcp.port}/mcp` },
    name: { url: `https://mcp.example.com:${mcp.port}/mcp` },
  };
  const user = newPool({ userServers: () => added, userServerOptions: { network: { lookup } } }).user('ada');
  const listed = await user.tools();
  expect(listed.problems.map(({ error }) => error.message)).toEqual([
    expect.stringMatching(/not.public/i),
    expect.stringMatching(/not.public/i),
  ]);
  for (const server of Object.keys(added)) await expect(user.beginLogin(server)).rejects.toThrow(/not.public/i);
});

test('an entry with more than an https URL and fixed headers is a problem, and affects no other', async () => {
  const { userServerOptions } = await internet();
  const url = 'https://mcp.example.com/mcp';
  const added = {
    http: { url: 'http://mcp.example.com/mcp' },
    password: { url: 'https://a:b@mcp.example.com/mcp' },
    transport: { url, transport: () => expect.unreachable() },
    login: { url, serverName: 'user:bob:configured:work' },
    oauth: { url, oauth: { tokenStorePath: 'tokens.json' } },
    nothing: null,
    header: { url, headers: () => expect.unreachable() },
    good: { url, headers: { Authorization: 'Bearer key' } },
  };
  const listed = await newPool({ userServers: async () => added, userServerOptions })
    .user('ada')
    .tools();
  expect(listed.tools.map(({ name }) => name)).toEqual(['good__echo', 'good__header']);
  expect(codesOf(listed)).toEqual([
    ...Object.keys(added)
      .slice(0, 6)
      .map((name) => [name, 'CONFIG_INVALID']),
    ['header', 'HEADER_INVALID'],
  ]);
});

test("a user's server cannot take a configured one's name or login", async () => {
  const [work, { mcp, userServerOptions }] = [await oauthServer(), await internet()];
  const shared = { userServers: () => ({ work: { url: 'https://mcp.example.com/mcp' } }), userServerOptions };
  const store = memoryStore();
  const user = newPool({ ...shared, store, servers: { work: work.options } }).user('ada');
  await logIn(user, 'work', work.auth);
  expect(codesOf(await user.tools())).toEqual([['work', 'CONFIG_INVALID']]);
  expect(textOf(await user.callTool('work', 'whoami'))).toBe('ada');
  expect(mcp.requests).toEqual([]);

  const withoutIt = newPool({ ...shared, store }).user('ada');
  expect(await withoutIt.status()).toMatchObject([{ login: { serverName: 'user:ada:added:work', loggedIn: false } }]);
});

test('after its URL is edited, a server has a new login, and logout reaches each that it has had', async () => {
  const { auth, mcp, browser, userServerOptions } = await internet();
  const store = memoryStore();
  let added: Record<string, { url: string }> = {};
  const user = newPool({ userServers: () => added, userServerOptions, store }).user('ada');
  for (const url of [
    'https://a.example.com/mcp?key=secret',
    'https://b.example.com/mcp',
    'https://c.example.com/mcp',
  ]) {
    added = { mine: { url } };
    expect(codesOf(await user.tools())).toEqual([['mine', 'LOGIN_REQUIRED']]);
    await logIn(user, 'mine', browser);
    expect((await user.tools()).tools).toHaveLength(2);
  }
  await expect.poll(() => mcp.sessionIds()).toHaveLength(1);
  expect(await listLogins(store)).toHaveLength(3);
  expect(JSON.stringify(await store.read('hopwise:pool:ada'))).not.toContain('secret');

  added = {};
  expect(await user.logout('mine')).toEqual({ wasLoggedIn: true, revoked: true });
  expect(await listLogins(store)).toEqual([]);
  expect(auth.issued.filter((token) => auth.check(token))).toEqual([]);
});

test('an edit lets a running call finish, and a tool listed before it does not run at the new URL', async () => {
  const { slow, finish } = slowTool();
  const { mcp, userServerOptions } = await internet({ slow });
  const mine = { url: 'https://a.example.com/mcp', headers: { authorization: 'Bearer key', 'x-team': 'one' } };
  const user = newPool({ userServers: () => ({ mine }), userServerOptions }).user('ada');
  const [, header] = (await user.tools()).tools;
  const call = user.callTool('mine', 'slow');
  await expect.poll(() => mcp.executions.length).toBe(1);

  mine.headers['x-team'] = 'two';
  expect(textOf(await header?.execute({ name: 'x-team' }))).toBe('two');
  finish();
  expect(textOf(await call)).toBe('done');
  mine.url = 'https://b.example.com/mcp';
  await expect(header?.execute({ name: 'x-team' })).rejects.toMatchObject({ code: 'CONFIG_INVALID', server: 'mine' });
  expect(mcp.executions).toHaveLength(2);
});

test("a code that comes to another server's redirect URI is not sent to the user's server", async () => {
  const { auth, browser, userServerOptions } = await internet();
  const userServers = () => ({ mine: { url: 'https://a.example.com/mcp' } });
  const user = newPool({ userServers, userServerOptions }).user('ada');
  const callback = new URL(await browser.approve((await user.beginLogin('mine')).url));
  callback.searchParams.delete('mcp_server');
  await expect(user.completeLogin(callback)).rejects.toMatchObject({ code: 'LOGIN_FAILED', reason: 'invalid' });
  expect(auth.received.filter(({ path }) => path.includes('/token'))).toEqual([]);
});

test('servers past the hundredth are LIMIT_EXCEEDED', async () => {
  const added = Object.fromEntries(Array.from({ length: 101 }, (_, n) => [`s${n}`, { url: 'https://a.example.com' }]));
  const user = newPool({ userServers: () => added, userServerOptions: { network: { lookup } } }).user('ada');
  expect((await user.status()).filter(({ error }) => error)).toMatchObject([
    { server: 's100', error: { code: 'LIMIT_EXCEEDED' } },
  ]);
});

test('a userServers that hangs is a TIMEOUT, and does not hold up a call to a configured server', async () => {
  const mcp = await openServer();
  const options = { servers: { docs: { url: mcp.url } }, userServers: never, listTimeoutMs: 20 };
  const user = newPool(options).user('ada');
  await expect(user.tools()).rejects.toMatchObject({ code: 'TIMEOUT' });
  await expect(user.callTool('mine', 'echo')).rejects.toMatchObject({ code: 'TIMEOUT' });
  expect(textOf(await user.callTool('docs', 'echo', { text: 'hi' }))).toBe('hi');
});

test("a user's server may redirect to another origin, which does not get the user's key", async () => {
  const other = await openServer({ sessions: false });
  const moved = await openServer({
    guard: (_, response) => response.writeHead(307, { location: 'https://new.example.com/mcp' }).end(),
  });
  const agent = new Agent();
  onTestFinished(() => agent.destroy());
  const dispatch = (request, handler) =>
    agent.dispatch({ ...request, origin: (request.origin.includes('new.') ? other : moved).origin }, handler);
  const user = newPool({
    userServers: () => ({ mine: { url: 'https://old.example.com/mcp', headers: { authorization: 'Bearer key' } } }),
    userServerOptions: { network: { dispatcher: { dispatch }, proxyEnforcesAddresses: true } },
  }).user('ada');
  expect((await user.tools()).problems).toEqual([]);
  expect(new Set(other.requests.map(({ headers }) => headers.authorization))).toEqual(new Set([undefined]));
});
