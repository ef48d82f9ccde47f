import { HopwiseError } from '@hopwise/core';
import { formatDuration, onAbort, setIoTimeout } from '@hopwise/core/internal';
import type { ProviderConfig } from '../config/provider-config.ts';
import type { TokenStore } from '../store/token-store.ts';

const SLOTS_PER_STORE = 32;
/** Fewer, so that one server whose token endpoint stalls cannot block the refreshes of the others. */
const SLOTS_PER_SERVER = 28;

interface Waiter {
  server: string;
  admit: () => void;
}

/** The refreshes of one store. */
interface Queue {
  running: Set<Waiter>;
  waiting: Set<Waiter>;
  /** How many have finished, by which a waiter sees that the queue moves. */
  finished: number;
}

/** By path where there is one, since each client makes its own handle on a token file. An idle store has no queue. */
const queues = new Map<string | TokenStore, Queue>();

/**
 * Waits until this process may start one more refresh on the store, and gives the function to call once that is saved.
 *
 * A refresh token that is spent but not yet saved is lost in a crash, so the limit bounds that loss. The wait has no
 * time limit while the queue moves.
 * @throws `AUTH_UNAVAILABLE` if no refresh finishes within `timeoutMs`, or the signal's reason.
 */
export function takeRefreshSlot({ store, url, timeoutMs }: ProviderConfig, signal: AbortSignal): Promise<() => void> {
  signal.throwIfAborted();
  const key = store.path ?? store;
  const queue = queues.get(key) ?? { running: new Set(), waiting: new Set(), finished: 0 };
  queues.set(key, queue);

  return new Promise((resolve, reject) => {
    let cancelTimer: () => void;
    const stopListening = onAbort(signal, giveUp);
    const waiter: Waiter = {
      server: url.origin,
      admit() {
        stopWaiting();
        queue.running.add(waiter);
        resolve(release);
      },
    };

    function stopWaiting(): void {
      queue.waiting.delete(waiter);
      cancelTimer();
      stopListening();
    }

    function giveUp(reason: unknown): void {
      stopWaiting();
      reject(reason);
    }

    function watchProgress(): void {
      const { finished } = queue;
      cancelTimer = setIoTimeout(
        () => (queue.finished === finished ? giveUp(stalled(timeoutMs)) : watchProgress()),
        timeoutMs,
      );
    }

    function release(): void {
      queue.running.delete(waiter);
      queue.finished++;
      admitNext(queue);
      if (queue.running.size === 0) queues.delete(key);
    }

    watchProgress();
    queue.waiting.add(waiter);
    if (hasRoomFor(queue, waiter)) waiter.admit();
  });
}

/** A release frees one slot, which goes to the first in line whose server may have it. */
function admitNext(queue: Queue): void {
  for (const waiter of queue.waiting) {
    if (hasRoomFor(queue, waiter)) return waiter.admit();
  }
}

function hasRoomFor({ running }: Queue, { server }: Waiter): boolean {
  const sameServer = [...running].filter((other) => other.server === server);
  return running.size < SLOTS_PER_STORE && sameServer.length < SLOTS_PER_SERVER;
}

function stalled(ms: number): HopwiseError {
  const problem = `The refresh waited behind others on the same store, and none finished in ${formatDuration(ms)}.`;
  return new HopwiseError('AUTH_UNAVAILABLE', problem, { advice: 'The login is kept. Try again later.' });
}
