import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AuthServer } from '@hopwise/testkit/auth-server';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { z } from 'zod';
import { HARMLESS, READ_ONLY, say } from './tools.ts';

const notesByAccount = new Map<string, string[]>();

/** A server with OAuth and no sessions. */
export async function serveNotes(auth: AuthServer, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const account = auth.check(request.headers.authorization)?.user;
  if ((await auth.guard(request, response)) || !account) return;
  if (request.method !== 'POST') return void response.writeHead(405).end();
  const notes = notesByAccount.get(account) ?? [];
  notesByAccount.set(account, notes);

  const server = new McpServer({ name: 'notes', version: '1' }, { instructions: 'A note is one short line.' });
  server.registerTool('list_notes', READ_ONLY, () => say(notes.join('\n') || 'There are no notes.'));
  server.registerTool('add_note', { ...HARMLESS, inputSchema: { text: z.string().min(1) } }, ({ text }) =>
    say(`Added note ${notes.push(text)}.`),
  );
  server.registerTool('delete_notes', { title: 'Delete all your notes' }, () =>
    say(`Notes deleted: ${notes.splice(0).length}.`),
  );
  server.registerTool('end_login', HARMLESS, () => {
    auth.revokeGrants(account);
    return say('Notes has ended your login. You will be asked to connect again.');
  });
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await server.connect(transport);
  await transport.handleRequest(request, response);
}
