import type { ServerResponse } from 'node:http';
import { type ConnectionEvent, McpError } from '@hopwise/connection';
import { HopwiseError, isHopwiseError, type Next } from '@hopwise/core';
import { freePort } from '@hopwise/testkit/http';
import { deferred, failureOf, textOf } from '@hopwise/testkit/test-utils';
import { describe, expect, test } from 'vitest';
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
  withResult,
} from './support.ts';

describe('a lost session', () => {
  test('50 calls across it, one already running: 50 answers, 50 executions, 1 new handshake', async () => {
    const release = deferred<string>();
    const server = await serve({ tools: { slow: () => release.promise } });
    const connection = connect({ url: server.url });
    const running = connection.callTool('slow');
    await until(() => expect(server.executions).toHaveLength(1));
    const [oldId] = server.sessionIds();
    server.loseSessions();

    const texts = Array.from({ length: 49 }, (_, index) => `call ${index}`);
    expect((await Promise.all(texts.map((text) => connection.callTool('echo', { text })))).map(textOf)).toEqual(texts);
    expect(sent(server, 'DELETE')).toEqual([]);
    release.resolve('finished');
    expect(textOf(await running)).toBe('finished');
    expect(server.executions).toHaveLength(50);
    expect(server.handshakes).toHaveLength(2);
    expect(server.handshakes[1].headers).not.toHaveProperty('mcp-session-id');
    await until(() => expect(sent(server, 'DELETE')).toMatchObject([{ headers: { 'mcp-session-id': oldId } }]));
  });

  test('is recognised in a 400 that names it', async () => {
    const error = { code: -32000, message: 'Bad Request: No valid session ID provided' };
    const guard = forgetting((response, { message }) => json(response, { id: message?.id, error }, 400));
    const server = await serve({ guard });
    const events: ConnectionEvent[] = [];
    await connect({ url: server.url, onEvent: (each) => events.push(each) }).callTool('echo');
    expect(events.map(({ type }) => type)).toEqual(['connected', 'session-lost', 'replay', 'connected', 'call']);
    expect(events[2]).toEqual({ type: 'replay', method: 'tools/call', reason: 'session-lost', delayMs: 0 });
  });

  test("is not read into a tool's own complaint about a session, nor into a stateless server's 404", async () => {
    const error = { code: -32602, message: 'No such session_id' };
    const complains = await serve({
      guard: intercept('tools/call', (response, { message }) => json(response, { id: message?.id, error }, 400)),
    });
    const stateless = await serve({ sessions: false, guard: intercept('tools/call', status(404)) });
    expect(await failureOf(connect({ url: complains.url }).callTool('pay'))).toMatchObject({ code: -32602 });
    expect(await failureOf(connect({ url: stateless.url }).callTool('pay'))).toMatchObject({ status: 404 });
    expect([sent(complains, 'tools/call').length, sent(stateless, 'tools/call').length]).toEqual([1, 1]);
  });

  test.for([400, 404])("is not read into a tool's own error that comes with a %i", async (code) => {
    const error = { code: -32000, message: 'Invoice not found', data: { session_id: 7 } };
    const server = await serve({
      guard: intercept('tools/call', (response, { message }) => json(response, { id: message?.id, error }, code)),
    });
    expect(await failureOf(connect({ url: server.url }).callTool('pay'))).toMatchObject({ code: -32000 });
    expect(sent(server, 'tools/call')).toHaveLength(1);
  });

  test.for([
    { code: -32000, message: 'Unknown session' },
    { code: -32001, message: 'Not found' },
  ])('is recognised in a 404 that answers the request with $code $message', async (error) => {
    const server = await serve({
      guard: forgetting((response, { message }) => json(response, { id: message?.id, error }, 404)),
    });
    await connect({ url: server.url }).callTool('echo');
    expect(server.handshakes).toHaveLength(2);
  });

  test('can be recognised by the user, though a 5xx still proves nothing', async () => {
    const isSessionLost = ({ body }: { body: string }) => body === 'gone';
    for (const [code, outcome] of [
      [401, 'ran'],
      [503, 'OUTCOME_UNKNOWN'],
    ] as const) {
      const server = await serve({
        guard: forgetting((response) => response.writeHead(code).end('gone')),
      });
      const connection = connect({ url: server.url, isSessionLost });
      expect(await connection.callTool('echo', { text: 'ran' }).then(textOf, (error) => error.code)).toBe(outcome);
      await connection.callTool('echo');
      expect(server.handshakes).toHaveLength(2);
    }
  });

  test('that is lost every time ends in an error after a few tries', async () => {
    const server = await serve({ guard: forgetting(status(404), Infinity) });
    const error = await failureOf(connect({ url: server.url }).callTool('echo'));
    expect(error).toMatchObject({ code: 'HTTP_ERROR', message: expect.stringContaining('lost the session') });
    expect(sent(server, 'tools/call')).toHaveLength(4);
  });

  test('that is reported late does not take its replacement down', async () => {
    const late = deferred();
    const server = await serve({
      guard: intercept('prompts/list', async (response) => status(404)(await late.promise.then(() => response)), 1),
    });
    const connection = connect({ url: server.url });
    const slow = connection.listPrompts();
    await until(() => expect(sent(server, 'prompts/list')).toHaveLength(1));
    server.loseSessions();
    await connection.callTool('echo');
    late.resolve();
    await slow;
    expect(server.handshakes).toHaveLength(2);
  });
});

