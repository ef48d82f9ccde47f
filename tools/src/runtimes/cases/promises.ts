// The README's three promises.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { createSecureServer, type Http2ServerRequest, type Http2ServerResponse } from 'node:http2';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type LoopbackServer, listenAndRecord } from '@hopwise/testkit/http';
import { startProxy } from '@hopwise/testkit/proxies';
import type { FetchChoice } from '../guest/scenarios.ts';
import { startNginx } from '../hosts/nginx.ts';
import { type Case, everywhere, inProcesses, type Runtime } from '../runtime.ts';
import { repeat, startProtectedServer, startServer } from './servers.ts';

/** Returns the origin at which a client reaches a server. */
type Front = (server: LoopbackServer) => Promise<AsyncDisposable & { origin: string }>;
type Check = (runtime: Runtime, front: Front) => Promise<void>;

const direct: Front = async ({ origin }) => ({ origin, async [Symbol.asyncDispose]() {} });
const FETCHES: FetchChoice[] = ['default', 'wrapped'];
const CREDENTIALS = ['authorization', 'x-api-key'];

const redirect: Check = async (runtime, front) => {
  await using elsewhere = await startServer({ sessions: false });
  await using other = await front(elsewhere);
  await using server = await startProtectedServer({
    guard: ({ message }, response) =>
      message?.method === 'tools/call' && response.writeHead(307, { location: `${other.origin}/mcp` }).end(),
  });
  await using own = await front(server);
  assert.deepEqual(await runtime.run('calls', { url: `${own.origin}/mcp`, logsIn: true, steps: [['work']] }), ['done']);

  const secretsIn = (headers: object = {}): string[] =>
    [...CREDENTIALS, 'mcp-session-id'].filter((name) => name in headers);
  assert.equal(secretsIn(server.requests.find(({ message }) => message?.method === 'tools/call')?.headers).length, 3);
  assert.deepEqual(
    elsewhere.requests.map(({ headers }) => secretsIn(headers)),
    [[]],
  );
};

const expiry: Check = async (runtime, front) => {
  await using server = await startProtectedServer();
  await using own = await front(server);
  const steps = [['expire'], repeat('work', 12), ['expire'], ['work']];
  const outcomes = await runtime.run('calls', { url: `${own.origin}/mcp`, logsIn: true, steps });
  assert.deepEqual(outcomes, ['expired', ...repeat('done', 12), 'expired', 'done']);
  assert.deepEqual([server.auth.refreshes.length, server.auth.reuses, server.executions.length], [2, [], 15]);
};

/** Cuts the socket of a request whose work is done. It notes for each whether that socket had been used before. */
function cutter(): { cuts: boolean[]; cut: (response: ServerResponse) => void } {
  const cuts: boolean[] = [];
  return {
    cuts,
    cut(response) {
      cuts.push(Boolean(response.socket?.bytesWritten));
      response.destroy();
    },
  };
}

const cutCall: Check = async (runtime, front) => {
  for (const fetch of FETCHES) {
    const { cuts, cut } = cutter();
    await using server = await startServer({
      sessions: false,
      replies: 'json',
      guard: ({ message }, response) => message?.params?.name === 'pay' && cut(response),
    });
    await using own = await front(server);
    const steps = [...repeat(['work'], 3), ['pay'], ['work']];
    const outcomes = await runtime.run('calls', { url: `${own.origin}/mcp`, fetch, steps });
    // nginx opens a socket to the server for each request.
    assert.deepEqual(cuts, [front === direct], `With the ${fetch} fetch, the runs were ${JSON.stringify(cuts)}.`);
    assert.deepEqual(outcomes, [...repeat('done', 3), 'OUTCOME_UNKNOWN', 'done']);
  }
};

const lostSession: Check = async (runtime, front) => {
  await using server = await startServer({ tools: { forget: (): string => String(server.loseSessions()) } });
  await using own = await front(server);
  const [, ...outcomes] = await runtime.run('calls', { url: `${own.origin}/mcp`, steps: [['forget'], ['work']] });
  assert.deepEqual([outcomes, server.handshakes.length, server.executions.length], [['done'], 2, 2]);
};

