import { McpConnection, McpError } from '@hopwise/connection';
import { HopwiseError, type Next } from '@hopwise/core';
import { startEverything } from '@hopwise/testkit/everything';
import { createSdkServer, type TestTool } from '@hopwise/testkit/mcp-server';
import { inputRequired, startModernServer } from '@hopwise/testkit/modern-server';
import { autoClose, failureOf, never, printed, textOf } from '@hopwise/testkit/test-utils';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { ResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, test, vi } from 'vitest';
import { ask, connect, FORM, intercept, methodsOf, runFixture, sent, serve, until } from './support.ts';

const LINK = { mode: 'url', message: 'Pay', url: 'https://pay.example/', elicitationId: '1' };
const ACCEPT = { action: 'accept', content: { seat: 'window' } } as const;

/** Sends the request that it is given, and gives the client's result or error as JSON. */
const relay: TestTool = (request: any, { sendRequest }) =>
  sendRequest(request, ResultSchema).then(JSON.stringify, ({ code, data }) => JSON.stringify({ code, data }));
const relayed = async (connection: McpConnection, method: string, params?: object) =>
  JSON.parse(textOf(await connection.callTool('relay', { method, params })));

async function serveAsker(legacy: 'reject' | 'stateless' = 'reject', question: any = inputRequired.elicit(FORM)) {
  const setUp = (server: any) =>
    server.registerTool('book', {}, ({ mcpReq: { inputResponses } }: any) =>
      inputResponses
        ? { content: [{ type: 'text', text: JSON.stringify(inputResponses.seat) }] }
        : inputRequired({ inputRequests: { seat: question } }),
    );
  return autoClose(await startModernServer({ setUp, legacy }));
}

describe('onRequest', () => {
  test("serves server-everything's sampling and roots", async () => {
    const connection = connect({
      url: autoClose(await startEverything()).url,
      capabilities: { sampling: {}, roots: {} },
      onRequest: ({ method }) =>
        method === 'roots/list'
          ? { roots: [{ uri: 'file:///hops' }] }
          : { role: 'assistant', model: 'test', content: { type: 'text', text: 'A sampled reply' } },
    });
    expect(textOf(await connection.callTool('trigger-sampling-request', { prompt: 'Hi' }))).toContain(
      'A sampled reply',
    );
    expect(textOf(await connection.callTool('get-roots-list'))).toContain('file:///hops');
  });

  test('passes answers and errors on unchanged, and gets nothing that was not declared', async () => {
    const connection = connect({
      url: (await serve({ tools: { relay } })).url,
      capabilities: { elicitation: {} },
      onRequest: ({ method }) => (method === 'acme/fail' ? Promise.reject(new McpError(7, 'No', { why: 1 })) : ACCEPT),
    });
    expect(await relayed(connection, 'elicitation/create', FORM)).toEqual(ACCEPT);
    expect(await relayed(connection, 'acme/fail')).toEqual({ code: 7, data: { why: 1 } });
    expect(await relayed(connection, 'roots/list')).toEqual({ code: -32601 });
    expect(await relayed(connection, 'elicitation/create', LINK)).toEqual({ code: -32602 });
  });

  test('answers the requests in a round of revision 2026-07-28', async () => {
    const { url } = await serveAsker('reject', inputRequired.listRoots());
    const connection = connect({ url, capabilities: { roots: {} }, onRequest: () => ({ roots: [] }) });
    expect(textOf(await connection.callTool('book'))).toBe('{"roots":[]}');
  });

  test.for(['sampling', 'roots', 'tasks'])('is required for the capability %s', (name) => {
    expect(() => new McpConnection({ url: 'https://example.com', capabilities: { [name]: {} } })).toThrow(
      expect.objectContaining({ code: 'CONFIG_INVALID', message: expect.stringContaining('onRequest') }),
    );
  });
});

