import { HopwiseError } from '@hopwise/core';
import { abortable, formatDuration, onAbort } from '@hopwise/core/internal';
import { type HeaderRecord, quoteServerText, secretsInRequest, type WaitForUser } from '@hopwise/core/internal/http';
import type { RequestOptions } from '../call-options.ts';
import type { Params } from '../protocol.ts';
import type { Settings } from '../settings.ts';
import { bindToCaller } from './caller.ts';
import { Deadline, type TimeLimits } from './deadline.ts';

/** How long a cancellation or a DELETE may take. Nobody needs their answers. */
export const BEST_EFFORT_TIMEOUT_MS = 2000;

type PassedOptions = Pick<RequestOptions, 'signal' | 'idempotent' | 'task' | 'onProgress' | 'onElicit'>;

/** A time limit that is left out is no limit. */
interface CallInit extends PassedOptions, Partial<TimeLimits> {
  /** The call that this one is a part of, such as the list of which it gets a page. They share one deadline. */
  parent?: Call;
  headers?: HeaderRecord;
  /** Whether a caller waits for it, so that a person may be asked to log in. */
  isInteractive?: boolean;
  /** For a call that listens for notifications: told when the server has opened the stream. */
  onStreamOpen?: (acknowledged?: Params) => void;
}

interface CallIdentity {
  id: string | undefined;
  /** What the header function returned when it was asked who calls. The call's first request uses that. */
  unusedHeaders: HeaderRecord | undefined;
}

/** One piece of work for one caller, with the signal, deadline and headers that all of its attempts share. */
export class Call {
  readonly method: string;
  readonly settings: Settings;
  readonly signal: AbortSignal;
  readonly deadline: Deadline;
  readonly headers: CallInit['headers'];
  readonly idempotent: boolean;
  readonly task: CallInit['task'];
  readonly onProgress: CallInit['onProgress'];
  readonly onElicit: CallInit['onElicit'];
  readonly onStreamOpen: CallInit['onStreamOpen'];
  readonly waitForUser: WaitForUser | null;
  /** The HTTP requests that were sent for it. */
  readonly sent: { url: string | URL; headers?: HeadersInit }[];
  /** Whose call it is, once that is known. Its parts share this. */
  readonly identity: CallIdentity;
  /** These do what listeners on `signal` would, at a fraction of the cost. */
  readonly abortListeners: Set<(reason: unknown) => void> = new Set();
  readonly #controller = new AbortController();
  readonly #cleanups: (() => void)[] = [];
  readonly #parent: Call | undefined;
  #attempt: { mayHaveRun: boolean } | undefined;
  #hadEarlierRun = false;

  constructor(method: string, settings: Settings, init: CallInit) {
    const { parent, timeoutMs = Infinity, maxTotalTimeoutMs = Infinity, onProgress, onElicit } = init;
    this.method = method;
    this.settings = settings;
    this.signal = this.#controller.signal;
    this.headers = init.headers;
    this.idempotent = init.idempotent ?? false;
    this.task = init.task;
    this.#parent = parent;
    this.sent = parent?.sent ?? [];
    this.identity = parent?.identity ?? { id: undefined, unusedHeaders: undefined };
    // A message on a shared stream arrives outside the caller's async context.
    this.onProgress = onProgress && bindToCaller(onProgress);
    this.onElicit = onElicit && bindToCaller(onElicit);
    this.onStreamOpen = init.onStreamOpen;
    this.waitForUser = init.isInteractive ? (answer) => this.deadline.pauseFor(answer) : null;
    this.deadline =
      parent?.deadline ??
      new Deadline({ timeoutMs, maxTotalTimeoutMs }, (limit) => this.abort(this.#timeoutError(limit)));
    if (!parent) this.onEnd(() => this.deadline.end());
    const signal = parent?.signal ?? init.signal;
    if (signal) this.onEnd(onAbort(signal, (reason) => this.abort(reason)));
  }

  /** Whether any attempt at its own request, or at a part of it, may have run. A handshake does not count. */
  get mayHaveRun(): boolean {
    return this.#hadEarlierRun || (this.#attempt?.mayHaveRun ?? false);
  }

  /** Says for an error's message whether the request ran, where that matters. It begins with a space. */
  get outcomeNote(): string {
    if (this.idempotent) return '';
    if (this.mayHaveRun) return ' It may have run, so check its effect before you repeat it.';
    return ' It was not sent, or did not run.';
  }

  onEnd(cleanup: () => void): void {
    this.#cleanups.push(cleanup);
  }

  /** Returns the values that the call has sent, which no error may echo. */
  secrets(): string[] {
    return this.sent.flatMap(({ url, headers }) => secretsInRequest(url, headers));
  }

  /** Returns outside text as one short line, without the call's secrets. */
  quote(text: string): string {
    return quoteServerText(text, this.secrets());
  }

  /** Names the latest attempt at the call's own request. */
  setAttempt(attempt: { mayHaveRun: boolean }): void {
    this.#hadEarlierRun = this.mayHaveRun;
    this.#attempt = attempt;
    this.#parent?.setAttempt(attempt);
  }

  abort(reason: unknown): void {
    this.#controller.abort(reason);
    for (const listener of this.abortListeners) listener(this.signal.reason);
  }

  /** Frees the timer, and the listener on the caller's signal. */
  end(): void {
    for (const cleanup of this.#cleanups) cleanup();
  }

  #timeoutError(limit: keyof TimeLimits): HopwiseError {
    const duration = formatDuration(this.deadline.limits[limit]);
    const problem = `${this.method} got no answer from ${this.settings.server} within ${duration}.${this.outcomeNote}`;
    return new HopwiseError('TIMEOUT', problem, { advice: `Check the server, or raise "${limit}".`, option: limit });
  }
}

/** Runs `work` as a short call that nobody waits for, and ignores its failure. */
export async function bestEffort(
  method: string,
  settings: Settings,
  init: CallInit,
  work: (call: Call) => Promise<unknown>,
): Promise<void> {
  const call = new Call(method, settings, { timeoutMs: BEST_EFFORT_TIMEOUT_MS, ...init });
  await abortable(work(call), call.signal).catch(() => {});
  call.end();
}
