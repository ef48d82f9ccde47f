// The pool's server. It keeps nothing, but like a real one it gives out session ids and holds each session's stream.
import { listen } from '@hopwise/testkit/http';
import { answerParent } from '@hopwise/testkit/worker';

const RESULTS: Record<string, unknown> = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: 'pool', version: '1' },
  },
  'tools/list': { tools: [{ name: 'greet', inputSchema: { type: 'object' } }] },
  'tools/call': { content: [{ type: 'text', text: 'Hello' }] },
};

let sessions = 0;

const server = await listen((request, response) => {
  if (!request.headers.authorization) return response.writeHead(401).end();
  if (request.method === 'GET') return response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  if (request.method === 'DELETE') return response.end();

  let body = '';
  request.setEncoding('utf8').on('data', (chunk) => (body += chunk));
  return request.on('end', () => {
    const { id, method } = JSON.parse(body);
    if (id === undefined) return void response.writeHead(202).end();
    if (method === 'initialize') response.setHeader('mcp-session-id', `session-${sessions++}`);
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ jsonrpc: '2.0', id, result: RESULTS[method] }));
  });
});

answerParent({ origin: () => server.origin });
