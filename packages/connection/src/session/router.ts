import { callObserver, isRecord } from '@hopwise/core/internal';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ErrorCode,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type Notification,
  type Progress,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import type { Exchange } from '../call/call.ts';
import { FOREVER_MS } from '../call/deadline.ts';
import { toMcpError } from '../call/redact.ts';
import { Setback } from '../call/setback.ts';
import type { Channel, Inbox } from '../channels/channel.ts';
import { type EngineOptions, HEADER_MISMATCH, UNSUPPORTED_VERSION } from '../engines/engine.ts';
import type { Params } from '../options.ts';
import type { Settings } from '../settings.ts';
import { checkResult, describeRefusal } from './results.ts';
import { salvageToolResult } from './salvage.ts';
import { ServerRequests } from './server-requests.ts';

/** An exchange that the SDK is working on. */
interface Job {
  exchange: Exchange;
  fail(error: unknown): void;
  /** The method of the request that it sent last. */
  method?: string;
  /** What went wrong, in our own words, should the SDK go on to reject. */
  failure?: unknown;
  /** What the tool gave, should the SDK go on to refuse it. */
  toolResult?: Params;
}

/**
 * The transport that an SDK client is given. An SDK knows nothing of callers, so this ties each message to the exchange
 * that it belongs to: that is how a request gets its caller's headers and signal, and a failure reaches just one call.
 */
export class Router implements Transport, Inbox {
  onmessage: Transport['onmessage'];
  onListening: (() => void) | undefined;
  protocolVersion = '';
  readonly channel: Channel;
  readonly #settings: Settings;
  readonly #onLost: () => void;
  readonly #serverRequests: ServerRequests;
  /** By the tag that the SDK hands back with each message. */
  readonly #jobs = new Map<RequestId, Job>();
  readonly #awaiting = new Map<string, Job>();
  #handshakeTag: number | undefined;
  #nextTag = 0;

  constructor(settings: Settings, stop: AbortSignal, onLost: () => void, newChannel: (inbox: Inbox) => Channel) {
    this.#settings = settings;
    this.#onLost = onLost;
    this.channel = newChannel(this);
    this.#serverRequests = new ServerRequests(this.channel, settings, stop);
  }

  /** Lets the SDK do `work` for `exchange`. It settles as soon as the call is aborted, and leaves nothing in the SDK. */
  async run<T>(exchange: Exchange, work: (options: EngineOptions) => Promise<T>): Promise<T> {
    const { call } = exchange;
    call.signal.throwIfAborted();
    const tag = this.#nextTag++;

    try {
      return await new Promise<T>((resolve, fail) => {
        const job: Job = { exchange, fail };
        this.#jobs.set(tag, job);
        call.interrupt = fail;
        // The call has its own deadline, which knows about progress and people.
        work({ relatedRequestId: tag, timeout: FOREVER_MS }).then(resolve, (error: unknown) =>
          afterRejection<T>(job, error).then(resolve, fail),
        );
      });
    } finally {
      call.interrupt = undefined;
      this.#jobs.delete(tag);
      this.#serverRequests.withdrawFrom(exchange);
      this.#stopAwaiting(exchange.requestId);
    }
  }

  /** As `run`, for a handshake, whose messages an SDK does not tag. */
  handshake<T>(exchange: Exchange, work: (options: EngineOptions) => Promise<T>): Promise<T> {
    const tag = this.#nextTag;
    this.#handshakeTag = tag;
    return this.run(exchange, async (options) => {
      await this.channel.open?.(exchange).catch((error: unknown) => {
        this.#jobs.get(tag)?.fail(error);
        throw error;
      });
      return work(options);
    });
  }

  // What the SDK calls. The session opens and closes the channel, so `start` and `close` have nothing to do.

  async start(): Promise<void> {}

  async close(): Promise<void> {}

  setProtocolVersion(version: string): void {
    this.protocolVersion = version;
    this.channel.setProtocolVersion(version);
  }

  async send(message: JSONRPCMessage, options?: { relatedRequestId?: RequestId; headers?: object }): Promise<void> {
    const job = this.#jobs.get(options?.relatedRequestId ?? this.#handshakeTag ?? '');
    if (!job) throw new Error('The call has ended');
    const { exchange } = job;
    if ('id' in message && 'method' in message) {
      job.method = message.method;
      job.failure = undefined;
      exchange.requestId = message.id;
      exchange.answered = false;
      this.#awaiting.set(String(message.id), job);
      message = forTheWire(message, exchange);
    }
    try {
      await this.channel.send(message, exchange, options?.headers);
    } catch (error) {
      // Once the answer is in, it does not matter what becomes of its stream.
      if (!('id' in message && exchange.answered)) job.fail(error);
    }
  }

  // What the channel calls.