describe('a refusal', () => {
  test('by 401 has a header function asked once more, where middleware can see why', async () => {
    const server = await serve({
      guard: ({ message, headers }, response) =>
        ['tools/call', 'ping'].includes(message?.method) && headers['x-key'] !== 'new' && status(401)(response),
    });
    let key = 'old';
    const renewOn401 =
      (next: Next): Next =>
      async (url, init) => {
        const response = await next(url, init);
        if (response.status === 401) key = 'new';
        return response;
      };
    await connect({ url: server.url, headers: () => ({ 'x-key': key }), middleware: [renewOn401] }).callTool('echo');
    expect(sent(server, 'tools/call').map(({ headers }) => headers['x-key'])).toEqual(['old', 'new']);
  });

  test.for([
    ['a function', () => ({ 'x-key': 'k' }), 2],
    ['a record', { 'x-key': 'k' }, 1],
  ] as const)('by 401 that persists is reported, with headers from %s', async ([, headers, tries]) => {
    const server = await serve({ guard: (_, response) => status(401)(response) });
    const error = await failureOf(connect({ url: server.url, headers }).callTool('echo'));
    expect(error).toMatchObject({ code: 'HTTP_ERROR', status: 401, message: expect.stringContaining('credential') });
    expect(server.requests).toHaveLength(tries);
  });

  test('by 429 is waited out', async () => {
    const server = await serve({ guard: intercept('tools/call', status(429, { 'retry-after': '0.02' }), 2) });
    const events: ConnectionEvent[] = [];
    await connect({ url: server.url, onEvent: (each) => events.push(each) }).callTool('echo');
    expect(events.slice(1, -1)).toMatchObject(Array(2).fill({ reason: 'throttled', delayMs: 20 }));
    expect(server.executions).toHaveLength(1);
  });

  test.for([
    ['seconds', () => '3600'],
    ['a date', () => new Date(Date.now() + 3_600_000).toUTCString()],
  ] as const)('by 429 that asks, in %s, for more time than is left fails at once with the delay', async ([, value]) => {
    const server = await serve({ guard: intercept('tools/call', status(429, { 'retry-after': value() })) });
    const error = await failureOf(connect({ url: server.url }).callTool('echo'));
    expect(error).toMatchObject({ code: 'HTTP_ERROR', status: 429 });
    expect(Math.round(error.retryAfterMs / 60_000)).toBe(60);
  });

  test('by 429 is not waited out for a caller who gives up', async () => {
    const server = await serve({ guard: intercept('tools/call', status(429, { 'retry-after': '50' })) });
    const controller = new AbortController();
    const connection = connect({
      url: server.url,
      listen: false,
      onEvent: ({ type }) => type === 'replay' && controller.abort('no'),
    });
    expect(await failureOf(connection.callTool('echo', {}, { signal: controller.signal }))).toBe('no');
    await connection.close();
    expect(server.requests.slice(2).map(({ method }) => method)).toEqual(['POST', 'DELETE']);
  });

  test('of the connection is tried again, and an outage that outlasts the tries affects no later call', async () => {
    const port = await freePort();
    const connection = connect({ url: `http://127.0.0.1:${port}/mcp`, maxReplays: 1 });
    expect(await failureOf(connection.callTool('echo'))).toMatchObject({
      code: 'UNREACHABLE',
      message: expect.stringContaining('ECONNREFUSED'),
      cause: { code: 'ECONNREFUSED' },
    });
    await serve({ port });
    await connection.callTool('echo');
  });

  test('of the connection replays a tool call on a live session', async () => {
    const server = await serve();
    const dead = `http://127.0.0.1:${await freePort()}/`;
    let refusals = 2;
    const flaky: Next = (url, init) =>
      fetch((init?.body as string)?.includes('tools/call') && refusals-- > 0 ? dead : url, init);
    await connect({ url: server.url, fetch: flaky }).callTool('echo');
    expect([refusals, server.executions.length]).toEqual([-1, 1]);
  });
});

