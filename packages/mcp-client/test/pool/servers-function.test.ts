import { memoryStore, OAuthTokenProvider, originHeaders } from '@hopwise/mcp-client';
import { createSdkServer } from '@hopwise/testkit/mcp-server';
import { never, textOf } from '@hopwise/testkit/test-utils';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { expect, test } from 'vitest';
import { codesOf, logIn, newPool, oauthServer, openServer, slowTool } from './setup.ts';

const keySeenBy = async (user) => textOf(await user.callTool('crm', 'header', { name: 'x-api-key' }));

/** Ways to give a key, and how many sessions two keys then take. */
const WAYS = {
  'an object': [(headers) => ({ headers }), 2],
  Headers: [(headers) => ({ headers: new Headers(headers) }), 2],
  'a header function': [(headers) => ({ headers: () => headers }), 2],
  'an async header function': [(headers) => ({ headers: async () => headers }), 2],
  middleware: [(headers, url) => ({ middleware: [originHeaders({ url, headers })] }), 1],
  fetch: [(key) => ({ fetch: (url, init) => fetch(url, { ...init, headers: { ...init.headers, ...key } }) }), 1],
} as const;

test.for(Object.entries(WAYS))(
  'with a key in %s, a copy keeps its session and an edit counts at the next use',
  async ([, [optionsOf, sessions]]) => {
    const mcp = await openServer();
    let key = 'old';
    const entry = () => ({ url: new URL(mcp.url), onEvent() {}, ...optionsOf({ 'x-api-key': key }, mcp.url) });
    const user = newPool({ servers: async () => ({ crm: entry() }) }).user('ada');
    expect([await keySeenBy(user), await keySeenBy(user)]).toEqual(['old', 'old']);
    expect(mcp.handshakes).toHaveLength(1);
    key = 'new';
    expect([await keySeenBy(user), await keySeenBy(user)]).toEqual(['new', 'new']);
    expect(mcp.handshakes).toHaveLength(sessions);

    await user.logout();
    const deletes = mcp.requests.filter(({ method }) => method === 'DELETE');
    await expect.poll(() => mcp.sessionIds()).toEqual([]);
    expect(deletes.map(({ headers }) => headers['x-api-key'])).toContain(sessions === 2 ? 'old' : 'new');
  },
);

test('a token that a header function renews keeps the session', async () => {
  const mcp = await openServer();
  let token = 'first';
  const user = newPool({ servers: () => ({ crm: { url: mcp.url, headers: () => ({ 'x-api-key': token }) } }) }).user(
    'a',
  );
  await keySeenBy(user);
  token = 'second';
  expect(await keySeenBy(user)).toBe('second');
  expect(mcp.handshakes).toHaveLength(1);
});

test('an edit in place counts, lets a running call finish, and then ends the old session', async () => {
  const { slow, finish } = slowTool();
  const mcp = await openServer({ tools: { slow } });
  const crm = { url: mcp.url, excludedTools: ['header'] };
  const user = newPool({ servers: () => ({ crm }) }).user('ada');
  const { tools } = await user.tools();
  const call = user.callTool('crm', 'slow');
  await expect.poll(() => mcp.executions).toHaveLength(1);
  crm.excludedTools.push('echo');
  await expect(tools[0]?.execute()).rejects.toMatchObject({ code: 'TOOL_NOT_ALLOWED' });
  finish();
  expect(textOf(await call)).toBe('done');
  await expect.poll(() => mcp.sessionIds()).toEqual([]);
});

test.each([
  ['edited', (url) => ({ crm: { url, headers: { 'x-api-key': 'new' } } })],
  ['removed', () => ({})],
])("a logout ends a call that began before its server was %s, and no other user's", async (_, change) => {
  const { slow, finish } = slowTool();
  const mcp = await openServer({ tools: { slow } });
  let servers: object = { crm: { url: mcp.url, headers: { 'x-api-key': 'old' } } };
  const pool = newPool({ servers: () => servers });
  const [ada, grace] = [pool.user('ada'), pool.user('grace')];
  const calls = Promise.allSettled([ada.callTool('crm', 'slow'), grace.callTool('crm', 'slow')]);
  await expect.poll(() => mcp.executions).toHaveLength(2);
  servers = change(mcp.url);
  await Promise.all([ada.tools(), grace.tools()]);

  await ada.logout();
  finish();
  expect(await calls).toMatchObject([{ reason: { code: 'CLOSED', mayHaveRun: true } }, { status: 'fulfilled' }]);
});

