import { AsyncLocalStorage } from 'node:async_hooks';
import { HopwiseError, type Next } from '@hopwise/core';
import { createSdkServer } from '@hopwise/testkit/mcp-server';
import { deferred, failureOf, never, textOf } from '@hopwise/testkit/test-utils';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { describe, expect, test } from 'vitest';
import { connect, intercept, json, runFixture, sent, serve, until } from './support.ts';

const user = new AsyncLocalStorage<string>();
const headers = () => ({ 'x-user': user.getStore() });
const shared = { headers, identity: () => undefined };
const whoAmI = { name: 'x-user' };

describe('headers', () => {
  test('a function gives each request a fresh value, lists included', async () => {
    const server = await serve();
    let version = 0;
    const connection = connect({
      url: server.url,
      listen: false,
      headers: async () => ({ 'x-version': `v${++version}` }),
    });
    await connection.listTools();
    await connection.callTool('echo');
    await connection.close();
    expect(server.requests.map((request) => request.headers['x-version'])).toEqual(['v1', 'v2', 'v3', 'v4', 'v5']);
  });

  test("a call's are above the connection's and below the protocol's", async () => {
    const server = await serve();
    const forged = { 'Content-Type': 'text/plain', 'Mcp-Session-Id': 'forged' };
    const connection = connect({ url: server.url, headers: { 'x-a': 'connection', 'x-b': 'connection' } });
    await connection.connect();
    await connection.callTool('echo', {}, { headers: { 'X-B': 'call', ...forged } });
    await connection.callTool('echo');
    expect(server.executions.map((execution) => execution.headers)).toMatchObject([
      {
        'x-a': 'connection',
        'x-b': 'call',
        'content-type': 'application/json',
        'mcp-session-id': server.sessionIds()[0],
      },
      { 'x-b': 'connection' },
    ]);
  });

  test('come after middleware, and before a replaced fetch', async () => {
    const server = await serve();
    const seen: string[] = [];
    const spy = (name: string) => (next: Next) => (url: string | URL, init?: RequestInit) => {
      seen.push(`${name} ${new Headers(init?.headers).get('x-key')}`);
      return next(url, init);
    };
    const middleware = [spy('first'), spy('second')];
    await connect({ url: server.url, headers: { 'x-key': 'k' }, middleware, fetch: spy('fetch')(fetch) }).connect();
    expect(seen.slice(0, 3)).toEqual(['first null', 'second null', 'fetch k']);
  });

  test('when a function or middleware throws, the call fails with that error and nothing is sent', async () => {
    const server = await serve();
    const mine = new TypeError('fetch failed');
    const login = new HopwiseError('LOGIN_REQUIRED', 'Log in.');
    const viaHeaders = connect({ url: server.url, headers: () => Promise.reject(mine) });
    const viaMiddleware = connect({ url: server.url, middleware: [() => () => Promise.reject(mine)] });
    const viaFetch = connect({ url: server.url, fetch: () => Promise.reject(login) });
    expect(await failureOf(viaHeaders.callTool('echo'))).toBe(mine);
    expect(await failureOf(viaMiddleware.callTool('echo'))).toBe(mine);
    expect(await failureOf(viaFetch.callTool('echo'))).toMatchObject({
      code: login.code,
      stack: login.stack,
      mayHaveRun: false,
    });
    expect(server.requests).toEqual([]);
  });
});

