import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createServer } from 'node:tls';
import { type ConnectionEvent, McpError } from '@hopwise/connection';
import type { Next } from '@hopwise/core';
import { selfSignedCertificate, startProxy, startTlsFront } from '@hopwise/testkit/proxies';
import { autoClose, deferred, failureOf, printed, textOf } from '@hopwise/testkit/test-utils';
import { Agent, ProxyAgent, fetch as undiciFetch } from 'undici';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connect, DONE, event, intercept, json, openStream, sent, serve, withResult } from './support.ts';

describe('something that is not an MCP server', () => {
  test.for([
    ['text/html; charset=utf-8', '<html>Sign in</html>', 'a web page. A sign-in gateway'],
    ['text/plain', 'OK', 'the content type "text/plain"'],
    ['application/json', '{"status":"ok"}', 'JSON that is broken or is not the answer'],
    ['application/json', '{"jsonrpc":"2.0","id":0,"result":7}', 'no result object'],
    ['application/json', '{"jsonrpc":"2.0","id":0,"result":{}}', 'initialize on'],
  ])('is named for what it sent (%s %s)', async ([type, body, named]) => {
    const { url } = await serve({
      guard: (_, response) => response.writeHead(200, { 'content-type': type }).end(body),
    });
    const error = await failureOf(connect({ url }).callTool('echo'));
    expect(error).toMatchObject({ code: 'PROTOCOL_ERROR', message: expect.stringContaining(named) });
  });
});

test('an answer is understood however it is dressed', async () => {
  const answer = (id: unknown) => JSON.stringify({ jsonrpc: '2.0', id, result: DONE });
  const replies: [string, (id: number) => string][] = [
    ['Application/JSON; charset=UTF-8', (id) => `\uFEFF${answer(id)}`],
    ['application/json', (id) => `[${answer(String(id))}]`],
    ['application/json', (id) => JSON.stringify({ id, result: { ...DONE, isError: null, _meta: null }, error: null })],
    ['text/event-stream', (id) => `\uFEFFdata: ${answer(id)}\r\n\r\n`],
    [
      'text/event-stream',
      (id) => `: hi\n\nevent: ping\ndata: {}\n\ndata: {}\n\ndata: nonsense\n\ndata:${answer(id)}\n\n`,
    ],
  ];
  for (const [type, body] of replies) {
    const guard = intercept('tools/call', (response, { message }) =>
      response.writeHead(200, { 'content-type': type }).end(body(message?.id as number)),
    );
    expect(await connect({ url: (await serve({ guard })).url }).callTool('work')).toEqual(DONE);
  }
});

test('a stream that stays open after its answer is hung up on', async () => {
  const hungUp = deferred();
  const guard = intercept('tools/call', (response, { message }) =>
    openStream(response)
      .once('close', hungUp.resolve)
      .write(event({ id: message?.id, result: DONE })),
  );
  expect(await connect({ url: (await serve({ guard })).url }).callTool('work')).toEqual(DONE);
  await hungUp.promise;
});

test('an error whose body stalls is reported by its status, long before the deadline', async () => {
  const { url } = await serve({ guard: intercept('tools/call', (response) => response.writeHead(403).write('No')) });
  expect(await failureOf(connect({ url }).callTool('work'))).toMatchObject({ code: 'HTTP_ERROR', status: 403 });
});

describe('a JSON-RPC error', () => {
  const error = { code: -32006, message: 'Open https://consent.example/?data=abc', data: { retry: null } };

  test.for([
    ['initialize', 200],
    ['initialize', 400],
    ['tools/call', 200],
    ['tools/call', 500],
  ] as const)('to %s, with HTTP %i, arrives whole as an McpError', async ([method, status]) => {
    const guard = intercept(method, (response, { message }) => json(response, { id: message?.id, error }, status));
    const server = await serve({ guard });
    const thrown = await failureOf(connect({ url: server.url }).callTool('work'));
    expect(thrown).toBeInstanceOf(McpError);
    expect(thrown).toMatchObject({ ...error, message: `MCP error -32006: ${error.message}` });
    expect(server.requests.at(-1)).toBe(sent(server, method)[0]);
  });

  test('with no id belongs to the request that it answers', async () => {
    const guard = intercept('tools/call', (response) => json(response, { id: null, error }));
    expect(await failureOf(connect({ url: (await serve({ guard })).url }).callTool('work'))).toMatchObject({
      code: -32006,
    });
  });
});

