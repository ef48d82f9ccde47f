import { spawnSync } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from './http.ts';
import { reportMissingServer, type ServerProcess, startServerProcess } from './server-process.ts';

/** A Redis to use. It may be someone else's: keep to keys of your own, and never flush it. */
export interface SharedRedis extends AsyncDisposable {
  url: string;
  close(): Promise<void>;
}

/** A Redis that we started, which saves every write before it answers. */
export interface OwnRedis extends SharedRedis {
  /** Kills it, as a crash would. */
  stop(): Promise<void>;
  /** Starts it again, on the same port and data. */
  start(): Promise<void>;
  /** `SIGSTOP` leaves its connections open and unanswered, until `SIGCONT`. */
  signal(name: 'SIGSTOP' | 'SIGCONT'): void;
}

/**
 * Tells whether tests that need {@link findRedis} (`'any'`) or {@link startRedis} (`'own'`) can run, and says so if not.
 * @throws if they cannot and `HOPWISE_REQUIRE_REDIS` is set.
 */
export function hasRedis(kind: 'any' | 'own', tests: string): boolean {
  if (kind === 'any' && process.env.REDIS_URL) return true;
  if (spawnSync('redis-server', ['--version']).status === 0) return true;
  const need = `${tests} need redis-server on PATH${kind === 'any' ? ', or REDIS_URL' : ''}.`;
  return reportMissingServer(need, 'HOPWISE_REQUIRE_REDIS');
}

/** Gives the Redis at `REDIS_URL`, or else starts one. */
export async function findRedis(): Promise<SharedRedis> {
  const url = process.env.REDIS_URL;
  const close = async (): Promise<void> => {};
  return url ? { url, close, [Symbol.asyncDispose]: close } : startRedis();
}

/** Starts `redis-server` on a free loopback port. A `cluster` node starts with no slots. */
export async function startRedis({ cluster = false }: { cluster?: boolean } = {}): Promise<OwnRedis> {
  const dir = await mkdtemp(join(tmpdir(), 'hopwise-redis-'));
  const port = await freePort();
  const settings = {
    dir,
    port,
    bind: '127.0.0.1',
    save: '',
    appendonly: 'yes',
    appendfsync: 'always',
    ...(cluster && { 'cluster-enabled': 'yes', 'cluster-port': await freePort(), 'cluster-announce-ip': '127.0.0.1' }),
  };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  let server: ServerProcess;

  async function start(): Promise<void> {
    server = await startServerProcess('redis-server', args, { readyText: 'Ready to accept connections' });
  }

  async function close(): Promise<void> {
    await server.stop();
    await rm(dir, { recursive: true, force: true });
  }

  await start();
  return {
    url: `redis://127.0.0.1:${port}`,
    start,
    stop: () => server.stop(),
    signal: (name) => server.signal(name),
    close,
    [Symbol.asyncDispose]: close,
  };
}
