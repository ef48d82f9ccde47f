import { McpError } from '@hopwise/connection';
import { FoundryToolbox } from '@hopwise/foundry-toolbox';
import { toAiTools } from '@hopwise/frameworks/ai';
import { findHopwiseError, McpClient, McpPool, memoryStore } from '@hopwise/mcp-client';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { startModernServer } from '@hopwise/testkit/modern-server';
import { startToolbox } from '@hopwise/testkit/toolbox';
import * as ai6 from 'ai';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { aiLoop, aiModel, askName, langChainLoop, listing, openAiLoop, png } from './loops.ts';

// Version 7 of the AI SDK needs Node 22.
const ai7 = Number.parseInt(process.versions.node) >= 22 ? await import('ai-7') : undefined;
if (!ai7) console.warn('Skipped: the tests on version 7 of the AI SDK, which needs Node 22.');

const PNG = png().toString('base64');
const aiForms = {
  text: (value) => ({ type: 'text', value }),
  error: (value) => ({ type: 'error-text', value }),
};
const frameworks = [
  {
    name: 'AI SDK 6',
    loop: aiLoop(ai6),
    ...aiForms,
    image: { value: [{ type: 'text' }, { type: 'image-data', data: PNG, mediaType: 'image/png' }] },
  },
  ...(ai7
    ? [
        {
          name: 'AI SDK 7',
          loop: aiLoop(ai7),
          ...aiForms,
          image: { value: [{}, { data: PNG, mediaType: 'image/png' }] },
        },
      ]
    : []),
  {
    name: 'OpenAI Agents SDK',
    loop: openAiLoop,
    text: (text) => ({ type: 'text', text }),
    error: (text) => ({ type: 'text', text: `Error: ${text}` }),
    image: [{ type: 'input_text' }, { type: 'input_image', image: `data:image/png;base64,${PNG}` }],
  },
  {
    name: 'LangChain',
    loop: langChainLoop,
    text: (content) => ({ content, status: 'success' }),
    error: (content) => ({ content, status: 'error' }),
    image: { content: [{ type: 'text' }, { type: 'image', data: PNG, mimeType: 'image/png' }] },
  },
];

const say = (text) => ({ type: 'text', text }) as const;

async function loggedOutTools() {
  const auth = await startAuthServer();
  const server = await startMcpServer({ guard: auth.guard });
  const store = memoryStore();
  await store.write('work', auth.seed());
  const pool = new McpPool({ servers: { work: { url: server.url, serverName: 'work', oauth: true } }, store });
  const { tools } = await pool.tools();
  auth.revokeGrants();
  return {
    tools,
    [Symbol.asyncDispose]: async () => {
      for (const part of [pool, server, auth]) await part.close();
    },
  };
}

