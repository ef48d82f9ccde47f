import { amendError, fieldsOf, findHopwiseError, HopwiseError } from '../errors.ts';
import { onAbort } from './abort.ts';
import { InFlight } from './in-flight.ts';
import { isRecord } from './json.ts';

type Fields = Record<string, unknown>;
type McpErrorClass = new (code: number, message: string, data?: unknown) => Error;

/** A request or a notification, without its envelope. */
interface Message {
  method: string;
  params?: Fields;
}

export interface RpcError {
  code: number;
  message: string;
  data?: unknown;
}

const INVALID_REQUEST = -32600;
const INTERNAL_ERROR = -32603;

export interface RpcPeerInit {
  /** Sends a message. A promise that it returns resolves once the other side has taken the message. */
  deliver: (message: Fields) => unknown;
  onRequest: (request: Message, signal: AbortSignal) => Promise<Fields>;
  onNotification: (notification: Message) => unknown;
  /** The SDK's class, which this package does not depend on. */
  McpError: McpErrorClass;
  /** Whether the other side is a host, which must finish its handshake before it is sent anything but responses. */
  isHost: boolean;
}

/**
 * JSON-RPC with one other side: ids, answers and cancellation. The SDK's `Protocol` does the same
 * job, but it drops a message that fails its schemas without an answer, and rewrites progress tokens and task requests.
 */
export class RpcPeer {
  readonly #init: RpcPeerInit;
  /** Cancels each incoming request that is in progress. */
  readonly #cancellers = new InFlight<unknown, AbortController>();
  readonly #answering = new InFlight<Promise<void>>();
  /** Takes the response to each of our requests. */
  readonly #awaited = new Map<unknown, (response: Fields) => void>();
  #nextId = 1;
  /** What is to be sent once a host has finished its handshake. */
  #held: (() => void)[] | undefined;

  constructor(init: RpcPeerInit) {
    this.#init = init;
    this.#held = init.isHost ? [] : undefined;
  }

  /**
   * Takes an incoming message. A request is answered later, even a malformed one, unless it is cancelled or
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
    const body = (params ? { method, params } : { method }) as Message;
    if (hasValidId) this.#serve(id, body, signal);
    else if (method === 'notifications/cancelled') this.#cancellers.get(body.params?.requestId)?.abort();
    else await this.#init.onNotification(body);
  }

  /** Sends a request, and cancels it when `signal` aborts. @throws `McpError` for an error in the response. */
  request(request: Message, signal: AbortSignal): Promise<Fields> {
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
        else reject(this.#toError(error));
      });
      this.#deliverWhenReady({ jsonrpc: '2.0', id, ...request });
    });
  }

  /** Sends a notification. It may return a promise that resolves once the other side has taken it. */
  notify(notification: Message): unknown {
    return this.#deliverWhenReady({ jsonrpc: '2.0', ...notification });
  }

  /** Resolves once the incoming requests so far are answered or cancelled. */
  async whenAnswered(): Promise<void> {
    await Promise.all(this.#answering.values());
  }

  #serve(id: unknown, request: Message, signal: AbortSignal | undefined): void {
    const canceller = new AbortController();
    const stopListening = signal && onAbort(signal, (reason) => canceller.abort(reason));
    this.#cancellers.set(id, canceller);
    const answering = this.#init
      .onRequest(request, canceller.signal)
      .then(
        (result) => ({ result }),
        (error: unknown) => ({ error: toRpcError(error) }),
      )
      .then((outcome) => {
        stopListening?.();
        this.#cancellers.delete(id);
        this.#answering.delete(answering);
        // https://modelcontextprotocol.io/specification/2025-11-25/basic/utilities/cancellation#behavior-requirements
        if (!canceller.signal.aborted) this.#init.deliver({ jsonrpc: '2.0', id, ...outcome });
      });
    this.#answering.set(answering, answering);
  }

  #toError(error: unknown): unknown {
    const { code, message, data, cause } = Object(error);
    if (cause instanceof HopwiseError) return cause;
    if (typeof code === 'number' && typeof message === 'string') return new this.#init.McpError(code, message, data);
    return new this.#init.McpError(INTERNAL_ERROR, 'The client gave a malformed answer');
  }

  /** https://www.jsonrpc.org/specification#error_object */
  #rejectMalformed(id: unknown): void {
    const message = 'A request needs a string as "method", a string or number as "id", and an object as "params".';
    const error = { code: INVALID_REQUEST, message, data: { code: 'PROTOCOL_ERROR' } };
    this.#init.deliver({ jsonrpc: '2.0', id, error });
  }

  /** Our handshake with the server ends before the host's with us, and a server may start to talk at once. */
  #deliverWhenReady(message: Fields): unknown {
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

/** Returns the fields of an `McpError` as the server sent them, or `undefined` for any other error. */
export function unwrapMcpError(error: unknown): RpcError | undefined {
  const { name, code, message, data } = Object(error);
  if (name !== 'McpError') return undefined;
  // The SDK keeps the message only behind this prefix.
  return { code, message: message.replace(`MCP error ${code}: `, ''), ...(data !== undefined && { data }) };
}

/**
 * Returns a server's own error as it came. Any other is an internal error. One of ours has its fields in `data`, and
 * itself as a `cause` that JSON leaves out.
 */
export function toRpcError(error: unknown): RpcError {
  let ours = findHopwiseError(error);
  if (!ours) {
    const message = error instanceof Error ? error.message : String(error);
    return unwrapMcpError(error) ?? { code: INTERNAL_ERROR, message, data: { code: 'UNEXPECTED' } };
  }
  // The usual advice is to pass `idempotent` or to call `resume`, and a host can do neither.
  if (ours.code === 'OUTCOME_UNKNOWN') {
    ours = amendError(ours, { advice: 'Check its effect before you repeat it.', option: undefined });
  }
  const { message, ...data } = fieldsOf(ours);
  return Object.defineProperty({ code: INTERNAL_ERROR, message, data }, 'cause', { value: ours });
}
