import { AsyncLocalStorage } from 'node:async_hooks';
import type { ServerResponse } from 'node:http';
import { type ConnectionEvent, McpError } from '@hopwise/connection';
import type { Next } from '@hopwise/core';
import { listenAndRecord } from '@hopwise/testkit/http';
import { createSdkServer, type Guard } from '@hopwise/testkit/mcp-server';
import {
  acceptedContent,
  fromJsonSchema,
  inputRequired,
  type McpServer,
  modernOverStdio,
  startModernServer,
} from '@hopwise/testkit/modern-server';
import { autoClose, deferred, failureOf, fakeClock, never, textOf } from '@hopwise/testkit/test-utils';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { describe, expect, test, vi } from 'vitest';
import {
  all,
  connect,
  forgetting,
  intercept,
  json,
  methodsOf,
  openStream,
  sent,
  serve,
  until,
  withResult,
} from './support.ts';

const text = (value: string) => ({ content: [{ type: 'text' as const, text: value }] });

describe('finding the protocol', () => {
  test.for([401, 403, 500])('does not hide a %i behind a fallback', async (status) => {
    const server = await serve({ guard: (_, response) => response.writeHead(status).end() });
    expect(await failureOf(connect({ url: server.url }).listTools())).toMatchObject({ code: 'HTTP_ERROR', status });
    expect(methodsOf(server)).toEqual(['initialize']);
  });

  test('reports the first refusal, and the fallback beside it', async () => {
    const server = await serve({
      guard: ({ method }, response) => response.writeHead(method === 'POST' ? 400 : 405).end('No tenant'),
    });
    const error = await failureOf(connect({ url: server.url }).listTools());
    expect(error).toMatchObject({
      status: 400,
      serverText: 'No tenant',
      problem: expect.stringMatching(/400.*HTTP\+SSE.*405/),
    });
    expect(methodsOf(server)).toEqual(['initialize', 'server/discover', 'GET']);
  });

  test('reports a credential that the fallback lacks', async () => {
    const server = await serve({
      guard: ({ method }, response) => response.writeHead(method === 'POST' ? 405 : 401).end(),
    });
    expect(await failureOf(connect({ url: server.url }).listTools())).toMatchObject({ status: 401 });
  });

  test('is skipped when the protocol is pinned', async () => {
    const server = await serve({ guard: (_, response) => response.writeHead(404).end() });
    for (const protocol of ['streamable-http', 'sse', '2026-07-28'] as const) {
      expect(await failureOf(connect({ url: server.url, protocol }).listTools())).toMatchObject({ status: 404 });
    }
    expect(methodsOf(server)).toEqual(['initialize', 'GET', 'server/discover']);
  });
});

