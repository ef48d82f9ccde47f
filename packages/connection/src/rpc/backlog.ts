import { isPromise } from '@hopwise/core/internal';

/** Each message counts as at least this, so about a thousand small ones fill the backlog. */
const MIN_MESSAGE_SIZE = 16 * 1024;
const MAX_SIZE = 16 * 2 ** 20;

/**
 * The messages that async handlers are still working on. While there are too many, channels stop reading, which slows
 * the server. They do not stop at the first: a handler may be waiting for a call whose answer is on the same stream.
 */
export class Backlog {
  #size = 0;
  #ready: Promise<void> | undefined;
  #markReady: (() => void) | undefined;

  /** Gives a promise to wait for before reading on, unless there is room. */
  whenReady(): Promise<void> | undefined {
    if (this.#size < MAX_SIZE) return undefined;
    this.#ready ??= new Promise((resolve) => {
      this.#markReady = resolve;
    });
    return this.#ready;
  }

  /** Runs the handler of a message that is `length` characters long. What it throws is ignored. */
  run(handle: () => unknown, length: number): void {
    let work: unknown;
    try {
      work = handle();
    } catch {
      return;
    }
    if (!isPromise(work)) return;

    const size = Math.max(length, MIN_MESSAGE_SIZE);
    const done = (): void => {
      this.#size -= size;
      if (this.#size >= MAX_SIZE) return;
      this.#markReady?.();
      this.#ready = undefined;
    };
    this.#size += size;
    work.then(done, done);
  }
}
