import { McpConnection } from '@hopwise/connection';
import { failureOf, textOf } from '@hopwise/testkit/test-utils';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { all, connect, intercept, json, sent, serve, withResult } from './support.ts';

const tool = (name: string) => ({ name, inputSchema: { type: 'object' as const } });

async function paged(method: string, pageAt: (cursor: any) => object) {
  return serve({
    guard: intercept(method, (response, request) =>
      withResult(pageAt(request.message?.params?.cursor))(response, request),
    ),
  });
}

describe('a list', () => {
  test.for([
    ['listTools', 'tools/list', 'tools'],
    ['listPrompts', 'prompts/list', 'prompts'],
    ['listResources', 'resources/list', 'resources'],
    ['listResourceTemplates', 'resources/templates/list', 'resourceTemplates'],
  ] as const)('from %s holds all pages, an empty one among them', async ([list, method, field]) => {
    const item = (name: string) => ({ ...tool(name), uri: 'test://a', uriTemplate: 'test://{a}' });
    const pages = {
      first: { [field]: [item('a'), item('b')], nextCursor: 'empty' },
      empty: { [field]: [], nextCursor: 'last' },
      last: { [field]: [item('c')], nextCursor: null },
    };
    const server = await paged(method, (cursor: keyof typeof pages = 'first') => pages[cursor]);
    const result = await connect({ url: server.url })[list]();
    expect(result).toEqual({ [field]: ['a', 'b', 'c'].map((name) => expect.objectContaining({ name })) });
  });

  test('whose method the server does not have is empty, unless it has given a page', async () => {
    const unknown = (response, { message }) =>
      json(response, { id: message.id, error: { code: -32601, message: 'No' } });
    const connection = connect({ url: (await serve({ guard: intercept('tools/list', unknown) })).url });
    expect([await connection.listTools(), await connection.tools()]).toEqual([{ tools: [] }, []]);

    const guard = all(
      intercept('tools/list', withResult({ tools: [], nextCursor: 'a' }), 1),
      intercept('tools/list', unknown),
    );
    expect(await failureOf(connect({ url: (await serve({ guard })).url }).listTools())).toMatchObject({ code: -32601 });
  });

  test('whose cursor comes round again is refused at once', async () => {
    const server = await paged('tools/list', (cursor) => ({ tools: [], nextCursor: cursor === 'a' ? 'b' : 'a' }));
    expect(await failureOf(connect({ url: server.url }).listTools())).toMatchObject({ code: 'LIMIT_EXCEEDED' });
    expect(sent(server, 'tools/list')).toHaveLength(3);
  });

  test('may have exactly maxPages pages', async () => {
    const server = await paged('tools/list', (cursor = '') => ({
      tools: [],
      nextCursor: cursor === '..' ? '' : `${cursor}.`,
    }));
    await connect({ url: server.url, maxPages: 3 }).listTools();
    expect(await failureOf(connect({ url: server.url, maxPages: 2 }).listTools())).toMatchObject({
      code: 'LIMIT_EXCEEDED',
      message: expect.stringContaining('maxPages'),
    });
  });

  test('is not broken by null fields, missing schemas or unusual ones', async () => {
    const unusual = {
      name: 'unusual',
      inputSchema: { type: 'object', properties: { any: true, empty: { const: null, default: null } } },
      outputSchema: { anyOf: [{ type: 'object' }, { type: 'null' }] },
      _meta: { approval: null },
      vendorField: 1,
    };
    const tools = [
      { name: 'nulls', description: null, inputSchema: null, outputSchema: null, annotations: null },
      { name: 'hints', inputSchema: { required: null }, annotations: { title: null, readOnlyHint: true } },
      unusual,
    ];
    const connection = connect({ url: (await paged('tools/list', () => ({ tools }))).url });
    expect((await connection.listTools()).tools).toEqual([
      { name: 'nulls', inputSchema: { type: 'object', properties: {} } },
      { name: 'hints', inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } },
      unusual,
    ]);
  });
});

