// Each framework's real loop, with a scripted model that makes the given calls in one turn and then answers.
import { toAiTools } from '@hopwise/frameworks/ai';
import { toLangChainTools } from '@hopwise/frameworks/langchain';
import { toOpenAiAgentsTools } from '@hopwise/frameworks/openai-agents';
import { sendJson } from '@hopwise/testkit/guard';
import { acceptedContent, inputRequired } from '@hopwise/testkit/modern-server';
import { AIMessage, ToolMessage } from '@langchain/core/messages';
import { fakeModel } from '@langchain/core/testing';
import { Command, MemorySaver } from '@langchain/langgraph';
import { Agent, Runner, setTracingDisabled } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { createAgent, toolRetryMiddleware } from 'langchain';

setTracingDisabled(true);
for (const name of Object.keys(process.env)) if (/^LANG(SMITH|CHAIN)_/.test(name)) delete process.env[name];
Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });

export interface Script {
  calls: { name: string; args?: Record<string, unknown> }[];
  /** The person who is asked for approval. */
  approve?: () => boolean;
  signal?: AbortSignal;
}

/** Gives what the model was shown for each call, in the framework's own form. */
export type Loop = (tools: any[], options: any, script: Script) => Promise<unknown[]>;

/** A PNG of one pixel, whose header can claim another width and which can be padded. */
export function png(width = 1, padding = 0) {
  const base64 = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==';
  const bytes = Buffer.concat([Buffer.from(base64, 'base64'), Buffer.alloc(padding)]);
  bytes.writeUInt32BE(width, 16);
  return bytes;
}

/** A guard that lists this tool in the server's place. */
export const listing =
  (tool: object) =>
  ({ message }, response) =>
    message?.method === 'tools/list' &&
    sendJson(response, 200, { jsonrpc: '2.0', id: message.id, result: { tools: [tool] } });

/** Gives a server of SDK 2.x the tool `greet`, which asks for a name. */
export const askName = (server) =>
  server.registerTool('greet', {}, ({ mcpReq }) => {
    const answer: any = acceptedContent(mcpReq.inputResponses, 'who');
    if (answer) return { content: [{ type: 'text', text: `Hello, ${answer.name}` }] };
    const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } } as const;
    return inputRequired({ inputRequests: { who: inputRequired.elicit({ message: 'Who?', requestedSchema }) } });
  });

const idOf = (index: number) => `call-${index}`;

export function aiModel(calls: Script['calls']) {
  const prompts: any[] = [];
  const usage = { inputTokens: {}, outputTokens: {} };
  async function doGenerate({ prompt }) {
    const isFirst = prompts.push(prompt) === 1;
    const toolCalls = calls.map(({ name, args = {} }, index) => {
      return { type: 'tool-call', toolCallId: idOf(index), toolName: name, input: JSON.stringify(args) };
    });
    const content = isFirst ? toolCalls : [{ type: 'text', text: 'Done' }];
    return { content, finishReason: { unified: isFirst ? 'tool-calls' : 'stop' }, usage, warnings: [] };
  }
  async function doStream(options) {
    const { content, finishReason } = await doGenerate(options);
    const chunks = [...content.filter(({ type }) => type === 'tool-call'), { type: 'finish', finishReason, usage }];
    return { stream: (ReadableStream as any).from(chunks) };
  }
  const model: any = { specificationVersion: 'v3', provider: 'test', modelId: 'test', supportedUrls: {} };
  return { model: { ...model, doGenerate, doStream }, prompts };
}

export function aiLoop({ generateText, stepCountIs }): Loop {
  return async (entries, options, { calls, approve, signal }) => {
    const { model, prompts } = aiModel(calls);
    const settings = { model, tools: toAiTools(entries, options), stopWhen: stepCountIs(3), abortSignal: signal };
    const messages = [{ role: 'user', content: 'Go' }];
    const first = await generateText({ ...settings, messages });
    const content = first.content
      .filter(({ type }) => type === 'tool-approval-request')
      .map(({ approvalId }) => ({ type: 'tool-approval-response', approvalId, approved: approve?.() }));
    if (content.length > 0) {
      await generateText({
        ...settings,
        messages: [...messages, ...first.response.messages, { role: 'tool', content }],
      });
    }
    const results = prompts[1].filter(({ role }) => role === 'tool').flatMap((message) => message.content);
    return calls.map((_, index) => results.find(({ toolCallId }) => toolCallId === idOf(index)).output);
  };
}

export const openAiLoop: Loop = async (entries, options, { calls, approve, signal }) => {
  const toolCalls = calls.map(({ name, args = {} }, index) => functionCall(name, args, { callId: idOf(index) }));
  const model = new ScriptedModel([toolCalls, [assistantMessage('Done')]]);
  const agent = new Agent({ name: 'Test', model, tools: toOpenAiAgentsTools(entries, options) });
  const runner = new Runner({ tracingDisabled: true });
  const { interruptions, state } = await runner.run(agent, 'Go', { signal });
  for (const request of interruptions) state[approve?.() ? 'approve' : 'reject'](request);
  if (interruptions.length > 0) await runner.run(agent, state);
  const results = (model.calls[1]!.request.input as any[]).filter(({ type }) => type === 'function_call_result');
  return calls.map((_, index) => results.find(({ callId }) => callId === idOf(index)).output);
};

export function langChainModel(calls: Script['calls']) {
  const toolCalls = calls.map(({ name, args = {} }, index) => ({ name, args, id: idOf(index) }));
  return fakeModel().respondWithTools(toolCalls).respond(new AIMessage('Done'));
}

export const langChainLoop: Loop = async (entries, options, { calls, approve, signal }) => {
  const agent = createAgent({
    model: langChainModel(calls),
    tools: toLangChainTools(entries, options),
    // It retries every tool that throws.
    middleware: [toolRetryMiddleware({ initialDelayMs: 0 })],
    checkpointer: new MemorySaver(),
  });
  const config = { configurable: { thread_id: 'test' }, signal };
  let state: any = await agent.invoke({ messages: 'Go' }, config);
  while (state.__interrupt__) {
    const [{ id, value }] = state.__interrupt__;
    if (value.type !== 'tool_approval') throw value;
    const resume = { [id]: { type: approve?.() ? 'approve' : 'reject' } };
    state = await agent.invoke(new Command({ resume }), config);
  }
  const results = state.messages.filter((message) => ToolMessage.isInstance(message));
  return calls.map((_, index) => {
    const { content, status } = results.find(({ tool_call_id }) => tool_call_id === idOf(index));
    return { content, status };
  });
};
