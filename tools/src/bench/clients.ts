// Each way to call a tool, ours and the peers'. Each loads its own libraries, so that a process holds only those that
// it measures.
import { fileURLToPath } from 'node:url';
import type { Next } from '@hopwise/core';
import type { McpClientOptions, TokenStore } from '@hopwise/mcp-client';
import type { SeededLogin } from '@hopwise/testkit/auth-server';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { Contender } from './jobs.ts';

/** Where the server is, and a login to it. */
export interface Target {
  url: string;
  login: SeededLogin;
}

const CLIENT_INFO = { name: 'bench', version: '1' };
const LOCAL_SERVER = { command: process.execPath, args: [fileURLToPath(new URL('stdio-server.js', import.meta.url))] };

const headers = (): Record<string, string> => ({ 'x-tenant': 'bench' });

function fixedHeaders({ login }: Target): Record<string, string> {
  return { ...headers(), authorization: `Bearer ${login.access_token}` };
}

async function storeWith({ login }: Target, name = 'bench'): Promise<TokenStore> {
  const store = (await import('@hopwise/oauth')).memoryStore();
  await store.write(name, login);
  return store;
}

async function ourOptions(target: Target): Promise<McpClientOptions> {
  return { url: target.url, serverName: 'bench', oauth: { store: await storeWith(target) }, headers };
}

async function ourClient(options: McpClientOptions): Promise<Contender> {
  return new (await import('@hopwise/mcp-client')).McpClient(options);
}

async function ourPool(target: Target): Promise<Contender> {
  const { McpPool } = await import('@hopwise/mcp-client');
  const store = await storeWith(target, 'user:ada:configured:bench');
  const servers = { bench: { url: target.url, oauth: true, headers } };
  const pool = new McpPool({ servers, store, redirectUri: 'https://app.example/callback' });
  return {
    callTool: (name, args) => pool.user('ada').callTool('bench', name, args),
    listTools: () => pool.user('ada').tools(),
  };
}

async function ourMiddleware(target: Target, send: Next): Promise<Contender> {
  const { compose, OAuthTokenProvider, oauth, originHeaders } = await import('@hopwise/mcp-client');
  const { url } = target;
  const provider = new OAuthTokenProvider({ url, serverName: 'bench', store: await storeWith(target) });
  return sdkV1(await sdkV1Http(url, { fetch: compose(oauth(provider), originHeaders({ url, headers }))(send) }));
}

async function ourAdapter(target: Target): Promise<Contender> {
  const [{ McpClient }, { toAiTools }] = [await import('@hopwise/mcp-client'), await import('@hopwise/frameworks/ai')];
  return asAiTools(toAiTools(await new McpClient(await ourOptions(target)).tools()));
}

interface AiTool {
  execute?(args: object, options: object): unknown;
  toModelOutput?(call: object): unknown;
}

/** Calls tools as the AI SDK does: it runs one, and then turns the output into what the model reads. */
function asAiTools(tools: object): Contender {
  let calls = 0;
  return {
    async callTool(name, input) {
      const tool: AiTool = Reflect.get(tools, name);
      const toolCallId = `call_${calls++}`;
      const output = await tool.execute?.(input, { toolCallId, messages: [] });
      await tool.toModelOutput?.({ toolCallId, input, output });
      return output;
    },
    listTools: async () => ({ tools: Object.values(tools) }),
  };
}

/** The official clients and the AI SDK's all have these two methods. */
function fromSdk(client: {
  callTool(call: { name: string; arguments: Record<string, unknown> }): Promise<unknown>;
  listTools(): Promise<unknown>;
}): Contender {
  return { callTool: (name, args) => client.callTool({ name, arguments: args }), listTools: () => client.listTools() };
}

async function sdkV1(transport: Transport): Promise<Contender> {
  const client = new (await import('@modelcontextprotocol/sdk/client/index.js')).Client(CLIENT_INFO);
  await client.connect(transport);
  return fromSdk(client);
}

async function sdkV1Http(url: string, options: object): Promise<Transport> {
  const { StreamableHTTPClientTransport } = await import('@modelcontextprotocol/sdk/client/streamableHttp.js');
  return new StreamableHTTPClientTransport(new URL(url), options);
}

async function sdkV1Stdio(): Promise<Transport> {
  return new (await import('@modelcontextprotocol/sdk/client/stdio.js')).StdioClientTransport(LOCAL_SERVER);
}

async function sdkV2(target?: Target): Promise<Contender> {
  const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
  const client = new Client(CLIENT_INFO);
  await client.connect(
    target
      ? new StreamableHTTPClientTransport(new URL(target.url), { requestInit: { headers: fixedHeaders(target) } })
      : new (await import('@modelcontextprotocol/client/stdio')).StdioClientTransport(LOCAL_SERVER),
  );
  // Its own `listTools` keeps a cache.
  return { ...fromSdk(client), listTools: () => client.request({ method: 'tools/list' }) };
}

async function aiSdk(target?: Target): ReturnType<typeof import('@ai-sdk/mcp').createMCPClient> {
  const { createMCPClient } = await import('@ai-sdk/mcp');
  if (target) return createMCPClient({ transport: { type: 'http', url: target.url, headers: fixedHeaders(target) } });
  return createMCPClient({
    transport: new (await import('@ai-sdk/mcp/mcp-stdio')).Experimental_StdioMCPTransport(LOCAL_SERVER),
  });
}

export const CLIENTS: Record<string, (target: Target) => Promise<Contender>> = {
  McpClient: async (target) => ourClient(await ourOptions(target)),
  McpPool: ourPool,
  McpClientTransport: async (target) =>
    sdkV1(new (await import('@hopwise/mcp-client')).McpClientTransport(await ourOptions(target))),
  Middleware: (target) => ourMiddleware(target, fetch),
  'Middleware on undiciFetch': async (target) =>
    ourMiddleware(target, (await import('@hopwise/undici-fetch')).undiciFetch()),
  toAiTools: ourAdapter,
  'McpClient on stdio': () => ourClient({ transport: sdkV1Stdio }),

  'SDK 1.x': async (target) => sdkV1(await sdkV1Http(target.url, { requestInit: { headers: fixedHeaders(target) } })),
  'SDK v2': sdkV2,
  'AI SDK': async (target) => fromSdk(await aiSdk(target)),
  'AI SDK tools': async (target) => asAiTools(await (await aiSdk(target)).tools()),
  'SDK 1.x on stdio': async () => sdkV1(await sdkV1Stdio()),
  'SDK v2 on stdio': () => sdkV2(),
  'AI SDK on stdio': async () => fromSdk(await aiSdk()),
};