describe('a secret that the server echoes', () => {
  const ECHOES: Record<string, (response: ServerResponse, echo: string, id: unknown) => unknown> = {
    'an error page': (response, echo) => response.writeHead(403).end(echo),
    'a 502': (response, echo) => response.writeHead(502).end(echo),
    'a content type': (response, echo) => response.writeHead(200, { 'content-type': echo }).end(),
    'broken JSON': (response, echo) => response.writeHead(200, { 'content-type': 'application/json' }).end(echo),
    'broken HTTP': (response, echo) => response.socket?.end(echo),
    'a JSON-RPC error': (response, echo, id) =>
      json(response, { id, error: { code: 1, message: echo, data: [{ echo }] } }),
  };

  test.for(Object.entries(ECHOES))('in %s shows in no error or event', async ([, answer]) => {
    const guard = intercept('tools/call', (response, { headers, path, message }) => {
      const token = headers.authorization?.split(' ')[1];
      const echo = [token, headers['x-key'], headers['x-call'], encodeURIComponent(String(headers['x-call'])), path];
      answer(response, echo.join(' '), message?.id);
    });
    const bearer =
      (next: Next): Next =>
      (url, init) =>
        next(url, { ...init, headers: [...new Headers(init?.headers), ['authorization', 'Bearer Hunter2-Token']] });
    const events: ConnectionEvent[] = [];
    const connection = connect({
      url: `${(await serve({ guard })).url}?key=Hunter2%2Bquery`,
      headers: () => ({ 'x-key': 'Hunter2' }),
      middleware: [bearer],
      onEvent: (each) => events.push(each),
    });
    const error = await failureOf(connection.callTool('work', {}, { headers: { 'x-call': 'call/Hunter2+=' } }));
    expect(printed([error, events])).not.toMatch(/hunter2/i);
  });

  test('is found in a query with no key, in a quoted cookie and in the keys of data', async () => {
    const error = { code: 1, message: 'Hunter2-query Hunter2-cookie', data: { 'Hunter2-key': 1 } };
    const guard = intercept('tools/call', (response, { message }) => json(response, { id: message?.id, error }));
    const headers = { 'x-key': 'Hunter2-key', cookie: 'id="Hunter2-cookie"' };
    const connection = connect({ url: `${(await serve({ guard })).url}?Hunter2-query`, headers });
    expect(printed(await failureOf(connection.callTool('work')))).not.toMatch(/hunter2/i);
  });

  test('is not seen in ordinary words that a header happens to share', async () => {
    const message = 'Ask a support agent: force must be true for reproduction. Bearer error=insufficient_scope';
    const guard = intercept('tools/call', (response, request) =>
      json(response, { id: request.message?.id, error: { code: 1, message } }),
    );
    const headers = { 'user-agent': 'agent', 'x-team': 'Acme Support', 'x-debug': 'true', 'x-env': 'production' };
    const error = await failureOf(connect({ url: (await serve({ guard })).url, headers }).callTool('work'));
    expect(error.message).toBe(`MCP error 1: ${message}`);
  });

  test('stays in a link that the user must open, which is not printed', async () => {
    const guard = intercept('tools/call', (response, { message, headers }) => {
      const data = { elicitations: [{ url: `https://pay.example/?session=${String(headers['mcp-session-id'])}` }] };
      json(response, { id: message?.id, error: { code: -32042, message: 'Confirm it', data } });
    });
    const server = await serve({ guard });
    const error = await failureOf(connect({ url: server.url }).callTool('pay'));
    const elicitations = [{ url: `https://pay.example/?session=${server.sessionIds()[0]}` }];
    expect([error.data, error.elicitations]).toEqual([{ elicitations }, elicitations]);
    expect(printed(error)).not.toContain('pay.example');
  });

  test('can be read whole by a subclass, under a symbol', async () => {
    const error = { code: -32006, message: 'https://consent.example/tenant-17' };
    const guard = intercept('tools/call', (response, { message }) => json(response, { id: message?.id, error }));
    const connection = connect({ url: (await serve({ guard })).url, headers: { 'x-tenant': 'tenant-17' } });
    const thrown = await failureOf(connection.callTool('work'));
    expect(thrown[Symbol.for('hopwise.unredacted')]).toBe(error.message);
    expect(printed(thrown)).not.toContain('tenant-17');
  });

  test("leaves the rest of a server's words, as one short line with no control characters", async () => {
    const body = `Key hunter2-key has\nexpired \x1b[2J https://ann:pw@example.com/renew?as=ann ${'x'.repeat(5000)}`;
    const { url } = await serve({ guard: (_, response) => response.writeHead(403).end(body) });
    const { message } = await failureOf(connect({ url, headers: { 'x-key': 'hunter2-key' } }).listTools());
    expect(message).toContain(
      'HTTP 403. The server said: "Key [redacted] has expired [2J https://example.com/renew xxx',
    );
    expect(message.length).toBeLessThan(600);
  });
});