const CUTS: Record<string, (response: ServerResponse) => unknown> = {
  'the socket is dropped': (response) => response.destroy(),
  'the stream ends': (response) => openStream(response).end(': bye\n\n'),
  'the stream breaks': (response) => openStream(response).write('data: {"jsonrpc"', () => response.destroy()),
  'the JSON body breaks': (response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).write('{"jsonrpc":', () => response.destroy()),
  'a gateway says 408': status(408),
  'a gateway says 502': status(502),
  'a gateway says 503': status(503, { 'retry-after': '0' }),
  'a gateway says 504': status(504),
};
const UNCLEAR: typeof CUTS = {
  'the JSON body ends early': (response) => response.writeHead(200, { 'content-type': 'application/json' }).end('{"js'),
  ...Object.fromEntries([409, 424, 444, 460, 499].map((code) => [`a gateway says ${code}`, status(code)])),
  'the server says 500': status(500),
  'the server only says 202': status(202),
};

describe('a call that may have run', () => {
  test.for(Object.entries({ ...CUTS, ...UNCLEAR }))('is sent once and fails at once when %s', async ([, cut]) => {
    const server = await serve({ guard: intercept('tools/call', cut, 1) });
    const connection = connect({ url: server.url });
    const error = await failureOf(connection.callTool('echo'));
    expect(error.code).toBe('OUTCOME_UNKNOWN');
    expect(isHopwiseError(error.cause)).toBe(false);
    expect(sent(server, 'tools/call')).toHaveLength(1);
    expect(textOf(await connection.callTool('echo', { text: 'next' }))).toBe('next');
  });

  test.for(Object.entries(CUTS))('is replayed if it is idempotent when %s', async ([, cut]) => {
    const server = await serve({ guard: all(intercept('tools/call', cut, 1), intercept('resources/read', cut, 1)) });
    const connection = connect({ url: server.url });
    const [called, read] = await Promise.all([
      connection.callTool('echo', { text: 'again' }, { idempotent: true }),
      connection.readResource('test://greeting'),
    ]);
    expect([textOf(called), read.contents]).toMatchObject(['again', [{ text: 'Hello' }]]);
  });

  test.for([400, 401, 404, 429, 503])('has its answer in a result that comes with a %i', async (code) => {
    const result = { content: [{ type: 'text', text: 'The session has no credit' }], isError: true };
    const server = await serve({
      guard: intercept('tools/call', (response, { message }) => json(response, { id: message?.id, result }, code)),
    });
    expect(await connect({ url: server.url, headers: () => ({}) }).callTool('pay')).toEqual(result);
    expect(sent(server, 'tools/call')).toHaveLength(1);
  });

  test('is not sent again for an input round that its revision does not have', async () => {
    const result = { ...DONE, resultType: 'input_required', requestState: 'again' };
    const server = await serve({ guard: intercept('tools/call', withResult(result)) });
    expect(await failureOf(connect({ url: server.url }).callTool('pay'))).toMatchObject({ code: 'PROTOCOL_ERROR' });
    expect(sent(server, 'tools/call')).toHaveLength(1);
  });

  test('keeps the delay that a 503 asks for', async () => {
    const { url } = await serve({ guard: intercept('tools/call', status(503, { 'retry-after': '7' })) });
    const expected = { code: 'OUTCOME_UNKNOWN', status: 503, retryAfterMs: 7000 };
    expect(await failureOf(connect({ url }).callTool('pay'))).toMatchObject(expected);
  });

  test('is not taken for idempotent when its method is unknown, or the caller says so', async () => {
    const server = await serve({
      guard: all(intercept('acme/launch', status(502)), intercept('resources/read', status(502))),
    });
    const connection = connect({ url: server.url });
    const calls = [connection.request('acme/launch'), connection.readResource('test://a', { idempotent: false })];
    expect(await Promise.all(calls.map(failureOf))).toMatchObject(
      Array(2).fill({ code: 'OUTCOME_UNKNOWN', status: 502 }),
    );
  });

  test("is not replayed over the tool's own error", async () => {
    const tools = {
      throws: () => Promise.reject(new McpError(-32000, 'Session not found')),
      fails: () => ({ content: [], isError: true }),
    };
    const server = await serve({ tools });
    const connection = connect({ url: server.url });
    expect(await failureOf(connection.callTool('throws'))).toBeInstanceOf(McpError);
    expect(await connection.callTool('fails')).toMatchObject({ isError: true });
    expect([server.executions.length, server.handshakes.length]).toEqual([2, 1]);
  });

  test.for([401, 404, 429])('is not cleared by a %i after a 303, whoever follows it', async (code) => {
    const follows: Next = (url, init) => fetch(url, { ...init, redirect: 'follow' });
    for (const send of [undefined, follows]) {
      const guard = all(intercept('tools/call', status(303, { location: '/result' })), intercept('GET', status(code)));
      const server = await serve({ guard });
      const call = connect({ url: server.url, headers: () => ({}), fetch: send }).callTool('pay');
      expect(await failureOf(call)).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
      expect(sent(server, 'tools/call')).toHaveLength(1);
    }
  });

  test.for<[string, (response: ServerResponse) => unknown]>([
    ['after a 303', status(303, { location: '/result' })],
    ['on a resume', (response) => openStream(response).end('id: first\ndata:\n\n')],
  ])('is not passed off as a missing login %s', async ([, answer]) => {
    const server = await serve({ guard: intercept('tools/call', answer) });
    const login =
      (next: Next): Next =>
      (url, init) =>
        init?.method === 'GET' ? Promise.reject(new HopwiseError('LOGIN_REQUIRED', 'Log in.')) : next(url, init);
    const error = await failureOf(connect({ url: server.url, middleware: [login] }).callTool('pay'));
    expect(error).toMatchObject({ code: 'OUTCOME_UNKNOWN', message: expect.stringContaining('Log in.') });
    expect(isHopwiseError(error, 'LOGIN_REQUIRED')).toBe(false);
  });

  test("is not cleared by a refusal of middleware's own second try", async () => {
    const server = await serve({
      guard: all(intercept('tools/call', status(502), 1), intercept('tools/call', status(429))),
    });
    const retries =
      (next: Next): Next =>
      async (url, init) => {
        const response = await next(url, init);
        return response.status === 502 ? next(url, init) : response;
      };
    const call = connect({ url: server.url, middleware: [retries] }).callTool('pay');
    expect(await failureOf(call)).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    expect(sent(server, 'tools/call')).toHaveLength(2);
  });

  test.for([
    [303, 'OUTCOME_UNKNOWN'],
    [307, 'REDIRECT_REFUSED'],
  ] as const)('is told from one that has not when a %i cannot be followed', async ([code, outcome]) => {
    const { url } = await serve({ guard: intercept('tools/call', status(code, { location: 'ftp://127.0.0.1/' })) });
    expect(await failureOf(connect({ url }).callTool('pay'))).toMatchObject({ code: outcome });
  });

  test('is sent once though middleware makes an init of its own', async () => {
    const server = await serve({ guard: intercept('tools/call', status(502)) });
    const rebuilds =
      (next: Next): Next =>
      (url, init) =>
        next(url, { method: init?.method, headers: init?.headers, body: init?.body });
    const call = connect({ url: server.url, middleware: [rebuilds] }).callTool('pay');
    expect(await failureOf(call)).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    expect(sent(server, 'tools/call')).toHaveLength(1);
  });

  test.for([-32020, -32022])('is not replayed over the error %i, unless its status refuses it', async (code) => {
    const error = { code, message: 'From a server that the tool called' };
    const server = await serve({
      guard: intercept('tools/call', (response, { message }) => json(response, { id: message?.id, error })),
    });
    expect(await failureOf(connect({ url: server.url }).callTool('pay'))).toMatchObject({ code });
    expect(sent(server, 'tools/call')).toHaveLength(1);
  });

  test('has its result fetched from where a 303 points', async () => {
    let id: unknown;
    const guard = all(
      intercept('tools/call', (response, { message }) => {
        id = message?.id;
        status(303, { location: '/result' })(response);
      }),
      intercept('GET', (response) => json(response, { id, result: DONE })),
    );
    expect(await connect({ url: (await serve({ guard })).url, listen: false }).callTool('pay')).toEqual(DONE);
  });
});