describe('an elicitation', () => {
  test("with Python's optional fields reaches the handler in plain form, and no null is sent back", async () => {
    const optional = (field: object) => ({ anyOf: [field, { type: 'null' }], default: null, title: 'Any' });
    const [note, tags] = [
      { type: 'string', maxLength: 9 },
      { type: 'array', items: { type: 'string' } },
    ];
    const form = (properties: object) => ({ message: 'Why?', requestedSchema: { type: 'object', properties } });
    const onElicit = vi.fn(() => ({ action: 'accept' as const, content: {} }));
    const connection = connect({ url: (await serve({ tools: { relay } })).url, onElicit });

    const fields = { note: optional(note), tags: optional(tags), age: { type: ['null', 'integer'], default: 3 } };
    expect(await relayed(connection, 'elicitation/create', form(fields))).toEqual({
      action: 'accept',
      content: { age: 3 },
    });
    const plain = {
      note: { ...note, title: 'Any' },
      tags: { ...tags, title: 'Any' },
      age: { type: 'integer', default: 3 },
    };
    const nested = form({ address: optional({ type: 'object' }) });
    expect(await relayed(connection, 'elicitation/create', nested)).toEqual({ code: -32602 });
    expect(onElicit.mock.calls).toEqual([[form(plain), expect.anything()]]);
  });

  test('for a URL reaches the handler only if that mode was declared', async () => {
    const { url } = await serve({ tools: { relay } });
    const onElicit = vi.fn(() => ({ action: 'accept' as const }));
    expect(await relayed(connect({ url, onElicit }), 'elicitation/create', LINK)).toEqual({ code: -32602 });
    expect(onElicit).not.toHaveBeenCalled();
    const declared = connect({ url, onElicit, capabilities: { elicitation: { url: {} } } });
    expect(await relayed(declared, 'elicitation/create', LINK)).toEqual({ action: 'accept' });
  });

  test('for a URL needs no id under revision 2026-07-28', async () => {
    const { url } = await serveAsker('reject', inputRequired.elicitUrl({ message: 'Pay', url: LINK.url }));
    const connection = connect({
      url,
      onElicit: () => ({ action: 'accept' }),
      capabilities: { elicitation: { url: {} } },
    });
    expect(textOf(await connection.callTool('book'))).toBe('{"action":"accept"}');
  });

  test("goes to its own call's handler", async () => {
    const connection = connect({ url: (await serve({ tools: { ask } })).url, onElicit: () => ({ action: 'decline' }) });
    const seatFor = (seat: string) =>
      connection.callTool('ask', {}, { onElicit: () => ({ action: 'accept', content: { seat } }) });
    const results = await Promise.all([seatFor('a'), seatFor('b'), connection.callTool('ask')]);
    expect(results.map((result) => JSON.parse(textOf(result)).content?.seat)).toEqual(['a', 'b', undefined]);
  });

  test("on a shared stream never goes to another call's handler", async () => {
    const [near, far] = InMemoryTransport.createLinkedPair();
    await createSdkServer({ ask, hang: never }).connect(far);
    const connection = connect({ transport: () => near });
    expect(textOf(await connection.callTool('ask', {}, { onElicit: () => ACCEPT }))).toContain('window');

    const onElicit = vi.fn();
    connection.callTool('hang', {}, { onElicit }).catch(() => {});
    expect(await failureOf(connection.callTool('ask'))).toMatchObject({ code: -32601 });
    expect(onElicit).not.toHaveBeenCalled();
  });

  test('whose answer finds no token leaves the outcome unknown, and the tool is cancelled', async () => {
    const server = await serve({ tools: { ask } });
    let outages = 0;
    const refresh =
      (next: Next): Next =>
      (url, init) =>
        outages-- > 0 ? Promise.reject(new HopwiseError('AUTH_UNAVAILABLE', 'The refresh failed.')) : next(url, init);
    const onElicit = () => {
      outages = 2;
      return ACCEPT;
    };
    const call = connect({ url: server.url, middleware: [refresh], onElicit }).callTool('ask');
    expect(await failureOf(call)).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    await until(() => expect(sent(server, 'notifications/cancelled')).toHaveLength(1));
  });
});

