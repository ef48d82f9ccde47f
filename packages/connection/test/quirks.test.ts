// Servers, gateways and proxies that depart from the specification.
import type { ServerResponse } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { McpConnection } from '@hopwise/connection';
import { listenAndRecord } from '@hopwise/testkit/http';
import type { Guard } from '@hopwise/testkit/mcp-server';
import { startModernServer } from '@hopwise/testkit/modern-server';
import { forward } from '@hopwise/testkit/proxies';
import { autoClose, failureOf, printed, textOf } from '@hopwise/testkit/test-utils';
import { ProxyAgent, fetch as undiciFetch } from 'undici';
import { describe, expect, onTestFinished, test } from 'vitest';
import { all, connect, DONE, intercept, json, openStream, sent, serve, status, withResult } from './support.ts';

const offered = (server: any) => sent(server, 'initialize').map(({ message }) => message?.params?.protocolVersion);

describe('a handshake', () => {
  const only =
    (version: string, reject: (response: ServerResponse, id: unknown) => unknown): Guard =>
    ({ message }, response) =>
      message?.method === 'initialize' && message.params?.protocolVersion !== version && reject(response, message.id);

  test('steps down to the revision that an error names', async () => {
    const error = { code: -32602, message: 'Unsupported protocol version', data: { supported: ['2024-11-05'] } };
    const server = await serve({ guard: only('2024-11-05', (response, id) => json(response, { id, error })) });
    expect(await connect({ url: server.url }).connect()).toMatchObject({ protocolVersion: '2024-11-05' });
    expect(offered(server)).toEqual(['2025-11-25', '2024-11-05']);
  });

  test('steps down one revision at a time when none is named', async () => {
    const server = await serve({ guard: only('2025-03-26', status(400, {}, 'Invalid protocol version')) });
    await connect({ url: server.url }).callTool('echo');
    expect(offered(server)).toEqual(['2025-11-25', '2025-06-18', '2025-03-26']);
  });

  test('takes a serverInfo with no version', async () => {
    const handshake = { protocolVersion: '2025-06-18', capabilities: {}, serverInfo: { name: 'old' } };
    const guard = all(
      intercept('initialize', withResult(handshake)),
      intercept('notifications/initialized', status(202)),
    );
    expect((await connect({ url: (await serve({ guard })).url }).connect()).serverInfo).toEqual({
      name: 'old',
      version: '',
    });
  });

  test.for([
    [{ form: {} }, {}],
    [
      { form: {}, url: {} },
      { form: {}, url: {} },
    ],
  ])('declares elicitation %j as %j', async ([elicitation, declared]) => {
    const server = await serve();
    await connect({ url: server.url, capabilities: { elicitation } }).connect();
    expect(server.handshakes[0].message?.params?.capabilities).toEqual({ elicitation: declared });
  });

  test('falls back when the POST is answered with an HTTP+SSE stream', async () => {
    let stream!: ServerResponse;
    const guard: Guard = ({ path, message }, response) => {
      if (path === '/mcp') return (stream = openStream(response)).write('event: endpoint\ndata: /messages\n\n');
      const result = { protocolVersion: '2024-11-05', capabilities: {}, serverInfo: { name: 'sse', version: '1' } };
      stream.write(`data: ${JSON.stringify({ jsonrpc: '2.0', id: message?.id, result })}\n\n`);
      return status(202)(response);
    };
    expect(await connect({ url: (await serve({ guard })).url }).connect()).toMatchObject({ protocol: 'sse' });
  });
});

test('a progress token is a string', async () => {
  const server = await serve();
  await connect({ url: server.url }).callTool('echo');
  expect(sent(server, 'tools/call')[0].message?.params?._meta).toEqual({ progressToken: expect.any(String) });
});

test('under revision 2026-07-28, an empty cursor is a cursor, and a page needs no ttlMs', async () => {
  const guard = intercept('tools/list', (response, request) => {
    const isSecond = request.message?.params?.cursor === '';
    withResult(isSecond ? { tools: [{ name: 'b' }] } : { tools: [{ name: 'a' }], nextCursor: '' })(response, request);
  });
  const { url } = autoClose(await startModernServer({ guard, setUp() {} }));
  expect((await connect({ url }).listTools()).tools).toMatchObject([{ name: 'a' }, { name: 'b' }]);
});

describe('a body that does not match its headers', () => {
  const ERROR = (id: unknown) => JSON.stringify({ jsonrpc: '2.0', id, error: { code: 7, message: 'No stock' } });
  const answering = async (answer: (response: ServerResponse, id: unknown) => unknown) => {
    const { url } = await serve({
      guard: intercept('prompts/list', (response, { message }) => answer(response, message?.id)),
    });
    return failureOf(connect({ url }).listPrompts());
  };

  test.for([{}, { 'content-type': 'application/json, application/json' }])(
    'is read as JSON under %j',
    async (headers) => {
      expect(await answering((response, id) => status(200, headers, ERROR(id))(response))).toMatchObject({ code: 7 });
    },
  );

  test.for([
    [{ 'content-type': 'text/event-stream' }, 'JSON that is labelled as an event stream', 'No stock'],
    [{ 'content-type': 'text/plain' }, 'the content type "text/plain"', 'No stock'],
    [
      { 'content-type': 'application/json', 'content-encoding': 'gzip' },
      'does not match its Content-Encoding',
      undefined,
    ],
  ] as const)('is named under %j', async ([headers, named, serverText]) => {
    const error = await answering((response, id) => status(200, headers, ERROR(id))(response));
    expect([error.code, error.problem, error.serverText, error.option]).toEqual([
      'PROTOCOL_ERROR',
      expect.stringContaining(named),
      serverText,
      undefined,
    ]);
  });

  test('is named when a header is malformed', async () => {
    const error = await answering((response) => response.socket?.end('HTTP/1.1 200 OK\r\nbad@header: x\r\n\r\n'));
    expect(error).toMatchObject({ code: 'PROTOCOL_ERROR', problem: expect.stringContaining('malformed HTTP header') });
  });
});

