import { setIoTimeout } from '@hopwise/core/internal';

/** Enough to keep a pool busy, and few enough that the last of them soon has a connection. */
const MAX_RUNNING = 16;

interface Waiter {
  resolve: () => void;
  reject: (error: Error) => void;
}

/**
 * Runs a few statements at a time, in order. A statement's time limit starts when it leaves this queue, so a burst
 * on a small pool is slow but does not fail. Those in the queue fail only if no statement succeeds for `timeoutMs`.
 */
export class StatementQueue {
  readonly #timeoutMs: number;
  readonly #createError: () => Error;
  readonly #waiters = new Set<Waiter>();
  #running = 0;
  #cancelTimer?: () => void;

  constructor(timeoutMs: number, createError: () => Error) {
    this.#timeoutMs = timeoutMs;
    this.#createError = createError;
  }

  async run<T>(statement: () => Promise<T>): Promise<T> {
    if (this.#running < MAX_RUNNING) this.#running++;
    else await this.#wait();
    try {
      const result = await statement();
      this.#restartTimer();
      return result;
    } finally {
      this.#startNext();
    }
  }

  #wait(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiters.add({ resolve, reject });
      if (this.#waiters.size === 1) this.#restartTimer();
    });
  }

  #startNext(): void {
    const [next] = this.#waiters;
    if (next) {
      this.#waiters.delete(next);
      next.resolve();
    } else {
      this.#running--;
    }
    if (this.#waiters.size === 0) this.#cancelTimer?.();
  }

  #restartTimer(): void {
    this.#cancelTimer?.();
    if (this.#waiters.size === 0) return;
    this.#cancelTimer = setIoTimeout(() => {
      for (const { reject } of this.#waiters) reject(this.#createError());
      this.#waiters.clear();
    }, this.#timeoutMs);
  }
}
