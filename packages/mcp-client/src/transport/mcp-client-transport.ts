import { McpError } from '@hopwise/connection';
import { HopwiseError } from '@hopwise/core';
import { callObserver, isRecord, RpcPeer } from '@hopwise/core/internal';
import type { Transport, TransportSendOptions } from '@modelcontextprotocol/sdk/shared/transport.js';
import * as mcp from '@modelcontextprotocol/sdk/types.js';
import { McpClient } from '../mcp-client.ts';
import type { McpClientOptions } from '../options.ts';
import { toInitializeResult, toStrictToolList, withElicitationId, withObjectOutput } from './host-compatibility.ts';

/** The host has its own deadline, and cancels when that passes. This one is for a host that has none. */
const DEFAULT_TIMEOUT_MS = 3_600_000;

/**
 * An SDK `Transport` with an `McpClient` behind it. It gives a host, such as either SDK's `Client` or the AI SDK, our
 * login, session recovery and at-most-once calls, against a server of any revision.
 *
 * Capabilities, extensions, the server's requests and the host's answers pass unchanged. An error of ours reaches the
 * host as JSON-RPC error -32603, with the Hopwise code in `data.code`.
 *
 * @example
 * const client = new Client({ name: 'my-host', version: '1.0.0' });
 * await client.connect(new McpClientTransport({ url, oauth: true }));
 */
export class McpClientTransport implements Transport, AsyncDisposable {
  /** Set by the host. If it is async and falls about a thousand notifications behind, reading stops until it catches up. */
  onmessage?: (message: mcp.JSONRPCMessage) => unknown;
  onerror?: (error: Error) => void;
  onclose?: () => void;

  readonly #host: RpcPeer;
  /** `initialize` replaces it with one that has the host's capabilities. */
  #client: McpClient;
  readonly #options: McpClientOptions;
  #closing: Promise<void> | undefined;

  /**
   * Takes the options of `McpClient`, and sends nothing. `timeoutMs` defaults to an hour for the host's requests.
   * `onElicit` and `onRequest` answer in the host's place, and `capabilities` are added to the host's. `clientInfo`
   * defaults to the host's, and the handshake keeps a connection's default `timeoutMs`.
   *
   * @throws `CONFIG_INVALID` for a bad option.
   */
  constructor(options: McpClientOptions) {
    // Made from the options as they are, so that a bad one is reported here.
    this.#client = new McpClient(options);
    this.#options = options;
    this.#host = new RpcPeer({
      McpError,
      isHost: true,
      deliver: (message) => this.#deliver(message as mcp.JSONRPCMessage),
      onRequest: (request, signal) => this.#answer(request, signal),
      onNotification: (notification) => this.#forwardNotification(notification),
    });
  }

  /** Does nothing. The host's `initialize` makes the connection. */
  async start(): Promise<void> {}

  /**
   * Takes a message from the host. The answer to a request, or its failure, goes to `onmessage`.
   * @throws `CLOSED`, or the error of a notification that could not be sent.
   */
  async send(message: mcp.JSONRPCMessage, options?: TransportSendOptions & { signal?: AbortSignal }): Promise<void> {
    if (this.#closing)
      throw new HopwiseError('CLOSED', 'The transport is closed.', { advice: 'Make a new one.', mayHaveRun: false });
    // The AI SDK cancels a request by this signal.
    await this.#host.receive(message, options?.signal);
  }

  /**
   * Answers the requests in flight with `CLOSED`, ends the session, and waits for a refresh in progress to be saved.
   * @throws `STORE_UNAVAILABLE` if a refreshed login still cannot be saved.
   */
  close(): Promise<void> {
    this.#closing ??= this.#client.close().finally(async () => {
      await this.#host.whenAnswered();
      this.onclose?.();
    });
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #answer({ method, params }: mcp.Request, signal: AbortSignal): Promise<mcp.Result> {
    switch (method) {
      case 'initialize':
        return this.#initialize(params, signal);
      // Revision 2026-07-28 has no ping, and a server that is away for a moment must not make the host give up.
      case 'ping':
        return {};
      // A host that tries revision 2026-07-28 first takes this as the cue to send `initialize`.
      case 'server/discover':
        throw new McpError(mcp.ErrorCode.MethodNotFound, 'Send "initialize". The server may speak any revision.');
      case 'tools/list':
        return toStrictToolList(
          (await this.#forward(method, params, signal)) as mcp.ListToolsResult,
          this.#options.largeIntegers,
        );
      case 'tools/call':
        return this.#callTool(params, signal);
      default:
        return this.#forward(method, params, signal);
    }
  }

  async #initialize(params: mcp.Request['params'], signal: AbortSignal): Promise<mcp.Result> {
    const { capabilities = {}, clientInfo, protocolVersion } = (params ?? {}) as Partial<mcp.InitializeRequestParams>;
    if (!isRecord(capabilities)) throw new McpError(mcp.ErrorCode.InvalidParams, '"capabilities" must be an object.');

    const options = this.#options;
    const previous = this.#client;
    this.#client = new McpClient({
      ...options,
      clientInfo: options.clientInfo ?? clientInfo ?? undefined,
      capabilities: { ...capabilities, ...options.capabilities },
      onRequest: options.onRequest ?? ((request, { signal }) => this.#host.request(withElicitationId(request), signal)),
      onNotification: (notification) => {
        callObserver(options.onNotification, notification);
        return this.#host.notify(notification);
      },
    });
    const [server] = await Promise.all([this.#client.connect({ signal }), previous.close()]);
    return toInitializeResult(server, protocolVersion);
  }

  /** A host that sends `task` polls that task by itself. For any other, the connection runs a task to its end. */
  async #callTool(params: mcp.Request['params'], signal: AbortSignal): Promise<mcp.Result> {
    // Under 2026-07-28 only the server decides on a task.
    if (params?.task && (await this.#isServerModern(signal))) params = { ...params, task: undefined };
    return withObjectOutput((await this.#forward('tools/call', params, signal)) as mcp.CallToolResult);
  }

  #forward(method: string, params: mcp.Request['params'], signal: AbortSignal): Promise<mcp.Result> {
    const timeoutMs = this.#options.timeoutMs ?? this.#options.maxTotalTimeoutMs ?? DEFAULT_TIMEOUT_MS;
    return this.#client.request(method, params, { signal, timeoutMs });
  }

  async #forwardNotification({ method, params }: mcp.Notification): Promise<void> {
    // The connection has sent its own.
    if (method === 'notifications/initialized') return;
    // Revision 2026-07-28 removed this one: its servers ask for the roots each time that they need them.
    if (method === 'notifications/roots/list_changed' && (await this.#isServerModern())) return;
    await this.#client.notify(method, params);
  }

  async #isServerModern(signal?: AbortSignal): Promise<boolean> {
    return (await this.#client.connect({ signal })).protocol === '2026-07-28';
  }

  async #deliver(message: mcp.JSONRPCMessage): Promise<void> {
    try {
      await this.onmessage?.(message);
    } catch (error) {
      callObserver(this.onerror, error as Error);
    }
  }
}
