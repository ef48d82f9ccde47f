// A small application on each framework, which keeps its conversation in a folder, so that any process can go on.
// Its scripted model behaves as a real one: it asks for each wanted tool until it has an answer that settles it.
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { fileStore, findHopwiseError } from '@hopwise/mcp-client';

for (const name of Object.keys(process.env)) if (/^LANG(SMITH|CHAIN)_/.test(name)) delete process.env[name];
globalThis.AI_SDK_LOG_WARNINGS = false;

const load = ({ folder }) => (existsSync(`${folder}/state`) ? deserialize(readFileSync(`${folder}/state`)) : undefined);
function save({ folder }, state) {
  writeFileSync(`${folder}/next`, serialize(state));
  renameSync(`${folder}/next`, `${folder}/state`);
}

/** Notes what the model was shown since the user last spoke, and returns its next calls. */
function nextCalls(turn, history, isUser, toAnswers) {
  const answers = history.slice(history.findLastIndex(isUser) + 1).flatMap(toAnswers);
  turn.shown = Object.fromEntries(answers);
  const open = turn.wanted.filter((name) => /did not run|"aborted"/.test(turn.shown[name] ?? 'did not run'));
  return open.map((name, index) => ({ name, id: turn.reuseIds ? `call_${index}` : randomUUID() }));
}

/** Each application takes a turn: `say` begins one, `approve` answers what is asked, and neither resumes. */
function app(take) {
  return async (given) => {
    const turn = { options: {}, ...given };
    const stop = await take(turn).catch((error) => findHopwiseError(error)?.code ?? Promise.reject(error));
    return { stop, shown: turn.shown };
  };
}

export const aiApp = (name, method) =>
  app(async (turn) => {
    const [ai, { toAiTools }] = await Promise.all([import(name), import('@hopwise/frameworks/ai')]);
    const usage = { inputTokens: {}, outputTokens: {} };
    function respond({ prompt, abortSignal }) {
      abortSignal?.throwIfAborted();
      const toAnswers = ({ role, content }) =>
        role === 'tool' ? content.map((part) => [part.toolName, JSON.stringify(part.output)]) : [];
      const calls = nextCalls(turn, prompt, ({ role }) => role === 'user', toAnswers);
      const content = calls.map(({ name, id }) => ({ type: 'tool-call', toolCallId: id, toolName: name, input: '{}' }));
      return { content, finishReason: { unified: calls.length > 0 ? 'tool-calls' : 'stop' }, usage, warnings: [] };
    }
    const model = {
      specificationVersion: 'v3',
      provider: 'test',
      modelId: 'test',
      supportedUrls: {},
      doGenerate: async (request) => respond(request),
      async doStream(request) {
        const { content, finishReason } = respond(request);
        return { stream: ReadableStream.from([...content, { type: 'finish', finishReason, usage }]) };
      },
    };

    const messages = load(turn) ?? [];
    const requestsIn = (parts) => [parts].flat().filter(({ type }) => type === 'tool-approval-request');
    const toResponse = ({ approvalId }) => ({ type: 'tool-approval-response', approvalId, approved: true });
    const asked = requestsIn(messages.at(-1)?.content ?? []);
    if (turn.say) messages.push({ role: 'user', content: turn.say });
    if (turn.approve && asked.length > 0) messages.push({ role: 'tool', content: asked.map(toResponse) });
    save(turn, messages);

    const tools = toAiTools(turn.tools, { store: fileStore(`${turn.folder}/spent.json`), ...turn.options });
    const settings = { model, tools, messages, stopWhen: ai.stepCountIs(5), abortSignal: turn.signal, onError() {} };
    const result = await ai[method](settings);
    for await (const { type, error } of result.fullStream ?? []) if (type === 'error') throw error;
    turn.signal?.throwIfAborted();
    if (!turn.losesReply)
      save(turn, [...messages, ...((await result.responseMessages) ?? (await result.response).messages)]);
    return requestsIn((await result.steps).at(-1).content).length > 0 ? 'approval' : 'done';
  });