describe('a server that speaks both eras, the older with no session', () => {
  test('is spoken to in the newer by a client with a handler', async () => {
    const server = await serveAsker('stateless');
    const connection = connect({ url: server.url, onElicit: () => ACCEPT });
    expect(textOf(await connection.callTool('book'))).toContain('window');
    expect(await connection.connect()).toMatchObject({ protocol: '2026-07-28' });
  });

  test('is moved to the newer when a call first brings a handler', async () => {
    const connection = connect({ url: (await serveAsker('stateless')).url });
    expect(await connection.connect()).toMatchObject({ protocol: 'streamable-http' });
    expect(textOf(await connection.callTool('book', {}, { onElicit: () => ACCEPT }))).toContain('window');
  });

  test('is moved to the newer by a later call, if an outage spoiled the first try', async () => {
    let outages = 1;
    const outage = (next) => (url, init) =>
      String(init.body).includes('server/discover') && outages-- > 0
        ? new Response(null, { status: 503 })
        : next(url, init);
    const connection = connect({ url: (await serveAsker('stateless')).url, middleware: [outage] });
    await connection.listTools({ onElicit: () => ACCEPT });
    expect(await connection.connect()).toMatchObject({ protocol: 'streamable-http' });
    expect(textOf(await connection.callTool('book', {}, { onElicit: () => ACCEPT }))).toContain('window');
  });

  test('is moved to the newer by a call that joins the end of the handshake', async () => {
    let booking;
    const join = (next) => (url, init) => {
      if (String(init.body).includes('initialized'))
        booking ??= connection.callTool('book', {}, { onElicit: () => ACCEPT });
      return next(url, init);
    };
    const connection = connect({ url: (await serveAsker('stateless')).url, middleware: [join] });
    await connection.connect();
    expect(textOf(await booking)).toContain('window');
  });

  test('is told from one that has only the older, which costs one with sessions nothing', async () => {
    const [stateless, stateful] = [await serve({ sessions: false }), await serve()];
    for (const { url } of [stateless, stateful]) {
      expect(await connect({ url, onElicit: () => ACCEPT }).connect()).toMatchObject({ protocol: 'streamable-http' });
    }
    expect(methodsOf(stateful)).not.toContain('server/discover');
  });

  test.for([
    [400, 1],
    [503, 3],
  ])('that refuses the newer with %i gets no more than %i such requests', async ([code, times]) => {
    const guard = intercept('server/discover', (response) => response.writeHead(code).end());
    const server = await serve({ sessions: false, guard });
    const connection = connect({ url: server.url });
    for (const text of 'abcde') await connection.callTool('echo', { text }, { onElicit: () => ACCEPT });
    expect([sent(server, 'initialize').length, sent(server, 'server/discover').length]).toEqual([times, times]);
  });
});

describe('a question with no handler, under revision 2026-07-28', () => {
  test('is finished by another process, which finds the revision by itself', async () => {
    const server = await serveAsker('stateless');
    const connection = connect({ url: server.url, protocol: '2026-07-28' });
    const error = await failureOf(
      connection.callTool('book', { id: 1234567890123456789n }, { meta: { key: 'hunter2' } }),
    );
    expect(error).toMatchObject({
      code: 'INPUT_REQUIRED',
      questions: { seat: { method: 'elicitation/create', params: FORM } },
    });
    expect(printed(error)).not.toContain('Which seat');
    expect(JSON.stringify(error.handle)).not.toContain('hunter2');

    // A database can give the keys back in another order.
    const stored = JSON.stringify(Object.fromEntries(Object.entries(error.handle).reverse()));
    const { stdout } = await runFixture('resumes.js', server.url, stored, JSON.stringify({ seat: ACCEPT }));
    expect(JSON.parse(stdout)).toEqual({ action: 'accept', content: { seat: 'window', bags: 1 } });
    expect(sent(server, 'tools/call').map(({ body }) => body.includes('1234567890123456789'))).toEqual([true, true]);
  });

  test('is not resumed with a bad handle or bad answers, or in the older era', async () => {
    const [server, other] = [await serveAsker('stateless'), await serveAsker()];
    const connection = connect({ url: server.url, protocol: '2026-07-28' });
    const { handle } = await failureOf(connection.callTool('book'));
    const answers = { seat: ACCEPT };
    const errors = [
      connect({ url: other.url }).resume(handle, { answers }),
      connect({ url: other.url }).resume({ ...handle, server: other.url }, { answers }),
      connect({ url: `${server.url}?tenant=other` }).resume(handle, { answers }),
      connect({ url: server.url, protocol: 'streamable-http' }).resume(handle, { answers }),
      connection.resume({ ...handle, state: handle.state.replace('book', 'drop') }, { answers }),
      connection.resume(JSON.stringify(handle) as any, { answers }),
      connection.resume(handle, { answers: { sit: ACCEPT } }),
      connection.resume(handle, { answers: { seat: 'window' as any } }),
    ];
    expect((await Promise.all(errors.map(failureOf))).map(({ code }) => code)).toEqual(Array(8).fill('CONFIG_INVALID'));
    expect(await failureOf(connection.resume(handle))).toMatchObject({ code: 'INPUT_REQUIRED', handle });
    expect([sent(server, 'tools/call').length, other.requests.length]).toEqual([1, 0]);
  });
});
