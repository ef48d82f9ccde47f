import { HopwiseError } from '@hopwise/core';
import type { Verdict } from '@hopwise/core/internal/http';
import type { ReplayReason } from '../options.ts';
import type { Call } from './call.ts';

/** An HTTP response with an error status. */
export interface ErrorResponse {
  status: number;
  body: string;
  /** The message of the JSON-RPC error in it, or else the body. */
  message: string;
  /** The code of that error. */
  code: unknown;
  /** The JSON-RPC response, where the server chose to send its answer with this status. */
  answer?: string;
}

/** What is known of one sending of a message. */
interface Send {
  verdict: Verdict;
}

/** One try at getting one message to the server, and what is known about its outcome so far. */
export class Attempt {
  readonly call: Call;
  readonly method: string;
  /** The JSON-RPC id, if the message is a request. */
  requestId: number | undefined;
  /** The `traceparent` and related fields of its span, if it is traced. */
  traceContext: Record<string, string> | undefined;
  errorResponse: ErrorResponse | undefined;
  /** Whether the server waits for an answer from us that could not be delivered. */
  isAbandoned = false;
  /** Whether it is in someone else's middleware, which could be sending it by itself. */
  isOutOfSight = false;
  /** Whether a message on its stream has gone to an async handler. */
  hasAddedToBacklog = false;
  /** One for each time that the message left. Middleware can send it again. */
  readonly #sends: Send[] = [];
  #showedSignOfRunning = false;
  #state: 'pending' | 'answered' | 'failed' = 'pending';
  #stream: { cancel(): void } | undefined;

  /** @param method Differs from the call's for a step that the call needs first, such as the handshake. */
  constructor(call: Call, method: string = call.method) {
    this.call = call;
    this.method = method;
  }

  get mayHaveRun(): boolean {
    return this.#showedSignOfRunning || this.isOutOfSight || this.#sends.some(({ verdict }) => verdict !== 'rejected');
  }

  /** Whether it was refused, and only the lack of a proof suggests that it may have run. */
  get isRefusalUnproven(): boolean {
    const open = this.#sends.filter(({ verdict }) => verdict !== 'rejected');
    return !this.#showedSignOfRunning && open.length === 1 && this.#sends.at(-1)?.verdict === 'unproven';
  }

  /** The steps that a call needs first are all idempotent. */
  get isIdempotent(): boolean {
    return this.call.idempotent || this.method !== this.call.method;
  }

  get isPending(): boolean {
    return this.#state === 'pending';
  }

  get isAnswered(): boolean {
    return this.#state === 'answered';
  }

  /** Names the response stream that is being read, so that a failure closes it even if `fetch` ignores the signal. */
  setStream(stream: { cancel(): void }): void {
    this.#stream = stream;
    if (this.#state === 'failed') stream.cancel();
  }

  /** The message is leaving. From now on it may have run, until the returned record gets another verdict. */
  recordSend(): Send {
    const send: Send = { verdict: 'unknown' };
    this.#sends.push(send);
    return send;
  }

  /** There is proof that the last send had no effect. Any earlier send still counts. */
  recordRejection(): void {
    const last = this.#sends.at(-1);
    if (last) last.verdict = 'rejected';
  }

  /** Something suggests that it ran. No later rejection can prove otherwise. */
  recordPossibleRun(): void {
    this.#showedSignOfRunning = true;
  }

  recordAnswer(): void {
    this.#state = 'answered';
  }

  recordFailure(): void {
    this.#state = 'failed';
    this.#stream?.cancel();
  }
}

/**
 * An attempt that failed in a way that the connection understands. It never reaches a caller: the replay loop turns it
 * into another attempt, into `OUTCOME_UNKNOWN`, or into its `error`.
 */
export class AttemptError extends Error {
  readonly error: Error & Pick<HopwiseError, 'status' | 'retryAfterMs' | 'serverText'>;
  /** Set where another attempt could succeed. */
  readonly reason: ReplayReason | undefined;

  constructor(error: AttemptError['error'], reason?: ReplayReason) {
    super(error.message);
    this.error = error;
    this.reason = reason;
  }
}

/** A handshake failed, but the server has shown that it speaks the older HTTP+SSE transport. */
export class SseServerError extends AttemptError {}

/** The connection to the server broke before the whole answer had come. */
export function connectionLost({ settings }: Call, how: string, cause?: Error): AttemptError {
  const problem = `The connection to ${settings.server} ended before the answer came: ${how}.`;
  const details = { advice: 'Check the server.', cause };
  return new AttemptError(new HopwiseError('UNREACHABLE', problem, details), 'cut');
}

/** Returns the error that a caller would see for `thrown`. */
export function unwrapError(thrown: unknown): unknown {
  return thrown instanceof AttemptError ? thrown.error : thrown;
}
