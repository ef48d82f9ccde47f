// A server with sessions, on either generation of the TypeScript SDK. Usage: node sdk-sessions.js v1|v2
import { randomUUID } from 'node:crypto';
import { McpServer as McpServerV1 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport as TransportV1 } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import {
  McpServer as McpServerV2,
  WebStandardStreamableHTTPServerTransport as TransportV2,
} from '@modelcontextprotocol/server';
import { echo, echoTool, serve } from './serving.ts';

interface Transport {
  sessionId?: string;
  handleRequest(request: Request): Promise<Response>;
}

const sessions = new Map<string | null, Transport>();
const identity = { name: 'sdk-sessions', version: '1.0.0' };
const options = { sessionIdGenerator: randomUUID };

async function openV1(): Promise<Transport> {
  const server = new McpServerV1(identity);
  server.registerTool('echo', echoTool, echo);
  const transport = new TransportV1(options);
  await server.connect(transport);
  return transport;
}

async function openV2(): Promise<Transport> {
  const server = new McpServerV2(identity);
  server.registerTool('echo', echoTool, echo);
  const transport = new TransportV2(options);
  await server.connect(transport);
  return transport;
}

const open = process.argv[2] === 'v1' ? openV1 : openV2;

// After a restart, an old session id reaches a new transport, which answers 400 "Server not initialized".
serve(async (request) => {
  const transport = sessions.get(request.headers.get('mcp-session-id')) ?? (await open());
  const response = await transport.handleRequest(request);
  if (transport.sessionId) sessions.set(transport.sessionId, transport);
  return response;
});
