import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { McpConnection } from '@hopwise/connection';
import { deferred, failureOf, fakeClock, never, printed, textOf } from '@hopwise/testkit/test-utils';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import {
  all,
  connect,
  DONE,
  event,
  FORM,
  intercept,
  json,
  methodsOf,
  openStream,
  sent,
  serve,
  status,
  until,
  withResult,
} from './support.ts';

const URI = 'test://greeting';
const user = new AsyncLocalStorage<string>();
const headers = () => ({ 'x-user': user.getStore() });
const subscriptions = all(
  intercept('resources/subscribe', withResult({})),
  intercept('resources/unsubscribe', withResult({})),
);

/** For each session, in order of first use, the values that a header had on it. */
function valuesBySession({ requests }, name = 'x-user') {
  const values = new Map<string, Set<unknown>>();
  for (const { headers } of requests) {
    const id = headers['mcp-session-id'];
    if (id) values.set(id, (values.get(id) ?? new Set()).add(headers[name]));
  }
  return [...values.values()].map((set) => [...set]);
}

/** A server in a fetch, for tests of time and of many sessions. It notes the user of each handshake and DELETE. */
function serverInFetch() {
  const [opened, ended]: unknown[][] = [[], []];
  const fetch = async (_, { method, headers, body }: any) => {
    if (method === 'DELETE') ended.push(headers['x-user']);
    const { id, method: rpc } = JSON.parse(body ?? '{}');
    if (method === 'GET')
      return new Response(new ReadableStream(), { headers: { 'content-type': 'text/event-stream' } });
    if (id === undefined) return new Response(null, { status: 202 });
    if (headers['x-user']?.startsWith('bad')) return new Response(null, { status: 403 });
    if (rpc === 'initialize') opened.push(headers['x-user']);
    const result = {
      ...DONE,
      protocolVersion: '2025-11-25',
      capabilities: {},
      serverInfo: { name: 's', version: '1' },
    };
    return Response.json({ jsonrpc: '2.0', id, result }, { headers: { 'mcp-session-id': randomUUID() } });
  };
  return { opened, ended, options: { url: 'https://mcp.example/mcp', fetch, headers } };
}

describe('each user gets a session, with its stream and its DELETE', () => {
  test.for<[string, object, (name: string) => object]>([
    ['a header function', { headers }, () => ({})],
    ['an async one', { headers: async () => headers() }, () => ({})],
    [
      "a call's headers",
      {},
      (name) => ({ headers: { 'X-User': name, 'x-request-id': randomUUID(), 'idempotency-key': randomUUID() } }),
    ],
    [
      'identity(), beside middleware',
      {
        identity: () => user.getStore(),
        middleware: [(next) => (url, init) => next(url, { ...init, headers: { ...init.headers, ...headers() } })],
      },
      () => ({}),
    ],
  ])('by %s', async ([, options, callOptions]) => {
    const server = await serve();
    const connection = connect({ url: server.url, onNotification() {}, ...options });
    for (const name of ['ann', 'bob', 'ann', 'cy', 'bob']) {
      await user.run(name, () => connection.callTool('echo', {}, callOptions(name)));
    }
    await user.run('admin', () => connection.close());
    expect(valuesBySession(server)).toEqual([['ann'], ['bob'], ['cy']]);
    expect([sent(server, 'GET').length, sent(server, 'DELETE').length]).toEqual([3, 3]);
  });
});

test('a warm call runs the header function once, and is one request', async () => {
  const server = await serve();
  const spy = vi.fn(headers);
  const connection = connect({ url: server.url, headers: spy, listen: false });
  for (const name of ['ann', 'bob']) await user.run(name, () => connection.connect());
  spy.mockClear();
  server.requests.length = 0;
  for (const name of ['ann', 'bob']) await user.run(name, () => connection.callTool('echo'));
  await user.run('ann', () => connection.listTools());
  expect([spy.mock.calls.length, methodsOf(server)]).toEqual([3, ['tools/call', 'tools/call', 'tools/list']]);
});

