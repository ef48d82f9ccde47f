import pg from 'pg';
import { createClient, type RedisClientType } from 'redis';
import type { Chat } from './chat.ts';

export interface User {
  id: string;
  chat: Chat;
  reportsKey?: string;
}

// These two stand in for your own tables, which replicas would share.
export const users: Map<string, User> = new Map();
export const sessions: Map<string, User> = new Map();

/** Where logins are kept. Keep the one that you use. */
export interface Database {
  postgres?: pg.Pool;
  redis?: RedisClientType;
  /** Without it a store refuses to start, so that logins are never written as plain text by mistake. */
  encryptionKey?: string;
  close(): Promise<void>;
}

export async function openDatabase(url: string | undefined, encryptionKey: string | undefined): Promise<Database> {
  if (!url) return { close: async () => {} };
  if (/^postgres(ql)?:/.test(url)) {
    const postgres = new pg.Pool({ connectionString: url, connectionTimeoutMillis: 5000 }).on('error', console.error);
    return { postgres, encryptionKey, close: () => postgres.end() };
  }
  if (/^rediss?:/.test(url)) {
    const redis: RedisClientType = createClient({ url });
    await redis.on('error', console.error).connect();
    return { redis, encryptionKey, close: () => redis.close() };
  }
  throw new Error('STORE_URL must begin with postgres:// or redis://.');
}
