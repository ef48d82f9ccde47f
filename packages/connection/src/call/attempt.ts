import { HopwiseError } from '@hopwise/core';
import type { ReplayReason } from '../events.ts';
import type { Call } from './call.ts';

/** An HTTP response with an error status. */
export interface ErrorReply {
  status: number;
  body: string;
  /** The message of the JSON-RPC error in it, or else the body. */
  message: string;
  /** The code of that error. */
  code: unknown;
}

/** One try at getting one message to the server, and what is known about its outcome so far. */
export class Attempt {
  readonly call: Call;
  readonly method: string;
  /** How many times the message was sent with no proof that the server rejected it. Middleware can send it again. */
  #possibleRuns = 0;
  #showedSignOfRunning = false;
  #state: 'pending' | 'answered' | 'failed' = 'pending';
  #isAbandoned = false;
  #errorReply: ErrorReply | undefined;
  #requestId: number | undefined;
  #traceContext: Record<string, string> | undefined;
  #stream: { cancel(): void } | undefined;

  /** @param method Differs from the call's for a step that the call needs first, such as the handshake. */
  constructor(call: Call, method: string = call.method) {
    this.call = call;
    this.method = method;
  }

  get mayHaveRun(): boolean {
    return this.#possibleRuns > 0 || this.#showedSignOfRunning;
  }

  /** The steps that a call needs first are all idempotent. */
  get isIdempotent(): boolean {
    return this.call.idempotent || this.method !== this.call.method;
  }

  /** Whether the server waits for an answer from us that could not be delivered. */
  get isAbandoned(): boolean {
    return this.#isAbandoned;
  }

  get errorReply(): ErrorReply | undefined {
    return this.#errorReply;
  }

  get isPending(): boolean {
    return this.#state === 'pending';
  }

  get isAnswered(): boolean {
    return this.#state === 'answered';
  }

  /** The JSON-RPC id, if the message is a request. */
  get requestId(): number | undefined {
    return this.#requestId;
  }

  /** The `traceparent` and related fields of its span, if it is traced. */
  get traceContext(): Record<string, string> | undefined {
    return this.#traceContext;
  }

  setRequestId(id: number): void {
    this.#requestId = id;
  }

  setTraceContext(fields: Record<string, string>): void {
    this.#traceContext = fields;
  }

  /** Names the response stream that is being read, so that a failure closes it even if `fetch` ignores the signal. */
  setStream(stream: { cancel(): void }): void {
    this.#stream = stream;
    if (this.#state === 'failed') stream.cancel();
  }

  /** The message is leaving. From now on it may have run. */
  recordSend(): void {
    this.#possibleRuns++;
  }

  /** There is proof that the last send had no effect. Any earlier send still counts. */
  recordNotExecuted(): void {
    this.#possibleRuns--;
  }

  /** Something suggests that it ran. No later rejection can prove otherwise. */
  recordPossibleRun(): void {
    this.#showedSignOfRunning = true;
  }

  recordErrorReply(reply: ErrorReply): void {
    this.#errorReply = reply;
  }

  recordAbandonment(): void {
    this.#isAbandoned = true;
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

/** The server answered a POST with the event stream of the older HTTP+SSE transport. */
export class SseServerError extends AttemptError {}

/** The connection to the server broke before the whole answer had come. */
export function connectionLost({ settings }: Call, how: string, cause?: Error): AttemptError {
  const problem = `The connection to ${settings.server} ended before the answer came: ${how}.`;
  const details = { advice: 'Check the server.', url: settings.url, cause };
  return new AttemptError(new HopwiseError('UNREACHABLE', problem, details), 'cut');
}

/** Gives the error that a caller would see for `thrown`. */
export function unwrapError(thrown: unknown): unknown {
  return thrown instanceof AttemptError ? thrown.error : thrown;
}

export function isOutage(failure: unknown): boolean {
  return failure instanceof AttemptError && (failure.reason === 'unavailable' || failure.reason === 'cut');
}
