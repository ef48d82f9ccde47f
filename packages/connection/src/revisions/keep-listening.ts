import { findHopwiseError } from '@hopwise/core';
import { backOff, isTransient, sleep } from '@hopwise/core/internal';
import { AttemptError, unwrapError } from '../call/attempt.ts';
import { Call } from '../call/call.ts';
import { type Caller, runAs } from '../call/caller.ts';
import type { Params } from '../protocol.ts';
import type { Settings } from '../settings.ts';

/** How long to wait for a stream to open. Some servers hold back its headers until the first event. */
export const STREAM_WAIT_MS = 500;
/** A stream that lasted this long was healthy, and the back-off starts afresh. */
const HEALTHY_MS = 5000;
/** The longest that a server can ask us to wait, through `Retry-After` or `retry`. */
const MAX_WAIT_MS = 300_000;

interface StreamInit {
  settings: Settings;
  signal: AbortSignal;
  /** As whom to open it, if the session has no owner. Default: nobody. */
  caller?: Caller;
  /** Opens the stream, and settles when it ends. */
  open(call: Call, isFirstTry: boolean): Promise<void>;
  /** How long the server wants us to wait before it is opened again. */
  retryMs?(): number | undefined;
  /** Whether the waits between tries let the program exit. */
  unref?: boolean;
}

/**
 * Keeps a stream for notifications open, until `signal` aborts or the server turns out to have none.
 * Resolves when it first opens, with what the server acknowledged. Rejects if it never will.
 */
export function keepListening(init: StreamInit): Promise<Params | undefined> {
  return new Promise((resolve, reject) => {
    runAs(undefined, () => reopenForever(init, resolve)).catch(reject);
  });
}

async function reopenForever(init: StreamInit, onOpen: (acknowledged?: Params) => void): Promise<void> {
  const { settings, signal } = init;
  let hasOpened = false;
  const onStreamOpen = (acknowledged?: Params): void => {
    if (hasOpened) settings.emit({ type: 'stream-reopened' });
    hasOpened = true;
    onOpen(acknowledged);
  };

  for (let failures = 0; ; failures++) {
    const caller = settings.owner ?? init.caller;
    const call = new Call('listen', settings, { signal, headers: caller?.headers, idempotent: true, onStreamOpen });
    const since = performance.now();
    const failure = await runAs(caller, () => init.open(call, failures === 0)).catch((error: unknown) => error);
    call.end();
    signal.throwIfAborted();

    const known = failure instanceof AttemptError ? failure : undefined;
    if (known?.reason === 'session-lost') throw known.error;
    if (isRefusal(unwrapError(failure), hasOpened)) {
      settings.emit({ type: 'stream-refused' });
      throw unwrapError(failure);
    }

    if (performance.now() - since > HEALTHY_MS) failures = 0;
    const askedMs = Math.min(known?.error.retryAfterMs ?? init.retryMs?.() ?? 0, MAX_WAIT_MS);
    await sleep(Math.max(backOff(250, failures), askedMs), signal, init);
  }
}

function isRefusal(failure: unknown, hasOpened: boolean): boolean {
  const status = findHopwiseError(failure)?.status;
  if (hasOpened) return status === 405;
  // A server that has no stream may fail on the request for one, and would fail every time.
  return failure !== undefined && (!isTransient(failure) || status === 500 || status === 501);
}
