import { abortable } from '@hopwise/core/internal';

/** One login for all the requests that need one at the same time. It is given up when the last of them gives up. */
export class SharedLogin {
  #run?: { done: Promise<void>; controller: AbortController; waiters: number };

  /** Waits for the login in progress, or for the one that `start` begins. */
  async join(start: (signal: AbortSignal) => Promise<void>, signal: AbortSignal | null | undefined): Promise<void> {
    signal?.throwIfAborted();
    if (!this.#run) {
      const controller = new AbortController();
      this.#run = { done: start(controller.signal), controller, waiters: 0 };
    }
    const run = this.#run;
    run.waiters++;
    try {
      await abortable(run.done, signal);
    } finally {
      if (--run.waiters === 0) {
        this.#run = undefined;
        run.controller.abort();
      }
    }
  }
}
