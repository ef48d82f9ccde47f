import { abortable } from '@hopwise/core/internal';

/** Waits to lock `key`, and gives the function that unlocks it. An abort rejects with its reason. */
export type KeyMutex = (key: string, signal?: AbortSignal) => Promise<() => void>;

/** A first-in, first-out mutex for each key, within one process. A key that nobody holds costs no memory. */
export function keyMutex(): KeyMutex {
  const queueTails = new Map<string, Promise<unknown>>();

  return async (key, signal) => {
    const previous = queueTails.get(key);
    let unlock!: () => void;
    const unlocked = new Promise<void>((resolve) => {
      unlock = resolve;
    });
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