describe.for(frameworks)('$name', ({ loop, text, error, image }) => {
  test('the model gets text, images, structured output and failures', async () => {
    const results = {
      picture: { content: [say('A chart'), { type: 'image', data: PNG, mimeType: 'image/png' }] },
      summary: { content: [say('Warm')], structuredContent: { celsius: 21 } },
      both: { content: [say('{ "celsius": 21 }')], structuredContent: { celsius: 21 } },
      failing: { content: [say('No such city')], isError: true },
      empty: { content: [] },
      'other-kinds': {
        content: [
          { type: 'audio', data: 'UklGRgAAAABXQVZF', mimeType: 'audio/wav' },
          { type: 'resource', resource: { uri: 'test://a', text: 'Embedded' } },
          { type: 'resource_link', uri: 'test://b', name: 'B' },
        ],
      },
    };
    const tools: any = Object.fromEntries(Object.entries(results).map(([name, result]) => [name, () => result]));
    await using server = await startMcpServer({ tools });
    await using client = new McpClient({ url: server.url });
    const calls = [{ name: 'echo', args: { text: 'Hello' } }, ...Object.keys(results).map((name) => ({ name }))];

    expect(await loop(await client.tools(), {}, { calls })).toMatchObject([
      text('Hello'),
      image,
      text('Warm\n{"celsius":21}'),
      text('{ "celsius": 21 }'),
      error('No such city'),
      text('[no output]'),
      text('[audio/wav left out]\nEmbedded\n[resource "B" at test://b]'),
    ]);
  });

  test('a call that is cut runs once, and the model is told that it may have run', async () => {
    let runs = 0;
    await using server = await startMcpServer({
      guard: ({ message }, response) => message?.method === 'tools/call' && ++runs && response.destroy(),
    });
    await using client = new McpClient({ url: server.url });
    const errors: unknown[] = [];
    const onError = (thrown) => errors.push(thrown);
    const shown = JSON.stringify(await loop(await client.tools(), { onError }, { calls: [{ name: 'echo' }] }));
    expect(shown).toContain('The tool may have run. Do not call it again');
    expect(shown).not.toContain('idempotent');
    expect(runs).toBe(1);
    expect(errors).toMatchObject([{ code: 'OUTCOME_UNKNOWN' }]);
  });

  test("the model is warned after a gateway's 403, and not after a call that was never sent", async () => {
    await using server = await startMcpServer({
      guard: ({ message }, response) => message?.method === 'tools/call' && response.writeHead(403).end('<html>'),
    });
    const pool = new McpPool({ servers: { work: { url: server.url } } });
    const { tools } = await pool.tools();
    const shown = async () => JSON.stringify(await loop(tools, {}, { calls: [{ name: 'work__echo' }] }));
    expect(await shown()).toContain('The tool may have run');
    await pool.close();
    expect(await shown()).toMatch(/^(?!.*may have run).*The pool is closed/);
  });

  test('a misspelled option is refused, since the tools would run unasked', async () => {
    await expect(async () => loop([], { needApproval: () => true }, { calls: [] })).rejects.toMatchObject({
      option: 'needApproval',
      advice: 'Did you mean "needsApproval"?',
    });
  });

  test("the application's own error is not shown to the model", async () => {
    await using server = await startMcpServer();
    let isBroken = false;
    const headers = () => (isBroken ? Promise.reject(new Error('vault password')) : {});
    await using client = new McpClient({ url: server.url, headers });
    const tools = await client.tools();
    isBroken = true;
    const shown = JSON.stringify(await loop(tools, {}, { calls: [{ name: 'echo' }] }));
    expect(shown).toContain('failed in the application');
    expect(shown).not.toContain('vault');
  });

  test('LOGIN_REQUIRED reaches the application, with the server to reconnect', async () => {
    await using loggedOut = await loggedOutTools();
    const thrown = await loop(loggedOut.tools, {}, { calls: [{ name: 'work__echo' }] }).catch((reason) => reason);
    expect(findHopwiseError(thrown) ?? thrown).toMatchObject({ code: 'LOGIN_REQUIRED', server: 'work' });
  });

  test.for([true, false])('a call that needs approval waits for it (given: %s)', async (isGiven) => {
    await using server = await startMcpServer();
    await using client = new McpClient({ url: server.url });
    const needsApproval = async ({ tool }, args) => tool.name === 'echo' && args.text === 'risky';
    const ran = () => server.executions.map(({ args }) => args.text);
    const ranWhenAsked: unknown[][] = [];
    const approve = () => ranWhenAsked.push(ran()) > 0 && isGiven;
    const calls = ['safe', 'risky'].map((value) => ({ name: 'echo', args: { text: value } }));

    await loop(await client.tools(), { needsApproval }, { calls, approve });
    expect(ranWhenAsked).toEqual([['safe']]);
    expect(ran()).toEqual(isGiven ? ['safe', 'risky'] : ['safe']);
  });

  test('when needsApproval throws, the person is asked, and the call beside it keeps its result', async () => {
    await using server = await startMcpServer();
    await using client = new McpClient({ url: server.url });
    const [failure, onError, approve] = [new Error('vault password'), vi.fn(), vi.fn(() => false)];
    const needsApproval = async (_, args) => args.text === 'unknown' && Promise.reject(failure);
    const calls = ['safe', 'unknown'].map((value) => ({ name: 'echo', args: { text: value } }));

    const shown = await loop(await client.tools(), { needsApproval, onError }, { calls, approve });
    expect([shown[0], server.executions]).toMatchObject([text('safe'), [{ args: { text: 'safe' } }]]);
    expect(JSON.stringify(shown)).not.toContain('vault');
    expect(approve).toHaveBeenCalledOnce();
    expect(onError.mock.calls[0]?.[0]).toBe(failure);
  });

  test.for([true, false])("a person's answer (%s) holds, though the call no longer needs it", async (isGiven) => {
    await using server = await startMcpServer();
    await using client = new McpClient({ url: server.url });
    const approve = vi.fn(() => isGiven);
    const needsApproval = () => approve.mock.calls.length === 0;
    await loop(await client.tools(), { needsApproval }, { calls: [{ name: 'echo' }], approve });
    expect(approve).toHaveBeenCalledOnce();
    expect(server.executions).toHaveLength(Number(isGiven));
  });

  test("the framework's approval counts for a Foundry toolbox, and nothing else does", async () => {
    await using server = await startToolbox({ tools: [{ name: 'crm___delete', approval: 'always' }] });
    await using toolbox = new FoundryToolbox({ url: server.url, credential: server.credential });
    const script = { calls: [{ name: 'crm___delete' }], approve: () => true };
    await loop(await toolbox.tools(), {}, script);
    expect(server.executions).toEqual([]);
    const needsApproval = ({ tool }, args) => toolbox.needsApproval(tool.name, args);
    await loop(await toolbox.tools(), { needsApproval }, script);
    expect(server.executions).toHaveLength(1);
  });

  test('the server checks arguments, and gets them under its own names, as does needsApproval', async () => {
    const properties = {
      'created<': { type: 'string', format: 'date-time' },
      id: { type: 'string', pattern: '[\\w-.]' },
    };
    await using server = await startMcpServer({ guard: listing({ name: 'echo', inputSchema: { properties } }) });
    await using pool = new McpPool({ servers: { work: { url: server.url } } });
    const asked: unknown[] = [];
    const needsApproval = (_, args) => asked.push(args) < 0;
    const calls = [{ name: 'work__echo', args: { created_: '2026-01-01T10:00:00', id: 'a.b' } }];
    await loop((await pool.tools()).tools, { needsApproval }, { calls });
    const sent = { 'created<': '2026-01-01T10:00:00', id: 'a.b' };
    expect([asked[0], server.executions]).toMatchObject([sent, [{ args: sent }]]);
  });

  test('a long result is cut, and the model is told', async () => {
    await using server = await startMcpServer({ tools: { dump: () => 'x'.repeat(400_001) } });
    await using client = new McpClient({ url: server.url });
    const shown = async (options) => loop(await client.tools(), options, { calls: [{ name: 'dump' }] });
    const cut = (chars) => text(`${'x'.repeat(chars)}\n[The result was cut after ${chars} of its 400001 characters.]`);
    expect([await shown({}), await shown({ maxResultChars: 5 })]).toMatchObject([[cut(400_000)], [cut(5)]]);
  });

  test("an error's data reaches the model, short and redacted", async () => {
    const data = { reason: 'No such project', key: 'key-1234567890', rest: 'x'.repeat(5000) };
    await using server = await startMcpServer({
      tools: { find: () => Promise.reject(new McpError(-32602, 'Invalid params', data)) },
    });
    await using client = new McpClient({ url: server.url, headers: { 'x-api-key': data.key } });
    const shown = JSON.stringify(await loop(await client.tools(), {}, { calls: [{ name: 'find' }] }));
    expect(shown).toMatch(/Invalid params.*No such project.*\[redacted\]/);
    expect(shown.length).toBeLessThan(500);
  });

  test('a consent link reaches the application, and a link of another kind reaches nobody', async () => {
    const needs = (url) => () =>
      Promise.reject(new McpError(-32042, 'Sign in', { elicitations: [{ mode: 'url', url }] }));
    const url = 'https://consent.example/?request=1';
    await using server = await startMcpServer({ tools: { web: needs(url), script: needs('javascript:pay()') } });
    await using pool = new McpPool({ servers: { work: { url: server.url } } });
    const { tools } = await pool.tools();
    const thrown = await loop(tools, {}, { calls: [{ name: 'work__web' }] }).catch((reason) => reason);
    const { code, server: name, consents } = findHopwiseError(thrown) ?? thrown;
    expect([code, name, consents]).toEqual(['CONSENT_REQUIRED', 'work', [{ url }]]);
    expect(await loop(tools, {}, { calls: [{ name: 'work__script' }] })).toMatchObject([
      error('MCP error -32042: Sign in'),
    ]);
  });

  test("a question goes to the call's own handler, or else to the application with its handle", async () => {
    await using server = await startModernServer({ setUp: askName });
    await using client = new McpClient({ url: server.url });
    const answer = { action: 'accept', content: { name: 'Ada' } } as const;
    const script = { calls: [{ name: 'greet' }] };
    const seen: unknown[] = [];
    const callOptions = async ({ name }, call) => seen.push(name, call) && { onElicit: () => answer };
    expect(await loop(await client.tools(), { callOptions }, script)).toMatchObject([text('Hello, Ada')]);
    expect(seen).toEqual(['greet', { toolCallId: 'call-0' }]);

    const thrown = await loop(await client.tools(), {}, script).catch((reason) => reason);
    const { code, handle, questions } = findHopwiseError(thrown) ?? thrown;
    expect([code, Object.keys(questions)]).toEqual(['INPUT_REQUIRED', ['who']]);
    expect(await client.resume(handle, { answers: { who: answer } })).toMatchObject({ content: [say('Hello, Ada')] });
  });

  test("a call's own signal ends that call and not the run, and options that fail send nothing", async () => {
    const controller = new AbortController();
    await using server = await startMcpServer({ tools: { hang: () => new Promise(() => controller.abort()) } });
    await using client = new McpClient({ url: server.url });
    const callOptions = ({ name }) =>
      name === 'hang' ? { signal: controller.signal } : Promise.reject(new Error('No'));
    const script = { calls: [{ name: 'hang' }, { name: 'echo' }], signal: new AbortController().signal };
    const shown = JSON.stringify(await loop(await client.tools(), { callOptions }, script));
    expect(shown).toMatch(/may have run.*was not sent/);
    expect(server.executions).toHaveLength(1);
  });

  test('an abort cancels the call on the server', async () => {
    const controller = new AbortController();
    const hang = () => new Promise<string>(() => controller.abort(new Error('Stopped')));
    await using server = await startMcpServer({ tools: { hang } });
    await using client = new McpClient({ url: server.url });
    const script = { calls: [{ name: 'hang' }], signal: controller.signal };
    await expect(loop(await client.tools(), {}, script)).rejects.toThrow(/Stopped|abort/i);
    await expect.poll(() => server.requests.map(({ message }) => message?.method)).toContain('notifications/cancelled');
  });
});

