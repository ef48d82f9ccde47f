// One call of the model is sent once, however often a framework that resumes hands it over.
import { HopwiseError } from '@hopwise/core';
import { abortable, keyMutex, waitAtMost, withTimeout } from '@hopwise/core/internal';
import { sha256 } from '@hopwise/core/internal/node';
import { type CallResult, errorResult } from './content.ts';

/** What the model is shown. With `needsUser`, the run must stop before the model sees it. */
export type Outcome = { result: CallResult; needsUser?: HopwiseError };

/** Remembers one call of the model, for as long as the framework could hand it over again. */
export interface CallRecord {
  key: string;
  /** Returns the outcome for a call that was sent before. Otherwise it marks the call as sent, durably. */
  claim(signal: AbortSignal): Promise<Outcome | undefined>;
  /** Takes the call's outcome, or `undefined` to clear the mark of a call that has not run. */
  settle(outcome: Outcome | undefined): Promise<unknown>;
}

export const DO_NOT_REPEAT =
  'The tool may have run. Do not call it again until you have checked its effect, or asked the user.';

const RECORD_TIMEOUT_MS = 10_000;

const mutex = keyMutex();

export function alreadySent(): Outcome {
  return { result: errorResult(`This call was sent before, and was not sent again. ${DO_NOT_REPEAT}`) };
}

export function hashKey(...parts: unknown[]): string {
  return sha256(JSON.stringify(parts));
}

/**
 * Sends a call unless its record says that it was sent. Attempts at one call take turns.
 * @throws The signal's reason, or what the record threw, and then nothing was sent.
 */
export async function runOnce(
  record: CallRecord,
  signal: AbortSignal | undefined,
  send: () => Promise<Outcome>,
): Promise<Outcome> {
  async function attempt(): Promise<Outcome> {
    signal?.throwIfAborted();
    const kept = await withTimeout({ ms: RECORD_TIMEOUT_MS, onTimeout }, (limit) => record.claim(limit));
    if (kept) return kept;
    const outcome = signal?.aborted ? undefined : await send();
    const isSpent = outcome?.needsUser?.mayHaveRun !== false;
    // If this fails the mark stays, which is safe.
    await waitAtMost(record.settle(isSpent ? outcome : undefined), RECORD_TIMEOUT_MS);
    return outcome ?? Promise.reject(signal?.reason);
  }
  const unlock = await mutex(record.key, signal);
  // After an abort the attempt goes on, and the next one must wait for what it records.
  return abortable(attempt().finally(unlock), signal);
}

function onTimeout(): HopwiseError {
  const problem = 'The call was not sent, since it could not be noted in time.';
  const advice = 'Check the "store", or the checkpointer of the graph.';
  return new HopwiseError('STORE_UNAVAILABLE', problem, { advice });
}