test("a null in a tool's own output, or in the result of a method of the server's own, is kept", async () => {
  const output = { content: [], structuredContent: { found: null }, vendorField: { found: null } };
  const server = await serve({
    tools: { find: () => output },
    guard: intercept('tools/find', withResult({ found: null })),
  });
  const connection = connect({ url: server.url });
  expect(await connection.callTool('find')).toEqual(output);
  expect(await connection.request('tools/find')).toEqual({ found: null });
});

describe('tools()', () => {
  const namesFor = async (names: string[], prefix?: string) => {
    const connection = new McpConnection({ url: 'https://example.com/mcp' });
    connection.listTools = async () => ({ tools: names.map(tool) });
    return (await connection.tools({ prefix })).map(({ name }) => name);
  };

  test("runs a tool under the server's name for it, with the call's options", async () => {
    const server = await serve({ tools: { 'crm.who': (_, { headers }) => String(headers['x-user']) } });
    const { execute, ...described } = (await connect({ url: server.url }).tools({ prefix: 'work' }))[2];
    expect(described).toEqual({
      name: 'work_crm_who',
      description: 'Runs crm.who',
      inputSchema: { type: 'object', properties: {} },
      tool: { name: 'crm.who', description: 'Runs crm.who', inputSchema: { type: 'object' } },
    });
    expect(textOf(await execute({}, { headers: { 'x-user': 'ann' } }))).toBe('ann');
  });

  test('leaves a legal name alone, whatever collides with it', async () => {
    expect(await namesFor(['a.b', 'a_b', '3d'])).toEqual([expect.stringMatching(/^a_b_[\da-f]{8}$/), 'a_b', '_3d']);
    expect(await namesFor(['a'], 'work__')).toEqual(['work__a']);
  });

  test('gives different prefixes different names, though they are replaced by the same text', async () => {
    const names = await Promise.all(['a.b', 'a b', 'a_b', '検索', '地図'].map((prefix) => namesFor(['find'], prefix)));
    expect(new Set(names.flat()).size).toBe(5);
  });

  test('leaves out a tool that only an app may call', async () => {
    const visibleTo = (name: string, ...visibility: string[]) => ({ ...tool(name), _meta: { ui: { visibility } } });
    const server = await paged('tools/list', () => ({
      tools: [visibleTo('a', 'app'), visibleTo('b', 'app', 'model')],
    }));
    expect(await connect({ url: server.url }).tools()).toMatchObject([{ name: 'b' }]);
  });

  test('makes one object schema of a union, and keeps the original', async () => {
    const byId = { properties: { kind: { const: 'id' }, id: { type: 'integer' } }, required: ['kind', 'id'] };
    const byName = { properties: { kind: { const: 'name' }, name: { type: 'string' } }, required: ['kind', 'name'] };
    const inputSchema = { anyOf: [{ $ref: '#/$defs/byId' }, byName], $defs: { byId } };
    const server = await paged('tools/list', () => ({ tools: [{ name: 'find', inputSchema }] }));
    const [entry] = await connect({ url: server.url }).tools();
    expect(entry.inputSchema).toEqual({
      type: 'object',
      properties: {
        kind: { anyOf: [{ const: 'id' }, { const: 'name' }] },
        id: { type: 'integer' },
        name: { type: 'string' },
      },
      required: ['kind'],
      $defs: { byId },
    });
    expect(entry.tool.inputSchema).toMatchObject(inputSchema);
  });

  test('gives names that are legal, unique and independent of the order of the list', async () => {
    const name = fc.string({ unit: fc.constantFrom('a', '1', '_', '.', '-', 'é', 'x'.repeat(40)), maxLength: 3 });
    const property = fc.asyncProperty(
      fc.uniqueArray(name, { maxLength: 30 }),
      fc.option(name, { nil: undefined }),
      async (names, prefix) => {
        const given = await namesFor(names, prefix);
        for (const each of given) expect(each).toMatch(/^[a-zA-Z_][\w-]{0,63}$/);
        expect(new Set(given).size).toBe(names.length);
        expect(await namesFor(names.toReversed(), prefix)).toEqual(given.toReversed());
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
