import { toLangChainTools } from '@hopwise/frameworks/langchain';
import { McpPool, memoryStore } from '@hopwise/mcp-client';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { Command, MemorySaver } from '@langchain/langgraph';
import { createReactAgent } from '@langchain/langgraph/prebuilt';
import { createAgent } from 'langchain';
import { expect, onTestFinished, test } from 'vitest';
import { langChainModel } from './loops.ts';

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
