import { HopwiseError, McpClient, McpClientTransport, McpPool, memoryStore } from '@hopwise/mcp-client';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose, deferred, failureOf, never } from '@hopwise/testkit/test-utils';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const rpc = (fields) => JSON.stringify({ jsonrpc: '2.0', ...fields });
const ERROR = { code: -32000, message: 'No' };
const BODIES = {
  empty: () => '',
  page: () => '<html><body>Blocked</body></html>',
  text: () => 'Forbidden',
  'other JSON': () => '{"error":{"code":403,"message":"No"}}',
  'talk of a session': () => 'Session not found',
  'broken JSON': (id) => rpc({ id, result: { content: [] } }).slice(0, -3),
  "another request's result": () => rpc({ id: 'other', result: {} }),
  'its own result': (id) => rpc({ id, result: { content: [] } }),
  'its own result, large and with the id last': (id) =>
    JSON.stringify({ result: { text: 'x'.repeat(100_000) }, jsonrpc: '2.0', id }),
  'its own error': (id) => rpc({ id, error: ERROR }),
  'its own error as an event': (id) => `event: message\ndata: ${rpc({ id, error: ERROR })}\n\n`,
  'an error with no id': () => rpc({ id: null, error: ERROR }),
};
const replies = fc.record({
  status: fc.constantFrom(
    200,
    202,
    400,
    401,
    401,
    402,
    403,
    404,
    405,
    408,
    409,
    413,
    422,
    429,
    499,
    500,
    502,
    503,
    504,
  ),
  type: fc.constantFrom('application/json', 'text/event-stream', 'text/html', 'text/plain', undefined),
  body: fc.constantFrom(...Object.keys(BODIES)),
  hasChallenge: fc.boolean(),
});

/** The README's limit: what only a layer that has not passed the request on has any reason to say. */
const onlyARejectionSays = ({ status, body, hasChallenge }) =>
  status >= 400 &&
  status < 500 &&
  !body.includes('result') &&
  (hasChallenge || status === 429 || (body === 'an error with no id' && status !== 401));

describe.for(['fixed headers', 'a header function', 'OAuth'])('with %s', (kind) => {
  test('whatever a gateway answers, no tool runs twice, and mayHaveRun is never false for one that ran', async () => {
    await using auth = await startAuthServer();
    let scene;
    await using server = await startMcpServer({
      guard({ message }, response) {
        if (message?.method !== 'tools/call') return false;
        const { status, type, body, hasChallenge } = scene.reply;
        if (scene.doesRun) scene.runs++;
        const challenge = hasChallenge && { 'www-authenticate': 'Bearer' };
        response.writeHead(status, { 'retry-after': '0', ...(type && { 'content-type': type }), ...challenge });
        return response.end(BODIES[body](message.id));
      },
    });
    const seen = new Set();

    const property = fc.asyncProperty(replies, fc.boolean(), async (reply, doesRun) => {
      fc.pre(!(doesRun && onlyARejectionSays(reply)));
      scene = { reply, doesRun, runs: 0 };
      const store = memoryStore();
      await store.write(server.url, { ...auth.seed() });
      const options = { 'a header function': { headers: () => ({ 'x-key': 'k' }) }, OAuth: { oauth: { store } } }[kind];
      await using client = new McpClient({ url: server.url, listen: false, ...options });

      const outcome = await client.callTool('echo').catch((error) => error);
      expect(scene.runs).toBeLessThan(2);
      if (!(outcome instanceof HopwiseError)) return;
      expect(outcome.mayHaveRun).toEqual(doesRun ? true : expect.any(Boolean));
      seen.add(outcome.mayHaveRun);
    });
    await fc.assert(property, { seed: 1, numRuns: 250 });
    expect(seen).toEqual(new Set([true, false]));
  });
});

/** A server whose gateway gives `answer` to each request that `applies` to. */
async function behindGateway(answer, applies = (request) => request.message?.method === 'tools/call') {
  return autoClose(await startMcpServer({ guard: (request, response) => applies(request) && answer(response) }));
}
const methodsOf = (server) => server.requests.flatMap(({ message }) => message?.method ?? []).slice(2);

