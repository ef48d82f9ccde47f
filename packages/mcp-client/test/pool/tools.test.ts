import { McpPool, memoryStore } from '@hopwise/mcp-client';
import { sendJson } from '@hopwise/testkit/guard';
import { freePort } from '@hopwise/testkit/http';
import { startModernServer } from '@hopwise/testkit/modern-server';
import { startModernTaskServer } from '@hopwise/testkit/task-servers';
import { autoClose, deferred, failureOf, never, textOf } from '@hopwise/testkit/test-utils';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { codesOf, listingsAt, logIn, newPool, oauthServer, openServer } from './setup.ts';

afterEach(() => vi.restoreAllMocks());

test('a server that is slow, down, misconfigured or logged out affects no other', async () => {
  const [good, slow, locked] = [await openServer(), await openServer({ guard: never }), await oauthServer()];
  const servers = {
    slow: { url: slow.url },
    down: { url: `http://127.0.0.1:${await freePort()}/mcp`, maxReplays: 0 },
    typo: { url: 'not a url' },
    empty: undefined,
    locked: locked.options,
    good: { url: good.url },
  };
  const listed = await newPool({ servers, listTimeoutMs: 3000 }).user('ada').tools();

  expect(listed.tools.map(({ server, name, tool }) => [server, name, tool.name])).toEqual([
    ['good', 'good__echo', 'echo'],
    ['good', 'good__header', 'header'],
  ]);
  expect(codesOf(listed)).toEqual([
    ['slow', 'TIMEOUT'],
    ['down', 'UNREACHABLE'],
    ['typo', 'CONFIG_INVALID'],
    ['empty', 'CONFIG_INVALID'],
    ['locked', 'LOGIN_REQUIRED'],
  ]);
  expect(listed.problems[0]?.error).toMatchObject({ server: 'slow', option: 'listTimeoutMs' });
});

test("an abort rejects one caller's listing, and not that of another who shares it", async () => {
  const mayAnswer = deferred();
  const mcp = await openServer({ guard: () => mayAnswer.promise });
  const pool = newPool({ servers: { docs: { url: mcp.url } } });
  const controller = new AbortController();
  const [aborted, other] = [pool.tools({ signal: controller.signal }), pool.tools()];
  await expect.poll(() => mcp.requests.length).toBe(1);
  controller.abort('stop');
  await expect(aborted).rejects.toBe('stop');
  mayAnswer.resolve();
  expect((await other).tools).toHaveLength(2);
  expect(listingsAt(mcp)).toBe(1);
});

test('tool names are legal, unique across servers, and the same whichever other servers there are', async () => {
  const names = ['b', 'c', 'b_c', '_c', 'b__c', '_b__c', 'b.c', 'x'.repeat(80)];
  const mcp = await openServer({ sessions: false, tools: Object.fromEntries(names.map((name) => [name, () => name])) });
  const serverName = fc.oneof(
    fc.string({ unit: fc.constantFrom('a', 'b', '_', '-', '.', '1'), maxLength: 4 }),
    fc.string({ unit: 'binary', maxLength: 80, size: 'max' }),
  );
  async function toolNames(servers: string[]) {
    await using pool = new McpPool({ servers: Object.fromEntries(servers.map((name) => [name, { url: mcp.url }])) });
    return (await pool.tools()).tools.map(({ name }) => name);
  }
  const property = fc.asyncProperty(fc.uniqueArray(serverName, { minLength: 2, maxLength: 5 }), async (servers) => {
    const all = await toolNames(servers);
    expect(new Set(all).size).toBe(servers.length * (names.length + 2));
    for (const name of all) expect(name).toMatch(/^[a-z_][\w-]{0,63}$/i);
    expect(all).toEqual(expect.arrayContaining(await toolNames(servers.slice(-1))));
  });
  await fc.assert(property, { seed: 17, numRuns: 10, examples: [[['a', 'a_', 'a_b', 'a__b', 'a.b']]] });
});