const exit: Check = async (runtime, front) => {
  await using server = await startServer({
    // Long enough for a program with nothing to hold it to have exited.
    guard: async ({ path }, response) => path === '/slow' && response.end(await sleep(300, 'late')),
  });
  await using own = await front(server);
  for (const fetch of FETCHES) {
    assert.deepEqual(await runtime.run('callThenFetch', { url: `${own.origin}/mcp`, fetch }), ['done', 'late']);
  }
};

async function behindNginx(runtime: Runtime): Promise<void> {
  const front: Front = ({ port }) => startNginx(runtime.setup, port);
  for (const check of [redirect, expiry, cutCall, lostSession, exit]) await check(runtime, front);
}

async function retiredConnections(runtime: Runtime): Promise<void> {
  await using server = await startServer({ sessions: false, replies: 'json' });
  await using nginx = await startNginx(runtime.setup, server.port, 32);
  const outcomes = await runtime.run('calls', { url: `${nginx.origin}/mcp`, steps: repeat(repeat('work', 16), 40) });
  assert.deepEqual([[...new Set(outcomes)], server.executions.length], [['done'], 640]);
  assert.ok((await nginx.connections()) >= 20, 'nginx retired no connections.');
}

/** A server that retires a connection still runs the requests that it has taken, so those must not be replayed. */
async function cutWhileRetiring(runtime: Runtime): Promise<void> {
  let runs = 0;
  const sockets = new Set<Socket>();
  const cutAll = (): void => sockets.forEach((socket) => socket.destroy());
  const serverInfo = { name: 'retiring', version: '1' };
  const result = { protocolVersion: '2025-11-25', capabilities: {}, serverInfo, tools: [] };
  async function answer(request: Http2ServerRequest, response: Http2ServerResponse): Promise<unknown> {
    const { id, method } = JSON.parse(await text(request));
    if (id === undefined) return response.writeHead(202).end();
    if (method !== 'tools/call') {
      response.writeHead(200, { 'content-type': 'application/json' });
      return response.end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    }
    runs++;
    const session = request.stream?.session;
    session?.goaway();
    // The ping's answer shows that the client has read the GOAWAY.
    return session?.ping(cutAll) || cutAll();
  }
  const server = createSecureServer({ ...runtime.setup.tls, allowHTTP1: true }, (request, response) => {
    answer(request, response).catch(cutAll);
  });
  server.on('connection', (socket) => sockets.add(socket));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
  const outcomes = await runtime.run('calls', { url, fetch: 'wrapped', steps: [['pay']] });
  assert.deepEqual([outcomes, runs], [['OUTCOME_UNKNOWN'], 1]);
  server.close();
}

async function cutLogin(runtime: Runtime): Promise<void> {
  for (const fetch of FETCHES) {
    const { cuts, cut } = cutter();
    await using server = await startProtectedServer();
    server.auth.onToken = ({ handle, response }) => {
      handle();
      cut(response);
    };
    assert.equal(await runtime.run('tryLogin', { url: server.url, fetch }), 'AUTH_UNAVAILABLE');
    assert.deepEqual(cuts, [true]);
  }
}

async function middlewareAlone(runtime: Runtime): Promise<void> {
  for (const input of [{}, { asRequest: true }, { fetch: 'wrapped' as const }]) {
    const { cuts, cut } = cutter();
    await using elsewhere = await listenAndRecord(({ body }, response) => response.end(body));
    await using server = await startProtectedServer({
      guard({ body }, response) {
        if (body === 'pay') return cut(response);
        if (body === 'leave') return response.writeHead(307, { location: elsewhere.origin }).end();
        if (body === 'expire') server.auth.expireAccessTokens();
        return response.end(body);
      },
    });
    const mayLeave = input.fetch !== 'wrapped';
    const replies = await runtime.run('posts', {
      ...input,
      url: server.url,
      bodies: ['expire', 'work', 'pay', 'leave'],
    });
    assert.deepEqual(replies, ['expire', 'work', 'failed', mayLeave ? 'leave' : 'failed']);
    assert.deepEqual([cuts, server.auth.refreshes.length], [[true], 1]);
    // Bun gives text no type of its own accord.
    if (runtime.kind !== 'bun') assert.match(String(server.requests.at(-1)?.headers['content-type']), /^text\/plain/);
    const leaked = elsewhere.received.flatMap(({ headers }) => CREDENTIALS.filter((name) => name in headers));
    assert.deepEqual(leaked, []);
  }
}

