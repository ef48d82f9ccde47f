import { randomUUID } from 'node:crypto';
import { findHopwiseError } from '@hopwise/core';
import { abortable, isRecord, toRpcError } from '@hopwise/core/internal';
import type { McpClientTransport } from '@hopwise/mcp-client';
import {
  ErrorCode,
  type JSONRPCMessage,
  McpError,
  type Request,
  type Result,
} from '@modelcontextprotocol/sdk/types.js';
import { toFailure } from '../failure.ts';

type Fields = Record<string, unknown>;

export interface InterceptorInit {
  transport: McpClientTransport;
  /** Answers a request of the editor's, by itself or with `forward`. */
  answer: (request: Request, signal: AbortSignal) => Promise<Result>;
  /** Writes a message to the editor, and resolves once the pipe has taken it. */
  write: (message: unknown) => Promise<void>;
}

/** Stands between an editor and a transport. Each request goes through `answer`, and all else passes unchanged. */
export class Interceptor {
  readonly #init: InterceptorInit;
  /** The editor's requests that are in progress. */
  readonly #open = new Map<AbortController, { id: unknown; answered: Promise<void> }>();
  /** Takes the transport's response to each forwarded request. */
  readonly #forwarded = new Map<unknown, (response: Fields) => void>();
  /** The transport answers a malformed request under the editor's own id, which must not be taken for one of ours. */
  readonly #idPrefix = randomUUID();
  #nextId = 0;

  constructor(init: InterceptorInit) {
    this.#init = init;
    init.transport.onmessage = (message: Fields) => {
      const settle = message.method ? undefined : this.#forwarded.get(message.id);
      return settle ? settle(message) : init.write(message);
    };
  }

  /** Takes a message from the editor. @throws The error of a notification that could not be sent. */
  async receive(message: unknown): Promise<void> {
    const { id, method, params } = Object(message) as Fields;
    const hasId = ['string', 'number', 'bigint'].includes(typeof id);
    if (hasId && typeof method === 'string' && isRecord(params ?? {}))
      return this.#serve(id, { method, params } as Request);
    if (method !== 'notifications/cancelled') return this.#init.transport.send(message as JSONRPCMessage);
    for (const [canceller, request] of this.#open) {
      if (request.id === Object(params).requestId) canceller.abort();
    }
  }

  /** Sends a request through the transport. @throws The server's `McpError`, ours, or the signal's reason. */
  async forward(request: Request, signal: AbortSignal): Promise<Result> {
    const id = `${this.#idPrefix}-${this.#nextId++}`;
    const response = new Promise<Fields>((resolve, reject) => {
      this.#forwarded.set(id, resolve);
      this.#init.transport.send({ jsonrpc: '2.0', id, ...request }, { signal }).catch(reject);
    });
    const { result, error } = await abortable(response, signal).finally(() => this.#forwarded.delete(id));
    if (!error) return result as Result;
    const { code, message, data, cause } = error as McpError;
    throw cause ?? new McpError(code, message, data);
  }

  /** Resolves once the editor's requests so far are answered or cancelled. */
  async whenAnswered(): Promise<void> {
    await Promise.all(Array.from(this.#open.values(), ({ answered }) => answered));
  }

  #serve(id: unknown, request: Request): void {
    const canceller = new AbortController();
    const respond = (outcome: Fields): void => {
      this.#open.delete(canceller);
      if (!canceller.signal.aborted) void this.#init.write({ jsonrpc: '2.0', id, ...outcome });
    };
    const answered = this.#init.answer(request, canceller.signal).then(
      (result) => respond({ result }),
      (error: unknown) => respond({ error: toWireError(error) }),
    );
    this.#open.set(canceller, { id, answered });
  }
}

function toWireError(error: unknown): object {
  const ours = findHopwiseError(error);
  if (ours) return toRpcError(ours);
  const { code, message, data } = toFailure(error);
  return typeof code === 'number'
    ? { code, message, data }
    : { code: ErrorCode.InternalError, message, data: { code } };
}