describe('one user keeps one session', () => {
  test('through a renewed token, also after a call that had none', async () => {
    const server = await serve();
    let token: string | undefined;
    const connection = connect({ url: server.url, listen: false, headers: async () => ({ authorization: token }) });
    for (token of [undefined, 'one', 'two', 'three'])
      await Promise.all([1, 2, 3].map(() => connection.callTool('echo')));
    expect(valuesBySession(server, 'authorization')).toEqual([[undefined], ['one', 'two', 'three']]);
  });

  test('through one-time keys, none of which is sent twice', async () => {
    const server = await serve();
    const connection = connect({ url: server.url, headers: () => ({ 'x-key': randomUUID() }) });
    for (let round = 0; round < 3; round++) await Promise.all([1, 2, 3].map(() => connection.listTools()));
    expect(server.handshakes).toHaveLength(1);
    expect(new Set(server.requests.map(({ headers }) => headers['x-key'])).size).toBe(server.requests.length);
  });

  test('each, if a one-time key stands beside their names', async () => {
    const server = await serve();
    const connection = connect({ url: server.url, headers: () => ({ ...headers(), 'x-key': randomUUID() }) });
    for (const name of ['ann', 'bob', 'ann', 'bob']) await user.run(name, () => connection.callTool('echo'));
    expect(valuesBySession(server)).toEqual([['ann'], ['bob']]);
  });
});

test('tokens that are minted for each request, and need a user, never share a session', async () => {
  const server = await serve();
  const minted = () => ({ ...(user.getStore() && { authorization: `${user.getStore()} ${randomUUID()}` }) });
  const connection = connect({ url: server.url, headers: minted });
  for (const name of ['ann', 'bob']) await user.run(name, () => connection.callTool('echo'));
  expect(server.handshakes).toHaveLength(2);
});

test("a token that claims another's subject does not join their session", async () => {
  const server = await serve();
  const jwt = () => `Bearer e30.${Buffer.from('{"iss":"i","sub":"ann"}').toString('base64url')}.${user.getStore()}`;
  const connection = connect({ url: server.url, headers: () => ({ authorization: jwt() }) });
  for (const name of ['signed', 'forged', 'signed']) await user.run(name, () => connection.callTool('echo'));
  expect(valuesBySession(server, 'authorization')).toEqual(['signed', 'forged'].map((name) => [user.run(name, jwt)]));
});

test("each user's log level is restored to that user's next session alone", async () => {
  const server = await serve();
  const connection = connect({ url: server.url, headers });
  await user.run('ann', () => connection.request('logging/setLevel', { level: 'debug' }));
  await user.run('bob', () => connection.request('logging/setLevel', { level: 'error' }));
  server.loseSessions();
  for (const name of ['cy', 'bob', 'ann']) await user.run(name, () => connection.callTool('echo'));
  const levels = sent(server, 'logging/setLevel').map(({ headers, message }) => [
    headers['x-user'],
    message?.params?.level,
  ]);
  expect(levels.slice(2)).toEqual([
    ['bob', 'error'],
    ['ann', 'debug'],
  ]);
});

test('users stay apart behind a token cache that misses twice at once', async () => {
  const server = await serve();
  const cache = new Map();
  async function tokenOf(name) {
    const token = (await Promise.resolve(cache.get(name))) ?? `${name} ${randomUUID()}`;
    return cache.set(name, token).get(name);
  }
  const connection = connect({
    url: server.url,
    headers: async () => ({ authorization: await tokenOf(user.getStore()) }),
  });
  for (const names of [['ann'], ['bob', 'bob'], ['cy']]) {
    await Promise.all(names.map((name) => user.run(name, () => connection.callTool('echo'))));
  }
  for (const tokens of valuesBySession(server, 'authorization')) {
    expect(new Set(tokens.map((token) => String(token).split(' ')[0])).size).toBe(1);
  }
});

test("a call's own credential counts, though the function's header of that name is a one-time key", async () => {
  const server = await serve();
  const connection = connect({ url: server.url, headers: () => ({ authorization: randomUUID() }) });
  for (const authorization of [undefined, undefined, 'ann', 'bob'])
    await connection.callTool('echo', {}, { headers: { authorization } });
  expect(server.handshakes).toHaveLength(3);
});

test("the first user's stalled lookup does not fail the second", async () => {
  let isStalled = false;
  const stalling = () => (isStalled && user.getStore() === 'ann' ? never() : headers());
  const connection = connect({ url: (await serve()).url, headers: stalling });
  await user.run('ann', () => connection.connect());
  isStalled = true;
  expect(textOf(await user.run('bob', () => connection.callTool('header', { name: 'x-user' })))).toBe('bob');
});

