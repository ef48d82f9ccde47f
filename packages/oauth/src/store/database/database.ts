// A lease runs down only while the database is up and somebody waits for it: each try by a waiter subtracts the time
// since the last try. A plain expiry would run through an outage, and give a spent refresh token to whoever reconnects
// first, while the holder still has the new one to save.
import { randomUUID } from 'node:crypto';
import { abortable, backOff, sleep, unrefTimer } from '@hopwise/core/internal';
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

/** Opaque text, or `undefined` for no entry. */
type Value = string | undefined;

/** What a database must do to be a store. Every method is safe to run twice, and fails in time with `STORE_UNAVAILABLE`. */
export interface Database {
  /** Such as "Redis", for messages. */
  name: string;
  /** How many calls may run at once: enough to keep it busy, and few enough that one more soon has its answer. */
  maxRunning: number;
  /** The name that the database has for `key`. Messages show it, and an encrypted value opens only under it. */
  storedKey(key: string): string;

  get(key: string): Promise<Value>;
  /** Replaces the value if it is still `expected`, and tells whether it was. `'keep'` leaves its expiry as it is. */
  compareAndSet(key: string, expected: Value, value: Value, ttlMs?: number | 'keep'): Promise<boolean>;
  keys(): Promise<string[]>;
  /** Returns every value by its key, where one query can. */
  getAll?(): Promise<Map<string, string>>;

  /** Takes the lease and returns the key's value, or else runs the holder's lease down and returns `undefined`. */
  tryLease(request: LeaseRequest): Promise<{ value: Value } | undefined>;
  /** Starts the lease's time again, unless another owner has it. It restores a lease that the database has lost. */
  renewLease(request: LeaseRequest): Promise<unknown>;
  /** Removes the lease, unless another owner has it. */
  releaseLease(request: LeaseRequest): Promise<unknown>;
}

type QueuedDatabase = Database & { enqueue: Enqueue };

const MAX_PAUSE_MS = 100;
const RENEWALS_PER_LEASE = 4;
/** With the default `leaseMs`, these last for a minute or more. */
const RELEASE_RETRIES = 24;

/** Waits for a lease, which is renewed until it is released. `value` is the key's when it was taken. */
export async function takeLease(
  database: QueuedDatabase,
  key: string,
  leaseMs: number,
  { signal, takeOver = true }: LockOptions,
): Promise<{ value: Value; release: () => Promise<void> }> {
  const request = { key, owner: randomUUID(), leaseMs, takeOver };
  const tryOnce = (): ReturnType<Database['tryLease']> => {
    const reply = database.tryLease(request);
    return abortable(reply, signal).catch((error: unknown) => {
      // The try may still succeed, or may have succeeded before its reply was lost.
      void reply.catch(() => {}).then(() => releaseLease(database, request, 0));
      throw error;
    });
  };
  for (let tries = 0; ; tries++) {
    const taken = await database.enqueue(tryOnce, { signal });
    if (taken) return { value: taken.value, release: keepRenewed(database, request) };
    await sleep(backOff(10, tries, MAX_PAUSE_MS), signal);
  }
}

/** Renews the lease until the returned function releases it. */
function keepRenewed(database: QueuedDatabase, request: LeaseRequest): () => Promise<void> {
  let renewal: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    renewal ??= database
      .enqueue(() => database.renewLease(request), { isUrgent: true })
      .catch(() => {})
      .finally(() => (renewal = undefined));
  }, request.leaseMs / RENEWALS_PER_LEASE);
  unrefTimer(timer);

  let released: Promise<void> | undefined;
  return () => {
    clearInterval(timer);
    // On another connection, a renewal in flight could run after the release and restore the lease.
    released ??= Promise.resolve(renewal).then(() => releaseLease(database, request, RELEASE_RETRIES));
    return released;
  };
}

/** Never rejects. After a failure it tries again in the background, since a lease left behind delays the next refresh. */
async function releaseLease(database: QueuedDatabase, request: LeaseRequest, retriesLeft: number): Promise<void> {
  try {
    await database.enqueue(() => database.releaseLease(request), { isUrgent: true });
  } catch {
    const retry = (): void => void releaseLease(database, request, retriesLeft - 1);
    if (retriesLeft > 0) unrefTimer(setTimeout(retry, request.leaseMs / RENEWALS_PER_LEASE));
  }
}
