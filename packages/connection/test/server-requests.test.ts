import type { ServerResponse } from 'node:http';
import { createSdkServer } from '@hopwise/testkit/mcp-server';
import { deferred, failureOf, never, textOf } from '@hopwise/testkit/test-utils';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { ElicitResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, test } from 'vitest';
import { connect, FORM, intercept, openStream, serve, until } from './support.ts';

const ACCEPT = { action: 'accept', content: {} } as const;

describe('a question on a shared stream', () => {
  /** Nobody answers before `yes` is resolved. */
  async function setUp() {
    const [asked, yes, answer] = [deferred<AbortSignal>(), deferred(), deferred<unknown>()];
    const question = { method: 'elicitation/create', params: FORM } as const;
    // It is not tied to the call, so the call's cancellation does not withdraw it.
    const ask = () => answer.resolve(server.request(question, ElicitResultSchema).catch(() => 'refused'));
    const server = createSdkServer({
      pay: () => (ask(), answer.promise.then(JSON.stringify)),
      askLater: () => (ask(), asked.promise.then(() => 'done')),
      wait: never,
    });
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    await server.connect(theirs);
    const onElicit = (_, { signal }) => (asked.resolve(signal), yes.promise.then(() => ACCEPT));
    return { connection: connect({ transport: () => ours, onElicit }), asked, yes, answer };
  }

  test('is refused when the call that caused it is aborted', async () => {
    const { connection, asked, yes, answer } = await setUp();
    const controller = new AbortController();
    const paying = failureOf(connection.callTool('pay', {}, { signal: controller.signal }));
    const signal = await asked.promise;
    controller.abort('No');
    expect([await paying, signal.aborted]).toEqual(['No', true]);
    yes.resolve();
    expect(await answer.promise).toBe('refused');
  });

  test('stays open while a call that may have caused it runs', async () => {
    const { connection, asked, yes } = await setUp();
    const controller = new AbortController();
    const waiting = failureOf(connection.callTool('wait', {}, { signal: controller.signal }));
    const paying = connection.callTool('pay');
    await asked.promise;
    controller.abort('No');
    await waiting;
    yes.resolve();
    expect(textOf(await paying)).toContain('accept');
  });

  test('outlives a call that got its answer', async () => {
    const { connection, yes, answer } = await setUp();
    await connection.callTool('askLater');
    yes.resolve();
    expect(await answer.promise).toMatchObject(ACCEPT);
  });
});

test.for(['1767225600123456789', '"1767225600123456789"', '{"toString":1}'])(
  'the id %s is answered as it came',
  async (id) => {
    const ping = `data: {"jsonrpc":"2.0","id":${id},"method":"ping"}\n\n`;
    const server = await serve({ guard: intercept('GET', (response) => openStream(response).write(ping)) });
    await connect({ url: server.url }).connect();
    await until(() =>
      expect(server.requests.map(({ body }) => body)).toContain(`{"jsonrpc":"2.0","id":${id},"result":{}}`),
    );
  },
);

test('a cancellation may have the id as a string', async () => {
  const [stream, asked] = [deferred<ServerResponse>(), deferred<AbortSignal>()];
  const server = await serve({ guard: intercept('GET', (response) => stream.resolve(openStream(response))) });
  const onRequest = (_, { signal }) => (asked.resolve(signal), never());
  await connect({ url: server.url, onRequest }).connect();
  const send = async (message) =>
    (await stream.promise).write(`data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`);
  await send({ id: 5, method: 'acme/ask' });
  const signal = await asked.promise;
  await send({ method: 'notifications/cancelled', params: { requestId: '5' } });
  await until(() => expect(signal.aborted).toBe(true));
});
