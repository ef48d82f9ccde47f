import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { sendJson } from '@hopwise/testkit/guard';
import { type Guard, type McpReceived, startMcpServer, type TestMcpServer } from '@hopwise/testkit/mcp-server';
import { fromJsonSchema, type ModernServer, startModernServer } from '@hopwise/testkit/modern-server';
import { retry } from './retry.ts';

export const REVISIONS = ['2025-11-25', '2026-07-28'] as const;
export type Revision = (typeof REVISIONS)[number];

type SessionRejection = (response: ServerResponse, requestId: unknown) => unknown;

function rpcError(status: number, code: number, message: string): SessionRejection {
  // Under a 200 it is the answer to the request, and so has its id.
  return (response, id) =>
    sendJson(response, status, { jsonrpc: '2.0', id: status === 200 ? id : null, error: { code, message } });
}

/** How real servers say that they do not know a session. Ours changes to the next each time that it loses them all. */
const SESSION_REJECTIONS: SessionRejection[] = [
  rpcError(404, -32001, 'Session not found'),
  rpcError(400, -32000, 'Bad Request: Server not initialized'),
  (response) => response.writeHead(404, { 'content-type': 'text/html' }).end('Session not found'),
  rpcError(200, -32600, 'Unknown session'),
  rpcError(401, -32001, 'Session not found'),
];

const inputSchema = fromJsonSchema<{ id: number }>({ type: 'object', properties: { id: { type: 'number' } } });

/** One MCP server for each revision, both made with the official SDKs, and both with the tool `work`. */
export class McpServers implements AsyncDisposable {
  /** Sees each request first. */
  guard: Guard | undefined;
  readonly #work: (id: number) => string;
  readonly #running = {} as { '2025-11-25': TestMcpServer; '2026-07-28': ModernServer };
  readonly #restarts = new Map<Revision, Promise<void>>();
  #sessionLosses = 0;

  private constructor(work: (id: number) => string) {
    this.#work = work;
  }

  static async start(work: (id: number) => string): Promise<McpServers> {
    const servers = new McpServers(work);
    for (const revision of REVISIONS) await servers.#listen(revision);
    return servers;
  }

  urlOf(revision: Revision): string {
    return this.#running[revision].url;
  }

  loseSessions(): void {
    this.#running['2025-11-25'].loseSessions();
    this.#sessionLosses++;
  }

  /** Answers a request on a session that the server does not have, and tells whether it was one. */
  rejectLostSession({ headers, message }: McpReceived, response: ServerResponse): boolean {
    const sessionId = headers['mcp-session-id'];
    if (!sessionId || this.#running['2025-11-25'].sessionIds().includes(String(sessionId))) return false;
    const isRequest = message?.id !== undefined;
    SESSION_REJECTIONS[isRequest ? this.#sessionLosses % SESSION_REJECTIONS.length : 0]!(response, message?.id);
    return true;
  }

  /** Cuts every connection, refuses new ones for `downMs`, and comes back on the same port with no sessions. */
  restart(revision: Revision, downMs: number): Promise<void> {
    const restart = this.#restarts.get(revision) ?? this.#restart(revision, downMs);
    this.#restarts.set(revision, restart);
    return restart;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.allSettled(this.#restarts.values());
    await Promise.all(REVISIONS.map((revision) => this.#running[revision].close()));
  }

  async #restart(revision: Revision, downMs: number): Promise<void> {
    const server = this.#running[revision];
    await server.close();
    if (revision === '2025-11-25') this.loseSessions();
    await sleep(downMs);
    await retry(() => this.#listen(revision, server.port));
    this.#restarts.delete(revision);
  }

  async #listen(revision: Revision, port?: number): Promise<void> {
    const guard: Guard = (request, response) => this.guard?.(request, response);
    const common = { port, guard, record: false };
    if (revision === '2025-11-25') {
      this.#running[revision] = await startMcpServer({
        ...common,
        tools: { work: ({ id }) => this.#work(Number(id)) },
      });
      return;
    }
    this.#running[revision] = await startModernServer({
      ...common,
      setUp: (server) =>
        server.registerTool('work', { inputSchema }, ({ id }) => ({
          content: [{ type: 'text', text: this.#work(id) }],
        })),
    });
  }
}
