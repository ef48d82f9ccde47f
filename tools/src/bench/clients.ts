import type { Next } from '@hopwise/core';
import type { SeededLogin } from '@hopwise/testkit/auth-server';

/** Calls the server's one tool, which answers with `bytes` of text. */
export type CallTool = (bytes: number) => Promise<unknown>;

export const OURS_ON_UNDICI = 'Hopwise + undiciFetch';
export const OURS = 'Hopwise';
export const BASELINE = 'SDK 1.x';
/** The other MCP clients, each on its default fetch. */
export const PEERS: string[] = [BASELINE, 'SDK v2', '@ai-sdk/mcp'];

/** Each loads its own libraries, so that a process holds only those that it measures. */
export const CLIENTS: Record<string, (url: string, login: SeededLogin) => Promise<CallTool>> = {
  [OURS_ON_UNDICI]: async (url, login) => hopwise(url, login, await loadUndiciFetch()),
  [OURS]: hopwise,
  [`${BASELINE} + undiciFetch`]: async (url, login) => sdkV1(url, login, await loadUndiciFetch()),
  [BASELINE]: sdkV1,
  'SDK v2': sdkV2,
  '@ai-sdk/mcp': aiSdk,
  'bare fetch': async (url, login) => bareFetch(url, login, fetch),
  'bare undiciFetch': async (url, login) => bareFetch(url, login, await loadUndiciFetch()),
  'bare node:http': bareHttp,
};

const CLIENT_INFO = { name: 'bench', version: '1' };

async function loadUndiciFetch(): Promise<Next> {
  return (await import('@hopwise/undici-fetch')).undiciFetch();
}

function staticHeaders(login: SeededLogin): Record<string, string> {
  return { authorization: `Bearer ${login.access_token}`, 'x-tenant': 'bench' };
}

async function hopwise(url: string, login: SeededLogin, fetch?: Next): Promise<CallTool> {
  const { McpClient, memoryStore } = await import('@hopwise/mcp-client');
  const store = memoryStore();
  await store.write('bench', login);
  const headers = () => ({ 'x-tenant': 'bench' });
  const client = new McpClient({ url, serverName: 'bench', oauth: { store }, headers, fetch });
  return (bytes) => client.callTool('fill', { bytes });
}

async function sdkV1(url: string, login: SeededLogin, fetch?: Next): Promise<CallTool> {
  const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
  const { StreamableHTTPClientTransport } = await import('@modelcontextprotocol/sdk/client/streamableHttp.js');
  const client = new Client(CLIENT_INFO);
  const requestInit = { headers: staticHeaders(login) };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit, fetch }));
  return (bytes) => client.callTool({ name: 'fill', arguments: { bytes } });
}

async function sdkV2(url: string, login: SeededLogin): Promise<CallTool> {
  const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
  const client = new Client(CLIENT_INFO);
  const requestInit = { headers: staticHeaders(login) };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  return (bytes) => client.callTool({ name: 'fill', arguments: { bytes } });
}

async function aiSdk(url: string, login: SeededLogin): Promise<CallTool> {
  const { createMCPClient } = await import('@ai-sdk/mcp');
  const client = await createMCPClient({ transport: { type: 'http', url, headers: staticHeaders(login) } });
  return (bytes) => client.callTool({ name: 'fill', arguments: { bytes } });
}

function bareFetch(url: string, login: SeededLogin, send: Next): CallTool {
  return withoutClient(login, async (headers, body) => (await send(url, { method: 'POST', headers, body })).text());
}

async function bareHttp(url: string, login: SeededLogin): Promise<CallTool> {
  const { request } = await import('node:http');
  return withoutClient(login, (headers, body) => {
    return new Promise((resolve, reject) => {
      const outgoing = request(url, { method: 'POST', headers }, (response) => {
        let text = '';
        response.setEncoding('utf8');
        response.on('data', (chunk) => (text += chunk)).on('end', () => resolve(text));
      });
      outgoing.on('error', reject).end(body);
    });
  });
}

/** Posts the call and parses its answer with no MCP client, to show what the transport alone costs. */
function withoutClient(
  login: SeededLogin,
  post: (headers: Record<string, string>, body: string) => Promise<string>,
): CallTool {
  const headers = { ...staticHeaders(login), 'content-type': 'application/json', accept: '*/*', 'mcp-session-id': 's' };
  return async (bytes) => {
    const params = { name: 'fill', arguments: { bytes } };
    const reply = await post(headers, JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }));
    return JSON.parse(reply.slice(reply.indexOf('{'))).result;
  };
}