test("a session's own requests run as its identity's latest caller", async () => {
  const server = await serve({ guard: subscriptions });
  const connection = connect({ url: server.url, headers, identity: () => user.getStore()?.split(':')[0] });
  const unsubscribe = await user.run('ann:old', () => connection.subscribe(URI, () => {}));
  await user.run('ann:new', () => connection.callTool('echo'));
  server.loseSessions();
  server.requests.length = 0;
  await user.run('ann:new', () => connection.callTool('echo'));
  await unsubscribe();
  await connection.close();
  expect(methodsOf(server)).toEqual(expect.arrayContaining(['GET', 'resources/subscribe', 'DELETE']));
  expect(new Set(server.requests.map(({ headers }) => headers['x-user']))).toEqual(new Set(['ann:new']));
});

test.for<[string, () => unknown, object]>([
  ['a number', () => 7, { code: 'CONFIG_INVALID', option: 'identity', mayHaveRun: false }],
  ['null', () => null, { code: 'CONFIG_INVALID' }],
  ['a promise', () => Promise.reject(new Error('late')), { code: 'CONFIG_INVALID' }],
  ['by throwing', () => JSON.parse('{'), { name: 'SyntaxError' }],
])('an identity() that answers %s fails the call, and nothing is sent', async ([, identity, expected]) => {
  const server = await serve();
  expect(await failureOf(connect({ url: server.url, identity } as any).callTool('echo'))).toMatchObject(expected);
  expect(server.requests).toEqual([]);
});

describe('an identity', () => {
  test('goes after ten idle minutes, unless it has a subscription or is the last', async () => {
    fakeClock({ toFake: ['setInterval', 'clearInterval', 'performance'] });
    const { opened, ended, options } = serverInFetch();
    const connection = connect({ ...options, onNotification() {} });
    await user.run('ann', () => connection.connect());
    const unsubscribe = await user.run('bob', () => connection.subscribe(URI, () => {}));
    await vi.advanceTimersByTimeAsync(9 * 60_000);
    expect(ended).toEqual([]);
    await vi.advanceTimersByTimeAsync(2 * 60_000);
    await until(() => expect(ended).toEqual(['ann']));
    await unsubscribe();
    await vi.advanceTimersByTimeAsync(60 * 60_000);
    await user.run('bob', () => connection.callTool('echo'));
    expect([opened, ended]).toEqual([['ann', 'bob'], ['ann']]);
  });

  test("goes beyond 1,000, the longest unused first, and with nobody else's credential", async () => {
    const { ended, options } = serverInFetch();
    const connection = connect({ ...options, listen: false });
    await connection.connect();
    for (let index = 0; index < 998; index++) await user.run(`user-${index}`, () => connection.connect());
    for (let index = 0; index < 50; index++) await user.run(`bad-${index}`, () => failureOf(connection.connect()));
    for (const name of ['user-0', 'ann']) await user.run(name, () => connection.connect());
    expect(ended).toEqual([]);
    for (const name of ['bob', 'cy']) await user.run(name, () => connection.connect());
    await until(() => expect(ended).toEqual([undefined, 'user-1']));
  });
});

describe('a subscription that could get no update rejects', () => {
  test('if the stream of a shared session needs a user, and names the fix', async () => {
    const server = await serve({
      guard: all(({ headers }, response) => !headers['x-user'] && status(401)(response), subscriptions),
    });
    const connection = connect({ url: server.url, headers, identity: () => undefined });
    const error = await user.run('ann', () => failureOf(connection.subscribe(URI, () => {})));
    expect(error).toMatchObject({ code: 'HTTP_ERROR', status: 401, option: 'identity' });
    expect(sent(server, 'resources/subscribe')).toEqual([]);
  });

  test('if the refusal is slow, and comes just before the answer to the subscription', async () => {
    let stream: ServerResponse;
    const refuseStream = async (response, request) => {
      status(405)(stream);
      await until(() => expect(events).toContainEqual({ type: 'stream-refused' }));
      withResult({})(response, request);
    };
    const server = await serve({
      guard: all(
        intercept('GET', (response) => (stream = response)),
        intercept('resources/subscribe', refuseStream),
      ),
    });
    const events: unknown[] = [];
    const connection = connect({ url: server.url, onEvent: (event) => events.push(event) });
    expect(printed(await failureOf(connection.subscribe(URI, () => {})))).toContain('No update could arrive');
  });

  test('if the server has no stream, and works once it has', async () => {
    const server = await serve({ guard: all(intercept('GET', status(405), 2), subscriptions) });
    const connection = connect({ url: server.url, onNotification() {} });
    expect(printed(await failureOf(connection.subscribe(URI, () => {})))).toContain('No update could arrive');
    const updated = deferred<unknown>();
    await connection.subscribe(URI, updated.resolve);
    await server.notify({ method: 'notifications/resources/updated', params: { uri: URI } });
    expect(await updated.promise).toEqual({ uri: URI });
  });
});

