// A lease runs down only while the database is up and somebody waits for it: each try by a waiter subtracts the time
// since the last try. A plain expiry would run through an outage, and give a spent refresh token to whoever reconnects
// first, while the holder still has the new one to save.
import { randomUUID } from 'node:crypto';
import { abortable, backOff, sleep } from '@hopwise/core/internal';
import type { LockOptions } from '../token-store.ts';

/** A longer gap between two tries was an outage, a clock change or a time when nobody waited. It counts as this much. */
export const LONGEST_LEASE_STEP_MS = 500;

/** When to remove the lease of a dead holder that nobody ever waits for. */
export const LEASE_EXPIRY_MS: number = 24 * 60 * 60 * 1000;

/** One caller's request for the lease on one key. */
export interface LeaseRequest {
  key: string;
  /** A random id of the caller. */
  owner: string;
  leaseMs: number;
  /** Whether to take a lease that has run down. */
  takeOver: boolean;
}

/**
 * What a database must do to be a store. Values are opaque text, and `undefined` stands for no entry. Every method is
 * safe to run twice, ends within a time limit, and fails with `STORE_UNAVAILABLE`.
 */
export interface Database {
  /** Such as "Redis", for messages. */
  name: string;
  /** The name that the database has for `key`. Messages show it, and an encrypted value opens only under it. */
  storedKey(key: string): string;

  get(key: string): Promise<string | undefined>;
  /** Replaces the value if it is still `expected`, and tells whether it was. */
  compareAndSet(key: string, expected: string | undefined, value: string | undefined, ttlMs?: number): Promise<boolean>;
  keys(): Promise<string[]>;
  /** Returns every value by its key, where one query can. */
  getAll?(): Promise<Map<string, string>>;

  /** Takes the lease and gives the key's value, or else runs the holder's lease down and gives `undefined`. */
  tryLease(request: LeaseRequest): Promise<{ value: string | undefined } | undefined>;
  /** Starts the lease's time again, unless another owner has it. It restores a lease that the database has lost. */
  renewLease(request: LeaseRequest): Promise<unknown>;
  /** Removes the lease, unless another owner has it. */
  releaseLease(request: LeaseRequest): Promise<unknown>;
}

const MAX_PAUSE_MS = 100;
const RENEWALS_PER_LEASE = 4;
/** With the default `leaseMs`, these last for a minute or more. */
const RELEASE_RETRIES = 24;

/** Waits for a lease, which is renewed until it is released. `value` is the key's when it was taken. */
export async function takeLease(
  database: Database,
  key: string,
  leaseMs: number,
  { signal, takeOver = true }: LockOptions,
): Promise<{ value: string | undefined; release: () => Promise<void> }> {
  const request = { key, owner: randomUUID(), leaseMs, takeOver };
  signal?.throwIfAborted();
  for (let tries = 0; ; tries++) {
    const reply = database.tryLease(request);
    const taken = await abortable(reply, signal).catch((error: unknown) => {
      // The try may still succeed, or may have succeeded before its reply was lost.
      void reply.catch(() => {}).then(() => releaseLease(database, request, 0));
      throw error;
    });
    if (taken) return { value: taken.value, release: keepRenewed(database, request) };
    await sleep(backOff(10, tries, MAX_PAUSE_MS), signal);
  }
}

/** Renews the lease until the returned function releases it. */
function keepRenewed(database: Database, request: LeaseRequest): () => Promise<void> {
  let renewal: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    renewal ??= database
      .renewLease(request)
      .catch(() => {})
      .finally(() => (renewal = undefined));
  }, request.leaseMs / RENEWALS_PER_LEASE).unref();

  let released: Promise<void> | undefined;
  return () => {
    clearInterval(timer);
    // On another connection, a renewal in flight could run after the release and restore the lease.
    released ??= Promise.resolve(renewal).then(() => releaseLease(database, request, RELEASE_RETRIES));
    return released;
  };
}

/** Never rejects. After a failure it tries again in the background, since a lease left behind delays the next refresh. */
async function releaseLease(database: Database, request: LeaseRequest, retriesLeft: number): Promise<void> {
  try {
    await database.releaseLease(request);
  } catch {
    const retry = (): void => void releaseLease(database, request, retriesLeft - 1);
    if (retriesLeft > 0) setTimeout(retry, request.leaseMs / RENEWALS_PER_LEASE).unref();
  }
}