test.for([400, 403, 413])("a gateway's HTML %i is HTTP_ERROR, and may have run", async (status) => {
  const { url } = await behindGateway((response) => response.writeHead(status).end('<html>No</html>'));
  await using client = new McpClient({ url });
  expect(await failureOf(client.callTool('echo'))).toMatchObject({
    code: 'HTTP_ERROR',
    status,
    mayHaveRun: true,
    message: expect.stringContaining('It may have run'),
  });
});

test.for([
  ['a JSON-RPC error', 400, {}, rpc({ id: null, error: ERROR })],
  ['a challenge', 403, { 'www-authenticate': 'Bearer error="insufficient_scope"' }, ''],
] as const)('%s proves a rejection', async ([, status, headers, body]) => {
  const { url } = await behindGateway((response) => response.writeHead(status, headers).end(body));
  await using client = new McpClient({ url });
  expect(await failureOf(client.callTool('echo'))).toMatchObject({ code: 'HTTP_ERROR', status, mayHaveRun: false });
});

describe('a 401 with no challenge', () => {
  const refuse = (response) => response.writeHead(401).end();

  test('is not replayed if a ping gets through', async () => {
    const server = await behindGateway(refuse);
    await using client = new McpClient({ url: server.url, headers: () => ({ 'x-key': 'k' }) });
    expect(await failureOf(client.callTool('echo'))).toMatchObject({ code: 'HTTP_ERROR', mayHaveRun: true });
    expect(methodsOf(server)).toEqual(['tools/call', 'ping']);
  });

  test('is replayed if a ping with the very same key is refused too', async () => {
    const server = await behindGateway(refuse, ({ headers }) => headers['x-key'] === 'old');
    const keys: string[] = [];
    await using client = new McpClient({
      url: server.url,
      headers: () => ({ 'x-key': keys.shift() ?? 'new' }),
      identity: () => 'me',
    });
    await client.connect();
    keys.push('old');
    await client.callTool('echo');
    expect(methodsOf(server)).toEqual(['tools/call', 'ping', 'tools/call']);
    expect(server.executions).toHaveLength(1);
  });

  test('under OAuth costs one ping, though two layers ask about it', async () => {
    await using auth = await startAuthServer();
    const login = auth.seed();
    let hasExpired = false;
    const server = await behindGateway(
      refuse,
      ({ headers }) => hasExpired && headers.authorization?.endsWith(login.access_token),
    );
    const store = memoryStore();
    await store.write(server.url, { ...login });
    await using client = new McpClient({ url: server.url, oauth: { store }, listen: false });
    await client.connect();
    hasExpired = true;
    await client.callTool('echo');
    expect(methodsOf(server)).toEqual(['tools/call', 'ping', 'tools/call']);
  });
});

