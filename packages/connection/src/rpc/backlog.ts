import { type Deferred, deferred, isPromise, unlessThrown } from '@hopwise/core/internal';

/** Each message counts as at least this, so about a thousand small ones fill the backlog. */
const MIN_MESSAGE_SIZE = 16 * 1024;
const MAX_SIZE = 16 * 2 ** 20;

/**
 * The messages that async handlers are still working on. While there are too many, channels stop reading, which slows
 * the server.
 *
 * A handler may be waiting for a call whose answer is on the same stream, behind more messages. So there is room for
 * about a thousand messages, and for one more with each request that is pending.
 */
export class Backlog {
  readonly #countPending: () => number;
  #size = 0;
  #ready: Deferred | undefined;

  constructor(countPending: () => number) {
    this.#countPending = countPending;
  }

  /** Returns a promise to wait for before reading on, unless there is room. */
  whenReady(): Promise<void> | undefined {
    return this.#hasRoom() ? undefined : (this.#ready ??= deferred()).promise;
  }

  resumeIfRoom(): void {
    if (!this.#ready || !this.#hasRoom()) return;
    this.#ready.resolve();
    this.#ready = undefined;
  }

  /** Runs the handler of a message of `length` characters, and tells whether it is async. What it throws is ignored. */
  run(handle: () => unknown, length: number): boolean {
    const work = unlessThrown(handle);
    if (!isPromise(work)) return false;

    const size = Math.max(length, MIN_MESSAGE_SIZE);
    const done = (): void => {
      this.#size -= size;
      this.resumeIfRoom();
    };
    this.#size += size;
    work.then(done, done);
    return true;
  }

  #hasRoom(): boolean {
    return this.#size < MAX_SIZE + this.#countPending() * MIN_MESSAGE_SIZE;
  }
}
