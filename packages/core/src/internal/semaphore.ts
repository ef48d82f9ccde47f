import { abortable, deferred, onAbort } from './abort.ts';
import { setIoTimeout } from './timeout.ts';

export interface SlotRequest {
  /**
   * Those of one group, such as one server's, hold at most `maxPerGroup` slots. A group that holds none is let in even
   * when all are taken, so that other groups which have stalled cannot shut it out.
   */
  group?: string;
  /** Whether to go ahead of all who are not urgent. */
  isUrgent?: boolean;
  /** The wait has no time limit while the queue moves. It fails with `onStall` once it has not moved for this long. */
  stallMs: number;
  onStall: () => Error;
  signal?: AbortSignal;
}

/** Frees a slot. Work that has failed does not count as a move of the queue. */
export type ReleaseSlot = (outcome?: { hasFailed: boolean }) => void;

interface Waiter {
  group: string | undefined;
  admit: () => void;
}

/** Lets a number of callers in at a time, in the order in which they came. */
export class Semaphore {
  readonly #size: number;
  readonly #maxPerGroup: number;
  readonly #holders = new Set<Waiter>();
  readonly #heldByGroup = new Map<string | undefined, number>();
  readonly #urgentQueue = new Set<Waiter>();
  readonly #queue = new Set<Waiter>();
  #movedAt = -Infinity;

  constructor(size: number, maxPerGroup: number = size) {
    this.#size = size;
    this.#maxPerGroup = maxPerGroup;
  }

  get isIdle(): boolean {
    return this.#holders.size === 0;
  }

  /** Waits for a slot. @throws The error of `onStall`, or the signal's reason. */
  acquire({ group, isUrgent, stallMs, onStall, signal }: SlotRequest): Promise<ReleaseSlot> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const queue = isUrgent ? this.#urgentQueue : this.#queue;
      const leaveQueue = (): void => {
        queue.delete(waiter);
        cancelTimer();
        stopListening?.();
      };
      const giveUp = (reason: unknown): void => {
        leaveQueue();
        reject(reason);
      };
      const checkProgress = (): void => {
        const leftMs = this.#movedAt + stallMs - performance.now();
        if (leftMs > 0) cancelTimer = setIoTimeout(checkProgress, leftMs);
        else giveUp(onStall());
      };
      const admit = (): void => {
        leaveQueue();
        this.#holders.add(waiter);
        this.#count(group, 1);
        resolve((outcome) => this.#release(waiter, outcome?.hasFailed));
      };

      const waiter = { group, admit };
      let cancelTimer = setIoTimeout(checkProgress, stallMs);
      const stopListening = signal && onAbort(signal, giveUp);
      if (this.#hasRoomFor(waiter)) admit();
      else queue.add(waiter);
    });
  }

  /** The slot goes to the first in line whose group may have it. The holder's own group may now hold none, too. */
  #release(holder: Waiter, hasFailed = false): void {
    if (this.#holders.delete(holder)) this.#count(holder.group, -1);
    if (!hasFailed) this.#movedAt = performance.now();
    for (const queue of [this.#urgentQueue, this.#queue]) {
      for (const waiter of queue) {
        if (this.#hasRoomFor(waiter)) waiter.admit();
        else if (holder.group === undefined) return;
      }
    }
  }

  #hasRoomFor({ group }: Waiter): boolean {
    const held = this.#heldByGroup.get(group) ?? 0;
    if (held === 0) return true;
    return held < this.#maxPerGroup && this.#holders.size < this.#size;
  }

  #count(group: string | undefined, change: number): void {
    this.#heldByGroup.set(group, (this.#heldByGroup.get(group) ?? 0) + change);
  }
}

/** Makes a queue that runs one piece of work at a time, in the order in which they came. */
export function takingTurns(): <T>(work: () => T | Promise<T>) => Promise<T> {
  let tail: Promise<unknown> = Promise.resolve();
  // The queue keeps no result, which could hold a token in memory after a logout.
  const forget = (): void => {};
  return (work) => {
    const result = tail.then(work);
    tail = result.then(forget, forget);
    return result;
  };
}

/** Makes a function whose concurrent callers share one run of `work`, which gets the first caller's arguments. */
export function singleFlight<Args extends unknown[], T>(work: (...args: Args) => Promise<T>): typeof work {
  let running: Promise<T> | undefined;
  return (...args) => (running ??= work(...args).finally(() => (running = undefined)));
}

/** A first-in, first-out mutex for each key. Locking returns the function that unlocks. A free key costs no memory. */
export function keyMutex(): (key: string, signal?: AbortSignal) => Promise<() => void> {
  const queueTails = new Map<string, Promise<unknown>>();

  return async (key, signal) => {
    const previous = queueTails.get(key);
    const { promise: unlocked, resolve: unlock } = deferred();
    const done = Promise.all([previous, unlocked]).then(() => {
      if (queueTails.get(key) === done) queueTails.delete(key);
    });
    queueTails.set(key, done);
    try {
      await abortable(previous, signal);
      return unlock;
    } catch (reason) {
      unlock();
      throw reason;
    }
  };
}
