import { keyMutex } from '@hopwise/core/internal';
import { refuseOptions, type TokenStore } from './token-store.ts';

/**
 * A store that lasts as long as the process. Use it for tests, and for machine grants, which need no user to log in
 * again. Two memory stores share nothing.
 */
export function memoryStore(...noOptions: []): TokenStore {
  refuseOptions(noOptions);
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
