/**
 * A span of time that runs out, with no timer.
 *
 * It reads two clocks, and is over when either says so: the wall clock can be set back, and the monotonic clock stops
 * while the machine sleeps.
 */
export class Countdown {
  readonly #wallEnd: number;
  readonly #monotonicEnd: number;

  constructor(ms: number) {
    this.#wallEnd = Date.now() + ms;
    this.#monotonicEnd = performance.now() + ms;
  }

  get remainingMs(): number {
    return Math.min(this.#wallEnd - Date.now(), this.#monotonicEnd - performance.now());
  }

  get isOver(): boolean {
    return this.remainingMs <= 0;
  }
}