describe('an error names the step and the cause', () => {
  const PAGE = '<!DOCTYPE html><title>Just a moment...</title>';
  test.for([
    ['prompts/list', status(202), /prompts\/list with HTTP 202 and no answer/],
    ['notifications/initialized', status(500), /notifications\/initialized with HTTP 500/],
    ['initialize', status(403, { 'content-type': 'text/html' }, PAGE), /CDN's challenge page.*bot protection/],
  ] as const)('when %s fails', async ([method, answer, named]) => {
    const { url } = await serve({ guard: intercept(method, answer) });
    expect((await failureOf(connect({ url }).listPrompts())).message).toMatch(named);
  });

  test('when a URL holds a password', async () => {
    const error = await failureOf((async () => new McpConnection({ url: 'https://ann:hunter2@example.com/mcp' }))());
    expect(error).toMatchObject({ code: 'CONFIG_INVALID', advice: expect.stringContaining('Authorization: Basic') });
    expect(printed(error)).not.toContain('hunter2');
  });
});

describe('a tool call that never got through is UNREACHABLE', () => {
  /** Calls a tool on a live session, through `send`. */
  async function callThrough(send: (url: string | URL, init: any) => Promise<any>) {
    const fetchCalls = (url: string | URL, init: any) => (init.body?.includes('tools/call') ? send : fetch)(url, init);
    return failureOf(connect({ url: (await serve()).url, fetch: fetchCalls, maxReplays: 0 }).callTool('pay'));
  }

  test.for(['resetAndDestroy', 'end'] as const)('when the TLS handshake is cut by %s', async (how) => {
    const server = createServer((socket) => socket.once('data', () => socket[how]())).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    const error = await callThrough((_, init) =>
      fetch(`https://127.0.0.1:${(server.address() as AddressInfo).port}`, init),
    );
    expect(error).toMatchObject({ code: 'UNREACHABLE', cause: { code: 'ECONNRESET' } });
  });

  test('when a proxy says 407, to the request or to its tunnel', async () => {
    const proxy = createServer((socket) =>
      socket.once('data', () => socket.end('HTTP/1.1 407 Proxy Authentication Required\r\ncontent-length: 0\r\n\r\n')),
    ).listen(0, '127.0.0.1');
    onTestFinished(() => void proxy.close());
    const uri = () => `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const errors = [
      await callThrough((_, init) => fetch(uri(), init)),
      await callThrough((url, init) =>
        undiciFetch(url, { ...init, dispatcher: new ProxyAgent({ uri: uri(), proxyTunnel: true }) }),
      ),
    ];
    expect(errors).toMatchObject(
      Array(2).fill({ code: 'UNREACHABLE', message: expect.stringMatching(/407.*wants credentials/) }),
    );
  });
});

describe('affinity cookies', () => {
  test('keep a session on its replica, beside the cookie that the user sends, and no other is kept', async () => {
    const replicas = [await serve(), await serve()];
    let turn = 0;
    const balancer = autoClose(
      await listenAndRecord((request, response) => {
        const replica = Number(/AWSALB=(\d)/.exec(request.headers.cookie ?? '')?.[1] ?? turn++ % 2);
        response.setHeader('set-cookie', [`AWSALB=${replica}; Path=/`, 'login=ann; HttpOnly']);
        return forward(request, response, replicas[replica].origin);
      }),
    );
    const connection = connect({ url: `${balancer.origin}/mcp`, headers: { cookie: 'mine=1' } });
    for (let call = 0; call < 3; call++) {
      expect(textOf(await connection.callTool('header', { name: 'cookie' }))).toBe('mine=1; AWSALB=0');
    }
    replicas[0].loseSessions();
    expect(textOf(await connection.callTool('header', { name: 'cookie' }))).toBe('mine=1; AWSALB=1');
  });

  test.for([
    [false, undefined],
    [['own*'], 'own1=b'],
    [undefined, 'route=a'],
  ] as const)('are chosen by cookies: %j, can be deleted, and stay with their origin', async ([cookies, expected]) => {
    const other = await serve({ sessions: false });
    const guard: Guard = ({ message }, response) => {
      if (message?.method === 'initialize') response.setHeader('set-cookie', ['route=a', 'own1=b', 'GCLB=c']);
      if (message?.method === 'notifications/initialized') response.setHeader('set-cookie', 'GCLB=; Max-Age=0');
      if (message?.method === 'tools/call') status(307, { location: other.url })(response);
    };
    const server = await serve({ guard });
    await connect({ url: server.url, cookies }).callTool('echo');
    expect([sent(server, 'tools/call')[0].headers.cookie, other.executions[0].headers.cookie]).toEqual([
      expected,
      undefined,
    ]);
  });
});

test('a session id that a proxy has doubled is sent back once', async () => {
  const handshake = { protocolVersion: '2025-11-25', capabilities: {} };
  const server = await serve({
    guard: all(
      intercept('initialize', (response, request) =>
        withResult(handshake)(response.setHeader('mcp-session-id', ['abc', 'abc']), request),
      ),
      intercept('notifications/initialized', status(202)),
      intercept('tools/call', withResult(DONE)),
    ),
  });
  await connect({ url: server.url }).callTool('echo');
  expect(sent(server, 'tools/call')[0].headers['mcp-session-id']).toBe('abc');
});
