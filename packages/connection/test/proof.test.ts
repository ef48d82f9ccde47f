// A tool call is sent again only on the MCP server's own proof that it did not run.
import type { ServerResponse } from 'node:http';
import { McpError } from '@hopwise/connection';
import { HopwiseError, type Next } from '@hopwise/core';
import { type HopwiseInit, USER_INTERACTION } from '@hopwise/core/internal/http';
import { followRedirects } from '@hopwise/redirects';
import { listenAndRecord } from '@hopwise/testkit/http';
import type { McpReceived } from '@hopwise/testkit/mcp-server';
import { startModernServer } from '@hopwise/testkit/modern-server';
import { autoClose, deferred, failureOf, fakeClock, printed, textOf } from '@hopwise/testkit/test-utils';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import {
  all,
  connect,
  DONE,
  event,
  forgetting,
  intercept,
  json,
  openStream,
  sent,
  serve,
  status,
  until,
} from './support.ts';

const HTML = { 'content-type': 'text/html' };
const NGINX_404 =
  '<html>\r\n<head><title>404 Not Found</title></head>\r\n<body><center>nginx</center></body>\r\n</html>';
const rpcError =
  (code: number, message: string, statusCode: number) => (response: ServerResponse, request: McpReceived) =>
    json(response, { id: request.message?.id, error: { code, message } }, statusCode);

describe("a gateway's 404 after the work", () => {
  test('leaves the outcome unknown, and the session as it was', async () => {
    const server = await serve({ guard: intercept('tools/call', status(404, HTML, NGINX_404), 1) });
    const connection = connect({ url: server.url });
    expect(await failureOf(connection.callTool('pay'))).toMatchObject({ code: 'OUTCOME_UNKNOWN', status: 404 });
    await connection.callTool('echo');
    expect([sent(server, 'tools/call').length, server.handshakes.length]).toEqual([2, 1]);
  });

  test('is no proof though every request gets it, but the session is replaced', async () => {
    const server = await serve({ guard: forgetting(status(404, HTML, NGINX_404)) });
    const connection = connect({ url: server.url });
    expect(await failureOf(connection.callTool('pay'))).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    expect(sent(server, 'tools/call')).toHaveLength(1);
    await connection.callTool('echo');
  });
});

describe("a tool's own error", () => {
  test.for([
    [404, 'Checkout session cs_1 not found'],
    [404, 'Session not found'],
    [400, 'That is not in your possession'],
    [429, 'The bank is busy'],
    [401, 'The bank rejected the card'],
    [403, 'The account is frozen'],
  ] as const)('under HTTP %i is the answer: %s', async ([code, message]) => {
    const server = await serve({ guard: intercept('tools/call', rpcError(-32000, message, code)) });
    const error = await failureOf(connect({ url: server.url, headers: () => ({}) }).callTool('pay'));
    expect([error instanceof McpError, error.message]).toEqual([true, expect.stringContaining(message)]);
    expect([sent(server, 'tools/call').length, server.handshakes.length]).toEqual([1, 1]);
  });

  test('that echoes the id beside a challenge is the credential being rejected', async () => {
    const guard = intercept(
      'tools/call',
      (response, request) =>
        rpcError(-32001, 'Expired', 401)(response.setHeader('www-authenticate', 'Bearer'), request),
      1,
    );
    const server = await serve({ guard });
    await connect({ url: server.url, headers: () => ({}) }).callTool('echo');
    expect(server.executions).toHaveLength(1);
  });
});

test.for<[string, (response: ServerResponse, id: unknown) => unknown, string]>([
  [
    'large',
    (response, id) =>
      json(response, { id, result: { content: [{ type: 'text', text: 'done' }], padding: 'x'.repeat(2 ** 21) } }, 401),
    'done',
  ],
  [
    'in a stream',
    (response, id) => response.writeHead(401, { 'content-type': 'text/event-stream' }).end(event({ id, result: DONE })),
    'done',
  ],
  ['cut short', (response) => response.writeHead(401).write('{"js', () => response.destroy()), 'OUTCOME_UNKNOWN'],
])('a result under 401 that is %s is not taken for a rejection', async ([, answer, outcome]) => {
  const server = await serve({
    guard: intercept('tools/call', (response, { message }) => answer(response, message?.id)),
  });
  const call = connect({ url: server.url, headers: () => ({}) }).callTool('pay');
  expect(await call.then(textOf, ({ code }) => code)).toBe(outcome);
  expect(sent(server, 'tools/call')).toHaveLength(1);
});