describe('many users on one shared session', () => {
  test('200 at once each arrive as themselves, replays included', async () => {
    const server = await serve();
    const connection = connect({ url: server.url, ...shared });
    const names = Array.from({ length: 200 }, (_, index) => `user-${index}`);
    const everyone = () =>
      Promise.all(names.map((name) => user.run(name, () => connection.callTool('header', whoAmI).then(textOf))));
    expect(await everyone()).toEqual(names);
    server.loseSessions();
    expect(await everyone()).toEqual(names);
    expect(server.handshakes).toHaveLength(2);
  });

  test("a handshake that fails on its starter's credential fails nobody else", async () => {
    const server = await serve({
      guard: (request, response) => request.headers['x-user'] === 'mallory' && response.writeHead(403).end(),
    });
    const connection = connect({ url: server.url, ...shared });
    const [refused, ...others] = ['mallory', 'ann', 'bob'].map((name) =>
      user.run(name, () => connection.callTool('header', whoAmI)),
    );
    expect(await failureOf(refused)).toMatchObject({ code: 'HTTP_ERROR', status: 403 });
    expect((await Promise.all(others)).map(textOf)).toEqual(['ann', 'bob']);
    expect(server.handshakes).toHaveLength(1);
  });

  test.for([429, 500])("a handshake's %i, which may be about one account, fails nobody else", async (status) => {
    const server = await serve({
      guard: ({ headers }, response) => headers['x-user'] === 'ann' && response.writeHead(status).end(),
    });
    const connection = connect({ url: server.url, maxReplays: 0, ...shared });
    const [ann, bob] = ['ann', 'bob'].map((name) => user.run(name, () => connection.callTool('header', whoAmI)));
    expect([await failureOf(ann), textOf(await bob)]).toMatchObject([{ status }, 'bob']);
  });

  test("a handshake's 429 does not fail a call with other headers, whatever their names", async () => {
    const server = await serve({
      guard: ({ headers }, response) => headers['x-org'] === 'a' && response.writeHead(429).end(),
    });
    const connection = connect({ url: server.url, maxReplays: 0 });
    const [a, b] = ['a', 'b'].map((text) => connection.callTool('echo', { text }, { headers: { 'x-org': text } }));
    expect([await failureOf(a), textOf(await b)]).toMatchObject([{ status: 429 }, 'b']);
  });

  test("a handshake's 429 fails a call with the same headers in another order, with no second handshake", async () => {
    const server = await serve({ guard: (_, response) => response.writeHead(429).end() });
    const connection = connect({ url: server.url, maxReplays: 0 });
    const first = failureOf(connection.callTool('echo', {}, { headers: { 'x-org': 'a', 'x-team': 'b' } }));
    const second = failureOf(connection.callTool('echo', {}, { headers: { 'x-team': 'b', 'x-org': 'a' } }));
    expect([await first, await second]).toMatchObject([{ status: 429 }, { status: 429 }]);
    expect(server.requests).toHaveLength(1);
  });

  test("a handshake's JSON-RPC error, which may hold a personal link, goes to its starter alone", async () => {
    const guard = intercept('initialize', (response, { message, headers }) =>
      json(response, { id: message?.id, error: { code: -32006, message: 'Consent', data: headers['x-user'] } }),
    );
    const connection = connect({ url: (await serve({ guard })).url, ...shared });
    const errors = await Promise.all(
      ['ann', 'bob'].map((name) => user.run(name, () => failureOf(connection.connect()))),
    );
    expect(errors).toMatchObject([{ data: 'ann' }, { data: 'bob' }]);
  });

  test('a handshake whose starter gives up is taken over', async () => {
    const server = await serve({ guard: intercept('initialize', never, 1) });
    const connection = connect({ url: server.url, listen: false, ...shared });
    const controller = new AbortController();
    const starter = user.run('ann', () => connection.callTool('header', whoAmI, { signal: controller.signal }));
    const waiter = user.run('bob', () => connection.callTool('header', whoAmI));
    await until(() => expect(server.requests).toHaveLength(1));
    controller.abort('bored');
    expect(await failureOf(starter)).toBe('bored');
    expect(textOf(await waiter)).toBe('bob');
    expect(server.requests.slice(1).map((request) => request.headers['x-user'])).toEqual(['bob', 'bob', 'bob']);
  });

  test('an outage is met once for everyone', async () => {
    const server = await serve({ guard: (_, response) => response.writeHead(503).end() });
    const connection = connect({ url: server.url, maxReplays: 0 });
    const errors = await Promise.all(Array.from({ length: 20 }, () => failureOf(connection.callTool('echo'))));
    expect(errors).toMatchObject(Array(20).fill({ code: 'HTTP_ERROR', status: 503 }));
    expect(server.requests).toHaveLength(1);
  });

  test('a cancellation goes out as the caller, whoever aborts, and frees only that socket', async () => {
    const hungUp: unknown[] = [];
    const release = deferred<string>();
    const server = await serve({
      tools: { wait: () => release.promise },
      guard: ({ message, headers }, response) => {
        if (message?.method === 'tools/call') response.once('close', () => hungUp.push(headers['x-user']));
      },
    });
    const connection = connect({ url: server.url, ...shared });
    const controller = new AbortController();
    const options = { signal: controller.signal, headers: { 'x-call': 'mine' } };
    const bob = user.run('bob', () => connection.callTool('wait'));
    const ann = user.run('ann', () => connection.callTool('wait', {}, options));
    await until(() => expect(server.executions).toHaveLength(2));

    user.run('admin', () => controller.abort());
    expect(await failureOf(ann)).toBe(controller.signal.reason);
    const requestId = sent(server, 'tools/call').find(({ headers }) => headers['x-user'] === 'ann')?.message?.id;
    await until(() =>
      expect(sent(server, 'notifications/cancelled')).toMatchObject([
        { headers: { 'x-user': 'ann', 'x-call': 'mine' }, message: { params: { requestId } } },
      ]),
    );
    await until(() => expect(hungUp).toEqual(['ann']));
    release.resolve('finished');
    expect(textOf(await bob)).toBe('finished');
  });

  test("a replaced session is ended outside any caller's context", async () => {
    const server = await serve();
    const connection = connect({ url: server.url, ...shared });
    await user.run('ann', () => connection.connect());
    server.loseSessions();
    await user.run('bob', () => connection.callTool('echo'));
    await until(() => expect(sent(server, 'DELETE').map((request) => request.headers['x-user'])).toEqual([undefined]));
  });

  test('over a transport, progress is reported as its caller, and a notification as no caller', async () => {
    const [near, far] = InMemoryTransport.createLinkedPair();
    await createSdkServer({
      async work(_, { _meta, sendNotification }) {
        const progressToken = _meta?.progressToken as number;
        await sendNotification({ method: 'notifications/progress', params: { progressToken, progress: 1 } });
        await sendNotification({ method: 'notifications/tools/list_changed' });
        return 'done';
      },
    }).connect(far);
    const seen: unknown[] = [];
    const note = () => seen.push(user.getStore());
    const connection = connect({ transport: () => near, onNotification: note });
    await user.run('ann', () => connection.callTool('work', {}, { onProgress: note }));
    expect(seen).toEqual(['ann', undefined]);
  });

  test('the user in whose request the package was first imported is not borrowed either', async () => {
    const server = await serve({ sessions: false });
    await runFixture('imports-late.js', server.url);
    expect(server.requests.map(({ headers }) => headers['x-user'])).toEqual(['bob', 'bob', 'bob', 'nobody']);
  });

  test("the standalone stream, and what arrives on it, borrow no caller's identity", async () => {
    const server = await serve();
    const heardAs = deferred<unknown>();
    const connection = user.run('creator', () =>
      connect({ url: server.url, ...shared, onNotification: () => heardAs.resolve(user.getStore()) }),
    );
    await user.run('ann', () => connection.connect({ headers: { 'x-call': 'mine' } }));
    await until(() => expect(sent(server, 'GET')).toHaveLength(1));
    expect(sent(server, 'GET')[0].headers).not.toHaveProperty('x-user');
    expect(sent(server, 'GET')[0].headers).not.toHaveProperty('x-call');
    await server.notify({ method: 'notifications/tools/list_changed' });
    expect(await heardAs.promise).toBeUndefined();
  });
});