  receive(message: unknown, via?: Exchange): void {
    if (Array.isArray(message)) for (const each of message) this.receive(each, via);
    if (!isRecord(message)) return;
    // A server that has one struct for all its messages sends its answers with an empty `method`.
    if (typeof message.method !== 'string' || !message.method) {
      // A server that could not read a request's id answers with none.
      const isUnaddressed = message.id == null && isRecord(message.error);
      this.#onResponse(message, isUnaddressed ? via?.requestId : (message.id as RequestId));
    } else if (message.id == null) {
      this.#onNotification(message as Notification);
    } else {
      this.#onRequest(message as JSONRPCRequest, via);
    }
  }

  listening(): void {
    this.onListening?.();
  }

  ended(error: unknown): void {
    for (const job of this.#jobs.values()) {
      if (job.exchange.answered) continue;
      // Even one that has yet to leave: it is past recall in the middleware, and could land beside its replay.
      job.exchange.mayHaveRun = true;
      job.fail(error);
    }
    this.#onLost();
  }

  #onResponse({ result, error }: Params, responseId: RequestId | undefined): void {
    const job = this.#awaiting.get(String(responseId));
    const id = job?.exchange.requestId;
    if (!job || id === undefined) return;
    this.#awaiting.delete(String(id));
    job.exchange.answered = true;
    try {
      // Beside a result, an `error` with no code and no message is only a struct's zero value.
      const hasFailed = isRecord(error) && (error.code || error.message || !result);
      if (hasFailed) throw asSetbackIfRefused(toMcpError(error, job.exchange.call), job);
      const mended = checkResult(job.method, result, this.protocolVersion, this.#settings.server);
      if (job.method === 'tools/call') job.toolResult = mended;
      this.onmessage?.({ jsonrpc: '2.0', id, result: mended });
    } catch (failure) {
      job.failure = failure;
      // The SDK gets the error too: it may answer a refused version with another.
      const code = isRecord(error) && Number.isSafeInteger(error.code) ? Number(error.code) : ErrorCode.InternalError;
      this.onmessage?.({ jsonrpc: '2.0', id, error: { code, message: '', data: isRecord(error) && error.data } });
    }
  }

  /** A request on a call's own stream belongs to that call. On a shared stream, any call may be waiting on it. */
  #onRequest(request: JSONRPCRequest, via: Exchange | undefined): void {
    const jobs = [...this.#jobs.values()];
    const owner = jobs.find(({ exchange }) => exchange === via);
    if (via && !owner) return;
    const waiting = (owner ? [owner] : jobs).map(({ exchange }) => exchange.call);
    this.#serverRequests.serve(request, via, waiting).catch((error: unknown) => {
      // A tool waits for the answer to its question, but not for the one to a ping.
      if (request.method !== 'ping') owner?.fail(error);
    });
  }

  #onNotification({ method, params }: Notification): void {
    if (method === 'notifications/progress') {
      const { progressToken, ...progress } = params ?? {};
      const call = this.#awaiting.get(String(progressToken))?.exchange.call;
      call?.deadline.renew();
      callObserver(call?.onProgress, progress as Progress);
    } else if (method === 'notifications/cancelled') {
      this.#serverRequests.withdraw(params?.requestId);
    } else if (method === 'notifications/subscriptions/acknowledged') {
      this.listening();
    } else {
      callObserver(this.#settings.onNotification, params ? { method, params } : { method });
    }
  }

  /** SDK 1.x keeps a request until it has a response, however the request ended. So it is given one. */
  #stopAwaiting(id: RequestId | undefined): void {
    if (id === undefined || !this.#awaiting.delete(String(id))) return;
    this.onmessage?.({ jsonrpc: '2.0', id, error: { code: ErrorCode.ConnectionClosed, message: '' } });
  }
}

async function afterRejection<T>({ toolResult, failure, method, exchange }: Job, error: unknown): Promise<T> {
  const salvaged = toolResult && salvageToolResult(toolResult);
  if (salvaged) return salvaged as T;
  throw failure ?? describeRefusal(error, method, exchange.call);
}

function forTheWire(request: JSONRPCRequest, { call }: Exchange): JSONRPCRequest {
  const { id, method, params } = request;
  // An empty cursor is how SDK v2 is asked for the first page alone.
  if (params?.cursor === '') return { ...request, params: { ...params, cursor: undefined } };
  // A tool is asked for progress even when nobody watches, because progress is what renews the deadline.
  if (method !== 'tools/call' && !(call.onProgress && method === call.method)) return request;
  // Not spread: V8 is slow to add a field to a spread copy, and this runs for every call.
  const _meta = Object.assign({}, params?._meta, { progressToken: id });
  return { jsonrpc: '2.0', id, method, params: Object.assign({}, params, { _meta }) };
}

/** Two JSON-RPC errors have a cure, provided that they came with a status that proves the request did not run. */
function asSetbackIfRefused(error: Error & { code: number }, { exchange, method }: Job): Error {
  if (exchange.mayHaveRun) return error;
  if (error.code === UNSUPPORTED_VERSION && method === exchange.call.method) return new Setback(error, 'session-lost');
  if (error.code === HEADER_MISMATCH && method === 'tools/call') return new Setback(error, 'stale-schema');
  return error;
}