describe('HTTP+SSE', () => {
  async function serveSse(guard?: Guard) {
    const transports: SSEServerTransport[] = [];
    const onlySse: Guard = async ({ method, path, message, headers }, response) => {
      if (method === 'GET') {
        transports.push(new SSEServerTransport('/messages', response));
        const header = (_: unknown, context: any) => String(context.headers['x-user']);
        await createSdkServer({ header, hang: never }).connect(transports[transports.length - 1]);
      } else {
        const transport = transports.find(({ sessionId }) => path.endsWith(sessionId));
        if (transport) await transport.handlePostMessage({ headers } as any, response, message);
        else response.writeHead(404).end();
      }
    };
    return { ...(await serve({ guard: guard ? all(guard, onlySse) : onlySse })), transports };
  }

  test('on a shared session sends each call as its caller, and keeps the stream when its starter leaves', async () => {
    const server = await serveSse();
    const user = new AsyncLocalStorage<string>();
    const connection = connect({
      url: server.url,
      headers: () => ({ 'x-user': user.getStore() }),
      identity: () => undefined,
    });
    const controller = new AbortController();
    const starter = user.run('ann', () => failureOf(connection.callTool('hang', {}, { signal: controller.signal })));
    await until(() => expect(sent(server, 'tools/call')).toHaveLength(1));
    controller.abort();
    await starter;
    expect(textOf(await user.run('bob', () => connection.callTool('header')))).toBe('bob');
    await until(() =>
      expect(sent(server, 'notifications/cancelled')).toMatchObject([{ headers: { 'x-user': 'ann' } }]),
    );
    expect(server.transports).toHaveLength(1);
  });

  test('takes a new stream for a new session, with a handshake of its own', async () => {
    const server = await serveSse();
    const connection = connect({ url: server.url, protocol: 'sse' });
    const running = failureOf(connection.callTool('hang'));
    await until(() => expect(sent(server, 'tools/call')).toHaveLength(1));
    await server.transports[0].close();
    expect(await running).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    await connection.callTool('header');
    const session = ['GET', 'initialize', 'notifications/initialized', 'tools/call'];
    expect(methodsOf(server)).toEqual([...session, ...session]);
  });

  test('never sends a call on both an ended session and its replacement', async () => {
    const server = await serveSse();
    const [held, release] = [deferred(), deferred()];
    const holdCalls =
      (next: Next): Next =>
      async (url, init) => {
        if ((init?.body as string)?.includes('tools/call')) {
          held.resolve();
          await release.promise;
        }
        return next(url, init);
      };
    const lost = deferred();
    const connection = connect({
      url: server.url,
      middleware: [holdCalls],
      onEvent: ({ type }) => type === 'session-lost' && lost.resolve(),
    });
    const call = failureOf(connection.callTool('header'));
    await held.promise;
    await server.transports[0].close();
    await lost.promise;
    expect(await call).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    release.resolve();
    await connection.listTools();
    expect(sent(server, 'tools/call').length).toBeLessThan(2);
  });

  test('replays a call that a lost session refused', async () => {
    const server = await serveSse(forgetting((response) => response.writeHead(404).end()));
    await connect({ url: server.url, protocol: 'sse' }).callTool('header');
    expect(server.transports).toHaveLength(2);
  });

  test('gives up on a stream that names no endpoint, long before the deadline', async () => {
    const silent: Next = async () =>
      new Response(new ReadableStream(), { headers: { 'content-type': 'text/event-stream' } });
    const connection = connect({ url: (await serve()).url, protocol: 'sse', fetch: silent });
    fakeClock();
    const failure = failureOf(connection.connect());
    await vi.advanceTimersByTimeAsync(60_000);
    expect(await failure).toMatchObject({ code: 'PROTOCOL_ERROR' });
  });

  test('refuses an endpoint on another origin', async () => {
    const other = autoClose(await listenAndRecord((_, response) => response.end()));
    const guard = intercept('GET', (response) =>
      openStream(response).write(`event: endpoint\ndata: ${other.origin}\n\n`),
    );
    const call = connect({ url: (await serve({ guard })).url, protocol: 'sse' }).listTools();
    expect(await failureOf(call)).toMatchObject({ code: 'PROTOCOL_ERROR' });
    expect(other.received).toEqual([]);
  });
});

