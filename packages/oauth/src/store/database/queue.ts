import { Semaphore } from '@hopwise/core/internal';
import type { Database } from './database.ts';
import { unavailable } from './send.ts';

/** A place in the queue. `signal` takes the work out of it, and does not stop work that has begun. */
interface Turn {
  /** Work under a lease is urgent. If its renewal waited behind a burst of reads, another host would take the lease. */
  isUrgent?: boolean;
  signal?: AbortSignal;
}

/** Runs work on the database in its turn. @throws `STORE_UNAVAILABLE` if the queue stalls, or the signal's reason. */
export type Enqueue = <T>(work: () => Promise<T>, turn?: Turn) => Promise<T>;

/**
 * Makes the queue for one store. A client library has one too, but nothing can overtake there. A command's time limit
 * starts when it leaves this queue, so a burst is slow but does not fail.
 */
export function createQueue({ name, maxRunning }: Database, timeoutMs: number): Enqueue {
  const slots = new Semaphore(maxRunning);
  const onStall = (): Error => unavailable(name, timeoutMs);
  return async (work, turn) => {
    const release = await slots.acquire({ ...turn, stallMs: timeoutMs, onStall });
    const result = work();
    result.then(
      () => release(),
      () => release({ hasFailed: true }),
    );
    return result;
  };
}
