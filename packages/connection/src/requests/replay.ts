import { findHopwiseError, HopwiseError } from '@hopwise/core';
import { amendError, backOff, MAX_TIMER_MS, sleep } from '@hopwise/core/internal';
import { Attempt, AttemptError, unwrapError } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import type { Session } from '../session/session.ts';
import type { Sessions } from '../session/sessions.ts';

/** How long a call waits for a server that is down, and how often it tries meanwhile. */
const MAX_OUTAGE_MS = 30_000;
const MAX_OUTAGE_DELAY_MS = 2000;

/**
 * Runs `send` on a live session, and again after a failure if the call is idempotent or provably did not run.
 * This is the only place where a caller's request is sent twice.
 */
export async function withReplays<T>(
  sessions: Sessions,
  call: Call,
  send: (session: Session, attempt: Attempt) => T | Promise<T>,
): Promise<T> {
  const failures: AttemptError[] = [];
  const outageDelays: number[] = [];
  for (;;) {
    // A handshake has attempts of its own, so this one has not run if that fails.
    const attempt = new Attempt(call);
    call.setAttempt(attempt);
    try {
      const session = sessions.current ?? (await sessions.open(call));
      return await send(session, attempt);
    } catch (failure) {
      call.signal.throwIfAborted();
      if (isOutcomeUnknown(attempt, failure)) throw outcomeUnknown(call, failure);
      if (!(failure instanceof AttemptError)) throw failure;
      if (attempt.mayHaveRun && !call.idempotent) throw withOutcomeNote(failure.error, call);

      const isDown = isRestarting(sessions, attempt, failure);
      const delayMs = isDown ? delayDuringOutage(failure, outageDelays) : delayBeforeReplay(failure, failures, call);
      if (!failure.reason || delayMs >= Math.min(call.deadline.remainingMs, MAX_TIMER_MS)) throw failure.error;
      if (isDown) outageDelays.push(delayMs);
      else failures.push(failure);
      call.settings.emit({ type: 'replay', method: call.method, reason: failure.reason, delayMs });
      if (delayMs > 0) await sleep(delayMs, call.signal);
    }
  }
}

/** What was thrown does not matter: an error such as `LOGIN_REQUIRED` would invite the caller to run the tool again. */
function isOutcomeUnknown(attempt: Attempt, failure: unknown): boolean {
  if (!attempt.mayHaveRun || attempt.isAnswered || attempt.call.idempotent) return false;
  // A refusal most likely is one, so its own error says more.
  if (failure instanceof AttemptError) return !attempt.isRefusalUnproven;
  // An answer that is too large to read is still an answer.
  return !(failure instanceof HopwiseError && failure.code === 'LIMIT_EXCEEDED');
}

function withOutcomeNote(error: Error, call: Call): Error {
  return error instanceof HopwiseError ? amendError(error, { problem: error.problem + call.outcomeNote }) : error;
}

/** A server that we have reached before, and is down, is probably restarting. It gets more tries than `maxReplays`. */
function isRestarting(sessions: Sessions, attempt: Attempt, { reason }: AttemptError): boolean {
  if (!sessions.remote.lastInfo || attempt.call.settings.maxReplays === 0) return false;
  // A server that the request has reached is up.
  if (attempt.mayHaveRun) return false;
  return reason === 'unavailable' || reason === 'cut';
}

function delayDuringOutage({ error }: AttemptError, earlier: readonly number[]): number {
  const waitedMs = earlier.reduce((sum, ms) => sum + ms, 0);
  if (waitedMs >= MAX_OUTAGE_MS) return Infinity;
  return Math.max(error.retryAfterMs ?? 0, backOff(100, earlier.length, MAX_OUTAGE_DELAY_MS));
}

/** Returns `Infinity` where no replay would help. */
function delayBeforeReplay({ reason, error }: AttemptError, earlier: readonly AttemptError[], call: Call): number {
  const { maxReplays, hasHeaderFunction } = call.settings;
  if (earlier.length >= maxReplays) return Infinity;
  const repeats = earlier.filter((failure) => failure.reason === reason).length;
  switch (reason) {
    case 'session-lost':
      return 0;
    case 'unauthorized':
      return hasHeaderFunction && repeats === 0 ? 0 : Infinity;
    case 'stale-schema':
      return repeats === 0 ? 0 : Infinity;
    default:
      return error.retryAfterMs ?? backOff(reason === 'throttled' ? 1000 : 100, repeats);
  }
}

/** The failure is not made the `cause`: code that retries on `UNREACHABLE` looks through causes, and would find one. */
export function outcomeUnknown(
  call: Call,
  failure: unknown,
  what = 'may or may not have run, so it was not sent again',
): HopwiseError {
  const error = unwrapError(failure);
  const known = findHopwiseError(error);
  const why = known?.problem ?? `${call.quote(error instanceof Error ? error.message : String(error))}.`;
  const isCut = failure instanceof AttemptError && failure.reason === 'cut';
  return new HopwiseError('OUTCOME_UNKNOWN', `${call.method} ${what}. ${why}`, {
    advice: 'Check its effect before you repeat it, or pass "idempotent: true" if a repeat does no harm.',
    option: 'idempotent',
    serverText: known?.serverText,
    status: known?.status,
    retryAfterMs: known?.retryAfterMs,
    cause: isCut ? failure.error.cause : undefined,
  });
}