describe('the message limit', () => {
  test.for([
    ['application/json', '{"a":"', 'x'],
    ['text/event-stream', 'data: ', 'x'],
    ['text/event-stream', '', 'data: x\n'],
  ])('stops an endless %s (%j, then %j) and hangs up', async ([type, start, piece]) => {
    const hungUp = deferred();
    const guard = intercept('resources/read', (response) => {
      const more = () => response.write(piece.repeat(20_000));
      response.writeHead(200, { 'content-type': type }).write(start);
      response.on('drain', more).once('close', hungUp.resolve);
      while (more());
    });
    const server = await serve({ guard });
    const read = connect({ url: server.url, maxMessageBytes: 100_000 }).readResource('test://endless');
    expect(await failureOf(read)).toMatchObject({ code: 'LIMIT_EXCEEDED' });
    await hungUp.promise;
    expect(sent(server, 'resources/read')).toHaveLength(1);
  });

  test.for(['json', 'sse'] as const)('lets a large message through whole (%s)', async (replies) => {
    const text = '☃'.repeat(1_000_000);
    const server = await serve({ replies, tools: { large: () => text } });
    expect(textOf(await connect({ url: server.url }).callTool('large')) === text).toBe(true);
  });

  test('is for each message, not for a stream of many', async () => {
    const guard = intercept('tools/call', (response, { message }) => {
      const chatter = event({ method: 'notifications/message', params: { data: 'x'.repeat(500) } });
      openStream(response).end(chatter.repeat(100) + event({ id: message?.id, result: DONE }));
    });
    expect(await connect({ url: (await serve({ guard })).url, maxMessageBytes: 1000 }).callTool('work')).toEqual(DONE);
  });
});

test('a result of the wrong shape names the field', async () => {
  const server = await serve({ guard: intercept('resources/read', withResult({ contents: 'Hello' })) });
  expect(await failureOf(connect({ url: server.url }).readResource('test://a'))).toMatchObject({
    code: 'PROTOCOL_ERROR',
    message: expect.stringContaining('contents'),
  });
});

describe('the network', () => {
  const through = (dispatcher: Agent | ProxyAgent): Next => {
    onTestFinished(() => dispatcher.destroy());
    return (url, init) => undiciFetch(url, { ...init, dispatcher } as any) as any;
  };

  test('a host name that does not resolve is named, and the call is known not to have run', async () => {
    const lookup = (host: string, _: unknown, done: any) =>
      done(Object.assign(new Error(`getaddrinfo ENOTFOUND ${host}`), { code: 'ENOTFOUND' }));
    const connection = connect({ url: 'http://mcp.invalid/', fetch: through(new Agent({ connect: { lookup } })) });
    expect(await failureOf(connection.callTool('echo'))).toMatchObject({
      code: 'UNREACHABLE',
      message: 'Could not reach http://mcp.invalid/: getaddrinfo ENOTFOUND mcp.invalid. Check the host name.',
    });
  });

  test("a private CA is named as the cause, and works through another fetch implementation's dispatcher", async () => {
    const { origin, ca } = autoClose(await startTlsFront((await serve()).port));
    const url = `${origin}/mcp`;
    expect(await failureOf(connect({ url }).callTool('echo'))).toMatchObject({
      code: 'UNREACHABLE',
      message: expect.stringMatching(/DEPTH_ZERO_SELF_SIGNED_CERT.*NODE_EXTRA_CA_CERTS/),
    });
    const trusting = connect({ url, fetch: through(new Agent({ connect: { ca } })) });
    expect(textOf(await trusting.callTool('echo', { text: 'hi' }))).toBe('hi');
  });

  test('a server that speaks only HTTP/2 is named as the cause', async () => {
    const server = createServer({ ...(await selfSignedCertificate()), ALPNProtocols: ['h2'] });
    onTestFinished(() => void server.close());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
    expect((await failureOf(connect({ url }).connect())).message).toContain('does not accept HTTP/1.1');
  });

  test('a proxy carries all of the traffic, to a host that only it can reach', async () => {
    const [server, proxy] = [await serve(), autoClose(await startProxy())];
    const url = `http://mcp.invalid:${server.port}/mcp`;
    const connection = connect({ url, fetch: through(new ProxyAgent({ uri: proxy.origin, proxyTunnel: true })) });
    expect(textOf(await connection.callTool('echo', { text: 'hi' }))).toBe('hi');
    await connection.close();
    expect([server.sessionIds(), [...proxy.tunnelled]]).toEqual([[], [server.port]]);
  });

  test('an illegal header from middleware is not quoted', async () => {
    const illegal =
      (next: Next): Next =>
      (url, init) =>
        next(url, { ...init, headers: { 'x-key': 'hunter2\n2' } });
    const error = await failureOf(
      connect({ url: (await serve()).url, middleware: [illegal], maxReplays: 0 }).listTools(),
    );
    expect(error.message).toMatch(/invalid .*header/);
    expect(printed(error)).not.toContain('hunter2');
  });
});
