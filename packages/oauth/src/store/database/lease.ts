import { randomUUID } from 'node:crypto';
import { abortable, sleep } from '@hopwise/core/internal';
import type { LockOptions } from '../token-store.ts';
import type { Database, LeaseRequest } from './database.ts';

const MAX_PAUSE_MS = 100;
const RENEWALS_PER_LEASE = 4;
/** With the default `leaseMs`, these last for a minute or more. */
const RELEASE_RETRIES = 24;

/** A lock in a database, renewed until it is released. */
export interface Lease {
  /** The key's value when the lease was taken. */
  value: string | undefined;
  release: () => Promise<void>;
}

/** Waits for a lease, or rejects with the signal's reason or `STORE_UNAVAILABLE`. */
export async function takeLease(
  database: Database,
  key: string,
  leaseMs: number,
  { signal, takeOver = true }: LockOptions,
): Promise<Lease> {
  const request = { key, owner: randomUUID(), leaseMs, takeOver };
  signal?.throwIfAborted();
  for (let pauseMs = 10; ; pauseMs = Math.min(pauseMs * 2, MAX_PAUSE_MS)) {
    const reply = database.tryLease(request);
    const taken = await abortable(reply, signal).catch((error: unknown) => {
      // The try may still succeed, or may have succeeded before its reply was lost.
      void reply.catch(() => {}).then(() => releaseLease(database, request, 0));
      throw error;
    });
    if (taken) return { value: taken.value, release: keepRenewed(database, request) };
    await sleep(pauseMs * (0.5 + Math.random() / 2), signal);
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
