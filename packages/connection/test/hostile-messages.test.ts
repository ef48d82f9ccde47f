import { McpConnection, McpError } from '@hopwise/connection';
import { HopwiseError } from '@hopwise/core';
import { failureOf } from '@hopwise/testkit/test-utils';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { connect, rawStdio } from './support.ts';

// Turning one of these into a number or a string throws.
const UNCONVERTIBLE = { toString: 1, valueOf: 1 };

test("on stdio, an error whose code is an object fails its call, and not the host's process", async () => {
  const connection = connect({ transport: rawStdio });
  const error = await failureOf(connection.callTool('fail', { code: UNCONVERTIBLE, message: 'Odd' }));
  expect(error).toMatchObject({ code: -32603, message: expect.stringContaining('Odd') });
  expect(await connection.callTool('empty')).toEqual({ content: [] });
});

test('nothing that a server sends throws outside its call', async () => {
  const junk = fc.oneof(fc.constant(UNCONVERTIBLE), fc.jsonValue({ maxDepth: 2 }));
  const partial = (fields) => fc.oneof(junk, fc.record(fields, { requiredKeys: [] }));
  const methods = [
    'ping',
    'elicitation/create',
    'roots/list',
    'notifications/progress',
    'notifications/cancelled',
    'notifications/resources/updated',
    'notifications/subscriptions/acknowledged',
  ];
  const messages = partial({
    id: fc.oneof(fc.constant(1), junk),
    method: fc.oneof(fc.constantFrom(...methods), junk),
    params: partial({ progressToken: junk, requestId: junk, uri: junk, mode: junk, _meta: junk }),
    result: partial({ content: junk, resultType: junk, task: junk, _meta: junk }),
    error: partial({ code: fc.oneof(fc.constant(-32042), junk), message: junk, data: partial({ elicitations: junk }) }),
  });

  const property = fc.asyncProperty(fc.array(messages, { maxLength: 4 }), async (sent) => {
    const thrown: unknown[] = [];
    const transport: any = {
      async start() {},
      async close() {},
      async send({ id, method }) {
        if (method === 'initialize') transport.onmessage({ id, result: { protocolVersion: '2025-11-25' } });
        if (method !== 'tools/call') return;
        for (const message of [...sent, { id, result: { content: [] } }]) {
          try {
            transport.onmessage(message);
          } catch (error) {
            thrown.push(error);
          }
        }
      },
    };
    await using connection = new McpConnection({ transport: () => transport, onElicit: () => ({ action: 'decline' }) });
    const outcome = await connection.callTool('any').then(
      () => undefined,
      (error) => error,
    );
    expect(thrown).toEqual([]);
    expect(outcome === undefined || outcome instanceof McpError || outcome instanceof HopwiseError).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
