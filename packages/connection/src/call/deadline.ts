/** The longest delay that a timer takes. Any longer, and it fires at once. */
export const MAX_TIMER_MS: number = 2 ** 31 - 1;

/** A countdown that progress renews, and that stands still while a person is being asked. */
export class Deadline {
  readonly #timeoutMs: number;
  readonly #expire: () => void;
  /** The answers that it is waiting for. */
  readonly #pauses = new Set<Promise<unknown>>();
  /** The deadlines that pause when this one does. */
  readonly #followers = new Set<Deadline>();
  #leftMs: number;
  #since = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #ended = false;

  constructor(timeoutMs: number, expire: () => void) {
    this.#timeoutMs = this.#leftMs = timeoutMs;
    this.#expire = expire;
    this.#run();
  }

  get remainingMs(): number {
    return this.#timer ? this.#leftMs - (performance.now() - this.#since) : this.#leftMs;
  }

  renew(): void {
    this.#halt();
    this.#leftMs = this.#timeoutMs;
    this.#run();
  }

  /** Stands still until `answer` settles. */
  async pauseFor<T>(answer: Promise<T>): Promise<T> {
    this.#halt();
    this.#pauses.add(answer);
    for (const follower of this.#followers) follower.pauseFor(answer).catch(() => {});
    try {
      return await answer;
    } finally {
      this.#pauses.delete(answer);
      this.#run();
    }
  }

  /** Waits for work that `leader`'s call is doing, and stands still whenever `leader` does. */
  async follow<T>(leader: Deadline, work: Promise<T>): Promise<T> {
    for (const answer of leader.#pauses) this.pauseFor(answer).catch(() => {});
    leader.#followers.add(this);
    try {
      return await work;
    } finally {
      leader.#followers.delete(this);
    }
  }

  end(): void {
    this.#ended = true;
    clearTimeout(this.#timer);
  }

  #run(): void {
    if (this.#timer || this.#ended || this.#pauses.size > 0 || this.#leftMs > MAX_TIMER_MS) return;
    this.#since = performance.now();
    this.#timer = setTimeout(this.#expire, Math.max(this.#leftMs, 0));
  }

  #halt(): void {
    this.#leftMs = this.remainingMs;
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
