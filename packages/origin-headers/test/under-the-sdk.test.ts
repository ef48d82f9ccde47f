import { originHeaders } from '@hopwise/origin-headers';
import { listenAndRecord } from '@hopwise/testkit/http';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, test } from 'vitest';

async function listTools(url, headers, requestInit?) {
  const authProvider: any = { tokens: () => ({ access_token: 'from-the-sdk', token_type: 'Bearer' }) };
  const send = originHeaders({ url, headers })(fetch);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(url), {
      fetch: send,
      authProvider,
      requestInit,
      redirectPolicy: 'follow',
    }),
  );
  await client.listTools();
  await client.close();
}

test("the transport's content type, session id and authorization are never replaced", async () => {
  await using server = await startMcpServer();
  // Before the handshake the transport has no session id, so there would be a gap to fill.
  const headers = () => ({
    'content-type': 'x/y',
    'mcp-session-id': server.sessionIds().length > 0 ? 'ours' : undefined,
    authorization: 'ours',
    'x-key': 'k',
  });
  await listTools(server.url, headers);
  expect(server.requests.find(({ message }) => message?.method === 'tools/list')?.headers).toMatchObject({
    'content-type': 'application/json',
    'mcp-session-id': server.sessionIds()[0],
    authorization: 'Bearer from-the-sdk',
    'x-key': 'k',
  });
});

test("neither our key nor the SDK's own key and token follow a redirect to another origin", async () => {
  await using server = await startMcpServer({ sessions: false });
  await using gateway = await listenAndRecord((_, response) => response.writeHead(307, { location: server.url }).end());
  await listTools(gateway.origin, { 'x-key': 'k' }, { headers: { 'x-sdk-key': 's' } });
  const credentials = { 'x-key': 'k', 'x-sdk-key': 's', authorization: 'Bearer from-the-sdk' };
  expect(gateway.received[0].headers).toMatchObject(credentials);
  expect(server.requests.flatMap(({ headers }) => Object.keys(headers)).filter((name) => name in credentials)).toEqual(
    [],
  );
});

test('a server that has moved to another origin keeps its sessions, whose ids the old origin never sees', async () => {
  await using server = await startMcpServer();
  await using gateway = await listenAndRecord((_, response) => response.writeHead(307, { location: server.url }).end());
  await listTools(gateway.origin, { 'x-key': 'k' });
  expect(server.requests.at(-1)?.headers['mcp-session-id']).toBe(server.sessionIds()[0]);
  expect(gateway.received.filter(({ headers }) => headers['mcp-session-id'])).toEqual([]);
});