test('after a URL is edited in place, the old server gets no new key, and its tools are refused', async () => {
  const [mcp, moved] = [await openServer(), await openServer()];
  const crm = { url: new URL(mcp.url), headers: () => ({ 'x-api-key': 'old' }) };
  const user = newPool({ servers: () => ({ crm }) }).user('ada');
  const { tools } = await user.tools();
  crm.url.href = moved.url;
  crm.headers = () => ({ 'x-api-key': 'new' });
  expect(await keySeenBy(user)).toBe('new');
  await expect.poll(() => mcp.sessionIds()).toEqual([]);
  expect(mcp.requests.map(({ headers }) => headers['x-api-key'])).not.toContain('new');
  await expect(tools[0]?.execute()).rejects.toMatchObject({ code: 'CONFIG_INVALID' });
});

test('an edit in place counts in an instance of a class too', async () => {
  const mcp = await openServer();
  class Keys {
    'x-api-key' = 'old';
  }
  class Row {
    url = mcp.url;
    headers = new Keys();
  }
  const crm = new Row();
  const user = newPool({ servers: () => ({ crm }) }).user('ada');
  await user.tools();
  crm.headers['x-api-key'] = 'new';
  expect(await keySeenBy(user)).toBe('new');
});

test('it is trusted with OAuth options and with transports, and neither starts over on each use', async () => {
  const { auth, mcp, options } = await oauthServer();
  let started = 0;
  async function start() {
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    await createSdkServer().connect(theirs);
    started++;
    return ours;
  }
  const servers = () => ({
    work: { ...options, oauth: { scope: ['a'], onEvent() {} } },
    local: { transport: () => start() },
  });
  const user = newPool({ servers }).user('ada');
  await logIn(user, 'work', auth);
  for (const { name, execute } of (await user.tools()).tools) {
    if (name.endsWith('echo')) expect(textOf(await execute({ text: name }))).toBe(name);
  }
  expect([mcp.handshakes.length, started]).toEqual([1, 1]);
  expect(await user.logout()).toEqual({ wasLoggedIn: true, revoked: true });
});

test('a server that is taken from a user stops at once, for tools and clients that they hold', async () => {
  const [mcp, moved] = [await openServer(), await openServer()];
  let servers: object = { crm: { url: mcp.url } };
  const user = newPool({ servers: () => servers }).user('ada');
  const [{ tools }, client] = [await user.tools(), await user.client('crm')];
  const refused = { code: 'CONFIG_INVALID', server: 'crm', mayHaveRun: false };

  servers = {};
  await expect(tools[0]?.execute()).rejects.toMatchObject(refused);
  await expect(client.listPrompts()).rejects.toMatchObject(refused);
  await expect.poll(() => mcp.sessionIds()).toEqual([]);
  servers = { crm: { url: moved.url } };
  await expect(tools[0]?.execute()).rejects.toMatchObject(refused);
  expect([...mcp.executions, ...moved.executions]).toEqual([]);
});

test("a function that throws, hangs or answers nonsense fails only that user's request", async () => {
  const mcp = await openServer();
  const failure = new Error('No such row.');
  const provider = new OAuthTokenProvider({ url: mcp.url, store: memoryStore() });
  const answers = {
    throws() {
      throw failure;
    },
    hangs: never,
    nonsense: () => new Map(),
    fine: () => ({ none: null, typo: { uri: mcp.url }, odd: { url: mcp.url, oauth: provider }, crm: { url: mcp.url } }),
  };
  const servers = (id) => answers[id]();
  const [pool, impatient] = [newPool({ servers }), newPool({ servers, listTimeoutMs: 20 })];
  await expect(pool.user('throws').tools()).rejects.toBe(failure);
  await expect(pool.user('nonsense').tools()).rejects.toMatchObject({ code: 'CONFIG_INVALID', option: 'servers' });
  const timeout = { code: 'TIMEOUT', advice: expect.stringContaining('"servers"'), mayHaveRun: false };
  await expect(impatient.user('hangs').callTool('crm', 'echo')).rejects.toMatchObject(timeout);
  await expect(pool.tools()).rejects.toThrow('pool.user(id)');

  const listed = await pool.user('fine').tools();
  expect(listed.tools).toHaveLength(2);
  expect(codesOf(listed)).toEqual(['none', 'typo', 'odd'].map((name) => [name, 'CONFIG_INVALID']));
});

test('a closed pool does not ask it, since its database may be closed too', async () => {
  const pool = newPool({ servers: () => Promise.reject(new Error('The database is closed.')) });
  await pool.close();
  await expect(pool.user('ada').callTool('crm', 'echo')).rejects.toMatchObject({ code: 'CLOSED', mayHaveRun: false });
});