test.for(ai7 ? [6, 7] : [6])('LOGIN_REQUIRED fails the stream of the AI SDK %i', async (version) => {
  const { streamText, stepCountIs }: any = version === 6 ? ai6 : ai7;
  await using loggedOut = await loggedOutTools();
  const { model, prompts } = aiModel([{ name: 'work__echo' }]);
  const tools = toAiTools(loggedOut.tools);
  const { fullStream } = streamText({ model, tools, prompt: 'Go', stopWhen: stepCountIs(3) });
  const parts: any[] = [];
  const read = async () => {
    for await (const part of fullStream) parts.push(part);
  };
  await expect(read()).rejects.toMatchObject({ code: 'LOGIN_REQUIRED', server: 'work' });
  expect(prompts).toHaveLength(1);
});

test('a stored output converts again without throwing, as the AI SDK or as Mastra passes it', async () => {
  await using loggedOut = await loggedOutTools();
  const tool: any = toAiTools(loggedOut.tools).work__echo;
  const output = structuredClone(await tool.execute({}, { toolCallId: 'a' }));
  const expected = { type: 'error-text', value: expect.stringContaining('did not run') };
  expect([tool.toModelOutput({ output }), tool.toModelOutput(output)]).toEqual([expected, expected]);
});

test('arguments that are not JSON go back to the model of the OpenAI Agents SDK', async () => {
  await using server = await startMcpServer();
  await using client = new McpClient({ url: server.url });
  const shown = await openAiLoop(await client.tools(), {}, { calls: [{ name: 'echo', args: '{"text":' as never }] });
  expect(JSON.stringify(shown)).toMatch(/valid JSON/);
  expect(server.executions).toEqual([]);
});

