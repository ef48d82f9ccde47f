import { HopwiseError } from '@hopwise/core';
import {
  atLeast,
  checkValues,
  deferred,
  InFlight,
  invalidOption,
  waitAtMost,
  withOutcome,
} from '@hopwise/core/internal';
import { checkHeaders, isIdempotentMethod } from '@hopwise/core/internal/http';
import { McpError } from '@modelcontextprotocol/sdk/types.js';
import type { RequestOptions } from '../call-options.ts';
import type { Identities, Work } from '../session/identities.ts';
import { errorCodeOf, isToolError } from '../session/tracing.ts';
import type { Settings } from '../settings.ts';
import { Call } from './call.ts';

// Pages of a list and other parts of a call go through the public `request`, so that a subclass sees them. These
// symbols carry their context past it.
export const PARENT_CALL: unique symbol = Symbol('parentCall');
export const IDENTITY: unique symbol = Symbol('identity');
export type PartOptions = RequestOptions & { [IDENTITY]?: string; [PARENT_CALL]?: Call };

const DEFAULT_TOTAL_TIMEOUT_MS = 3_600_000;

const FOR_THE_CONSTRUCTOR = { advice: 'Give it to the constructor.' };

/** Other names pass, since a framework may hand its own context to a tool's `execute`. */
const CALL_OPTIONS = {
  timeoutMs: atLeast(1),
  maxTotalTimeoutMs: atLeast(1),
  idempotent: 'boolean',
  meta: 'object',
  task: 'boolean',
  onProgress: ['a function', (value: unknown) => !value || typeof value === 'function'],
  onElicit: 'function',
  onTask: 'function',
  timeout: { advice: 'Did you mean "timeoutMs"?' },
  maxTotalTimeout: { advice: 'Did you mean "maxTotalTimeoutMs"?' },
  onprogress: { advice: 'Did you mean "onProgress"?' },
  header: { advice: 'Did you mean "headers"?' },
  requestInit: { advice: 'Give "headers" and "signal" as options of the call.' },
  identity: FOR_THE_CONSTRUCTOR,
  serverName: FOR_THE_CONSTRUCTOR,
  allowedTools: FOR_THE_CONSTRUCTOR,
  excludedTools: FOR_THE_CONSTRUCTOR,
} as const;

/** The calls that a connection's callers are waiting for. */
export class ActiveCalls {
  readonly #settings: Settings;
  readonly #identities: Identities;
  readonly #calls = new InFlight<Call>();
  readonly #drained = deferred();
  #draining: Promise<void> | undefined;
  #closing: Promise<void> | undefined;

  constructor(settings: Settings, identities: Identities) {
    this.#settings = settings;
    this.#identities = identities;
  }

  /** Runs `work` as a new call, with the sessions of whoever makes it. */
  async run<T>(method: string, options: PartOptions = {}, work: Work<T>, tool?: string): Promise<T> {
    const startedAt = performance.now();
    let call: Call | undefined;
    let outcome = 'ok';
    try {
      call = this.#start(method, options);
      const result = await this.#identities.run(call, work);
      if (isToolError(method, result)) outcome = 'tool_error';
      return result;
    } catch (error) {
      const isCancelled = error === options.signal?.reason;
      outcome = isCancelled ? 'cancelled' : (errorCodeOf(error) ?? '_OTHER');
      // This closes whatever is still open for it. After an answer, nothing is.
      if (!(error instanceof McpError)) call?.abort(error);
      throw isCancelled ? error : withOutcome(error, call?.mayHaveRun ?? false, this.#settings.url);
    } finally {
      if (call) this.#end(call);
      // A handshake has an event of its own.
      if (!options[PARENT_CALL] && method !== 'connect') {
        this.#settings.emit({ type: 'call', method, tool, durationMs: performance.now() - startedAt, outcome });
      }
    }
  }

  /** Takes no new calls. Once the last one has ended or `drainMs` have passed, it ends the calls and the sessions. */
  close(drainMs: number): Promise<void> {
    if (!(drainMs > 0) || this.#closing) return this.#closeNow();
    const drained = this.#calls.size > 0 ? this.#drained.promise : undefined;
    return (this.#draining ??= waitAtMost(drained, drainMs).then(() => this.#closeNow()));
  }

  #closeNow(): Promise<void> {
    if (this.#closing) return this.#closing;
    this.#closing = this.#identities.close();
    for (const call of this.#calls.values()) {
      call.abort(new HopwiseError('CLOSED', `The connection was closed during ${call.method}.${call.outcomeNote}`));
    }
    return this.#closing;
  }

  #start(method: string, options: PartOptions): Call {
    const settings = this.#settings;
    const { signal, headers, onProgress, onElicit, task, [PARENT_CALL]: parent } = options;
    // The parts of a call still run while the connection drains.
    if (this.#closing || (this.#draining && !parent)) {
      throw new HopwiseError('CLOSED', 'The connection is closed.', { advice: 'Make a new one.' });
    }
    checkValues(options, CALL_OPTIONS);
    if (headers && !settings.url) {
      throw invalidOption('headers', 'has no effect on a "transport". Leave it out of the call');
    }
    signal?.throwIfAborted();

    const timeoutMs = options.timeoutMs ?? settings.timeoutMs;
    const totalMs = options.maxTotalTimeoutMs ?? settings.maxTotalTimeoutMs;
    const call = new Call(method, settings, {
      timeoutMs,
      maxTotalTimeoutMs: totalMs ?? Math.max(DEFAULT_TOTAL_TIMEOUT_MS, timeoutMs),
      parent,
      signal,
      headers: headers && checkHeaders(headers),
      idempotent: options.idempotent ?? (method === 'connect' || isIdempotentMethod(method)),
      isInteractive: true,
      task,
      onProgress,
      onElicit,
    });
    call.identity.id ??= options[IDENTITY];
    this.#calls.set(call, call);
    return call;
  }

  #end(call: Call): void {
    this.#calls.delete(call);
    call.end();
    if (this.#draining && this.#calls.size === 0) this.#drained.resolve();
  }
}
