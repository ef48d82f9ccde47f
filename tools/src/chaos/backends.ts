import { spawnSync } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasPostgres, startPostgres } from '@hopwise/testkit/postgres';
import { type Link, startSlowLink } from '@hopwise/testkit/proxies';
import { hasRedis, startRedis } from '@hopwise/testkit/redis';
import { Client } from 'pg';
import { createClient } from 'redis';
import type { Fleet } from './fleet.ts';

/** A way in which a store fails for a while. */
export interface Outage {
  begin(fleet: Fleet): Promise<unknown>;
  end(fleet: Fleet): Promise<unknown>;
}

/** An empty token file or database that only this run uses. */
export interface Backend extends AsyncDisposable {
  /** The file's path, or the database's URL. */
  address: string;
  /** Absent where this machine cannot fill it. */
  full?: Outage;
  /** Absent for a file. */
  restart?: Outage;
  /** Slows the link to a database, so that reads can queue. Absent for a file. */
  slow?: Outage;
}

export type StoreKind = 'file' | 'redis' | 'postgres';

export const BACKENDS: Record<StoreKind, { isAvailable(): boolean; start(): Promise<Backend> }> = {
  file: { isAvailable: () => true, start: startFileBackend },
  redis: { isAvailable: () => hasRedis('own', 'Chaos runs on Redis'), start: startRedisBackend },
  postgres: { isAvailable: () => hasPostgres('own', 'Chaos runs on PostgreSQL'), start: startPostgresBackend },
};

/** A limit on the size of files stands for a full disk. This one leaves room for a lock, but not for the token file. */
const FULL_DISK: Outage = {
  begin: (fleet) => fleet.limitFileSize(512),
  end: (fleet) => fleet.limitFileSize('unlimited'),
};

const REJECT_ENTRIES = `
  CREATE FUNCTION disk_full() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
  CREATE TRIGGER disk_full BEFORE INSERT OR UPDATE ON hopwise_tokens
    FOR EACH ROW WHEN (NEW.kind = 'entry') EXECUTE FUNCTION disk_full()`;

/** Puts a link in front of a database, which is fast except during `slow`. */
async function behindLink(database: { url: string; close(): Promise<void> }): Promise<Backend> {
  const link: Link = { latencyMs: 0 };
  const front = await startSlowLink(database.url, link);
  return {
    address: front.url,
    slow: {
      begin: async () => Object.assign(link, { latencyMs: 50, bytesPerSecond: 50_000 }),
      end: async () => Object.assign(link, { latencyMs: 0, bytesPerSecond: Infinity }),
    },
    [Symbol.asyncDispose]: () => front.close().finally(() => database.close()),
  };
}

async function startFileBackend(): Promise<Backend> {
  const folder = await mkdtemp(join(tmpdir(), 'hopwise-chaos-'));
  const canFill = spawnSync('prlimit', ['--version']).status === 0;
  if (!canFill) console.warn('Skipped: a full disk needs prlimit on PATH.');
  return {
    address: join(folder, 'tokens.json'),
    full: canFill ? FULL_DISK : undefined,
    // After a violation, the run may still be writing a login.
    [Symbol.asyncDispose]: () => rm(folder, { recursive: true, maxRetries: 5 }),
  };
}

async function startRedisBackend(): Promise<Backend> {
  const redis = await startRedis();
  async function limitMemory(bytes: string): Promise<void> {
    const client = await createClient({ url: redis.url }).connect();
    await client.configSet('maxmemory', bytes).finally(() => client.destroy());
  }
  return {
    ...(await behindLink(redis)),
    // Zero means no limit.
    full: { begin: () => limitMemory('1'), end: () => limitMemory('0') },
    restart: { begin: () => redis.stop(), end: () => redis.start() },
  };
}

async function startPostgresBackend(): Promise<Backend> {
  const postgres = await startPostgres();
  async function execute(sql: string): Promise<void> {
    const client = new Client(postgres.url);
    await client.connect();
    await client.query(sql).finally(() => client.end());
  }
  return {
    ...(await behindLink(postgres)),
    full: { begin: () => execute(REJECT_ENTRIES), end: () => execute('DROP FUNCTION disk_full CASCADE') },
    restart: { begin: () => postgres.stop(), end: () => postgres.start() },
  };
}