test("no request, stream, question or update of one identity reaches another's session or handler", async () => {
  // The server ties each session to its opener, and addresses what it sends on a stream to that user by name.
  const owners = new Map<unknown, unknown>();
  const streams = new Map<unknown, ServerResponse>();
  const crossings: unknown[] = [];
  const answers = new Set<unknown>();
  const lost = new Set<unknown>();
  const server = await serve({
    record: false,
    guard({ method, headers, message }, response) {
      const { 'mcp-session-id': session = randomUUID(), 'x-user': name } = headers;
      if (message?.method === 'initialize') owners.set(session, name);
      if (owners.get(session) !== name) crossings.push(['request', name, message ?? method]);
      response.setHeader('mcp-session-id', session);
      if (lost.has(session))
        return json(response, { id: null, error: { code: -32001, message: 'Session not found' } }, 404);
      if (method === 'GET') return streams.set(session, openStream(response));
      if (message?.result) answers.add(message.id);
      if (!message?.method || message.id === undefined) return response.writeHead(202).end();
      const content = [{ type: 'text', text: name }];
      const result = {
        content,
        protocolVersion: '2025-11-25',
        capabilities: {},
        serverInfo: { name: 's', version: '1' },
      };
      return json(response, { id: message.id, result });
    },
  });
  const streamsOf = (name) =>
    [...streams].filter(([id, stream]) => owners.get(id) === name && !lost.has(id) && !stream.destroyed);
  const step = fc.record({
    name: fc.constantFrom('ann', 'bob', 'cy'),
    action: fc.constantFrom('call', 'subscribe', 'unsubscribe', 'ask', 'update', 'lose'),
  });
  const counts = { asked: 0, updated: 0 };

  const property = fc.asyncProperty(
    fc.array(fc.array(step, { maxLength: 4 }), { minLength: 4, maxLength: 8 }),
    async (rounds) => {
      const connection = new McpConnection({
        url: server.url,
        headers,
        onElicit({ message }) {
          counts.asked++;
          if (message !== user.getStore()) crossings.push(['question', message, user.getStore()]);
          return { action: 'decline' };
        },
      });
      const unsubscribes: (() => Promise<void>)[] = [];
      const onUpdate = (name) => (update) => {
        counts.updated++;
        if (update.uri !== `${URI}/${name}`) crossings.push(['update', update, name]);
      };
      const actions = {
        call: async (name) => expect(textOf(await connection.callTool('who', {}, { idempotent: true }))).toBe(name),
        subscribe: async (name) => unsubscribes.push(await connection.subscribe(URI, onUpdate(name))),
        // It is called as whoever happens to be current.
        unsubscribe: () => unsubscribes.shift()?.(),
        async ask(name) {
          for (const [session, stream] of streamsOf(name)) {
            const id = randomUUID();
            stream.write(event({ id, method: 'elicitation/create', params: { ...FORM, message: name } }));
            await until(() => expect(answers.has(id) || lost.has(session)).toBe(true));
          }
        },
        update(name) {
          const params = { uri: `${URI}/${name}` };
          for (const [, stream] of streamsOf(name))
            stream.write(event({ method: 'notifications/resources/updated', params }));
        },
        lose(name) {
          for (const [session] of streamsOf(name)) lost.add(session);
        },
      };
      for (const round of rounds)
        await Promise.all(round.map(({ name, action }) => user.run(name, async () => actions[action](name))));
      await user.run('admin', () => connection.close());
      for (const session of owners.keys()) lost.add(session);
      expect(crossings).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
  expect(Math.min(counts.asked, counts.updated)).toBeGreaterThan(5);
});

test("one user's onElicit declares elicitation for that user alone", async () => {
  const server = await serve();
  const connection = connect({ url: server.url, headers });
  await user.run('ann', () => connection.callTool('echo', { text: 'a' }, { onElicit: () => ({ action: 'decline' }) }));
  await user.run('bob', () => connection.callTool('echo', { text: 'b' }));
  const declared = sent(server, 'initialize').map(({ message }) => message.params.capabilities);
  expect(declared).toEqual([{ elicitation: {} }, {}]);
});
