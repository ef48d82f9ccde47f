import { memoryStore, type TokenStore } from '@hopwise/mcp-client';
import { postgresStore } from '@hopwise/oauth-postgres';
import { redisStore } from '@hopwise/oauth-redis';
import pg from 'pg';
import { createClient } from 'redis';

export interface Database extends AsyncDisposable {
  store: TokenStore;
}

/** Keep the one that you use. */
export async function openStore(url: string | undefined, encryptionKey: string | undefined): Promise<Database> {
  if (!url) return { store: memoryStore(), [Symbol.asyncDispose]: async () => {} };
  // With no TOKEN_KEY the store refuses to start, so that logins are never written as plain text by mistake.

  if (/^postgres(ql)?:/.test(url)) {
    const postgres = new pg.Pool({ connectionString: url });
    return { store: postgresStore(postgres, { encryptionKey }), [Symbol.asyncDispose]: () => postgres.end() };
  }
  if (/^rediss?:/.test(url)) {
    const redis = await createClient({ url }).on('error', console.error).connect();
    return { store: redisStore(redis, { encryptionKey }), [Symbol.asyncDispose]: () => redis.close() };
  }
  throw new Error('STORE_URL must begin with postgres:// or redis://.');
}
