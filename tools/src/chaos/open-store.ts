import type { TokenStore } from '@hopwise/oauth';
import { fileStore } from '@hopwise/oauth/node';

/** Opens the store at a file's path or a database's URL. It loads only that store's client, so a process starts fast. */
export async function openStore(address: string): Promise<{ store: TokenStore } & AsyncDisposable> {
  if (address.startsWith('redis:')) {
    const [{ createClient }, { redisStore }] = await Promise.all([import('redis'), import('@hopwise/oauth-redis')]);
    const client = createClient({ url: address, socket: { reconnectStrategy: 100 } }).on('error', () => {});
    await client.connect();
    return { store: redisStore(client), [Symbol.asyncDispose]: async () => client.destroy() };
  }
  if (address.startsWith('postgres:')) {
    const [{ Pool }, { postgresStore }] = await Promise.all([import('pg'), import('@hopwise/oauth-postgres')]);
    const pool = new Pool({ connectionString: address, max: 2 });
    return { store: postgresStore(pool), [Symbol.asyncDispose]: () => pool.end() };
  }
  return { store: fileStore(address), [Symbol.asyncDispose]: async () => {} };
}
