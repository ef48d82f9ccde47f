import { setIoTimeout } from '@hopwise/core/internal';

/** The two limits on a call. Progress renews the first, and a question pauses it. Nothing extends the second. */
export type TimeLimits = Record<'timeoutMs' | 'maxTotalTimeoutMs', number>;

/** A call's two time limits, on one timer. */
export class Deadline {
  readonly limits: TimeLimits;
  readonly #expire: (limit: keyof TimeLimits) => void;
  readonly #totalEndsAt: number;
  /** The answers that it is paused for. */
  #pauses: Set<Promise<unknown>> | undefined;
  /** The deadlines that pause when this one does. */
  #followers: Set<Deadline> | undefined;
  /** What was left of `timeoutMs` when the timer was last set, at `#since`. */
  #leftMs: number;
  #since = performance.now();
  #clearTimer: (() => void) | undefined;
  #hasEnded = false;

  constructor(limits: TimeLimits, expire: (limit: keyof TimeLimits) => void) {
    this.limits = limits;
    this.#expire = expire;
    this.#leftMs = limits.timeoutMs;
    this.#totalEndsAt = this.#since + limits.maxTotalTimeoutMs;
    this.#setTimer();
  }

  get remainingMs(): number {
    this.#countElapsed();
    return Math.min(this.#leftMs, this.#totalEndsAt - this.#since);
  }

  renew(): void {
    this.#countElapsed();
    this.#leftMs = this.limits.timeoutMs;
    this.#setTimer();
  }

  /** Pauses `timeoutMs` until `answer` settles. */
  async pauseFor<T>(answer: Promise<T>): Promise<T> {
    this.#countElapsed();
    this.#pauses ??= new Set();
    this.#pauses.add(answer);
    this.#setTimer();
    for (const follower of this.#followers ?? []) follower.pauseFor(answer).catch(() => {});
    try {
      return await answer;
    } finally {
      this.#countElapsed();
      this.#pauses.delete(answer);
      this.#setTimer();
    }
  }

  /** Waits for work that `leader`'s call is doing, and pauses whenever `leader` does. */
  async follow<T>(leader: Deadline, work: Promise<T>): Promise<T> {
    for (const answer of leader.#pauses ?? []) this.pauseFor(answer).catch(() => {});
    leader.#followers ??= new Set();
    leader.#followers.add(this);
    try {
      return await work;
    } finally {
      leader.#followers.delete(this);
    }
  }

  end(): void {
    this.#hasEnded = true;
    this.#clearTimer?.();
  }

  #countElapsed(): void {
    const now = performance.now();
    if (!this.#pauses?.size) this.#leftMs -= now - this.#since;
    this.#since = now;
  }

  #setTimer(): void {
    if (this.#hasEnded) return;
    this.#clearTimer?.();
    const idleMs = this.#pauses?.size ? Infinity : this.#leftMs;
    const totalMs = this.#totalEndsAt - this.#since;
    const delayMs = Math.min(idleMs, totalMs);
    // The two are equal when `timeoutMs` is the longer default, and then that is the option to raise.
    const limit = totalMs < idleMs - 1 ? 'maxTotalTimeoutMs' : 'timeoutMs';
    this.#clearTimer = setIoTimeout(() => this.#expire(limit), Math.max(delayMs, 0));
  }
}
