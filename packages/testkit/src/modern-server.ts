import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { fileURLToPath } from 'node:url';
import { createMcpHandler, type McpHttpHandler, McpServer } from '@modelcontextprotocol/server';
import { type LoopbackServer, listen } from './http.ts';
import { type Guard, type McpReceived, receive } from './mcp-server.ts';

export { acceptedContent, fromJsonSchema, inputRequired, type McpServer } from '@modelcontextprotocol/server';

/** How to run such a server, with the tool `hello`, over stdio: `new StdioClientTransport(modernOverStdio)`. */
export const modernOverStdio: { command: string; args: string[] } = {
  command: process.execPath,
  args: [fileURLToPath(new URL('modern-stdio.js', import.meta.url))],
};

export interface ModernServerOptions {
  /** Registers the tools. It runs for each request. */
  setUp: (server: McpServer) => unknown;
  /** With `'stateless'`, older revisions are served too. Default: `'reject'`. */
  legacy?: 'reject' | 'stateless';
  guard?: Guard;
  /** With `false`, `requests` stays empty, for long runs. Default: `true`. */
  record?: boolean;
  /** To start again where another server stopped. */
  port?: number;
  options?: ConstructorParameters<typeof McpServer>[1];
}

export interface ModernServer extends LoopbackServer {
  url: string;
  requests: McpReceived[];
  notify: McpHttpHandler['notify'];
}

/** Starts a `@modelcontextprotocol/server` 2.x server, which speaks revision 2026-07-28. */
export async function startModernServer({
  setUp,
  legacy = 'reject',
  guard,
  record = true,
  port,
  options,
}: ModernServerOptions): Promise<ModernServer> {
  const requests: McpReceived[] = [];
  const handler = createMcpHandler(
    () => {
      const server = new McpServer({ name: 'modern', version: '2.0.0' }, options);
      setUp(server);
      return server;
    },
    { legacy },
  );

  const server = await listen(async (incoming, outgoing) => {
    const request = await receive(incoming);
    if (record) requests.push(request);
    if ((await guard?.(request, outgoing)) === true || outgoing.headersSent || outgoing.destroyed) return;

    const hungUp = new AbortController();
    outgoing.once('close', () => hungUp.abort());
    const { method, path, body } = request;
    const init = { method, headers: request.headers as HeadersInit, body: body || undefined, signal: hungUp.signal };
    const response = await handler.fetch(new Request(server.origin + path, init));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    await pipeline(response.body ? Readable.fromWeb(response.body as ReadableStream) : [], outgoing);
  }, port);
  return { ...server, url: `${server.origin}/mcp`, requests, notify: handler.notify };
}
