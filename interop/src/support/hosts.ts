// The MCP clients that a host may be built on, behind one interface. All give the same answers to a server's requests.
import { randomUUID } from 'node:crypto';
import { createMCPClient, ElicitationRequestSchema, type MCPTransport } from '@ai-sdk/mcp';
import { McpClient } from '@hopwise/mcp-client';
import { Client as ClientV2, type Transport as TransportV2 } from '@modelcontextprotocol/client';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { takeResult } from '@modelcontextprotocol/sdk/shared/responseMessage.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { Request, Result } from '@modelcontextprotocol/sdk/types.js';
import type { ToolCaller } from './server.ts';

export interface Host extends ToolCaller, AsyncDisposable {
  capabilities: object;
  listTools(): Promise<{ tools: { name: string }[] }>;
}

export const USER_NAME = 'Ada Lovelace';
export const MODEL_REPLY = 'Hops are flowers.';
export const ROOT_URI = 'file:///projects/brewery';

const IDENTITY = { name: 'interop', version: '1.0.0' };
const ALL_CAPABILITIES = {
  elicitation: { form: {}, url: {} },
  sampling: {},
  roots: {},
  tasks: { requests: { elicitation: { create: {} }, sampling: { createMessage: {} } } },
};
const FORM_ANSWER = { action: 'accept', content: { name: USER_NAME } } as const;

const taskResults = new Map<unknown, Result>();

async function answer({ method, params = {} }: Request): Promise<Result> {
  const { task, ...plainParams } = params;
  if (task) {
    const taskId = randomUUID();
    taskResults.set(taskId, await answer({ method, params: plainParams }));
    return { task: describeTask(taskId, 'working') };
  }

  switch (method) {
    case 'elicitation/create':
      return params.mode === 'url' ? { action: 'accept' } : FORM_ANSWER;
    case 'sampling/createMessage':
      return { role: 'assistant', model: 'none', content: { type: 'text', text: MODEL_REPLY } };
    case 'roots/list':
      return { roots: [{ uri: ROOT_URI }] };
    case 'tasks/get':
      return describeTask(params.taskId, 'completed');
    case 'tasks/result':
      return { ...taskResults.get(params.taskId) };
    default:
      throw new Error(`The host has no answer to ${method}.`);
  }
}

function describeTask(taskId: unknown, status: string): Result {
  const now = new Date().toISOString();
  return { taskId, status, createdAt: now, lastUpdatedAt: now, ttl: null };
}

export function mcpClientHost(url: string): Host {
  const client = new McpClient({ url, capabilities: ALL_CAPABILITIES, onRequest: answer });
  return {
    capabilities: ALL_CAPABILITIES,
    listTools: () => client.listTools(),
    callTool: (name, args) => client.callTool(name, args),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

/** This host runs tasks itself, so their requests pass through the transport. */
export async function sdkV1Host(transport: Transport): Promise<Host> {
  const client = new ClientV1(IDENTITY, { capabilities: ALL_CAPABILITIES });
  client.fallbackRequestHandler = answer;
  await client.connect(transport);
  return {
    capabilities: ALL_CAPABILITIES,
    listTools: () => client.listTools(),
    callTool: (name, args) => takeResult(client.experimental.tasks.callToolStream({ name, arguments: args })),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

export async function sdkV2Host(transport: Transport): Promise<Host> {
  const client = new ClientV2(IDENTITY, { capabilities: ALL_CAPABILITIES });
  client.fallbackRequestHandler = answer;
  await client.connect(transport as TransportV2);
  return {
    capabilities: ALL_CAPABILITIES,
    listTools: () => client.listTools(),
    callTool: (name, args) => client.callTool({ name, arguments: args }),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

/** The AI SDK answers forms, and no other request. */
export async function aiSdkHost(transport: Transport): Promise<Host> {
  const capabilities = { elicitation: {} };
  const client = await createMCPClient({ transport: transport as MCPTransport, capabilities });
  client.onElicitationRequest(ElicitationRequestSchema, () => FORM_ANSWER);
  return {
    capabilities,
    listTools: () => client.listTools(),
    callTool: (name, args) => client.callTool({ name, arguments: args }),
    [Symbol.asyncDispose]: () => client.close(),
  };
}