export const openAiApp = app(async (turn) => {
  const { Agent, Runner, RunState, setTracingDisabled, Usage } = await import('@openai/agents');
  const { assistantMessage, functionCall } = await import('@openai/agents/testing');
  const { toOpenAiAgentsTools } = await import('@hopwise/frameworks/openai-agents');
  setTracingDisabled(true);
  const model = {
    async getResponse({ input }) {
      const toAnswers = ({ type, name, output }) =>
        type === 'function_call_result' ? [[name, JSON.stringify(output)]] : [];
      const calls = nextCalls(turn, input, ({ role }) => role === 'user', toAnswers);
      const output = calls.map(({ name, id }) => functionCall(name, {}, { callId: id }));
      return { usage: new Usage(), output: output.length > 0 ? output : [assistantMessage('Done')] };
    },
  };
  const agent = new Agent({ name: 'Test', model, tools: toOpenAiAgentsTools(turn.tools, turn.options) });

  let state = load(turn) && (await RunState.fromString(agent, load(turn)));
  if (turn.approve) for (const request of state.getInterruptions()) state.approve(request);
  const input = turn.say ? [...(state?.history ?? []), { role: 'user', content: turn.say }] : state;
  try {
    ({ state } = await new Runner({ tracingDisabled: true }).run(agent, input, { signal: turn.signal }));
    return state.getInterruptions().length > 0 ? 'approval' : 'done';
  } catch (error) {
    state = error.state ?? state;
    throw error;
  } finally {
    save(turn, state.toString());
  }
});

export const langGraphApp = app(async (turn) => {
  const { BaseChatModel } = await import('@langchain/core/language_models/chat_models');
  const { AIMessage } = await import('@langchain/core/messages');
  const { Command, MemorySaver } = await import('@langchain/langgraph');
  const { createAgent } = await import('langchain');
  const { toLangChainTools } = await import('@hopwise/frameworks/langchain');
  class Model extends BaseChatModel {
    _llmType() {
      return 'scripted';
    }
    bindTools = () => this;
    async _generate(messages) {
      const toAnswers = ({ type, name, content }) => (type === 'tool' ? [[name, content]] : []);
      const calls = nextCalls(turn, messages, ({ type }) => type === 'human', toAnswers);
      const message = new AIMessage({ content: '', tool_calls: calls.map((call) => ({ ...call, args: {} })) });
      return { generations: [{ text: '', message }] };
    }
  }
  const checkpointer = Object.assign(new MemorySaver(), load(turn));
  const { storage, writes } = checkpointer;
  for (const method of ['put', 'putWrites']) {
    const write = checkpointer[method].bind(checkpointer);
    checkpointer[method] = (...args) =>
      write(...args).finally(() => turn.signal?.aborted || save(turn, { storage, writes }));
  }
  const agent = createAgent({ model: new Model({}), tools: toLangChainTools(turn.tools, turn.options), checkpointer });

  const config = { configurable: { thread_id: 'test' }, signal: turn.signal, durability: 'sync' };
  let input = turn.say ? { messages: turn.say } : null;
  // A node shows one interrupt at a time.
  for (let asked = 0; asked < 5; asked++) {
    const [{ id, value } = {}] = (await agent.invoke(input, config)).__interrupt__ ?? [];
    if (!turn.approve || value?.type !== 'tool_approval') return value ? (value.code ?? 'approval') : 'done';
    input = new Command({ resume: { [id]: { type: 'approve' } } });
  }
});

// Version 7 of the AI SDK needs Node 22.
const aiVersions = Number.parseInt(process.versions.node) >= 22 ? ['ai', 'ai-7'] : ['ai'];

export const AI_APPS = Object.fromEntries(
  aiVersions.flatMap((name) =>
    ['generateText', 'streamText'].map((method) => [`${name} ${method}`, aiApp(name, method)]),
  ),
);
export const APPS = { ...AI_APPS, 'OpenAI Agents SDK': openAiApp, LangGraph: langGraphApp };
