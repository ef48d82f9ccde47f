// The benchmark's server process. It does the least that MCP allows: an SDK server would be the bottleneck, and would
// make all clients look alike.
import type { IncomingMessage } from 'node:http';
import { type SeededLogin, startAuthServer } from '@hopwise/testkit/auth-server';
import { listen } from '@hopwise/testkit/http';
import { answerParent } from '@hopwise/testkit/worker';

export interface Counts {
  requests: number;
  unauthorized: number;
  refreshes: number;
}

const auth = await startAuthServer({ lifetimeSeconds: Number(process.argv[2]) });
const counts = { requests: 0, unauthorized: 0 };
const handshake = {
  protocolVersion: '2025-11-25',
  capabilities: { tools: {} },
  serverInfo: { name: 'b', version: '1' },
};

/** Much cheaper than `text` from node:stream/consumers, with which the fastest clients would wait for the server. */
function readBody(request: IncomingMessage): Promise<string> {
  let body = '';
  request.setEncoding('utf8').on('data', (chunk) => (body += chunk));
  return new Promise((resolve) => request.on('end', () => resolve(body)));
}

const server = await listen(async (request, response) => {
  counts.requests++;
  if (!auth.check(request.headers.authorization)) {
    counts.unauthorized++;
    return response.writeHead(401).end();
  }
  if (request.method !== 'POST') return response.writeHead(405).end();
  const { id, method, params } = JSON.parse(await readBody(request));
  if (id === undefined) return response.writeHead(202).end();
  if (method !== 'initialize' && method !== 'tools/call') return response.writeHead(400).end();

  const result =
    method === 'initialize' ? handshake : { content: [{ type: 'text', text: 'x'.repeat(params.arguments.bytes) }] };
  const message = JSON.stringify({ jsonrpc: '2.0', id, result });
  const isSse = request.url === '/SSE';
  response.writeHead(200, { 'content-type': isSse ? 'text/event-stream' : 'application/json', 'mcp-session-id': 's' });
  return response.end(isSse ? `event: message\ndata: ${message}\n\n` : message);
});

answerParent({
  origin: () => server.origin,
  seed: (users: number): SeededLogin[] => Array.from({ length: users }, (_, user) => auth.seed(`user-${user}`)),
  expire: () => auth.expireAccessTokens(),
  counts: (): Counts => ({ ...counts, refreshes: auth.refreshes.length }),
});
