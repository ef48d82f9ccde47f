import { McpError } from '@hopwise/connection';
import { toOpenAiAgentsTools } from '@hopwise/frameworks/openai-agents';
import { findHopwiseError, McpClient } from '@hopwise/mcp-client';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose, failureOf } from '@hopwise/testkit/test-utils';
import { Agent, Runner } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { expect, test } from 'vitest';
import './loops.ts';

const runner = new Runner({ tracingDisabled: true });
const call = (name: string) => functionCall(name, {}, { callId: name });

async function setUp(calls: string[], options = {}, agentOptions = {}) {
  const data = { elicitations: [{ mode: 'url', url: 'https://consent.example/' }] };
  const tools = {
    link: () => Promise.reject(new McpError(-32042, 'Sign in', data)),
    pay: () => ({ content: [], structuredContent: { id: 2 ** 60 } }),
  };
  const server = autoClose(await startMcpServer({ tools }));
  const entries = await autoClose(new McpClient({ url: server.url, largeIntegers: 'bigint' })).tools();
  const model = new ScriptedModel([calls.map(call), [assistantMessage('Done')]]);
  const agent = new Agent({ name: 'Test', model, tools: toOpenAiAgentsTools(entries, options), ...agentOptions });
  return { agent, model, ran: () => server.executions.map(({ name }) => name).sort() };
}

test('a state that is approved and run twice runs its call once, and the item has the whole result', async () => {
  const { agent, ran } = await setUp(['pay'], { needsApproval: () => true, maxResultChars: 1 });
  const { state, interruptions } = await runner.run(agent, 'Go');
  state.approve(interruptions[0]!);
  const { newItems } = await runner.run(agent, state);
  state.approve(interruptions[0]!);
  await runner.run(agent, state);
  expect(ran()).toEqual(['pay']);
  const customData = { content: [], structuredContent: { id: '1152921504606847000' } };
  expect(newItems.find(({ type }) => type === 'tool_call_output_item')).toMatchObject({ customData });
});

test.for([
  ['ends the run', [], { toolUseBehavior: 'stop_on_first_tool' }],
  [
    'hands the run over',
    ['transfer_to_Other'],
    { handoffs: [new Agent({ name: 'Other', model: new ScriptedModel([]) })] },
  ],
] as const)('the user is needed in a step that %s', async ([, more, agentOptions]) => {
  const { agent, ran } = await setUp(['link', 'pay', ...more], {}, agentOptions);
  const error = await failureOf(runner.run(agent, 'Go'));
  expect([error.name, findHopwiseError(error)?.code, ran()]).toEqual([
    'ToolCallError',
    'CONSENT_REQUIRED',
    ['link', 'pay'],
  ]);
  expect(JSON.stringify(error.state.history)).toContain('1152921504606847000');
});

test('a streamed run fails after the step, and its state resumes it', async () => {
  const { agent, ran, model } = await setUp(['link', 'pay']);
  const stream = await runner.run(agent, 'Go', { stream: true });
  const error = await failureOf(stream.completed);
  expect([findHopwiseError(error)?.code, model.calls.length]).toEqual(['CONSENT_REQUIRED', 1]);
  expect([(await runner.run(agent, error.state)).finalOutput, ran()]).toEqual(['Done', ['link', 'pay']]);
});

test('an error waits behind an approval of the same step, and its state takes more input', async () => {
  const { agent, ran, model } = await setUp(['link', 'pay'], { needsApproval: ({ name }) => name === 'pay' });
  const { state, interruptions } = await runner.run(agent, 'Go');
  state.approve(interruptions[0]!);
  const error = await failureOf(runner.run(agent, state));
  expect(findHopwiseError(error)?.code).toBe('CONSENT_REQUIRED');
  error.state.addInput('I have signed in');
  await runner.run(agent, error.state);
  expect([ran(), model.calls[1]!.request.input.at(-1)]).toMatchObject([
    ['link', 'pay'],
    { content: 'I have signed in' },
  ]);
});
