// The servers of the agent service: the one on the command line or, with none, two that start on loopback.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { McpClientOptions } from '@hopwise/mcp-client';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { listen } from '@hopwise/testkit/http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { realUrl } from './servers.ts';

export interface AgentServers extends AsyncDisposable {
  servers: Record<string, McpClientOptions>;
}

const readOnly = { annotations: { readOnlyHint: true } };

export async function agentServers(): Promise<AgentServers> {
  if (realUrl) return { servers: { work: { url: realUrl, oauth: true } }, [Symbol.asyncDispose]: async () => {} };

  // It consents at once, with no page, and each login is a new account.
  const auth = await startAuthServer();
  const notesByGrant = new WeakMap<object, string[]>();
  const notes = await listen(async (request, response) => {
    const grant = auth.check(request.headers.authorization);
    if ((await auth.guard(request, response)) || !grant) return;
    const own = notesByGrant.get(grant) ?? [];
    notesByGrant.set(grant, own);
    await serve(
      notesServer(own, () => (grant.revoked = true)),
      request,
      response,
    );
  });
  const clock = await listen((request, response) => serve(clockServer(), request, response));

  return {
    servers: { notes: { url: `${notes.origin}/mcp`, oauth: true }, clock: { url: `${clock.origin}/mcp` } },
    async [Symbol.asyncDispose]() {
      await Promise.all([notes.close(), clock.close(), auth.close()]);
    },
  };
}

function notesServer(notes: string[], endLogin: () => unknown): McpServer {
  const server = new McpServer({ name: 'notes', version: '1' });
  const nonDestructive = { annotations: { destructiveHint: false } };
  server.registerTool('list_notes', readOnly, () => say(notes.join('; ') || 'There are no notes.'));
  server.registerTool('add_note', { ...nonDestructive, inputSchema: { text: z.string() } }, ({ text }) =>
    say(`Added note ${notes.push(text)}.`),
  );
  server.registerTool('delete_notes', { annotations: { destructiveHint: true } }, () =>
    say(`Notes deleted: ${notes.splice(0).length}.`),
  );
  server.registerTool('end_login', nonDestructive, () => {
    endLogin();
    return say('Your login is revoked. The next call will reconnect.');
  });
  return server;
}

function clockServer(): McpServer {
  const server = new McpServer({ name: 'clock', version: '1' });
  server.registerTool('get_time', readOnly, () => say(new Date().toISOString()));
  return server;
}

async function serve(server: McpServer, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method !== 'POST') return void response.writeHead(405).end();
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await server.connect(transport);
  await transport.handleRequest(request, response);
}

function say(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] };
}
