import { HopwiseError, memoryStore, type TokenStore } from '@hopwise/mcp-client';

/** The part of a Durable Object's storage that the store uses. */
export interface SqlStorage {
  sql: { exec(query: string, ...values: unknown[]): { toArray(): Record<string, unknown>[] } };
  sync(): Promise<void>;
}

/** Keeps logins in the SQLite database of a Durable Object. Make one for each object. */
export function durableStore(storage: SqlStorage): TokenStore {
  storage.sql.exec('CREATE TABLE IF NOT EXISTS logins (key TEXT PRIMARY KEY, entry TEXT NOT NULL, expires_at INTEGER)');
  // Only one instance of an object can use its storage at a time, so a lock in memory excludes everyone.
  const locks = memoryStore();

  async function query(text: string, ...values: unknown[]): Promise<Record<string, unknown>[]> {
    try {
      storage.sql.exec('DELETE FROM logins WHERE expires_at <= ?', Date.now());
      const rows = storage.sql.exec(text, ...values).toArray();
      await storage.sync();
      return rows;
    } catch (cause) {
      throw new HopwiseError('STORE_UNAVAILABLE', "The object's storage failed.", { advice: 'Try again.', cause });
    }
  }

  // A key is kept as JSON, since not every string is valid UTF-8.
  return {
    async read(key) {
      const [row] = await query('SELECT entry FROM logins WHERE key = ?', JSON.stringify(key));
      return row && JSON.parse(String(row.entry));
    },
    async write(key, entry, { ttlMs } = {}) {
      const expiresAt = ttlMs === undefined ? null : Date.now() + ttlMs;
      await query(
        'INSERT OR REPLACE INTO logins VALUES (?, ?, ?)',
        JSON.stringify(key),
        JSON.stringify(entry),
        expiresAt,
      );
    },
    async delete(key) {
      await query('DELETE FROM logins WHERE key = ?', JSON.stringify(key));
    },
    list: async () => (await query('SELECT key FROM logins')).map(({ key }) => JSON.parse(String(key))),
    lock: (key, options) => locks.lock(key, options),
  };
}
