import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout } from 'node:timers/promises';
import { listen } from '@hopwise/testkit/http';
import { autoClose, failureOf, times } from '@hopwise/testkit/test-utils';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { all, connect, forgetting, intercept, json, openStream, sent, serve, status, withResult } from './support.ts';

describe('calls that wait for a handshake that is throttled', () => {
  const throttle = status(429, { 'retry-after': '120' });
  let requests = 0;

  test.for([
    ['fixed headers', { 'x-api-key': 'k' }],
    ['an async header function', () => setTimeout(1, { 'x-api-key': 'k' })],
    ['a header function', () => ({ 'x-api-key': 'k', 'x-request-id': String(requests++) })],
  ] as const)('share its failure, with %s', async ([, headers]) => {
    const server = await serve({ guard: intercept('initialize', throttle) });
    const connection = connect({ url: server.url, headers });
    const errors = await times(200, () => failureOf(connection.callTool('echo')));
    expect(errors).toEqual(
      Array(200).fill(expect.objectContaining({ status: 429, retryAfterMs: 120_000, mayHaveRun: false })),
    );
    expect(sent(server, 'initialize')).toHaveLength(1);
  });

  test.for([
    ['a 429', throttle],
    ['a 500', status(500)],
    ['a sign-in page', status(200, { 'content-type': 'text/html' })],
  ] as const)('make their own after %s to another credential', async ([, refuse]) => {
    const user = new AsyncLocalStorage<string>();
    const server = await serve({
      guard: ({ headers }, response) => headers['x-api-key'] === 'ada' && refuse(response),
    });
    const connection = connect({ url: server.url, headers: () => ({ 'x-api-key': user.getStore() }) });
    const calls = ['ada', 'ada', 'bob'].map((name) => user.run(name, () => connection.callTool('echo')));
    expect((await Promise.allSettled(calls)).map(({ status }) => status)).toEqual([
      'rejected',
      'rejected',
      'fulfilled',
    ]);
  });
});

describe('a field of the handshake that has the wrong type', () => {
  test('is repaired or left out, and the rest is kept', async () => {
    const result = {
      protocolVersion: '2025-11-25',
      capabilities: {
        tasks: { list: true, cancel: 'yes' },
        tools: { listChanged: 'true' },
        logging: true,
        prompts: false,
        acme: 1,
      },
      serverInfo: { name: 'odd', version: 2, icons: 'none', title: 'Odd' },
      instructions: ['Be brief'],
    };
    const server = await serve({ guard: (request, response) => withResult(result)(response, request) });
    expect(await connect({ url: server.url }).connect()).toMatchObject({
      capabilities: expect.toSatisfy(
        (kept) => JSON.stringify(kept) === '{"tasks":{"list":{}},"tools":{},"logging":{},"acme":1}',
      ),
      serverInfo: { name: 'odd', version: '2', title: 'Odd' },
      instructions: undefined,
    });
  });

  test('never keeps us from connecting', async () => {
    const junk = fc.jsonValue({ maxDepth: 2 });
    const withJunk = (...names) => fc.oneof(junk, fc.dictionary(fc.constantFrom(...names), junk));
    const offers = fc.dictionary(
      fc.constantFrom('tasks', 'tools', 'resources', 'logging', 'experimental', 'extensions'),
      withJunk('list', 'requests', 'listChanged', 'subscribe'),
    );
    const fields = fc.record({
      capabilities: fc.oneof(junk, offers),
      serverInfo: withJunk('name', 'version', 'icons', 'title'),
      instructions: junk,
      _meta: junk,
    });
    let result;
    const server = await serve({ guard: (request, response) => withResult(result)(response, request) });
    const property = fc.asyncProperty(fields, async (given) => {
      result = { protocolVersion: '2025-11-25', ...given };
      expect((await connect({ url: server.url }).connect()).protocolVersion).toBe('2025-11-25');
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });
});

describe('a fallback to HTTP+SSE that fails gives its own cause', () => {
  async function failureWith(endpoint: string) {
    const server = await listen((request, response) => {
      if (request.method === 'GET') openStream(response).write(`event: endpoint\ndata: ${endpoint}\n\n`);
      else response.writeHead(404).end();
    });
    return failureOf(connect({ url: `${autoClose(server).origin}/team/sse` }).connect());
  }

  test('an endpoint that lacks the prefix of the stream', async () => {
    const error = await failureWith('/messages?session_id=hush');
    expect(error).toMatchObject({ code: 'HTTP_ERROR', status: 404, advice: expect.stringContaining('path prefix') });
    expect(error.problem).toMatch(/team\/sse named the endpoint http:\S+\d\/messages, which answered HTTP 404\.$/);
  });

  test('an endpoint on another origin', async () => {
    expect((await failureWith('http://localhost/messages')).problem).toContain('named no endpoint on its own origin');
  });
});

test('a session that is lost under a 401 with no challenge is replaced, and the call replayed', async () => {
  const server = await serve({ guard: forgetting(status(401, {}, 'Session expired')) });
  await connect({ url: server.url }).callTool('echo');
  expect([sent(server, 'initialize').length, server.executions.length]).toEqual([2, 1]);
});

describe('a revision that does not fit', () => {
  const discovered = (version) => withResult({ supportedVersions: [version], capabilities: {} });

  test.for([
    ['2026-07-28', { code: -32022, message: expect.stringContaining('Leave "protocol" unset') }],
    ['1999-01-01', { code: 'PROTOCOL_ERROR', message: expect.stringContaining('unknown revision "1999-01-01"') }],
  ])('is refused when initialize is answered with %s', async ([protocolVersion, expected]) => {
    const server = await serve({ guard: intercept('initialize', withResult({ protocolVersion, capabilities: {} })) });
    expect(await failureOf(connect({ url: server.url, protocol: 'streamable-http' }).connect())).toMatchObject(
      expected,
    );
  });

  test('is refused when discovery lists only another', async () => {
    const server = await serve({ guard: intercept('server/discover', discovered('2099-01-01')) });
    expect(await failureOf(connect({ url: server.url, protocol: '2026-07-28' }).connect())).toMatchObject({
      code: -32022,
    });
  });

  test.for([
    ['2026-07-28', 'fulfilled', 2],
    ['2099-01-01', 'rejected', 1],
  ] as const)('is offered once more only if the refusal lists it: %s', async ([listed, outcome, requests]) => {
    const error = { code: -32022, message: 'Unsupported protocol version', data: { supported: [listed] } };
    const refuse = intercept(
      'server/discover',
      (response, { message }) => json(response, { id: message.id, error }, 400),
      1,
    );
    const server = await serve({ guard: all(refuse, intercept('server/discover', discovered('2026-07-28'))) });
    const [{ status }] = await Promise.allSettled([connect({ url: server.url, protocol: '2026-07-28' }).connect()]);
    expect([status, sent(server, 'server/discover').length]).toEqual([outcome, requests]);
  });
});
