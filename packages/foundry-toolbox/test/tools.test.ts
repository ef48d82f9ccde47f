import { FoundryToolbox } from '@hopwise/foundry-toolbox';
import { failureOf, never } from '@hopwise/testkit/test-utils';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { setUp } from './setup.ts';

const viaSearch = (name, args = {}) => ['call_tool', { name, arguments: args }] as const;
const names = (tools) => tools.map(({ name }) => name);
const needsApproval = { code: 'APPROVAL_REQUIRED' };

afterEach(() => vi.restoreAllMocks());

test('names are kept, schemas have properties, and structured content is passed on', async () => {
  const result = { content: [], structuredContent: { documents: [{ title: 'Hops', url: null }] } };
  const { toolbox } = await setUp({ tools: [{ name: 'a.b___c.d', approval: 'never', result }] });
  expect((await toolbox.listTools()).tools).toMatchObject([{ name: 'a.b___c.d', inputSchema: { properties: {} } }]);
  expect(await toolbox.callTool('a.b___c.d')).toEqual(result);
});

test("a call in the SDK's shape is told the right one, and nothing is sent", async () => {
  const { toolbox, methods } = await setUp();
  const error = await failureOf(toolbox.callTool({ name: 'crm___find' } as any));
  expect(error).toMatchObject({ code: 'CONFIG_INVALID', message: expect.stringContaining('callTool(name, args)') });
  expect(methods()).toEqual([]);
});

