import { McpError } from '@hopwise/connection';
import { findHopwiseError } from '@hopwise/core';
import { amendError, isRecord, onAbort, toRpcError } from '@hopwise/core/internal';
import {
  ErrorCode,
  type JSONRPCErrorResponse,
  type JSONRPCMessage,
  type Notification,
  type Request,
  type RequestId,
  type Result,
} from '@modelcontextprotocol/sdk/types.js';

export interface HostPeerInit {
  /** Hands a message to the host. A promise that it gives resolves once the host has taken the message. */
  deliver: (message: JSONRPCMessage) => unknown;
  onRequest: (request: Request, signal: AbortSignal) => Promise<Result>;
  onNotification: (notification: Notification) => Promise<void>;
}

type Fields = Record<string, unknown>;

/**
 * JSON-RPC with the host, in the role of its server: ids, answers and cancellation. The SDK's `Protocol` does the same
 * job, but it drops a message that fails its schemas without an answer, and rewrites progress tokens and task requests.
 */
export class HostPeer {
  readonly #init: HostPeerInit;
  /** Cancels each of the host's requests that is in progress. */
  readonly #cancellers = new Map<unknown, AbortController>();
  readonly #answering = new Set<Promise<void>>();
  /** Takes the host's response to each of our requests. */
  readonly #awaited = new Map<unknown, (response: Fields) => void>();
  #nextId = 1;
  /** What the server sent before the host had finished its own handshake. `undefined` once it has. */
  #held: (() => void)[] | undefined = [];

  constructor(init: HostPeerInit) {
    this.#init = init;
  }

  /**
   * Takes a message from the host. A request is answered later, even a malformed one, unless it is cancelled or
   * `signal` aborts. @throws What `onNotification` throws.
   */
  async receive(message: unknown, signal?: AbortSignal): Promise<void> {
    const fields = isRecord(message) ? message : {};
    const { id, method, params } = fields;
    if (!method && ('result' in fields || 'error' in fields || this.#awaited.has(id))) {
      return this.#awaited.get(id)?.(fields);
    }
    const hasValidId = typeof id === 'string' || typeof id === 'number' || typeof id === 'bigint';
    if (typeof method !== 'string' || (params != null && !isRecord(params)) || (id !== undefined && !hasValidId)) {
      return this.#rejectMalformed(hasValidId ? id : null);
    }

    if (!['initialize', 'server/discover', 'ping'].includes(method)) this.#releaseHeld();
    const body = (params ? { method, params } : { method }) as Request;
    if (hasValidId) this.#serve(id as RequestId, body, signal);
    else if (method === 'notifications/cancelled') this.#cancellers.get(body.params?.requestId)?.abort();
    else await this.#init.onNotification(body);
  }

  /** Sends the host a request, and cancels it when `signal` aborts. @throws `McpError` for the host's error. */
  request(request: Request, signal: AbortSignal): Promise<Result> {
    const id = this.#nextId++;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const stopListening = onAbort(signal, (reason) => {
        this.#awaited.delete(id);
        this.notify({ method: 'notifications/cancelled', params: { requestId: id } });
        reject(reason);
      });
      this.#awaited.set(id, ({ result, error }) => {
        this.#awaited.delete(id);
        stopListening();
        if (isRecord(result) && !error) resolve(result);
        else reject(toMcpError(error));
      });
      this.#deliverWhenReady({ jsonrpc: '2.0', id, ...request });
    });
  }

  /** Sends the host a notification. It may give a promise that resolves once the host has taken it. */
  notify(notification: Notification): unknown {
    return this.#deliverWhenReady({ jsonrpc: '2.0', ...notification });
  }

  /** Resolves once the host's requests so far are answered or cancelled. */
  async whenAnswered(): Promise<void> {
    await Promise.all(this.#answering);
  }

  #serve(id: RequestId, request: Request, hostSignal: AbortSignal | undefined): void {
    const canceller = new AbortController();
    const stopListening = hostSignal && onAbort(hostSignal, (reason) => canceller.abort(reason));
    this.#cancellers.set(id, canceller);
    const answering = this.#init
      .onRequest(request, canceller.signal)
      .then(
        (result) => ({ result }),
        (error: unknown) => ({ error: toJsonRpcError(error) }),
      )
      .then((outcome) => {
        stopListening?.();
        this.#cancellers.delete(id);
        this.#answering.delete(answering);
        // https://modelcontextprotocol.io/specification/2025-11-25/basic/utilities/cancellation#behavior-requirements
        if (!canceller.signal.aborted) this.#init.deliver({ jsonrpc: '2.0', id, ...outcome });
      });
    this.#answering.add(answering);
  }

  /** https://www.jsonrpc.org/specification#error_object */
  #rejectMalformed(id: unknown): void {
    const message = 'A request needs a string as "method", a string or number as "id", and an object as "params".';
    const error = { code: ErrorCode.InvalidRequest, message, data: { code: 'PROTOCOL_ERROR' } };
    this.#init.deliver({ jsonrpc: '2.0', id: id as RequestId, error });
  }

  /** Our handshake with the server ends before the host's with us, and a server may start to talk at once. */
  #deliverWhenReady(message: JSONRPCMessage): unknown {
    const held = this.#held;
    if (!held) return this.#init.deliver(message);
    return new Promise((resolve) => held.push(() => resolve(this.#init.deliver(message))));
  }

  #releaseHeld(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const deliver of held) deliver();
  }
}

function toMcpError(error: unknown): McpError {
  const { code, message, data } = isRecord(error) ? error : ({} as Fields);
  if (typeof code === 'number' && typeof message === 'string') return new McpError(code, message, data);
  return new McpError(ErrorCode.InternalError, 'The client gave a malformed answer');
}

/** Gives the server's own error as it came. Any other is an internal error, with our `code` and fields in its `data`. */
function toJsonRpcError(error: unknown): JSONRPCErrorResponse['error'] {
  if (error instanceof McpError) {
    const { code, message, data } = error;
    return { code, message: message.replace(`MCP error ${code}: `, ''), ...(data !== undefined && { data }) };
  }
  const ours = findHopwiseError(error);
  if (!ours) {
    const message = error instanceof Error ? error.message : String(error);
    return { code: ErrorCode.InternalError, message, data: { code: 'UNEXPECTED' } };
  }
  if (ours.code !== 'OUTCOME_UNKNOWN') return toRpcError(ours);
  // The usual advice is to pass `idempotent` or to call `resume`, and a host can do neither.
  return toRpcError(amendError(ours, { advice: 'Check its effect before you repeat it.', option: undefined }));
}