describe('the tool list', () => {
  async function warm() {
    const events: string[] = [];
    const streams: { destroy(): void }[] = [];
    const mcp = await openServer({
      guard: ({ method }, response) => method === 'GET' && streams.push(response),
    });
    const onEvent = ({ type, userId, server }) => events.push(`${userId} ${server} ${type}`);
    const user = newPool({ servers: { docs: { url: mcp.url } }, onEvent }).user('ada');
    await user.tools();
    await expect.poll(() => streams.length).toBe(1);
    const heard = (type) => expect.poll(() => events).toContain(`ada docs ${type}`);
    return { mcp, user, streams, heard };
  }

  test('is cached, for a minute', async () => {
    const { mcp, user } = await warm();
    const before = mcp.requests.length;
    expect((await user.tools()).tools).toHaveLength(2);
    expect(mcp.requests).toHaveLength(before);

    const now = performance.now.bind(performance);
    vi.spyOn(performance, 'now').mockImplementation(() => now() + 60_000);
    await user.tools();
    expect(listingsAt(mcp)).toBe(2);
  });

  test('is read again when the server says that it changed', async () => {
    const { mcp, user, heard } = await warm();
    await mcp.notify({ method: 'notifications/tools/list_changed' });
    await heard('list-changed');
    await user.tools();
    expect(listingsAt(mcp)).toBe(2);
  });

  test('is read again when the stream has reopened', async () => {
    const { mcp, user, streams, heard } = await warm();
    streams[0]?.destroy();
    await heard('stream-reopened');
    await user.tools();
    expect(listingsAt(mcp)).toBe(2);
  });

  test('is read again on a new session', async () => {
    const { mcp, user } = await warm();
    mcp.loseSessions();
    await user.callTool('docs', 'echo');
    await user.tools();
    expect(listingsAt(mcp)).toBe(2);
  });

  test('is read again after a login, and is gone when the login has ended', async () => {
    const { auth, mcp, options } = await oauthServer();
    const user = newPool({ servers: { work: options } }).user('ada');
    await logIn(user, 'work', auth);
    await user.tools();
    await logIn(user, 'work', auth, 'bob');
    const { tools } = await user.tools();
    expect(listingsAt(mcp)).toBe(2);

    auth.revokeGrants();
    await expect(tools[0]?.execute()).rejects.toMatchObject({ code: 'LOGIN_REQUIRED', server: 'work' });
    expect(codesOf(await user.tools())).toEqual([['work', 'LOGIN_REQUIRED']]);
  });

  test('is read again when a server of revision 2026-07-28 says that it changed', async () => {
    const names = ['old'];
    const setUp = (server) => names.forEach((name) => server.registerTool(name, {}, () => ({ content: [] })));
    const mcp = autoClose(await startModernServer({ setUp }));
    const pool = newPool({ servers: { docs: { url: mcp.url } } });
    await pool.tools();
    names.push('new');
    expect((await pool.tools()).tools).toHaveLength(1);
    const listAfterNotice = async () => {
      mcp.notify.toolsChanged();
      return (await pool.tools()).tools;
    };
    await expect.poll(listAfterNotice).toHaveLength(2);
  });
});

test('a listing has the instructions of each server, and can be limited to some', async () => {
  const [docs, other] = [await openServer(), await openServer()];
  const user = newPool({ servers: { docs: { url: docs.url }, other: { url: other.url } } }).user('ada');
  const listed = await user.tools({ servers: ['docs', 'docs', 'gone'] });
  expect(listed.tools.map(({ name }) => name)).toEqual(['docs__echo', 'docs__header']);
  expect(listed.instructions).toEqual({ docs: 'For tests.' });
  expect(codesOf(listed)).toEqual([['gone', 'CONFIG_INVALID']]);
  expect(await user.tools({ servers: [] })).toEqual({ tools: [], problems: [], instructions: {} });
  expect(other.requests).toEqual([]);
  await expect(user.tools({ servers: 'docs' as never })).rejects.toMatchObject({ option: 'servers' });
  await expect(user.tools({ server: ['docs'] } as never)).rejects.toMatchObject({ option: 'server' });
});

test('with offerLogins, a server that needs a login is one tool, which works once there is one', async () => {
  const { auth, options } = await oauthServer();
  const user = newPool({ servers: { work: options, typo: { url: 'not a url' } } }).user('ada');
  expect((await user.tools()).tools).toEqual([]);
  const { tools } = await user.tools({ offerLogins: true });
  expect(tools).toMatchObject([{ name: 'work_login', server: 'work', description: expect.stringContaining('work') }]);
  const needed = { code: 'LOGIN_REQUIRED', server: 'work', mayHaveRun: false };
  await expect(tools[0]?.execute()).rejects.toMatchObject(needed);

  await logIn(user, 'work', auth);
  expect(textOf(await tools[0]?.execute())).toContain('is connected');
  expect((await user.tools({ offerLogins: true })).tools.map(({ name }) => name)).toEqual([
    'work__echo',
    'work__header',
    'work__whoami',
  ]);
});

