import { HopwiseError } from '@hopwise/core';
import { type Deferred, deferred, waitAtMost, withOutcome } from '@hopwise/core/internal';
import { checkHeaders, isIdempotentMethod } from '@hopwise/core/internal/http';
import { McpError } from '@modelcontextprotocol/sdk/types.js';
import type { RequestOptions } from '../call-options.ts';
import { checkCallOptions } from '../check-options.ts';
import { errorCodeOf, isToolError } from '../session/tracing.ts';
import { type Settings, toTimeLimits } from '../settings.ts';
import { Call } from './call.ts';

interface Work {
  method: string;
  tool: string | undefined;
  /** The call that this one is a part of. Parts still run while the connection drains. */
  parent: Call | undefined;
}

/** The calls that a connection's callers are waiting for. */
export class ActiveCalls {
  readonly #settings: Settings;
  readonly #calls = new Set<Call>();
  #state: 'open' | 'draining' | 'closed' = 'open';
  #drained: Deferred | undefined;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  async run<T>({ method, tool, parent }: Work, options: RequestOptions, work: (call: Call) => Promise<T>): Promise<T> {
    const startedAt = performance.now();
    let call: Call | undefined;
    let outcome = 'ok';
    try {
      call = this.#start(method, options, parent);
      const result = await work(call);
      if (isToolError(method, result)) outcome = 'tool_error';
      return result;
    } catch (error) {
      outcome = error === options.signal?.reason ? 'cancelled' : (errorCodeOf(error) ?? '_OTHER');
      // This closes whatever is still open for it. After an answer, nothing is.
      if (!(error instanceof McpError)) call?.abort(error);
      throw error === options.signal?.reason
        ? error
        : withOutcome(error, call?.mayHaveRun ?? false, this.#settings.url);
    } finally {
      if (call) this.#end(call);
      // A handshake has an event of its own.
      if (!parent && method !== 'connect') {
        this.#settings.emit({ type: 'call', method, tool, durationMs: performance.now() - startedAt, outcome });
      }
    }
  }

  /** Takes no new calls, and resolves when the last one has ended or `ms` have passed. Call it once. */
  drain(ms: number): Promise<void> {
    this.#state = 'draining';
    this.#drained = deferred();
    return waitAtMost(this.#calls.size > 0 ? this.#drained.promise : undefined, ms);
  }

  /** Rejects every call, now and later, with `CLOSED`. */
  close(): void {
    this.#state = 'closed';
    for (const call of this.#calls) {
      call.abort(new HopwiseError('CLOSED', `The connection was closed during ${call.method}.${call.outcomeNote}`));
    }
  }

  #start(method: string, options: RequestOptions, parent: Call | undefined): Call {
    if (this.#state === 'closed' || (this.#state === 'draining' && !parent)) {
      throw new HopwiseError('CLOSED', 'The connection is closed.', { advice: 'Make a new one.' });
    }
    const { signal, headers, onProgress, onElicit, task } = options;
    checkCallOptions(options, this.#settings.url);
    signal?.throwIfAborted();
    const { timeoutMs, maxTotalTimeoutMs } = toTimeLimits(options, this.#settings);
    const call = new Call(method, this.#settings, {
      timeoutMs,
      maxTotalTimeoutMs,
      parent,
      signal,
      headers: headers && checkHeaders(headers),
      idempotent: options.idempotent ?? (method === 'connect' || isIdempotentMethod(method)),
      isInteractive: true,
      task,
      onProgress,
      onElicit,
    });
    this.#calls.add(call);
    return call;
  }

  #end(call: Call): void {
    this.#calls.delete(call);
    call.end();
    if (this.#calls.size === 0) this.#drained?.resolve();
  }
}