describe('a lost session', () => {
  let requests = 0;
  test.for<[string, (response: ServerResponse, request: McpReceived) => unknown]>([
    [
      'a restarted TypeScript server',
      (response) =>
        json(response, { id: null, error: { code: -32000, message: 'Bad Request: Server not initialized' } }, 400),
    ],
    ['Express', status(404, HTML, 'Session not found')],
    ['an empty 404', status(404)],
    ['an error under HTTP 200', rpcError(-32000, 'Invalid session', 200)],
    ['a 401', status(401, {}, 'Unknown session')],
    [
      'a body with a trace id',
      (response) => status(404, {}, `{"message":"No such session","trace":"a${++requests}f"}`)(response),
    ],
  ])('heals when it is reported by %s', async ([, answer]) => {
    const server = await serve({ guard: forgetting(answer) });
    expect(textOf(await connect({ url: server.url }).callTool('echo', { text: 'once' }))).toBe('once');
    expect([server.executions.length, server.handshakes.length]).toEqual([1, 2]);
  });

  test('is asked of isSessionLost under HTTP 200 too', async () => {
    const server = await serve({ guard: forgetting(rpcError(7, 'Start over', 200)) });
    await connect({ url: server.url, isSessionLost: ({ body }) => body.includes('Start over') }).callTool('echo');
    expect(server.handshakes).toHaveLength(2);
  });

  test.for<[string, (response: ServerResponse, request: McpReceived) => unknown]>([
    ['a 500', status(500, {}, 'Session not found')],
    ['words that a running call is also told', rpcError(-32000, 'Session closed', 200)],
    [
      'an error that follows progress',
      (response, { message }) =>
        openStream(response).end(
          event({ method: 'notifications/message' }) +
            event({ id: message?.id, error: { code: 1, message: 'Session not found' } }),
        ),
    ],
  ])('is replaced, and its call is not replayed, when it is reported by %s', async ([, answer]) => {
    const server = await serve({ guard: forgetting(answer) });
    const connection = connect({ url: server.url });
    await failureOf(connection.callTool('pay'));
    expect(sent(server, 'tools/call')).toHaveLength(1);
    await connection.callTool('echo');
  });

  test('that middleware reports on a resume does not clear the call', async () => {
    const server = await serve({
      guard: intercept('tools/call', (response) => openStream(response).end('id: 1\ndata:\n\n')),
    });
    const loggedOut =
      (next: Next): Next =>
      async (url, init) =>
        sent(server, 'tools/call').length === 1 &&
        server.handshakes.length === 1 &&
        'mcp-session-id' in (init?.headers ?? {})
          ? new Response('Session not found', { status: 404 })
          : next(url, init);
    const call = connect({ url: server.url, middleware: [loggedOut] }).callTool('pay');
    expect(await failureOf(call)).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    expect(sent(server, 'tools/call')).toHaveLength(1);
  });
});

describe.for(['streamable-http', '2026-07-28'] as const)('whatever the reply (%s)', (protocol) => {
  const words = fc.constantFrom(
    'Session not found',
    'Checkout session cs_1 not found',
    'Server not initialized',
    'Unauthorized',
    'Not Found',
    '',
  );
  const code = fc.constantFrom(-32000, -32001, -32020, -32022, -32600, -32603, 429);
  const body = fc.oneof(
    fc.record({ kind: fc.constant('text'), text: fc.oneof(words, fc.constant(NGINX_404)) }),
    fc.record({ kind: fc.constantFrom('error', 'error with no id'), text: words, code }),
    fc.record({ kind: fc.constantFrom('result', 'result with no id', 'result with NaN', 'result in a stream') }),
  );
  const reply = fc.record({
    status: fc.oneof(
      fc.constantFrom(200, 202, 400, 401, 404, 429),
      fc.constantFrom(403, 408, 409, 410, 422, 500, 502, 503, 504),
    ),
    type: fc.constantFrom('application/json', 'text/event-stream', 'text/html', 'text/plain', undefined),
    body,
    hasRun: fc.boolean(),
    losesSession: fc.boolean(),
  });

  function render({ kind, text, code }: any, id: unknown): string {
    if (kind === 'text') return text;
    const content = kind.startsWith('error') ? { error: { code, message: text } } : { result: { ...DONE, mean: 0 } };
    const message = JSON.stringify({ jsonrpc: '2.0', id: kind.endsWith('no id') ? null : id, ...content });
    return kind.endsWith('stream')
      ? `data: ${message}\n\n`
      : kind.endsWith('NaN')
        ? message.replace('"mean":0', '"mean":NaN')
        : message;
  }

  /** What no client can tell from a rejection: a plain 401 or 429, or the session layer's exact words as it dies. */
  function isUndetectable({ status, body, losesSession }: any): boolean {
    const isPlain = body.kind === 'text' || body.kind === 'error with no id';
    return (
      (isPlain && (status === 401 || status === 429)) ||
      (losesSession && status === 404 && body.text === 'Session not found')
    );
  }

  test('a tool runs at most once', {
    timeout: 120_000,
  }, async () => {
    let next: any;
    let runs = 0;
    const guard = intercept('tools/call', (response, { message }) => {
      const planned = next;
      next = undefined;
      if (!planned || planned.hasRun) runs++;
      if (!planned) return json(response, { id: message?.id, result: DONE });
      if (planned.losesSession && 'loseSessions' in server) server.loseSessions();
      const headers = { 'retry-after': '0', ...(planned.type && { 'content-type': planned.type }) };
      return response.writeHead(planned.status, headers).end(render(planned.body, message?.id));
    });
    const setUp = (mcp: any) => mcp.registerTool('pay', {}, () => DONE);
    const server =
      protocol === '2026-07-28' ? autoClose(await startModernServer({ guard, setUp })) : await serve({ guard });
    const connection = connect({ url: server.url, protocol, headers: () => ({}), listen: false });

    const property = fc.asyncProperty(reply, async (planned) => {
      fc.pre(!(planned.hasRun && isUndetectable(planned)));
      await connection.listTools();
      [next, runs] = [planned, 0];
      const error = await connection.callTool('pay').then(
        () => undefined,
        (thrown) => thrown,
      );
      expect(runs).toBeLessThanOrEqual(1);
      expect(error === undefined || error instanceof McpError || error instanceof HopwiseError).toBe(true);
      if (error?.code === 'HTTP_ERROR') expect([400, 401, 403, 410, 422, 429]).toContain(error.status);
    });
    await fc.assert(property, { seed: 1, numRuns: 400, endOnFailure: true });
  });
});

