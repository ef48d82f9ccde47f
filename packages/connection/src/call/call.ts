import { AsyncResource } from 'node:async_hooks';
import { HopwiseError } from '@hopwise/core';
import { onAbort, type WaitForUser } from '@hopwise/core/internal';
import type { Progress, RequestId } from '@modelcontextprotocol/sdk/types.js';
import type { Settings } from '../settings.ts';
import { Deadline } from './deadline.ts';

export interface CallInit {
  timeoutMs: number;
  /** The deadline of a larger piece of work, to use in place of `timeoutMs`. */
  deadline?: Deadline;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => unknown;
  headers?: Record<string, string>;
  idempotent?: boolean;
  /** Whether someone waits for it, so that a person may be asked to log in. */
  attended?: boolean;
}

/** One piece of work for one caller, with the signal, deadline and headers that all of its requests share. */
export class Call {
  readonly method: string;
  readonly settings: Settings;
  readonly signal: AbortSignal;
  readonly deadline: Deadline;
  readonly headers: CallInit['headers'];
  readonly onProgress: CallInit['onProgress'];
  readonly idempotent: boolean;
  readonly attendant: WaitForUser | null;
  /** What went out for it, to be blanked out of any error in which the server echoes it. */
  readonly sent: { url: string | URL; headers?: HeadersInit }[] = [];
  /** Fails what it is waiting for. A listener on `signal` would do the same, at several times the cost. */
  interrupt: ((reason: unknown) => void) | undefined;
  /** Closes the stream that is being read for it, should a `fetch` ignore `signal` or replace it. */
  hangUp: (() => void) | undefined;
  /** Until it is, the request itself cannot have left. */
  isPastHandshake = false;
  readonly #controller = new AbortController();
  readonly #ownsDeadline: boolean;
  readonly #unlisten: (() => void) | undefined;

  constructor(method: string, settings: Settings, init: CallInit) {
    const { signal, timeoutMs, onProgress } = init;
    this.method = method;
    this.settings = settings;
    this.signal = this.#controller.signal;
    this.headers = init.headers;
    // On a shared stream, a report arrives in nobody's context.
    this.onProgress = onProgress && AsyncResource.bind(onProgress);
    this.idempotent = init.idempotent ?? false;
    this.attendant = init.attended ? (answer) => this.deadline.pauseFor(answer) : null;
    this.#ownsDeadline = !init.deadline;
    this.deadline = init.deadline ?? new Deadline(timeoutMs, () => this.abort(this.#timeout(timeoutMs)));
    this.#unlisten = signal && onAbort(signal, (reason) => this.abort(reason));
  }

  abort(reason: unknown): void {
    this.#controller.abort(reason);
    this.interrupt?.(this.signal.reason);
    this.hangUp?.();
  }

  /** Frees the timer, and the listener on the caller's signal. */
  end(): void {
    if (this.#ownsDeadline) this.deadline.end();
    this.#unlisten?.();
  }

  #timeout(timeoutMs: number): HopwiseError {
    const what = `${this.method} got no answer from ${this.settings.server} within ${timeoutMs} ms`;
    return new HopwiseError('TIMEOUT', `${what}. ${this.#advice()}, or raise "timeoutMs".`);
  }

  #advice(): string {
    if (this.idempotent) return 'Check the server';
    if (this.isPastHandshake) return 'It may have run: check before you repeat it';
    return 'It was not sent, since the handshake had not finished. Check the server';
  }
}

/** One try at getting one message to the server, and what is known about it so far. */
export class Exchange {
  readonly call: Call;
  /** True from the moment that the message leaves, unless the answer proves that the server did not act on it. */
  mayHaveRun = false;
  /** The id of the JSON-RPC request, if it is one. */
  requestId: RequestId | undefined;
  answered = false;
  /** The trace context of its span. */
  trace: Record<string, string> | undefined;

  constructor(call: Call) {
    this.call = call;
  }
}