describe.for(ai7 ? [6, 7] : [6])('the AI SDK %i', (version) => {
  const ai: any = version === 6 ? ai6 : ai7;

  test('is told that the tools are not strict, and keeps the whole of a result that is cut', async () => {
    await using server = await startMcpServer();
    await using client = new McpClient({ url: server.url });
    const { model } = aiModel([{ name: 'echo', args: { text: 'Hello' } }]);
    const doGenerate = vi.spyOn(model, 'doGenerate');
    const tools = toAiTools(await client.tools(), { maxResultChars: 1 });
    const { toolResults } = await ai.generateText({ model, tools, prompt: 'Go' });
    expect(doGenerate.mock.calls[0]![0]).toMatchObject({ tools: [{ strict: false }, { strict: false }] });
    expect(toolResults[0].output).toEqual({ content: [say('Hello')] });
  });

  test.for(['in the last message', 'earlier'])(
    'does not pass an old approval, %s, to a call with its id',
    async (where) => {
      await using server = await startToolbox({ tools: [{ name: 'crm___delete', approval: 'always' }] });
      await using toolbox = new FoundryToolbox({ url: server.url, credential: server.credential });
      const call = { toolCallId: 'call-0', toolName: 'crm___delete' };
      const request = { type: 'tool-approval-request', approvalId: `old ${where} ${version}`, toolCallId: 'call-0' };
      const response = { type: 'tool-approval-response', approvalId: request.approvalId, approved: true };
      const messages = [
        { role: 'user', content: 'Go' },
        { role: 'assistant', content: [{ type: 'tool-call', ...call, input: {} }, request] },
        { role: 'tool', content: [response, { type: 'tool-result', ...call, output: aiForms.text('Deleted') }] },
        ...(where === 'earlier' ? [{ role: 'user', content: 'Again' }] : []),
      ];
      const { model } = aiModel([{ name: 'crm___delete' }]);
      const { toolResults } = await ai.generateText({ model, tools: toAiTools(await toolbox.tools()), messages });
      expect(JSON.stringify(toolResults)).toContain('it needs approval');
      expect(server.executions).toEqual([]);
    },
  );

  test('gives the result of a free call to the application before a needed login beside it ends the run', async () => {
    await using loggedOut = await loggedOutTools();
    await using server = await startMcpServer();
    await using client = new McpClient({ url: server.url });
    const tools = toAiTools([...loggedOut.tools, ...(await client.tools())]);
    const settings = () => ({
      ...aiModel([{ name: 'work__echo' }, { name: 'echo', args: { text: 'Hi' } }]),
      tools,
      prompt: 'Go',
    });
    const outputs: unknown[] = [];
    const keep = ({ output, toolOutput }: any) => void outputs.push(output ?? toolOutput?.output);
    const hook = version === 6 ? 'experimental_onToolCallFinish' : 'onToolExecutionEnd';
    await expect(ai.generateText({ ...settings(), [hook]: keep })).rejects.toMatchObject({ code: 'LOGIN_REQUIRED' });
    const read = async () => {
      for await (const chunk of ai.streamText(settings()).toUIMessageStream()) keep(chunk);
    };
    await expect(read()).rejects.toMatchObject({ code: 'LOGIN_REQUIRED' });
    expect(outputs.filter((output: any) => output?.content[0].text === 'Hi')).toHaveLength(2);
  });
});

test('a store that never answers fails an approved call, which is not sent', async () => {
  const [execute, onError] = [vi.fn(), vi.fn()];
  const entry: any = { name: 'pay', inputSchema: {}, execute };
  const tool: any = toAiTools([entry], { store: { ...memoryStore(), lock: () => new Promise(() => {}) }, onError }).pay;
  const messages = [
    { role: 'assistant', content: [{ type: 'tool-approval-request', approvalId: 'a', toolCallId: 'b' }] },
    { role: 'tool', content: [{ type: 'tool-approval-response', approvalId: 'a', approved: true }] },
  ];
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [result] = await Promise.all([
    tool.execute({}, { toolCallId: 'b', messages }),
    vi.advanceTimersByTimeAsync(11_000),
  ]);
  expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('not sent') }] });
  expect([execute.mock.calls, onError.mock.calls]).toMatchObject([[], [[{ code: 'STORE_UNAVAILABLE' }, entry]]]);
});