describe('mayHaveRun', () => {
  test('is false for a call that times out before it is sent, and true after', async () => {
    const stalled = await behindGateway(never, ({ message }) => message?.method === 'initialize');
    await using early = new McpClient({ url: stalled.url, timeoutMs: 50 });
    expect(await failureOf(early.callTool('echo'))).toMatchObject({ code: 'TIMEOUT', mayHaveRun: false });

    await using late = new McpClient({ url: (await behindGateway(never)).url });
    await late.connect();
    expect(await failureOf(late.callTool('echo', {}, { timeoutMs: 200 }))).toMatchObject({
      code: 'TIMEOUT',
      mayHaveRun: true,
    });
  });

  test.for<[string, (next) => any]>([
    ['with the global fetch', () => (url, init) => fetch(url, init)],
    [
      'in a form that cannot be matched',
      (next) =>
        (url, { method, headers, body }) =>
          next(`${url}?sig=1`, { method, headers, body: body && Buffer.from(body) }),
    ],
  ])('is true for a call that times out in middleware that sends it %s', async ([, wrap]) => {
    await using client = new McpClient({ url: (await behindGateway(never)).url, middleware: [wrap], listen: false });
    await client.connect();
    expect(await failureOf(client.callTool('echo', {}, { timeoutMs: 200 }))).toMatchObject({
      code: 'TIMEOUT',
      mayHaveRun: true,
    });
  });

  test('is false for a call that times out while it waits for a refresh', async () => {
    await using auth = await startAuthServer();
    await using server = await startMcpServer({ guard: auth.guard });
    const store = memoryStore();
    await store.write(server.url, { ...auth.seed() });
    const released = deferred();
    const slowly = async (url, init) => (await released.promise, fetch(url, init));
    await using client = new McpClient({ url: server.url, oauth: { store, fetch: slowly }, listen: false });
    await client.connect();
    auth.expireAccessTokens();
    expect(await failureOf(client.callTool('echo', {}, { timeoutMs: 500 }))).toMatchObject({
      code: 'TIMEOUT',
      mayHaveRun: false,
    });
    released.resolve();
  });

  test('remembers an earlier attempt of an idempotent call', async () => {
    let tries = 0;
    const { url } = await behindGateway((response) =>
      tries++ ? response.writeHead(400).end(rpc({ id: null, error: ERROR })) : response.destroy(),
    );
    await using client = new McpClient({ url });
    expect(await failureOf(client.callTool('echo', {}, { idempotent: true }))).toMatchObject({
      status: 400,
      mayHaveRun: true,
    });
  });

  test('tells the calls that close() cuts from those that it refuses', async () => {
    const server = await behindGateway(never);
    const client = new McpClient({ url: server.url });
    const running = failureOf(client.callTool('echo'));
    await expect.poll(() => methodsOf(server)).toEqual(['tools/call']);
    await client.close();
    expect(await running).toMatchObject({ code: 'CLOSED', mayHaveRun: true });
    expect(await failureOf(client.callTool('echo'))).toMatchObject({ code: 'CLOSED', mayHaveRun: false });
  });

  test('is on the errors that come before or after the request itself', async () => {
    await using server = await startMcpServer();
    await using client = new McpClient({ url: server.url });
    const errors = await Promise.all([
      failureOf(client.callTool('echo', {}, { timeoutMs: -1 })),
      failureOf(client.callTool('echo', {}, { headers: { 'a b': 'c' } })),
      failureOf(client.callTool('echo', {}, { outputSchema: { type: 'nonsense' } })),
      failureOf(client.resume({})),
      failureOf(client.subscribe('test://a', 'no function' as never)),
      failureOf(client.callTool('echo', {}, { outputSchema: { type: 'object' } })),
    ]);
    expect(errors.map(({ mayHaveRun }) => mayHaveRun)).toEqual([false, false, false, false, false, true]);
  });

  test('is on a refused redirect, which stays a TypeError', async () => {
    const { url } = await behindGateway((response) => response.writeHead(307, { location: 'ftp://other' }).end());
    await using client = new McpClient({ url });
    const error = await failureOf(client.callTool('echo'));
    expect(error).toBeInstanceOf(TypeError);
    expect(error).toMatchObject({ name: 'TypeError', code: 'REDIRECT_REFUSED', mayHaveRun: false });
  });

  test('is false where a pool has no such server, or has closed', async () => {
    await using server = await startMcpServer();
    const pool = new McpPool({ servers: { work: { url: server.url } } });
    expect(await failureOf(pool.callTool('nope', 'echo'))).toMatchObject({ code: 'CONFIG_INVALID', mayHaveRun: false });
    await pool.close();
    expect(await failureOf(pool.callTool('work', 'echo'))).toMatchObject({ code: 'CLOSED', mayHaveRun: false });
  });

  test("reaches a transport's host in the error's data", async () => {
    const { url } = await behindGateway((response) => response.writeHead(403).end());
    const host = autoClose(new Client({ name: 'host', version: '1' }));
    await host.connect(new McpClientTransport({ url }));
    expect((await failureOf(host.callTool({ name: 'echo' }))).data).toMatchObject({
      code: 'HTTP_ERROR',
      mayHaveRun: true,
    });
  });
});