describe.for<[string, (init: any) => RequestInit]>([
  [
    'every standard field',
    ({ method, headers, body, signal }) => ({ method, headers: new Headers(headers), body, signal }),
  ],
  ['another body and no signal', ({ method, headers, body }) => ({ method, headers, body: body && ` ${body}` })],
])('under middleware that builds a new init with %s', ([, rebuild]) => {
  const rebuilds =
    (next: Next): Next =>
    (url, init) =>
      next(url, rebuild(init));

  test('a cut call has an unknown outcome, and an echoed key is redacted', async () => {
    const guard = all(
      intercept('tools/call', (response) => response.destroy()),
      intercept('prompts/list', (response, { headers }) =>
        status(403, {}, `Bad key ${String(headers['x-key'])}`)(response),
      ),
    );
    const connection = connect({
      url: (await serve({ guard })).url,
      middleware: [rebuilds],
      headers: { 'x-key': 'hunter2-key' },
    });
    const errors = await Promise.all([connection.callTool('pay'), connection.callTool('pay')].map(failureOf));
    expect(errors).toMatchObject(Array(2).fill({ code: 'OUTCOME_UNKNOWN' }));
    expect(await failureOf(connection.listPrompts())).toMatchObject({ serverText: 'Bad key [redacted]' });
  });

  test("a call's headers stay with their origin, a login can still wait, and an abort frees the socket", async () => {
    const hungUp = deferred();
    const other = autoClose(await listenAndRecord((_, response) => response.once('close', hungUp.resolve)));
    const server = await serve({ guard: intercept('tools/call', status(307, { location: other.origin })) });
    let canWait: unknown;
    const login =
      (next: Next): Next =>
      (url, init?: HopwiseInit) => {
        canWait = init?.[USER_INTERACTION];
        return next(url, init);
      };
    const controller = new AbortController();
    const options = { headers: { 'x-call': 'hunter2' }, signal: controller.signal };
    const call = failureOf(
      connect({
        url: server.url,
        middleware: [followRedirects({ crossOrigin: true }), rebuilds, login],
        headers: {},
      }).callTool('pay', {}, options),
    );
    await until(() => expect(other.received).toHaveLength(1));
    expect(canWait).toBeTypeOf('function');
    controller.abort();
    await Promise.all([call, hungUp.promise]);
    expect(printed(other.received)).not.toMatch(/hunter2|mcp-session-id/);
  });
});

describe('a server that was reached before, and is down', () => {
  test('is waited for, past maxReplays', async () => {
    const first = await serve();
    let replays = 0;
    const onEvent = ({ type }: any) => type === 'replay' && ++replays === 3 && serve({ port: first.port });
    const connection = connect({ url: first.url, maxReplays: 1, onEvent });
    await connection.connect();
    await first.close();
    // Lets fetch see that its idle socket was closed.
    await new Promise((resolve) => setTimeout(resolve, 50));
    expect(textOf(await connection.callTool('echo', { text: 'back' }))).toBe('back');
  });

  test('is given up on after half a minute', async () => {
    const refused = new TypeError('fetch failed', {
      cause: Object.assign(new Error('Refused'), { code: 'ECONNREFUSED' }),
    });
    let isDown = false;
    const connection = connect({
      url: (await serve()).url,
      listen: false,
      fetch: (url, init) => (isDown ? Promise.reject(refused) : fetch(url, init)),
    });
    await connection.connect();
    isDown = true;
    fakeClock();
    const settled = vi.fn();
    const start = performance.now();
    connection.callTool('pay').catch(settled);
    while (settled.mock.calls.length === 0) await vi.advanceTimersByTimeAsync(100);
    expect(settled.mock.calls).toMatchObject([[{ code: 'UNREACHABLE' }]]);
    expect(performance.now() - start).toBeGreaterThanOrEqual(30_000);
  });
});
