import type { RedisClient } from '@hopwise/oauth-redis';
import { createClient } from 'redis';
import { onTestFinished } from 'vitest';

/** Connects a client that lasts until the end of the test, and reconnects at once. */
export async function connect(url: string, options: Parameters<typeof createClient>[0] = {}) {
  const client = createClient({ url, socket: { reconnectStrategy: 20 }, ...options });
  onTestFinished(() => {
    if (client.isOpen) client.destroy();
  });
  return client.on('error', () => {}).connect();
}

/** Wraps a client so that `interfere` runs between Redis's running the script number `nth` and our hearing of it. */
export function afterScript(
  client: Awaited<ReturnType<typeof connect>>,
  nth: number,
  interfere: () => Promise<unknown>,
): RedisClient {
  let count = 0;
  return {
    withCommandOptions(options) {
      const real = client.withCommandOptions(options);
      return {
        scan: (...args) => real.scan(...args),
        eval: (...args) => real.eval(...args).finally(++count === nth ? interfere : undefined),
      };
    },
  };
}
