import { Protocol, type RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import {
  type ElicitResult,
  ElicitResultSchema,
  ErrorCode,
  type InitializeRequest,
  InitializeRequestSchema,
  type InitializeResult,
  LATEST_PROTOCOL_VERSION,
  McpError,
  type Notification,
  type Progress,
  type Request,
  type Result,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';
import { McpClient } from '../mcp-client.ts';
import { toFailure } from './failure.ts';
import type { Invocation } from './flags.ts';
import { withCommandAdvice } from './server/advice.ts';
import type { Server } from './server/find-server.ts';
import { warn } from './terminal/output.ts';

type Extra = RequestHandlerExtra<Request, Notification>;

/** The longest that a timer can wait. A person may take any time to answer. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

/**
 * The server that an editor talks to. It hands each message to a client of the remote server, and back. The SDK
 * deals with ids, pings and cancellation on this side, and the client with sessions, logins and replays on the other.
 */
export class Relay extends Protocol<Request, Notification, Result> {
  readonly #server: Server;
  readonly #run: Invocation;
  /** The requests whose effect lasts for a session: the log level, and a subscription for each resource. */
  readonly #standing = new Map<string, Request>();
  /** Ends each question that the editor has yet to answer. */
  readonly #questions = new Set<AbortController>();
  #isRestoring = false;
  #client: McpClient | undefined;

  constructor(server: Server, run: Invocation) {
    super();
    this.#server = server;
    this.#run = run;
    this.setRequestHandler(InitializeRequestSchema, ({ params }, { signal }) =>
      this.#initialize(params, signal).catch((error: unknown) => this.#fail(error, signal)),
    );
    this.fallbackRequestHandler = (request, extra) =>
      this.#forward(request, extra).catch((error: unknown) => this.#fail(error, extra.signal));
    this.fallbackNotificationHandler = async ({ method, params }) => {
      // The client has told the remote server this already.
      if (method === 'notifications/initialized') return;
      await this.#client?.notify(method, params).catch((error: unknown) => warn(toFailure(error).message));
    };
    this.onerror = ({ name }) => {
      warn(`A message from the editor could not be handled (${name}).`);
      // What could not be read may have been an answer, and a call has no deadline while it waits for one.
      if (name === 'ZodError' || name === 'SyntaxError') for (const question of this.#questions) question.abort();
    };
  }

  override async close(): Promise<void> {
    await super.close();
    await this.#client?.close();
  }

  async #initialize(editor: InitializeRequest['params'], signal: AbortSignal): Promise<InitializeResult> {
    // Sampling and roots are not relayed, so the remote server must not count on them.
    const { elicitation } = editor.capabilities;
    this.#client ??= new McpClient({
      ...this.#server.options,
      clientInfo: editor.clientInfo,
      capabilities: { ...(elicitation && { elicitation }) },
      onElicit: elicitation && ((params, { signal }) => this.#elicit(params, signal)),
      onNotification: (notification) => this.notification(notification),
      onEvent: ({ type }) => type === 'connected' && this.#restore(),
    });
    const { serverInfo, capabilities, instructions, protocol } = await this.#client.connect({ signal });
    const { tasks: _, logging, resources, ...rest } = capabilities;
    // Revision 2026-07-28 has no request that sets a log level or subscribes to one resource.
    const stateful =
      protocol === '2026-07-28'
        ? { resources: resources && { ...resources, subscribe: false } }
        : { logging, resources };
    const isKnown = SUPPORTED_PROTOCOL_VERSIONS.includes(editor.protocolVersion);
    return {
      protocolVersion: isKnown ? editor.protocolVersion : LATEST_PROTOCOL_VERSION,
      serverInfo: serverInfo ?? { name: this.#server.label, version: 'unknown' },
      capabilities: { ...rest, ...stateful },
      instructions,
    };
  }

  async #forward({ method, params }: Request, { signal, sendNotification }: Extra): Promise<Result> {
    // An editor that tries a newer handshake first takes this code as the cue to send "initialize".
    if (!this.#client) throw new McpError(ErrorCode.MethodNotFound, 'Send "initialize" first.');
    const progressToken = params?._meta?.progressToken;
    // Progress is always asked for, since it renews the deadline.
    const onProgress = (progress: Progress): unknown =>
      progressToken !== undefined &&
      sendNotification({ method: 'notifications/progress', params: { ...progress, progressToken } });
    const key = `uri ${String(params?.uri)}`;
    if (method === 'resources/unsubscribe') this.#standing.delete(key);
    const result = await this.#client.request(method, params, { signal, onProgress });
    if (method === 'resources/subscribe') this.#standing.set(key, { method, params });
    if (method === 'logging/setLevel') this.#standing.set('level', { method, params });
    return result;
  }

  /** The editor does not learn that the remote session was replaced, so it would wait for updates that never come. */
  async #restore(): Promise<void> {
    // A server that loses each session at once must not keep this going.
    if (this.#isRestoring) return;
    this.#isRestoring = true;
    for (const { method, params } of this.#standing.values()) {
      await this.#client?.request(method, params).catch((error: unknown) => warn(toFailure(error).message));
    }
    this.#isRestoring = false;
  }

  #elicit(params: Request['params'], signal: AbortSignal): Promise<ElicitResult> {
    const question = new AbortController();
    const options = { signal: AbortSignal.any([signal, question.signal]), timeout: NO_TIMEOUT_MS };
    this.#questions.add(question);
    return this.request({ method: 'elicitation/create', params }, ElicitResultSchema, options).finally(() =>
      this.#questions.delete(question),
    );
  }

  /** The server's own errors go on as they came. Ours also go to stderr, which editors keep as the server's log. */
  #fail(error: unknown, signal: AbortSignal): never {
    signal.throwIfAborted();
    const { code, message } = toFailure(withCommandAdvice(error, this.#server, this.#run));
    if (typeof code === 'number') throw Object.assign(new Error(message), { code, data: Object(error).data });
    warn(message);
    throw Object.assign(new Error(message), { code: ErrorCode.InternalError, data: { code } });
  }

  // The two ends know their own capabilities: a relay refuses nothing for them.
  protected assertCapabilityForMethod(): void {}
  protected assertNotificationCapability(): void {}
  protected assertRequestHandlerCapability(): void {}
  protected assertTaskCapability(): void {}
  protected assertTaskHandlerCapability(): void {}
}