test("a server's change to one user's list reaches no other user", async () => {
  const extra = new Set<unknown>();
  const mcp = await openServer({
    guard({ message, headers }, response) {
      if (message?.method !== 'tools/list' || !extra.has(headers['x-user'])) return;
      sendJson(response, 200, {
        jsonrpc: '2.0',
        id: message.id,
        result: { tools: [{ name: 'echo', inputSchema: { type: 'object' } }] },
      });
    },
  });
  const changes: unknown[] = [];
  const onEvent = ({ type }) => type === 'list-changed' && changes.push(type);
  const pool = newPool({ servers: (id) => ({ docs: { url: mcp.url, headers: { 'x-user': id } } }), onEvent });
  const counts = () => Promise.all(['ada', 'bob'].map(async (id) => (await pool.user(id).tools()).tools.length));
  expect(await counts()).toEqual([2, 2]);
  extra.add('ada');
  await mcp.notify({ method: 'notifications/tools/list_changed' });
  await expect.poll(() => changes.length).toBe(2);
  expect(await counts()).toEqual([1, 2]);
});

test.for([
  ['no stream', {}, {}, 0],
  ['a stream for list changes', { listChanged: true }, {}, 1],
  ["a stream for the entry's handler", {}, { onNotification() {} }, 1],
] as const)('a server with no sessions is asked for %s', async ([, tools, handlers, streams]) => {
  const result = { protocolVersion: '2025-11-25', capabilities: { tools }, serverInfo: { name: 's', version: '1' } };
  const mcp = await openServer({
    sessions: false,
    guard: ({ message }, response) =>
      message?.method === 'initialize' && sendJson(response, 200, { jsonrpc: '2.0', id: message.id, result }),
  });
  expect((await newPool({ servers: { docs: { url: mcp.url, ...handlers } } }).tools()).tools).toHaveLength(2);
  await expect.poll(() => mcp.requests.filter(({ method }) => method === 'GET')).toHaveLength(streams);
});

test("onEvent can count each user's calls", async () => {
  const mcp = await openServer();
  const calls: unknown[] = [];
  const onEvent = (event) =>
    event.type === 'call' && calls.push([event.userId, event.server, event.method, event.tool]);
  await (
    await newPool({ servers: { docs: { url: mcp.url } }, onEvent })
      .user('ada')
      .tools()
  ).tools[0]?.execute();
  expect(calls).toEqual([
    ['ada', 'docs', 'tools/list', undefined],
    ['ada', 'docs', 'tools/call', 'echo'],
  ]);
});

test('a task that outlasts its call is resumed on another replica', async () => {
  const mcp = autoClose(await startModernTaskServer());
  const options = { servers: { ci: { url: mcp.url } } };
  const here = newPool(options);
  const call = here.user('ada').callTool('ci', 'build', {}, { onTask: () => void here.close() });
  const { server, handle } = await failureOf(call);
  await mcp.tasks[0]?.complete('built');
  expect(textOf(await newPool(options).user('ada').resume(server, handle))).toBe('built');
  expect(mcp.tasks).toHaveLength(1);
});

test('a program with one user has the logins that are stored under the plain names', async () => {
  const { auth, options } = await oauthServer();
  const store = memoryStore();
  await store.write('work', auth.seed('ada'));
  const pool = newPool({ servers: { work: { ...options, serverName: 'work' } }, store });
  expect(textOf(await pool.callTool('work', 'whoami'))).toBe('ada');
  expect(codesOf(await pool.user('work').tools())).toEqual([['work', 'LOGIN_REQUIRED']]);
});

test.for([undefined, null, '', 7, {}])('the user id %o is CONFIG_INVALID', (id) => {
  expect(() => newPool({ servers: {} }).user(id as string)).toThrow(
    expect.objectContaining({ code: 'CONFIG_INVALID' }),
  );
});

test.for([
  [{}, 'servers'],
  [{ servers: new Map() }, 'servers'],
  [{ servers: {}, userServers: {} }, 'userServers'],
  [{ servers: {}, redirectUri: new URL('https://app.example.com') }, 'redirectUri'],
  [{ servers: {}, maxClients: 0 }, 'maxClients'],
  [{ servers: {}, tokenStore: {} }, 'tokenStore'],
] as const)('the options %o name what is wrong', ([options, option]) => {
  expect(() => new McpPool(options as never)).toThrow(expect.objectContaining({ code: 'CONFIG_INVALID', option }));
});

test.for(['nowhere', 'constructor'])('a call to the unknown server "%s" is CONFIG_INVALID', async (server) => {
  await expect(newPool({ servers: {} }).callTool(server, 'echo')).rejects.toMatchObject({ code: 'CONFIG_INVALID' });
});
