// SDK servers of both generations with one tool, `build`, that runs as a task until the test ends it.
import { randomUUID } from 'node:crypto';
import { InMemoryTaskStore } from '@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import * as modern from '@modelcontextprotocol/server/ext/tasks';
import { sendJson } from './guard.ts';
import { type LoopbackServer, listen } from './http.ts';
import { type Guard, type McpReceived, receive } from './mcp-server.ts';
import { startModernServer } from './modern-server.ts';

export interface TestTask {
  complete(text: string): Promise<void>;
  isCancelled(): Promise<boolean>;
}

export interface TaskServer<Task = TestTask> extends LoopbackServer {
  url: string;
  requests: McpReceived[];
  /** One for each time that the tool was started. */
  tasks: Task[];
}

export interface TaskServerOptions {
  guard?: Guard;
  /** Under revision 2025-11-25. Default: `'required'`. */
  taskSupport?: 'required' | 'optional';
}

const POLL_MS = 20;

const resultOf = (text: string): { content: { type: 'text'; text: string }[] } => ({
  content: [{ type: 'text', text }],
});

/** Starts a server of revision 2025-11-25. It has sessions, but its tasks outlive them. */
export async function startLegacyTaskServer({
  guard,
  taskSupport = 'required',
}: TaskServerOptions = {}): Promise<TaskServer & { loseSessions(): void }> {
  const store = new InMemoryTaskStore();
  const tasks: TestTask[] = [];
  const requests: McpReceived[] = [];
  const sessions = new Map<string, StreamableHTTPServerTransport>();

  async function newSession(): Promise<StreamableHTTPServerTransport> {
    const capabilities = { tasks: { cancel: {}, requests: { tools: { call: {} } } } };
    const server = new McpServer({ name: 'tasks', version: '1' }, { capabilities, taskStore: store });
    server.experimental.tasks.registerToolTask(
      'build',
      { execution: { taskSupport } },
      {
        async createTask() {
          const task = await store.createTask({ pollInterval: POLL_MS }, 0, { method: 'tools/call' });
          tasks.push({
            complete: (text) => store.storeTaskResult(task.taskId, 'completed', resultOf(text)),
            isCancelled: async () => (await store.getTask(task.taskId))?.status === 'cancelled',
          });
          return { task };
        },
        getTask: ({ taskId, taskStore }) => taskStore.getTask(taskId),
        getTaskResult: ({ taskId, taskStore }) => taskStore.getTaskResult(taskId) as Promise<CallToolResult>,
      },
    );
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    await server.connect(transport);
    return transport;
  }

  const server = await listen(async (incoming, response) => {
    const request = await receive(incoming);
    requests.push(request);
    if ((await guard?.(request, response)) === true) return;
    const id = request.headers['mcp-session-id'];
    const transport = id ? sessions.get(String(id)) : await newSession();
    if (transport) await transport.handleRequest(incoming, response, request.message);
    else sendJson(response, 404, { jsonrpc: '2.0', id: null, error: { code: -32001, message: 'Session not found' } });
  });
  return { ...server, url: `${server.origin}/mcp`, requests, tasks, loseSessions: () => sessions.clear() };
}

/** Starts a server of revision 2026-07-28 with the tasks extension. Its tasks can also ask a question, or fail. */
export async function startModernTaskServer({
  guard,
}: TaskServerOptions = {}): Promise<TaskServer<TestTask & Pick<modern.TaskHandle, 'requireInput' | 'fail'>>> {
  const store = new modern.InMemoryTaskStore();
  const extension = new modern.TasksExtension(store, { defaultPollIntervalMs: POLL_MS, defaultTtlMs: null });
  const tasks: (TestTask & Pick<modern.TaskHandle, 'requireInput' | 'fail'>)[] = [];
  const server = await startModernServer({
    guard,
    options: { extensions: [extension] },
    setUp: (mcp) =>
      mcp.registerTool('build', {}, async (context) => {
        const created = await extension.create(context);
        const handle = store.handle(created.taskId);
        tasks.push({
          complete: (text) => handle.complete(resultOf(text)),
          isCancelled: async () => handle.signal.aborted,
          requireInput: (requests) => handle.requireInput(requests),
          fail: (error) => handle.fail(error),
        });
        return created;
      }),
  });
  return { ...server, tasks };
}
