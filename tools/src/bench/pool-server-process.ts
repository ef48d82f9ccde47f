// The pool's server. It keeps nothing, but like a real one it gives out session ids and holds each session's stream.
import { type LoopbackServer, listen } from '@hopwise/testkit/http';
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

/** Like a tracker's: about 1.5 kB of JSON, with nested schemas and no two descriptions alike. */
function realisticTool(index: number): unknown {
  const about = (name: string): string => `The ${name} of the record of kind ${index}, as the service shows it.`;
  const text = (name: string): unknown => ({ type: 'string', description: about(name) });
  const properties = {
    ...Object.fromEntries(['id', 'owner', 'project', 'title', 'body', 'cursor'].map((name) => [name, text(name)])),
    state: { type: 'string', enum: ['open', 'closed', 'all'], description: about('state') },
    labels: { type: 'array', items: text('label'), description: about('labels') },
    period: { type: 'object', properties: { from: text('start'), to: text('end') } },
  };
  return {
    name: `act_on_kind_${index}`,
    description: `Finds or changes the records of kind ${index} that match. `.repeat(6),
    inputSchema: { type: 'object', properties, required: ['id'] },
    annotations: { title: `Records of kind ${index}`, readOnlyHint: index % 2 === 0 },
  };
}

const LARGE_LIST = JSON.stringify({ tools: Array.from({ length: 100 }, (_, index) => realisticTool(index)) });

let sessions = 0;

const server: LoopbackServer = await listen((request, response) => {
  if (!request.headers.authorization) {
    return response
      .writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${server.origin}/metadata"` })
      .end();
  }
  if (request.method === 'GET') return response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  if (request.method === 'DELETE') return response.end();

  let body = '';
  request.setEncoding('utf8').on('data', (chunk) => (body += chunk));
  return request.on('end', () => {
    const { id, method } = JSON.parse(body);
    if (id === undefined) return void response.writeHead(202).end();
    if (method === 'initialize') response.setHeader('mcp-session-id', `session-${sessions++}`);
    response.setHeader('content-type', 'application/json');
    const result = method === 'tools/list' && request.url === '/large' ? LARGE_LIST : JSON.stringify(RESULTS[method]);
    response.end(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${result}}`);
  });
});

answerParent({ origin: () => server.origin });
