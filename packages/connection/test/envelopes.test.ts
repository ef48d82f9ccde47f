// Answers that fail the SDKs' schemas. Left alone, an SDK would refuse them whole, or ignore them and wait.
import { McpError } from '@hopwise/connection';
import type { Guard } from '@hopwise/testkit/mcp-server';
import { startModernServer } from '@hopwise/testkit/modern-server';
import { autoClose, failureOf } from '@hopwise/testkit/test-utils';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { all, connect, DONE, intercept, json, serve, withResult } from './support.ts';

const field = fc.constantFrom('progressToken', 'io.modelcontextprotocol/related-task', 'own');
const anyMeta = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.dictionary(field, fc.jsonValue({ maxDepth: 1 })));

const SERVERS = {
  'streamable-http': (guard: Guard) => serve({ guard }),
  '2026-07-28': async (guard: Guard) =>
    autoClose(
      await startModernServer({ guard, setUp: (server) => server.registerTool('work', {}, () => ({ content: [] })) }),
    ),
};

describe.for(['streamable-http', '2026-07-28'] as const)('over %s', (protocol) => {
  /** Gives a function that calls a tool, and has the server answer with this. */
  async function answering() {
    let answer = {};
    const guard = intercept('tools/call', (response, { message }) => json(response, { id: message?.id, ...answer }));
    const { url } = await SERVERS[protocol](guard);
    const connection = connect({ url, protocol, timeoutMs: 5000 });
    return (next: object) => {
      answer = next;
      return connection.callTool('work');
    };
  }

  test('a result arrives whatever its _meta holds', async () => {
    const call = await answering();
    const property = fc.asyncProperty(anyMeta, async (_meta) => {
      expect(await call({ result: { ...DONE, _meta } })).toMatchObject(DONE);
    });
    await fc.assert(property, { seed: 1, numRuns: 60, endOnFailure: true, examples: [[[]], ['text']] });
  });

  test("a bad field of _meta does not take the server's own with it", async () => {
    const call = await answering();
    const { _meta } = await call({ result: { ...DONE, _meta: { progressToken: null, own: null } } });
    expect(_meta).toEqual({ own: null });
  });

  const text = (words: string) => ({ type: 'text', text: words });
  test.for([
    ['[] for {}', { content: [{ ...text('a'), _meta: [], annotations: [] }] }, [text('a')]],
    [
      'a bad annotation',
      { content: [{ ...text('a'), annotations: { lastModified: '2026-01-01T00:00' } }] },
      [text('a')],
    ],
    ['an empty text left out', { content: [{ type: 'text' }, text('a')] }, [text(''), text('a')]],
    ['an unknown block', { content: [text('a'), { type: 'chart' }] }, [text('a'), text('{"type":"chart"}')]],
    ['a bare string', { content: ['a'] }, [text('a')]],
    ['no content', { content: null, resultType: null }, []],
  ] as const)("a tool's output survives %s", async ([, result, content]) => {
    const call = await answering();
    expect(await call({ result })).toMatchObject({ content });
  });

  test.for([
    [1, true],
    ['true', true],
    [0, false],
    ['false', false],
  ] as const)('isError of %j is %j', async ([sent, isError]) => {
    const call = await answering();
    expect(await call({ result: { ...DONE, isError: sent } })).toEqual({ ...DONE, isError });
  });

  test('structured content of any shape is kept', async () => {
    const call = await answering();
    const kept = protocol === '2026-07-28' ? { structuredContent: [1] } : { content: [text('[1]')] };
    expect(await call({ result: { content: [], structuredContent: [1] } })).toMatchObject(kept);
  });

  test.for([{ result: { content: 'a' } }, { result: [] }])('%j is no result of a tool', async (answer) => {
    const call = await answering();
    expect(await failureOf(call(answer))).toMatchObject({ code: 'PROTOCOL_ERROR' });
  });

  test.for([{ method: '' }, { error: { code: 0, message: '' } }])(
    'a result counts with %j beside it',
    async (beside) => {
      const call = await answering();
      expect(await call({ result: DONE, ...beside })).toEqual(DONE);
    },
  );

  test.for([1e20, 1.5, 'E42'])('an error arrives though its code is %j', async (code) => {
    const call = await answering();
    const error = await failureOf(call({ error: { code, message: 'No stock' } }));
    expect(error).toBeInstanceOf(McpError);
    expect(error.message).toContain('No stock');
  });
});

test.for([[[]], [null], [{ tools: [], experimental: [] }]])('a server may offer %j', async ([capabilities]) => {
  const handshake = { protocolVersion: '2025-11-25', capabilities, serverInfo: { name: 'php', version: '1' } };
  const guard = all(
    intercept('initialize', withResult(handshake)),
    intercept('notifications/initialized', (response) => response.writeHead(202).end()),
  );
  const { capabilities: offered } = await connect({ url: (await serve({ guard })).url }).connect();
  expect(offered).toEqual(capabilities && 'tools' in capabilities ? { tools: {}, experimental: {} } : {});
});

test.for([
  ['ping', [], {}],
  ['prompts/list', { prompts: null }, { prompts: [] }],
  ['resources/templates/list', {}, { resourceTemplates: [] }],
  [
    'tools/list',
    { tools: [{ name: 'a', inputSchema: { properties: [], required: [] }, annotations: [] }] },
    { tools: [{ name: 'a', inputSchema: { type: 'object', properties: {}, required: [] }, annotations: {} }] },
  ],
] as const)('what is empty in %s may be written in any way', async ([method, sent, expected]) => {
  const { url } = await serve({ guard: intercept(method, withResult(sent)) });
  expect(await connect({ url }).request(method)).toEqual(expected);
});