describe('approval', () => {
  test('is needed by every way in, also when the caller never listed tools', async () => {
    const { toolbox, ran } = await setUp();
    await expect(toolbox.callTool('crm___delete')).rejects.toMatchObject(needsApproval);
    await expect(toolbox.request('tools/call', { name: 'crm___delete' })).rejects.toMatchObject(needsApproval);
    await expect((await toolbox.tools())[1].execute()).rejects.toMatchObject(needsApproval);
    await expect(toolbox.notify('tools/call', { name: 'crm___delete' })).rejects.toThrow('Use callTool()');
    expect(ran()).toEqual([]);
  });

  test('can be asked about in one request and given in a later one', async () => {
    const { toolbox, ran, methods } = await setUp();
    expect([await toolbox.needsApproval('crm___delete'), await toolbox.needsApproval('crm___find')]).toEqual([
      true,
      false,
    ]);
    await toolbox.callTool('crm___delete', {}, { approved: true });
    expect(ran()).toEqual(['crm___delete']);
    expect(methods().filter((method) => method === 'tools/list')).toHaveLength(1);
  });

  test('is asked of `approve` for each call, and only true gives it', async () => {
    const approve = vi.fn(async ({ args }) => args.answer);
    const { toolbox, ran } = await setUp({}, { approve });
    await toolbox.callTool('crm___find');
    await toolbox.callTool('crm___delete', { answer: true });
    await expect(toolbox.callTool('crm___delete', { answer: 'no' })).rejects.toMatchObject(needsApproval);
    expect(approve).toHaveBeenCalledTimes(2);
    expect(ran()).toEqual(['crm___find', 'crm___delete']);
  });

  test('cannot be dodged by changing the arguments after the call', async () => {
    const { toolbox, ran } = await setUp({ search: true });
    const args = { name: 'crm___find' };
    const call = toolbox.callTool('call_tool', args);
    args.name = 'crm___delete';
    await call;
    expect(ran()).toEqual(['crm___find']);
  });

  test('is not asked for a call that was aborted, or on a closed toolbox', async () => {
    const approve = vi.fn(never);
    const { toolbox } = await setUp({}, { approve });
    await toolbox.listTools();
    await expect(toolbox.callTool('crm___delete', {}, { signal: AbortSignal.abort('gone') })).rejects.toBe('gone');
    await toolbox.close();
    await expect(toolbox.callTool('crm___delete')).rejects.toMatchObject({ code: 'CLOSED' });
    expect(approve).not.toHaveBeenCalled();
  });

  test('that never comes is given up on an abort or on close', async () => {
    const approve = vi.fn((_call) => new Promise(() => {}));
    const { toolbox } = await setUp({}, { approve });
    const controller = new AbortController();
    const calls = [controller.signal, undefined].map((signal) =>
      failureOf(toolbox.callTool('crm___delete', {}, { signal })),
    );
    await expect.poll(() => approve.mock.calls.length).toBe(2);
    controller.abort('gave up');
    await toolbox.close();
    expect(await Promise.all(calls)).toMatchObject(['gave up', { code: 'CLOSED' }]);
    expect(approve.mock.calls.map(([{ signal }]) => signal.aborted)).toEqual([true, true]);
  });

  test.for([
    [undefined, true],
    [null, true],
    ['Never', false],
    ['ALWAYS', true],
    ['sometimes', true],
    [{ never: { tool_names: ['find'] } }, false],
    [{ never: { tool_names: ['other'] } }, true],
    [{ never: { read_only: true } }, false],
    [{ never: { read_only: true, tool_names: ['other'] } }, true],
    [{ never: { read_only: true }, always: { tool_names: ['find'] } }, true],
    [{ never: {} }, true],
    [{ always: { tool_names: ['other'] } }, true],
  ])('by the rule %j is needed: %s', async ([approval, needed]) => {
    const { toolbox } = await setUp({ tools: [{ name: 'crm___find', approval, annotations: { readOnlyHint: true } }] });
    expect(await toolbox.needsApproval('crm___find')).toBe(needed);
  });

  test.for(['mcp', 'fabric_iq_preview', 'web_iq_preview'])(
    'is needed by a labelled %s source with no setting',
    async (type) => {
      const { toolbox, server } = await setUp({ tools: [{ name: 'source___ask', type }] });
      await expect(toolbox.callTool('source___ask')).rejects.toMatchObject({ code: 'APPROVAL_REQUIRED' });
      expect(server.executions).toEqual([]);
    },
  );

  test('is not needed by a built-in tool, which has no such setting', async () => {
    const { toolbox } = await setUp({ tools: [{ name: 'web_search', type: 'web_search' }] });
    expect(await toolbox.needsApproval('web_search')).toBe(false);
  });

  test('can be given to a tool from tools(), whose large integers arrive whole', async () => {
    const { toolbox, server } = await setUp();
    await (await toolbox.tools())[1].execute({ id: 1234567890123456789n }, { approved: true });
    expect(server.requests.at(-1)?.body).toContain('"id":1234567890123456789}');
  });

  test('that a newly promoted version demands is noticed within a minute', async () => {
    const options = { tools: [{ name: 'crm___find', approval: 'never' }] };
    const { toolbox } = await setUp(options);
    await toolbox.callTool('crm___find');
    options.tools[0].approval = 'always';
    vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 60_000);
    await expect(toolbox.callTool('crm___find')).rejects.toMatchObject(needsApproval);
  });

  test('is needed while a broken source fails the list, and then lets the tool run', async () => {
    const fail = ({ message }) => (message.method === 'tools/list' ? { code: -32007, message: 'Broken' } : undefined);
    const { toolbox, ran } = await setUp({ fail });
    await expect(toolbox.callTool('crm___find')).rejects.toMatchObject(needsApproval);
    await toolbox.callTool('crm___find', {}, { approved: true });
    expect(ran()).toEqual(['crm___find']);
  });
});