async function refusedConnection(runtime: Runtime): Promise<void> {
  await using server = await startServer({
    sessions: false,
    replies: 'json',
    guard({ message }, response) {
      response.setHeader('connection', 'close');
      if (message?.method === 'tools/call') door.close();
    },
  });
  // The server holds this port on another address, so no other case can be given it once the door has closed.
  const door = createServer((socket) => pipeline(socket, connect(server.port, '127.0.0.1'), socket, () => {}));
  await once(door.listen(server.port, '127.0.0.2').unref(), 'listening');
  const url = `http://127.0.0.2:${server.port}/mcp`;
  assert.deepEqual(await runtime.run('calls', { url, maxReplays: 0, steps: [['work'], ['work']] }), [
    'done',
    'UNREACHABLE',
  ]);
}

async function loopbackPastProxy(runtime: Runtime): Promise<void> {
  await using proxy = await startProxy();
  await using server = await startProtectedServer();
  // The scenario plays the browser with the runtime's own fetch, so the login is made beforehand.
  const input = { url: server.url, login: server.auth.seed() };
  server.auth.expireAccessTokens();
  const env = { HTTP_PROXY: proxy.origin, NODE_USE_ENV_PROXY: '1' };
  assert.equal(await runtime.run('callWithLogin', input, env), 'done');
  assert.deepEqual([server.auth.refreshes.length, [...proxy.forwarded, ...proxy.tunnelled]], [1, []]);
}

/** Bun's limit of five minutes is lowered to a second here. It looks at its sockets every four. */
async function longSilence(runtime: Runtime): Promise<void> {
  await using server = await startServer({ replies: 'json', tools: { slow: () => sleep(8000, 'done') } });
  const env = { BUN_CONFIG_HTTP_IDLE_TIMEOUT: '1' };
  assert.deepEqual(await runtime.run('calls', { url: server.url, steps: [['slow']] }, env), ['done']);
}

const directly = (check: Check) => (runtime: Runtime) => check(runtime, direct);

export const PROMISES: Case[] = [
  { title: 'A redirect off the origin takes no credential', checks: everywhere(directly(redirect)) },
  { title: '12 calls at one expiry make one refresh', checks: everywhere(directly(expiry)) },
  { title: 'A call whose reused socket is cut runs once', checks: everywhere(directly(cutCall)) },
  { title: 'A lost session is replaced', checks: everywhere(directly(lostSession)) },
  { title: 'A program exits by itself, and not too early', checks: inProcesses(directly(exit)) },
  { title: 'Those five, behind nginx with TLS and HTTP/2', checks: inProcesses(behindNginx) },
  { title: '`HTTP_PROXY` gets no token of a server on loopback', checks: inProcesses(loopbackPastProxy) },
  { title: 'No call fails when nginx retires a connection', checks: inProcesses(retiredConnections) },
  { title: 'A call that is cut on a retired connection runs once', checks: inProcesses(cutWhileRetiring) },
  { title: "A login's code is sent once, though its socket is cut", checks: everywhere(cutLogin) },
  { title: 'The promises, under the middleware alone', checks: everywhere(middlewareAlone) },
  { title: 'A call whose connection is refused is known not to have run', checks: inProcesses(refusedConnection) },
  { title: "A silent call outlasts the limit of Bun's `fetch`", checks: { bun: longSilence } },
];
