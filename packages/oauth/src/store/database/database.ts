// A lease runs down only while the database is up and somebody waits for it: each try by a waiter subtracts the time
// since the last try. A plain expiry would run through an outage, and give a spent refresh token to whoever reconnects
// first, while the holder still has the new one to save.
import { randomUUID } from 'node:crypto';
import { abortable, backOff, sleep } from '@hopwise/core/internal';
import type { LockOptions } from '../token-store.ts';
import type { Enqueue } from './queue.ts';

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
  /** How many calls may run at once: enough to keep it busy, and few enough that one more soon has its answer. */
  maxRunning: number;
  /** The name that the database has for `key`. Messages show it, and an encrypted value opens only under it. */
  storedKey(key: string): string;

  get(key: string): Promise<string | undefined>;
  /** Replaces the value if it is still `expected`, and tells whether it was. `'keep'` leaves its expiry as it is. */
  compareAndSet(
    key: string,
    expected: string | undefined,
    value: string | undefined,
    ttlMs?: number | 'keep',
  ): Promise<boolean>;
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

/** One caller's lease, and the way to its database. */
interface Lease {
  database: Database;
  enqueue: Enqueue;
  request: LeaseRequest;
}

/** Waits for a lease, which is renewed until it is released. `value` is the key's when it was taken. */
export async function takeLease(
  { database, enqueue, leaseMs }: Omit<Lease, 'request'> & { leaseMs: number },
  key: string,
  { signal, takeOver = true }: LockOptions,
): Promise<{ value: string | undefined; release: () => Promise<void> }> {
  const lease = { database, enqueue, request: { key, owner: randomUUID(), leaseMs, takeOver } };
  for (let tries = 0; ; tries++) {
    const taken = await enqueue(() => tryLease(lease, signal), { signal });
    if (taken) return { value: taken.value, release: keepRenewed(lease) };
    await sleep(backOff(10, tries, MAX_PAUSE_MS), signal);
  }
}

function tryLease(lease: Lease, signal: AbortSignal | undefined): ReturnType<Database['tryLease']> {
  const reply = lease.database.tryLease(lease.request);
  return abortable(reply, signal).catch((error: unknown) => {
    // The try may still succeed, or may have succeeded before its reply was lost.
    void reply.catch(() => {}).then(() => releaseLease(lease, 0));
    throw error;
  });
}

/** Renews the lease until the returned function releases it. */
function keepRenewed(lease: Lease): () => Promise<void> {
  const { database, enqueue, request } = lease;
  let renewal: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    renewal ??= enqueue(() => database.renewLease(request), { isUrgent: true })
      .catch(() => {})
      .finally(() => (renewal = undefined));
  }, request.leaseMs / RENEWALS_PER_LEASE).unref();

  let released: Promise<void> | undefined;
  return () => {
    clearInterval(timer);
    // On another connection, a renewal in flight could run after the release and restore the lease.
    released ??= Promise.resolve(renewal).then(() => releaseLease(lease, RELEASE_RETRIES));
    return released;
  };
}

/** Never rejects. After a failure it tries again in the background, since a lease left behind delays the next refresh. */
async function releaseLease(lease: Lease, retriesLeft: number): Promise<void> {
  const { database, enqueue, request } = lease;
  try {
    await enqueue(() => database.releaseLease(request), { isUrgent: true });
  } catch {
    const retry = (): void => void releaseLease(lease, retriesLeft - 1);
    if (retriesLeft > 0) setTimeout(retry, request.leaseMs / RENEWALS_PER_LEASE).unref();
  }
}
