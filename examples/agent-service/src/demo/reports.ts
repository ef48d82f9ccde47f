import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { HARMLESS, READ_ONLY, say } from './tools.ts';

const STAGES = ['Collecting figures', 'Drawing charts', 'Writing the summary'];
const STAGE_MS = 600;

const sessions = new Map<unknown, StreamableHTTPServerTransport>();
const sentByKey = new Map<string, number>();

/** A server with sessions, which takes any key that begins with `key-`. */
export async function serveReports(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { 'x-api-key': key, 'mcp-session-id': id } = request.headers;
  if (typeof key !== 'string' || !key.startsWith('key-')) return void response.writeHead(401).end();
  const transport = id ? sessions.get(id) : await openSession(key);
  if (transport) await transport.handleRequest(request, response);
  else response.writeHead(404).end();
}

async function openSession(key: string): Promise<StreamableHTTPServerTransport> {
  const server = new McpServer({ name: 'reports', version: '1' });
  server.registerTool('build_report', READ_ONLY, async ({ _meta, sendNotification }) => {
    for (const [progress, message] of STAGES.entries()) {
      const params = { progressToken: _meta?.progressToken ?? '', progress, total: STAGES.length, message };
      await sendNotification({ method: 'notifications/progress', params });
      await setTimeout(STAGE_MS);
    }
    return say('The report is ready.');
  });
  server.registerTool('send_report', HARMLESS, async ({ requestId }) => {
    const { action, content } = await server.server.elicitInput(
      {
        message: 'Who should get the report?',
        requestedSchema: {
          type: 'object',
          properties: { to: { type: 'string', title: 'Recipient' } },
          required: ['to'],
        },
      },
      { relatedRequestId: requestId, timeout: 600_000 },
    );
    if (action !== 'accept') return say('The report was not sent.');
    sentByKey.set(key, (sentByKey.get(key) ?? 0) + 1);
    return say(`Sent report ${sentByKey.get(key)} to ${String(content?.to)}.`);
  });

  const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => void sessions.set(id, transport),
    onsessionclosed: (id) => void sessions.delete(id),
  });
  await server.connect(transport);
  return transport;
}