describe('behind tool search', () => {
  test.for([
    ['a marked target', viaSearch('crm___delete')],
    ['a marked target, wrapped twice', viaSearch(...viaSearch('crm___delete'))],
    ['a marked tool, called by name', ['crm___delete', {}]],
    ['a target that cannot be found', viaSearch('crm___')],
    ['a target that is no name', viaSearch(['crm___delete'])],
  ] as const)('%s needs approval', async ([, [name, args]]) => {
    const { toolbox, ran } = await setUp({ search: true });
    await expect(toolbox.callTool(name, args)).rejects.toMatchObject(needsApproval);
    expect(ran()).toEqual([]);
  });

  test('a free target runs, and `approve` is shown a marked one itself', async () => {
    const approve = vi.fn((_call) => true);
    const { toolbox, ran } = await setUp({ search: true }, { approve });
    await toolbox.callTool(...viaSearch('crm___find'));
    await toolbox.callTool(...viaSearch('crm___delete', { id: 7 }));
    expect(approve.mock.calls).toMatchObject([[{ name: 'crm___delete', args: { id: 7 } }]]);
    expect(ran()).toEqual(['crm___find', 'crm___delete']);
  });

  test("excludedTools can name the toolbox's own two tools", async () => {
    const { toolbox, ran } = await setUp({ search: true }, { excludedTools: ['tool_search', 'call_tool'] });
    expect((await toolbox.listTools()).tools).toEqual([]);
    const calls = [toolbox.callTool('tool_search', { query: 'crm' }), toolbox.callTool(...viaSearch('crm___find'))];
    expect(await Promise.all(calls.map(failureOf))).toMatchObject(Array(2).fill({ code: 'TOOL_NOT_ALLOWED' }));
    expect(ran()).toEqual([]);
  });

  test('the text of the hits keeps a large integer exact', async () => {
    const text =
      '{"tools":[{"name":"a","inputSchema":{"type":"object","properties":{"id":{"const":1234567890123456789}}}}]}';
    const answerSearch = (next) => async (url, init) => {
      const { id, params } = JSON.parse(init.body ?? '{}');
      if (params?.name !== 'tool_search') return next(url, init);
      return Response.json({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text }] } });
    };
    const { toolbox } = await setUp({ search: true }, { middleware: [answerSearch] });
    expect((await toolbox.callTool('tool_search', { query: 'a' })).content).toEqual([{ type: 'text', text }]);
  });

  test('allowedTools filters the hits, and refuses other targets even when approved', async () => {
    const { toolbox, ran } = await setUp({ search: true }, { allowedTools: ['crm___find'] });
    expect(names((await toolbox.listTools()).tools)).toEqual(['tool_search', 'call_tool']);
    const { content, structuredContent }: any = await toolbox.callTool('tool_search', { query: 'crm' });
    for (const found of [JSON.parse(content[0].text), structuredContent]) {
      expect(found.tools).toMatchObject([{ name: 'crm___find', inputSchema: { properties: {} } }]);
    }
    for (const target of ['crm___delete', ['crm___delete']]) {
      expect((await failureOf(toolbox.callTool(...viaSearch(target), { approved: true }))).code).toBe(
        'TOOL_NOT_ALLOWED',
      );
    }
    await toolbox.callTool(...viaSearch('crm___find'));
    expect(ran()).toEqual(['crm___find']);
  });
});

test('allowedTools hides and refuses the other tools', async () => {
  const { toolbox } = await setUp({}, { allowedTools: ['crm___delete'] });
  expect(names(await toolbox.tools())).toEqual(['crm___delete']);
  await expect(toolbox.callTool('crm___find')).rejects.toMatchObject({ code: 'TOOL_NOT_ALLOWED' });
});

test('"allowed_tools", as Python spells it, is refused: ignoring it would allow every tool', async () => {
  const { server } = await setUp();
  const options: any = { url: server.url, credential: server.credential, allowed_tools: ['crm___find'] };
  expect(() => new FoundryToolbox(options)).toThrow('"allowed_tools" is not an option. Did you mean "allowedTools"?');
});

test('a call that the toolbox holds back says that it did not run', async () => {
  const { toolbox } = await setUp({}, { allowedTools: ['crm___delete'] });
  await expect(toolbox.callTool('crm___find')).rejects.toMatchObject({ code: 'TOOL_NOT_ALLOWED', mayHaveRun: false });
  await expect(toolbox.callTool('crm___delete')).rejects.toMatchObject({ ...needsApproval, mayHaveRun: false });
});