describe('revision 2026-07-28', () => {
  const REGION = { type: 'object', properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } } as const;
  const SURE = { type: 'object', properties: { sure: { type: 'boolean', default: true } } } as const;

  async function serveModern(options: { guard?: Guard; legacy?: 'stateless' } = {}) {
    const runs: string[] = [];
    const aborted = deferred();
    function setUp(server: McpServer) {
      server.registerTool('locate', { inputSchema: fromJsonSchema<any>(REGION) }, ({ region }) => {
        runs.push('locate');
        return text(region);
      });
      server.registerTool('confirm', {}, ({ mcpReq }) => {
        const answer = acceptedContent(mcpReq.inputResponses, 'check');
        runs.push(answer ? 'confirmed' : 'asked');
        const check = inputRequired.elicit({ message: 'Sure?', requestedSchema: SURE });
        return answer ? text(JSON.stringify(answer)) : inputRequired({ inputRequests: { check } });
      });
      server.registerTool('hang', {}, async ({ mcpReq }) => {
        mcpReq.signal.addEventListener('abort', () => aborted.resolve());
        const progressToken = mcpReq._meta?.progressToken as number;
        await mcpReq.notify({ method: 'notifications/progress', params: { progressToken, progress: 1 } });
        return never();
      });
      server.registerResource('snow', 'test://snow', { cacheHint: { ttlMs: 60_000 } }, (uri) => ({
        contents: [{ uri: uri.href, text: 'white' }],
      }));
      server.registerPrompt('grüße', {}, () => ({ messages: [] }));
    }
    return { ...autoClose(await startModernServer({ setUp, ...options })), runs, aborted: aborted.promise };
  }

  test('is found by default, and caches nothing', async () => {
    const server = await serveModern();
    const events: ConnectionEvent[] = [];
    const connection = connect({ url: server.url, headers: { 'x-key': 'k' }, onEvent: (each) => events.push(each) });
    expect(await connection.connect()).toMatchObject({
      protocol: '2026-07-28',
      protocolVersion: '2026-07-28',
      serverInfo: { name: 'modern' },
    });
    expect((await connection.listTools()).tools).toHaveLength(3);
    expect(textOf(await connection.callTool('locate', { region: 'süd' }))).toBe('süd');
    expect(await connection.getPrompt('grüße')).toMatchObject({ messages: [] });
    await connection.readResource('test://snow');
    await connection.readResource('test://snow');
    await connection.close();

    expect(methodsOf(server).join(' ')).toBe(
      'initialize server/discover tools/list tools/call prompts/get resources/read resources/read',
    );
    expect(server.requests.every(({ headers }) => headers['x-key'] === 'k')).toBe(true);
    expect(events.map(({ type }) => type).filter((type) => type !== 'call')).toEqual(['fallback', 'connected']);
  });

  test('costs a server that speaks both no extra round trip', async () => {
    const server = await serveModern({ legacy: 'stateless' });
    expect(await connect({ url: server.url }).connect()).toMatchObject({ protocol: 'streamable-http' });
    expect(methodsOf(server)).toEqual(['initialize', 'notifications/initialized']);
  });

  test('is moved to when a server drops the older revisions', async () => {
    const old = await serve({ sessions: false });
    const upgraded = await serveModern();
    let { url } = old;
    const connection = connect({ url, fetch: (_, init) => fetch(url, init) });
    await connection.connect();
    url = upgraded.url;
    expect(textOf(await connection.callTool('locate', { region: 'west' }))).toBe('west');
    expect(upgraded.runs).toEqual(['locate']);
  });

  test('learns which arguments go in headers, for a tool that was never listed', async () => {
    const server = await serveModern();
    await connect({ url: server.url }).callTool('locate', { region: 'west' });
    expect(sent(server, 'tools/call').map(({ headers }) => headers['mcp-param-region'])).toEqual([undefined, 'west']);
    expect(server.runs).toEqual(['locate']);
  });

  test('pages and normalizes a list, and silently leaves out a tool with an illegal header', async () => {
    const warn = vi.spyOn(console, 'warn');
    const illegal = { type: 'object', properties: { a: { type: 'string', 'x-mcp-header': 'A B' } } };
    const guard = intercept('tools/list', (response, request) => {
      const page = request.body.includes('cursor')
        ? { tools: [{ name: 'second', inputSchema: null, annotations: null }] }
        : { tools: [{ name: 'first' }, { name: 'illegal', inputSchema: illegal }], nextCursor: 'more' };
      withResult({ ...page, ttlMs: 0, cacheScope: 'private' })(response, request);
    });
    const { url } = await serveModern({ guard });
    const onEvent = vi.fn();
    expect((await connect({ url, onEvent }).listTools()).tools.map(({ name }) => name)).toEqual(['first', 'second']);
    expect(onEvent).toHaveBeenCalledWith(expect.objectContaining({ type: 'tool-left-out', tool: 'illegal' }));
    expect(await failureOf(connect({ url, maxPages: 1 }).listTools())).toMatchObject({ code: 'LIMIT_EXCEEDED' });
    expect(warn).not.toHaveBeenCalled();
  });

  test('sends a Date in a header as it stands in the body', async () => {
    const connection = connect({ url: (await serveModern()).url });
    expect(textOf(await connection.callTool('locate', { region: new Date(0) }))).toBe('1970-01-01T00:00:00.000Z');
  });

  test('answers questions in rounds, and a replay repeats only the round that was refused', async () => {
    let refusals = 1;
    const server = await serveModern({
      guard: ({ body }, response) =>
        body.includes('inputResponses') && refusals-- > 0 && response.writeHead(429, { 'retry-after': '0' }).end(),
    });
    const onElicit = vi.fn(() => ({ action: 'accept' as const }));
    expect(textOf(await connect({ url: server.url, onElicit }).callTool('confirm'))).toBe('{"sure":true}');
    expect([server.runs, onElicit.mock.calls.length, refusals]).toEqual([['asked', 'confirmed'], 1, -1]);
  });

  test('gives up on a server that never stops asking', async () => {
    const inputRequests = { check: { method: 'elicitation/create', params: { message: '?', requestedSchema: SURE } } };
    const { url } = await serveModern({
      guard: intercept('tools/call', withResult({ resultType: 'input_required', inputRequests })),
    });
    const call = connect({ url, onElicit: () => ({ action: 'decline' }) }).callTool('confirm');
    expect(await failureOf(call)).toMatchObject({ code: 'LIMIT_EXCEEDED' });
  });

  test('does not send a call again for a round with no question and no state', async () => {
    const guard = intercept('tools/call', withResult({ resultType: 'input_required', inputRequests: {} }));
    const server = autoClose(await startModernServer({ setUp() {}, guard }));
    const error = await failureOf(connect({ url: server.url }).callTool('pay'));
    expect(error).toMatchObject({ code: 'PROTOCOL_ERROR', message: expect.stringContaining('asks for input') });
    expect(sent(server, 'tools/call')).toHaveLength(1);
  });

  test('cancels by hanging up', async () => {
    const server = await serveModern();
    const connection = connect({ url: server.url });
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort('enough') };
    expect(await failureOf(connection.callTool('hang', {}, options))).toBe('enough');
    await server.aborted;
    await connection.close();
    expect(methodsOf(server).at(-1)).toBe('tools/call');
  });

  test.for<[string, (response: ServerResponse) => unknown]>([
    ['a stream that ends', (response) => openStream(response).end('id: 1\ndata:\n\n')],
    ['a 502', (response) => response.writeHead(502).end()],
  ])('sends a tool call once after %s', async ([, cut]) => {
    const server = await serveModern({ guard: intercept('tools/call', cut) });
    expect(await failureOf(connect({ url: server.url }).callTool('hang'))).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    expect(methodsOf(server).slice(2)).toEqual(['tools/call']);
  });

  test('gives the same error class, from the handshake too', async () => {
    const error = { code: -32006, message: 'Consent', data: { for: 'crm' } };
    const guard = intercept(
      'server/discover',
      (response, { message }) => json(response, { id: message?.id, error }),
      1,
    );
    const connection = connect({ url: (await serveModern({ guard })).url });
    const errors = [
      await failureOf(connection.connect()),
      await failureOf(connection.callTool('missing')),
      await failureOf(connection.request('acme/missing')),
      await failureOf(connection.request('ping')),
    ];
    expect(errors).toMatchObject([
      { code: -32006, data: error.data },
      { code: -32602 },
      { code: -32601 },
      { code: -32601 },
    ]);
    expect(errors.every((each) => each instanceof McpError)).toBe(true);
  });

  test('subscribes to changes for onNotification, again after a cut', async () => {
    const server = await serveModern({ guard: intercept('subscriptions/listen', (response) => response.destroy(), 1) });
    const onNotification = vi.fn();
    await connect({ url: server.url, onNotification }).connect();
    await until(() => {
      server.notify.toolsChanged();
      expect(onNotification.mock.calls[0]).toMatchObject([{ method: 'notifications/tools/list_changed' }]);
    });
    expect(methodsOf(server).slice(2)).toEqual(['subscriptions/listen', 'subscriptions/listen']);
  });

  test('is found over stdio too', async () => {
    const connection = connect({ transport: () => new StdioClientTransport(modernOverStdio) });
    expect(textOf(await connection.callTool('hello'))).toBe('Hello');
    expect(await connection.connect()).toMatchObject({ protocol: '2026-07-28' });
  });
});

test('an HTTP+SSE stream that ends with its endpoint event fails the handshake', async () => {
  const guard = all(
    intercept('GET', (response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end('event: endpoint\ndata: /mcp\n\n'),
    ),
    intercept('initialize', (response) => response.writeHead(202).end()),
  );
  const connection = connect({ url: (await serve({ guard })).url, protocol: 'sse', maxReplays: 0 });
  expect(await failureOf(connection.connect())).toMatchObject({ code: 'UNREACHABLE' });
});
