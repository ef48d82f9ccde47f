import { HopwiseError } from '@hopwise/core';
import { backOff, formatDuration, retry, withTimeout } from '@hopwise/core/internal';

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
export function unavailable(name: string, timeoutMs: number, fault?: Fault): HopwiseError {
  const reason = fault?.code ?? `no answer in ${formatDuration(timeoutMs)}`;
  return new HopwiseError('STORE_UNAVAILABLE', `Cannot use the token store in ${name} (${reason}).`, {
    serverText: fault?.serverText,
    advice: fault?.advice ?? `Check that ${name} is up, and that the client can reach it.`,
  });
}
