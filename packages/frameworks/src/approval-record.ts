// Notes which approvals are spent. It keeps no result, since the key comes from messages that a browser may have sent.
import { alreadySent, type CallRecord } from './run-once.ts';

/** What is needed of a `TokenStore`. */
export interface ApprovalStore {
  read(key: string): Promise<unknown>;
  write(key: string, entry: { sent: true }, options: { lock: StoreLock; ttlMs: number }): Promise<void>;
  delete(key: string): Promise<void>;
  lock(key: string, options: { signal: AbortSignal }): Promise<StoreLock>;
}

type StoreLock = { release(): Promise<void> };

const MAX_SPENT = 100_000;
const SPENT_TTL_MS = 30 * 24 * 3_600_000;

const spent = new Set<string>();

export function memoryRecord(key: string): CallRecord {
  return {
    key,
    async claim() {
      if (spent.has(key)) return alreadySent();
      if (spent.add(key).size > MAX_SPENT) spent.delete(spent.values().next().value as string);
      return undefined;
    },
    settle: async (outcome) => outcome ?? spent.delete(key),
  };
}

export function storeRecord(id: string, store: ApprovalStore): CallRecord {
  // `listLogins` skips this prefix.
  const key = `hopwise:approval:${id}`;
  return {
    key,
    async claim(signal) {
      const lock = await store.lock(key, { signal });
      try {
        if (await store.read(key)) return alreadySent();
        await store.write(key, { sent: true }, { lock, ttlMs: SPENT_TTL_MS });
        return undefined;
      } finally {
        await lock.release().catch(() => {});
      }
    },
    settle: async (outcome) => outcome ?? store.delete(key),
  };
}
