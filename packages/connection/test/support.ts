import { execFile } from 'node:child_process';
import type { ServerResponse } from 'node:http';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { McpConnection, type McpConnectionOptions } from '@hopwise/connection';
import {
  type Guard,
  type McpReceived,
  type McpServerOptions,
  startMcpServer,
  type TestTool,
} from '@hopwise/testkit/mcp-server';
import { autoClose } from '@hopwise/testkit/test-utils';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { vi } from 'vitest';

export const serve = async (options?: McpServerOptions) => autoClose(await startMcpServer(options));

export const connect = (options: McpConnectionOptions) => autoClose(new McpConnection(options));

export const until = <T>(check: () => T) => vi.waitFor(check, { timeout: 15_000, interval: 5 });

export const sent = (server: { requests: McpReceived[] }, method: string) =>
  server.requests.filter((request) => (request.message?.method ?? request.method) === method);

/** A guard that answers the first `times` requests with this JSON-RPC or HTTP method in the server's place. */
export function intercept(
  method: string,
  answer: (response: ServerResponse, request: McpReceived) => unknown,
  times = Infinity,
): Guard {
  return async (request, response) => {
    if ((request.message?.method ?? request.method) !== method || times-- <= 0) return false;
    await answer(response, request);
    return true;
  };
}

/** A guard that gives this answer to every message on the first `sessions` sessions, once their handshakes are done. */
export function forgetting(answer: (response: ServerResponse, request: McpReceived) => unknown, sessions = 1): Guard {
  let handshakes = 0;
  return async (request, response) => {
    const method = request.message?.method;
    if (method === 'initialize') handshakes++;
    if (!method || method.includes('initialize') || handshakes > sessions) return false;
    await answer(response, request);
    return true;
  };
}

export function all(...guards: Guard[]): Guard {
  return async (request, response) => {
    for (const guard of guards) if ((await guard(request, response)) === true) return true;
    return false;
  };
}

export const status =
  (code: number, headers = {}, body = '') =>
  (response: ServerResponse) =>
    response.writeHead(code, headers).end(body);

export const json = (response: ServerResponse, body: object, status = 200) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ jsonrpc: '2.0', ...body }));

/** Answers with this JSON-RPC result. */
export const withResult = (result: unknown) => (response: ServerResponse, request: McpReceived) =>
  json(response, { id: request.message?.id, result });

export const openStream = (response: ServerResponse) => {
  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  return response;
};

export const event = (message: object, id?: string) =>
  `${id ? `id: ${id}\n` : ''}data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`;

export const DONE = { content: [{ type: 'text', text: 'done' }] };

/** Runs a program from `fixtures` to its end. */
export const runFixture = (name: string, ...args: string[]) =>
  promisify(execFile)(process.execPath, [
    '--expose-gc',
    '--max-old-space-size=512',
    fileURLToPath(new URL(`fixtures/${name}`, import.meta.url)),
    ...args,
  ]);

/** Starts `fixtures/raw-stdio.js`. */
export const rawStdio = () =>
  new StdioClientTransport({
    command: process.execPath,
    args: [fileURLToPath(new URL('fixtures/raw-stdio.js', import.meta.url))],
  });

export const methodsOf = (server: { requests: McpReceived[] }) =>
  server.requests.map(({ message, method }) => message?.method ?? method);

export const FORM = {
  message: 'Which seat?',
  requestedSchema: {
    type: 'object',
    properties: { seat: { type: 'string', default: 'aisle' }, bags: { type: 'integer', default: 1 } },
  },
} as const;

/** A tool that asks `FORM`, and gives the answer as JSON. */
export const ask: TestTool = async (_, { sendRequest }) =>
  JSON.stringify(
    await sendRequest({ method: 'elicitation/create', params: FORM }, ElicitResultSchema, { timeout: 1e9 }),
  );
