import assert from 'node:assert/strict';
import { McpClient } from '@hopwise/mcp-client';
import { listenAndRecord, type Received } from '@hopwise/testkit/http';
import { forward } from '@hopwise/testkit/proxies';
import { textOf } from '../support/text.ts';

/** A gateway takes each key once, and redirects to the MCP server on another origin. */
export async function showHeaders(mcpOrigin: string): Promise<void> {
  let key = 1;
  await using backend = await listenAndRecord((request, response) => forward(request, response, mcpOrigin));
  await using gateway = await listenAndRecord(({ headers }, response) => {
    if (headers['x-api-key'] !== `key-${key}`) return response.writeHead(401).end();
    key++;
    return response.writeHead(307, { location: `${backend.origin}/mcp` }).end();
  });
  const url = `${gateway.origin}/mcp`;
  console.log('1. A changing API key, through a redirect to another origin\n');
  console.log(`   gateway  ${gateway.origin}  takes each key once, then redirects`);
  console.log(`   backend  ${backend.origin}  an MCP server on the official SDK\n`);

  const client = new McpClient({ url, headers: () => ({ 'x-api-key': `key-${key}` }) });
  console.log(`   listTools: ${(await client.listTools()).tools.length} tools`);
  console.log(`   echo:      ${textOf(await client.callTool('echo', { text: 'hello' }))}`);
  console.log(`   sum:       ${textOf(await client.callTool('sum', { a: 2, b: 3 }))}\n`);
  await client.close();

  printRow('request', 'the gateway got', 'the backend got');
  for (const [index, request] of gateway.received.entries()) {
    const name = request.body ? JSON.parse(request.body).method : request.method;
    printRow(name, credentialsIn(request), credentialsIn(backend.received[index]));
  }
  assert.ok(backend.received.every(({ headers }) => !headers['x-api-key']));
  assert.ok(gateway.received.every(({ headers }) => !headers['mcp-session-id']));

  await (await fetch(url, { headers: { 'x-api-key': `key-${key}` } })).text();
  console.log(`\n   The platform's fetch, by contrast, hands the backend ${credentialsIn(backend.received.at(-1))}.\n`);
}

function credentialsIn(request: Received | undefined): string {
  const { 'x-api-key': key, 'mcp-session-id': session } = request?.headers ?? {};
  return [key, session && 'the session id'].filter(Boolean).join(' and ') || 'no credential';
}

function printRow(request: string, gateway: string, backend: string): void {
  console.log(`   ${request.padEnd(28)}${gateway.padEnd(18)}${backend}`);
}
