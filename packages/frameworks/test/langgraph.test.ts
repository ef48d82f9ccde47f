import { toLangChainTools } from '@hopwise/frameworks/langchain';
import { McpClient, McpPool, memoryStore } from '@hopwise/mcp-client';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { startModernServer } from '@hopwise/testkit/modern-server';
import { RunnableLambda } from '@langchain/core/runnables';
import { Command, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { createReactAgent } from '@langchain/langgraph/prebuilt';
import { createAgent } from 'langchain';
import { expect, onTestFinished, test } from 'vitest';
import { askName, langChainModel } from './loops.ts';

const config = { configurable: { thread_id: 'test' } };
const echo = (server, text) => ({ name: `${server}__echo`, args: { text } });

async function setUp() {
  const auth = await startAuthServer();
  const work = await startMcpServer({ guard: auth.guard });
  // Its calls end after those beside them have been interrupted.
  const docs = await startMcpServer({ guard: () => new Promise((resolve) => setTimeout(resolve, 30)) });
  const store = memoryStore();
  const logIn = () => store.write('work', auth.seed());
  await logIn();
  const servers = { work: { url: work.url, serverName: 'work', oauth: true }, docs: { url: docs.url } };
  const pool = new McpPool({ servers, store });
  onTestFinished(async () => {
    for (const part of [pool, work, docs, auth]) await part.close();
  });
  const ran = () => [...docs.executions, ...work.executions].map(({ args }) => args.text);
  return { auth, logIn, ran, tools: (await pool.tools()).tools };
}

test('in a ToolNode, which runs again after each interrupt, every call runs once, and only if approved', async () => {
  const { auth, logIn, ran, tools } = await setUp();
  const llm = langChainModel([echo('work', 'no'), echo('docs', 'free'), echo('work', 'yes')]);
  const checkpointer = new MemorySaver();
  // Made anew for each step, as on another replica.
  const invoke = (input): Promise<any> => {
    const adapted = toLangChainTools(tools, { needsApproval: ({ server }) => server === 'work' });
    return createReactAgent({ llm, tools: adapted, checkpointer }).invoke(input, config);
  };
  auth.revokeGrants();

  const asked: string[] = [];
  let state = await invoke({ messages: 'Go' });
  while (state.__interrupt__ && asked.length < 9) {
    const [{ id, value }] = state.__interrupt__;
    asked.push(value.args?.text ?? value.code);
    if (value.type === 'login_required') await logIn();
    const resume = { [id]: { type: value.args?.text === 'yes' ? 'approve' : 'reject' } };
    state = await invoke(value.type === 'login_required' ? null : new Command({ resume }));
  }
  expect(asked.sort()).toEqual(['LOGIN_REQUIRED', 'no', 'yes']);
  expect(ran()).toEqual(['free', 'yes']);
  expect(state.messages.slice(2).map(({ content }) => content)).toEqual([
    'The user rejected this call.',
    'free',
    'yes',
    'Done',
  ]);
});

test('a needed login reaches the application with no checkpointer, and with no graph', async () => {
  const { auth, tools } = await setUp();
  const adapted = toLangChainTools(tools);
  expect(await adapted[0]?.invoke({ text: 'bare' })).toBe('bare');
  auth.revokeGrants();

  const agent = createAgent({ model: langChainModel([echo('work', 'a')]), tools: adapted });
  const { __interrupt__ } = await agent.invoke({ messages: 'Go' });
  expect(__interrupt__).toMatchObject([{ value: { type: 'login_required', server: 'work' } }]);
  await expect(adapted[0]?.invoke({ text: 'a' })).rejects.toMatchObject({ code: 'LOGIN_REQUIRED' });
});

test('with no checkpointer to wait in, a call that needs approval does not run', async () => {
  const { ran, tools } = await setUp();
  const adapted = toLangChainTools(tools, { needsApproval: () => true });
  const running = createAgent({ model: langChainModel([echo('docs', 'a')]), tools: adapted }).invoke({
    messages: 'Go',
  });
  expect(JSON.stringify(await running.catch(String))).toContain('No checkpointer');
  expect(ran()).toEqual([]);
});

const toolCall = (text) => ({ type: 'tool_call', id: 'call_0', ...echo('docs', text) }) as const;

function graphOf(node: (config) => Promise<unknown>, options = {}, checkpointer = new MemorySaver()) {
  const run = async (_, nodeConfig) => node(nodeConfig).then(() => ({}));
  return new StateGraph(MessagesAnnotation)
    .addNode('work', run, options)
    .addEdge(START, 'work')
    .compile({ checkpointer });
}

const RETRY = { retryPolicy: { initialInterval: 1, jitter: false, logWarning: false } };

test('a node that is retried gets the kept results, and one that repeats an id sends each call', async () => {
  const { ran, tools } = await setUp();
  const tool = toLangChainTools(tools).find(({ name }) => name === 'docs__echo')!;
  const passes: unknown[] = [];
  const node = async () => {
    const results = [
      await tool.invoke(toolCall('a')),
      await tool.invoke(toolCall('a')),
      await tool.invoke(toolCall('b')),
    ];
    if (passes.push(results.map(({ content }) => content)) === 1) throw new Error('Once more');
  };
  await graphOf(node, RETRY).invoke({ messages: [] }, config);
  expect([ran(), ...passes]).toEqual(Array.from({ length: 3 }, () => ['a', 'a', 'b']));
});

test('calls that a resumed node makes in another order, inside another runnable, are not sent again', async () => {
  const { ran, tools } = await setUp();
  const tool = toLangChainTools(tools).find(({ name }) => name === 'docs__echo')!;
  const order = ['a', 'b'];
  const inner = RunnableLambda.from((text) => tool.invoke({ ...toolCall(text), id: String(text) }));
  const graph = graphOf(async () => {
    for (const text of order) expect((await inner.invoke(text)).content).toBe(text);
    interrupt('Wait');
  });
  await graph.invoke({ messages: [] }, config);
  order.reverse();
  await graph.invoke(new Command({ resume: true }), config);
  expect(ran()).toEqual(['a', 'b']);
});

test('calls inside another runnable are counted with the others, and afresh at each retry', async () => {
  const { ran, tools } = await setUp();
  const tool = toLangChainTools(tools).find(({ name }) => name === 'docs__echo')!;
  const inner = RunnableLambda.from(() => tool.invoke(toolCall('inner')));
  const passes: unknown[] = [];
  const node = async () => {
    const results = [await tool.invoke(toolCall('outer')), await inner.invoke(1), await inner.invoke(1)];
    if (passes.push(results.map(({ content }) => content)) < 3) throw new Error('Once more');
  };
  await graphOf(node, RETRY).invoke({ messages: [] }, config);
  expect([ran(), ...passes]).toEqual(Array.from({ length: 4 }, () => ['outer', 'inner', 'inner']));
});

test('calls with bare arguments that a resumed node makes in another order get their own results', async () => {
  const { ran, tools } = await setUp();
  const tool = toLangChainTools(tools).find(({ name }) => name === 'docs__echo')!;
  const order = ['a', 'b'];
  const graph = graphOf(async () => {
    for (const text of order) expect(await tool.invoke({ text })).toBe(text);
    interrupt('Wait');
  });
  await graph.invoke({ messages: [] }, config);
  order.reverse();
  await graph.invoke(new Command({ resume: true }), config);
  expect(ran()).toEqual(['a', 'b']);
});

test('a call with the id of another does not inherit its approval', async () => {
  const { ran, tools } = await setUp();
  const tool = toLangChainTools(tools, { needsApproval: () => true }).find(({ name }) => name === 'docs__echo')!;
  const payees = ['bob', 'carol'];
  const graph = graphOf(() => tool.invoke(toolCall(payees.shift())));
  const { __interrupt__: asked }: any = await graph.invoke({ messages: [] }, config);
  const state = await graph.invoke(new Command({ resume: { [asked[0].id]: { type: 'approve' } } }), config);
  expect([state, ran()]).toMatchObject([{ __interrupt__: [{ value: { args: { text: 'carol' } } }] }, []]);
});

test('a call with the id of another does not get its result, and is sent when it is made anew', async () => {
  const { ran, tools } = await setUp();
  const tool = toLangChainTools(tools).find(({ name }) => name === 'docs__echo')!;
  const passes = [['bob'], ['carol', 'carol']];
  const shown: unknown[] = [];
  const graph = graphOf(async () => {
    for (const text of passes.shift()!) shown.push((await tool.invoke(toolCall(text))).content);
    interrupt('Wait');
  });
  await graph.invoke({ messages: [] }, config);
  await graph.invoke(new Command({ resume: true }), config);
  expect(shown).toEqual(['bob', expect.stringContaining('was not sent'), 'carol']);
  expect(ran()).toEqual(['bob', 'carol']);
});

test.for([
  ['number', 2 ** 60],
  ['bigint', '1152921504606847000'],
] as const)('a large %s in a result leaves the thread readable', async ([largeIntegers, id]) => {
  const get = () => ({ content: [], structuredContent: { id: 2 ** 60 } });
  await using server = await startMcpServer({ tools: { get } });
  await using client = new McpClient({ url: server.url, largeIntegers });
  const tool = toLangChainTools(await client.tools()).find(({ name }) => name === 'get')!;
  const messages: any[] = [];
  const node = async () => {
    if (messages.push(await tool.invoke({ ...toolCall(''), name: 'get' })) === 1) throw new Error('Once more');
    return { messages };
  };
  const graph = new StateGraph(MessagesAnnotation)
    .addNode('work', node, RETRY)
    .addEdge(START, 'work')
    .compile({ checkpointer: new MemorySaver() });
  await graph.invoke({ messages: [] }, config);
  const message = { artifact: { structuredContent: { id } } };
  expect((await graph.getState(config)).values.messages).toMatchObject([message, message]);
});

test('a record stays out of the history, goes with its thread, and sends nothing if it cannot be written', async () => {
  const { ran, tools } = await setUp();
  const tool = toLangChainTools(tools, { maxResultChars: 1 }).find(({ name }) => name === 'docs__echo')!;
  const checkpointer = new MemorySaver();
  const messages: any[] = [];
  const graph = graphOf(async () => messages.push(await tool.invoke(toolCall('whole'))), {}, checkpointer);
  await graph.invoke({ messages: [] }, config);
  expect(messages[0].artifact).toEqual({ content: [{ type: 'text', text: 'whole' }] });
  const steps: unknown[] = [];
  for await (const { metadata } of graph.getStateHistory(config)) steps.push(metadata?.source);
  expect(steps).toEqual(['loop', 'loop', 'input']);
  await checkpointer.deleteThread('test');
  expect(checkpointer.storage).toEqual({});

  const put = checkpointer.put.bind(checkpointer);
  checkpointer.put = (address, ...rest) =>
    address.configurable?.checkpoint_ns ? Promise.reject(new Error('Disk full')) : put(address, ...rest);
  await graph.invoke({ messages: [] }, config);
  expect([messages[1].content, ran()]).toEqual([expect.stringContaining('was not sent'), ['whole']]);
});

test.for([
  { needsApproval: false, asText: true },
  { needsApproval: true, asText: true },
  { needsApproval: false, asText: false },
])('a question waits for the result of its handle (%o)', async ({ needsApproval, asText }) => {
  await using server = await startModernServer({ setUp: askName });
  await using client = new McpClient({ url: server.url });
  const tools = toLangChainTools(await client.tools(), { needsApproval: () => needsApproval });
  const agent = createAgent({ model: langChainModel([{ name: 'greet' }]), tools, checkpointer: new MemorySaver() });
  const resume = (state, value): Promise<any> =>
    agent.invoke(new Command({ resume: { [state.__interrupt__[0].id]: value } }), config);

  let state: any = await agent.invoke({ messages: 'Go' }, config);
  if (needsApproval) await resume(state, { type: 'approve' });
  state = await agent.invoke(null, config);
  const [{ value }] = state.__interrupt__;
  expect(value).toMatchObject({ type: 'input_required', questions: { who: { method: 'elicitation/create' } } });
  const result = await client.resume(value.handle, {
    answers: { who: { action: 'accept', content: { name: 'Ada' } } },
  });
  expect((await resume(state, asText ? JSON.stringify(result) : result)).messages[2].content).toBe('Hello, Ada');
  expect(server.requests.filter(({ message }) => message?.method === 'tools/call')).toHaveLength(2);
});

const MODEL = { lc: 1, type: 'constructor', id: ['langchain', 'chat_models', 'openai', 'ChatOpenAI'], kwargs: {} };
const CHAIN = { ...MODEL, kwargs: { model: MODEL } };

test.for([
  ['a serialized LangChain object', { structuredContent: { chain: CHAIN } }, { chain: JSON.stringify(CHAIN) }],
  ['the fields of one', { ...MODEL, structuredContent: {} }, {}],
  ['another field named lc', { structuredContent: { lc: 1, type: 'file' } }, { lc: 1, type: 'file' }],
] as const)('a result that holds %s leaves its thread readable', async ([, fields, kept]) => {
  await using server = await startMcpServer({ tools: { trace: () => ({ content: [], ...fields }) } });
  await using client = new McpClient({ url: server.url });
  const [llm, tools] = [langChainModel([{ name: 'trace' }]), toLangChainTools(await client.tools())];
  const agent = createReactAgent({ llm, tools, checkpointer: new MemorySaver() });
  await agent.invoke({ messages: 'Go' }, config);
  const { values } = await agent.getState(config);
  expect(values.messages[2].artifact.structuredContent).toEqual(kept);
});

test('a serialized LangChain object in the text that answers a question leaves the history readable', async () => {
  await using server = await startModernServer({ setUp: askName });
  await using client = new McpClient({ url: server.url });
  const [llm, tools] = [langChainModel([{ name: 'greet' }]), toLangChainTools(await client.tools())];
  const agent = createReactAgent({ llm, tools, checkpointer: new MemorySaver() });
  const state: any = await agent.invoke({ messages: 'Go' }, config);
  const result = { content: [], structuredContent: { model: MODEL } };
  await agent.invoke(new Command({ resume: { [state.__interrupt__[0].id]: JSON.stringify(result) } }), config);
  const history: any[] = [];
  for await (const { values } of agent.getStateHistory(config)) history.push(values);
  expect(history[0].messages[2].artifact.structuredContent).toEqual({ model: JSON.stringify(MODEL) });
});
