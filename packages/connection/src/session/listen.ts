import { sleep } from '@hopwise/core/internal';
import { AttemptError } from '../call/attempt.ts';
import { backOff } from '../call/back-off.ts';
import { Call } from '../call/call.ts';
import type { Channel } from '../channels/channel.ts';
import type { Settings } from '../settings.ts';

/** Some servers hold back a stream's headers until its first event, so a handshake does not wait for long. */
const OPENING_MS = 500;
/** A stream that lasted this long was sound, and the back-off starts afresh. */
const SOUND_MS = 5000;

/**
 * Keeps the stream for messages outside any call open, until `signal` aborts or the server refuses it.
 * Resolves once it is open, since a server drops what it has no stream for. Its failures fail no call.
 */
export function keepListening(
  channel: Channel,
  openStream: (call: Call) => Promise<unknown>,
  settings: Settings,
  signal: AbortSignal,
  onSessionLost: () => void,
): Promise<void> {
  let hasOpened = false;
  let onStreamOpen: () => void;

  async function reopenForever(): Promise<void> {
    for (let failures = 0; ; failures++) {
      const call = new Call('listen', settings, { signal, timeoutMs: Infinity, onStreamOpen });
      const since = performance.now();
      const failure = await openStream(call).then(
        () => undefined,
        (error: unknown) => error,
      );
      call.end();
      signal.throwIfAborted();

      const { reason, error } = failure instanceof AttemptError ? failure : ({} as Partial<AttemptError>);
      // A server with no stream to offer may say 400 or 404 too, so only a stream that once opened proves a loss.
      if (hasOpened && reason === 'session-lost') return onSessionLost();
      const isTransient = !failure || reason === 'cut' || reason === 'unavailable' || reason === 'throttled';
      if (hasOpened ? error?.status === 405 : !isTransient) return settings.emit({ type: 'stream-refused' });

      if (performance.now() - since > SOUND_MS) failures = 0;
      await sleep(Math.max(backOff(250, failures), error?.retryAfterMs ?? channel.retryMs ?? 0), signal);
    }
  }

  return new Promise((resolve) => {
    const timer = setTimeout(resolve, OPENING_MS);
    const proceed = (): void => {
      clearTimeout(timer);
      resolve();
    };
    onStreamOpen = () => {
      if (hasOpened) settings.emit({ type: 'stream-reopened' });
      hasOpened = true;
      proceed();
    };
    reopenForever().then(proceed, proceed);
  });
}