describe('a cut stream with an event id', () => {
  async function cutThen(resume: (response: ServerResponse, id: unknown) => unknown) {
    let id: unknown;
    const guard = all(
      intercept('tools/call', (response, { message }) => {
        id = message?.id;
        openStream(response).write('id: first\ndata:\n\n', () => response.socket?.end());
      }),
      intercept('GET', (response) => resume(response, id)),
    );
    return serve({ guard });
  }

  test('is resumed as the caller, as often as it makes headway', async () => {
    let polls = 0;
    const server = await cutThen((response, id) =>
      openStream(response).write(
        ++polls < 5 ? `id: poll-${polls}\nretry: 1\ndata:\n\n` : event({ id, result: DONE }),
        () => {
          if (polls < 5) response.end();
        },
      ),
    );
    expect(
      await connect({ url: server.url, listen: false }).callTool('pay', {}, { headers: { 'x-user': 'ann' } }),
    ).toEqual(DONE);
    expect(sent(server, 'GET').map(({ headers }) => headers)).toMatchObject(
      ['first', 'poll-1', 'poll-2', 'poll-3', 'poll-4'].map((id) => ({
        'last-event-id': id,
        'x-user': 'ann',
        'mcp-session-id': server.sessionIds()[0],
      })),
    );
    expect(sent(server, 'tools/call')).toHaveLength(1);
  });

  test.for<[string, (response: ServerResponse) => unknown]>([
    ['says 401', status(401)],
    ['says 404', status(404)],
    ['says 405', status(405)],
    ['says 429', status(429, { 'retry-after': '0' })],
    ['is dropped', (response) => response.destroy()],
    ['never has anything new', (response) => openStream(response).end()],
  ])('has an unknown outcome when the resume %s', async ([, resume]) => {
    const server = await cutThen(resume);
    const call = connect({ url: server.url, listen: false, headers: () => ({}) }).callTool('pay');
    expect(await failureOf(call)).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    expect(sent(server, 'tools/call')).toHaveLength(1);
  });
});
