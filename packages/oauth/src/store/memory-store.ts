import { abortable, deferred } from '@hopwise/core/internal';
import type { TokenStore } from './token-store.ts';

/**
 * A store that lasts as long as the process. Use it for tests, and for machine grants, which need no user to log in
 * again. Two memory stores share nothing.
 */
export function memoryStore(): TokenStore {
  const entries = new Map<string, { json: string; expiresAt: number }>();
  const mutex = keyMutex();
  let sweepAtSize = 0;

  /** Runs whenever the map has doubled, so expired entries are removed with no timer, at a constant cost per write. */
  function dropExpired(): void {
    const now = performance.now();
    for (const [key, { expiresAt }] of entries) if (expiresAt <= now) entries.delete(key);
    sweepAtSize = entries.size * 2;
  }

  return {
    async read(key) {
      const stored = entries.get(key);
      return stored && stored.expiresAt > performance.now() ? JSON.parse(stored.json) : undefined;
    },
    async write(key, entry, { ttlMs = Infinity } = {}) {
      entries.set(key, { json: JSON.stringify(entry), expiresAt: performance.now() + ttlMs });
      if (entries.size > sweepAtSize) dropExpired();
    },
    async delete(key) {
      entries.delete(key);
    },
    async list() {
      dropExpired();
      return [...entries.keys()];
    },
    async lock(key, { signal } = {}) {
      const unlock = await mutex(key, signal);
      return { release: async () => unlock() };
    },
  };
}

/** Waits to lock `key`, and gives the function that unlocks it. An abort rejects with its reason. */
export type KeyMutex = (key: string, signal?: AbortSignal) => Promise<() => void>;

/** A first-in, first-out mutex for each key, within one process. A key that nobody holds costs no memory. */
export function keyMutex(): KeyMutex {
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
