import type { ServerResponse } from 'node:http';
import type { ConnectionEvent } from '@hopwise/connection';
import { compose } from '@hopwise/core';
import { followRedirects } from '@hopwise/redirects';
import { listenAndRecord } from '@hopwise/testkit/http';
import { autoClose, deferred, failureOf, printed, textOf } from '@hopwise/testkit/test-utils';
import { describe, expect, test, vi } from 'vitest';
import { all, connect, event, intercept, openStream, sent, serve } from './support.ts';

async function redirecting(status: number, location: string) {
  const gateway = autoClose(await listenAndRecord((_, response) => response.writeHead(status, { location }).end()));
  return { ...gateway, url: `${gateway.origin}/mcp` };
}

describe('a redirect to another origin', () => {
  test('takes no configured header along, and the session id stays with the origin that issued it', async () => {
    const server = await serve();
    const gateway = await redirecting(307, `${server.url}?signature=hunter2`);
    const events: ConnectionEvent[] = [];
    const connection = connect({
      url: gateway.url,
      listen: false,
      headers: { 'x-key': 'k' },
      onEvent: (event) => events.push(event),
    });
    expect(textOf(await connection.callTool('echo', { text: 'hi' }, { headers: { 'x-call': 'c' } }))).toBe('hi');
    await connection.close();

    expect(gateway.received.map(({ headers }) => headers['x-key'])).toEqual(['k', 'k', 'k', 'k']);
    expect(printed(gateway.received)).not.toContain('mcp-session-id');
    expect(printed(server.requests)).not.toMatch(/x-key|x-call/);
    expect(server.sessionIds()).toEqual([]);
    expect(events[0]).toEqual({ type: 'redirect', from: gateway.url, to: server.url, status: 307 });
  });

  test('does not get the id of a session that it did not issue', async () => {
    const other = await serve({ sessions: false });
    const guard = intercept('tools/call', (response) => response.writeHead(308, { location: other.url }).end());
    await connect({ url: (await serve({ guard })).url }).callTool('echo');
    expect(other.executions[0].headers).not.toHaveProperty('mcp-session-id');
  });

  test('does not get an event id, which can hold the session id', async () => {
    const other = autoClose(await listenAndRecord((_, response) => response.writeHead(404).end()));
    const guard = all(
      intercept('tools/call', (response) => openStream(response).end('id: first\ndata:\n\n')),
      intercept('GET', (response) => response.writeHead(307, { location: other.origin }).end()),
    );
    await failureOf(connect({ url: (await serve({ guard })).url, listen: false }).callTool('pay'));
    expect(other.received.map(({ headers }) => headers['last-event-id'])).toEqual([undefined]);
  });

  test('that ends in a 401 fails at once and names the url to configure', async () => {
    const server = await serve({ guard: (_, response) => response.writeHead(401).end() });
    const gateway = await redirecting(307, server.url);
    const error = await failureOf(connect({ url: gateway.url, headers: () => ({ 'x-key': 'k' }) }).listTools());
    expect(error).toMatchObject({ status: 401, message: expect.stringContaining(`use the URL ${server.url}`) });
    expect(server.requests).toHaveLength(1);
  });

  test('that ends on a sign-in page reports the hops', async () => {
    const page = autoClose(
      await listenAndRecord((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<form>')),
    );
    const gateway = await redirecting(302, `${page.origin}/login?state=hunter2`);
    const error = await failureOf(connect({ url: gateway.url }).callTool('echo'));
    expect(error.code).toBe('PROTOCOL_ERROR');
    expect(error.message).toContain(
      `${gateway.url} -> ${page.origin}/login answered with a web page. A sign-in gateway`,
    );
    expect(printed(error)).not.toContain('hunter2');
  });
});

describe('a redirect on the same origin', () => {
  test('keeps the method, body, credential and session', async () => {
    const server = await serve({
      guard: ({ path }, response) => path === '/mcp' && response.writeHead(307, { location: '/mcp/' }).end(),
    });
    const connection = connect({ url: server.url, headers: { authorization: 'Bearer t' } });
    expect(textOf(await connection.callTool('header', { name: 'authorization' }))).toBe('Bearer t');
  });

  test('that drops to http behind a TLS proxy stays on https', async () => {
    const server = await serve();
    const asked = new Set<string>();
    const proxy = async (url: string | URL, init?: RequestInit) => {
      asked.add(String(url));
      if (String(url).endsWith('/')) return fetch(server.url, init);
      return new Response(null, { status: 307, headers: { location: 'http://mcp.example/mcp/' } });
    };
    await connect({ url: 'https://mcp.example/mcp', fetch: proxy }).callTool('echo');
    expect([...asked]).toEqual(['https://mcp.example/mcp', 'https://mcp.example/mcp/']);
  });

  test.for([
    [301, 'an error', (response: any) => response.writeHead(405).end()],
    [302, 'a stream that never ends', openStream],
  ] as const)('by %i, to a GET that gives %s, fails at once and names the url', async ([status, , answer]) => {
    const guard = all(
      intercept('initialize', (response) => response.writeHead(status, { location: '/mcp/' }).end()),
      intercept('GET', answer),
    );
    const server = await serve({ guard });
    expect(await failureOf(connect({ url: server.url }).callTool('echo'))).toMatchObject({
      code: 'REDIRECT_REFUSED',
      message: expect.stringContaining(`Use the URL ${server.url}/`),
    });
    expect(server.requests).toHaveLength(2);
  });

  test('that loops is refused', async () => {
    const gateway = await redirecting(307, '/mcp');
    expect(await failureOf(connect({ url: gateway.url }).callTool('echo'))).toMatchObject({ code: 'REDIRECT_REFUSED' });
    expect(gateway.received).toHaveLength(21);
  });
});

describe("among other people's code, a redirect to another origin", () => {
  const bearer = (next) => (url, init) =>
    next(url, { ...init, headers: [...new Headers(init.headers), ['authorization', 'Bearer hunter2']] });
  const keyInQuery = (next) => (url, init) => next(`${url}?key=hunter2`, init);

  async function moving(status = 307) {
    const other = await serve({ sessions: false });
    const guard = intercept('tools/call', (response) => response.writeHead(status, { location: other.url }).end());
    return { home: await serve({ guard }), other };
  }

  test.for<[string, object]>([
    ['middleware', { middleware: [bearer] }],
    ['a fetch that compose made', { fetch: compose(bearer)(fetch) }],
  ])('is followed without the token that %s adds', async ([, options]) => {
    const { home, other } = await moving();
    expect(textOf(await connect({ url: home.url, ...options }).callTool('echo', { text: 'hi' }))).toBe('hi');
    expect(printed(sent(home, 'tools/call'))).toContain('hunter2');
    expect(printed(other.requests)).not.toContain('hunter2');
  });

  test.for<[string, object]>([
    ['a fetch that we cannot see into', { fetch: bearer((url, init) => fetch(new Request(url, init))) }],
    ['middleware that changes the URL', { middleware: [keyInQuery] }],
    ['such middleware in the fetch', { fetch: compose(keyInQuery)(fetch) }],
    ['a follower in middleware that forbids it', { middleware: [followRedirects({ crossOrigin: false })] }],
    ['a follower in the fetch that forbids it', { fetch: followRedirects({ maxHops: 0 })(fetch) }],
  ])('is refused with %s', async ([, options]) => {
    const { home, other } = await moving();
    const error = await failureOf(connect({ url: home.url, ...options }).callTool('echo'));
    expect(error).toMatchObject({ code: 'REDIRECT_REFUSED', mayHaveRun: false });
    for (const { origin } of [home, other]) expect(error.message).toContain(origin);
    expect(other.requests).toEqual([]);
  });

  test.for([1, 3])(
    'gets no token from middleware that rebuilds only its retry, with %i calls at once',
    async (calls) => {
      const other = await serve({
        guard: (_, response) => response.writeHead(401, { 'www-authenticate': 'Bearer' }).end(),
      });
      const guard = intercept('tools/call', (response) => response.writeHead(307, { location: other.url }).end());
      const retries = (next) => async (url, init) => {
        const response = await next(url, init);
        const headers = { ...init.headers, authorization: 'Bearer hunter2' };
        return response.status === 401 ? next(new Request(url, { ...init, headers })) : response;
      };
      const connection = connect({ url: (await serve({ guard })).url, middleware: [retries] });
      await Promise.all(Array.from({ length: calls }, () => failureOf(connection.callTool('echo'))));
      expect(other.requests).toHaveLength(2 * calls);
      expect(printed(other.requests)).not.toContain('hunter2');
    },
  );

  test('that is refused after the tool may have run leaves the outcome unknown', async () => {
    const { home, other } = await moving(303);
    const error = await failureOf(connect({ url: home.url, fetch: bearer(fetch) }).callTool('echo'));
    expect(error).toMatchObject({ code: 'OUTCOME_UNKNOWN', message: expect.stringContaining(other.origin) });
  });

  test("is shown to a follower's onHop, and its lists apply", async () => {
    const { home, other } = await moving();
    const onHop = vi.fn();
    const middleware = [
      bearer,
      followRedirects({ onHop, keepHeaders: ['authorization'], sensitiveHeaders: ['mcp-protocol-version'] }),
    ];
    await connect({ url: home.url, middleware }).callTool('echo');
    expect(onHop).toHaveBeenCalledOnce();
    expect(other.requests[0].headers).toHaveProperty('authorization');
    expect(other.requests[0].headers).not.toHaveProperty('mcp-protocol-version');
  });

  test('takes no token to an HTTP+SSE server that has moved, though it gets its POSTs directly', async () => {
    const stream = deferred<ServerResponse>();
    const other = await serve({
      async guard({ method, message }, response) {
        if (method === 'GET')
          openStream(response).write('event: endpoint\ndata: /messages\n\n', () => stream.resolve(response));
        else response.writeHead(202).end();
        const result = { protocolVersion: '2024-11-05', capabilities: {}, serverInfo: { name: 'old', version: '1' } };
        if (message?.method === 'initialize') (await stream.promise).write(event({ id: message.id, result }));
      },
    });
    const gateway = await redirecting(307, other.url);
    await connect({ url: gateway.url, protocol: 'sse', middleware: [bearer] }).connect();
    expect([gateway.received.length, other.requests.length]).toEqual([1, 3]);
    expect(printed(other.requests)).not.toContain('hunter2');
  });
});
