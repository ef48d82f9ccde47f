import { HopwiseError } from '@hopwise/core';
import { backOff, formatDuration, retry, Semaphore, withTimeout } from '@hopwise/core/internal';
import type { Database } from './database.ts';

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

const MAX_PAUSE_MS = 400;

/** What a database's client library threw, in words that hold nothing of the command. */
export interface Fault {
  /** Such as `READONLY` or `ECONNRESET`. */
  code: string;
  /** Whether a restart or a failover can cause it, so that a retry may work. */
  isTransient: boolean;
  serverText?: string;
  advice: string;
}

/**
 * Runs a command that is safe to run twice, and retries it after a transient fault. The signal aborts at `timeoutMs`.
 * @throws `STORE_UNAVAILABLE`, with no cause: a database's error can quote the command, tokens included.
 */
export type Send = <T>(command: (signal: AbortSignal) => Promise<T>) => Promise<T>;

export function createSend(name: string, timeoutMs: number, classify: (error: NodeJS.ErrnoException) => Fault): Send {
  return async (command) => {
    let fault: Fault | undefined;
    try {
      return await withTimeout({ ms: timeoutMs }, (signal) => {
        const delayAfter = (error: unknown, failures: number): number | false => {
          if (signal.aborted) return false;
          fault = classify(error as Error);
          return fault.isTransient && backOff(50, failures, MAX_PAUSE_MS);
        };
        return retry(() => command(signal), delayAfter, signal);
      });
    } catch {
      throw unavailable(name, timeoutMs, fault);
    }
  };
}

/** Makes the error for a command that failed with `fault`, or without one got no answer in time. */
function unavailable(name: string, timeoutMs: number, fault?: Fault): HopwiseError {
  const reason = fault?.code ?? `no answer in ${formatDuration(timeoutMs)}`;
  return new HopwiseError('STORE_UNAVAILABLE', `Cannot use the token store in ${name} (${reason}).`, {
    serverText: fault?.serverText,
    advice: fault?.advice ?? `Check that ${name} is up, and that the client can reach it.`,
  });
}
