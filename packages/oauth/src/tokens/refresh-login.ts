import { findHopwiseError, HopwiseError, isHopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import type { LoginEnded } from '../config/grant-flow.ts';
import { emit, type ProviderConfig } from '../config/provider-config.ts';
import { isRenewable, isUsable } from '../config/usable.ts';
import { refresh } from '../grants/refresh.ts';
import { type Entry, isExpired, isSameToken } from '../store/entry.ts';
import { nextGeneration } from '../store/lineage.ts';
import type { Backoff } from './backoff.ts';
import { forgetSharedClient } from './shared-client.ts';
import type { LockedEntry, StoredLogin } from './stored-login.ts';

// The steps of a refresh: lock, read again, prove the store writable, exchange, save, use.
// CONTRIBUTING.md has the diagram and the invariants. Read them before you change the order of anything here.

/** How much longer than its callers an exchange waits. A late reply may hold the only good refresh token. */
const LATE_REPLY_MS = 120_000;
/** How often to lock again when the entry changes under the lock, before anything was sent. */
const MAX_CONFLICTS = 3;

/** One refresh: what it works with, and why it is wanted. */
export interface RefreshJob {
  config: ProviderConfig;
  storedLogin: StoredLogin;
  backoff: Backoff;
  /** The login whose access token is to be replaced. */
  stale: Entry;
  /** Whether that token is still good, so that the refresh can be put off. */
  isEarly: boolean;
  /** Set when the server rejected that token: see {@link Backoff.check}. */
  maxRejections?: number;
  /** Stops the refresh, but only before the token request is sent. */
  signal: AbortSignal;
  /** Called when the token request is sent. */
  onExchange: (reply: Promise<unknown>) => void;
  /** Called with the reason why the login ended, before any request can find it gone. */
  onEnded: (reason: HopwiseError) => void;
}

/**
 * Refreshes a login, unless another process has. It tells whether a new token was issued.
 * @throws `AUTH_UNAVAILABLE` when the login is kept but cannot be refreshed now. `TOKEN_REJECTED` from the backoff.
 */
export async function refreshLogin(job: RefreshJob): Promise<boolean> {
  const { config, storedLogin, backoff, maxRejections, isEarly, signal } = job;
  const startedAt = performance.now();
  const elapsedMs = (): number => performance.now() - startedAt;
  try {
    // Most processes that share a login find here that another has done the work, and never queue for the lock.
    if (!needsRefresh(job, await storedLogin.load())) return false;
    if (maxRejections) backoff.check(maxRejections);
    // A silent holder of the lock may only be paused, with the refresh token already spent.
    const request = { isRefresh: true, takeOver: !isEarly, signal };
    const outcome = await retryOnConflict(() => storedLogin.locked((locked) => refreshLocked(job, locked), request));
    if (outcome === 'issued') emit(config, { type: 'refresh', durationMs: elapsedMs() });
    else if (outcome) emit(config, { type: 'refresh-failed', error: outcome, durationMs: elapsedMs() });
    return outcome === 'issued';
  } catch (thrown) {
    const error = asRefreshError(config, thrown);
    const ours = findHopwiseError(error);
    if (ours && ours.code !== 'CLOSED') emit(config, { type: 'refresh-failed', error: ours, durationMs: elapsedMs() });
    throw error;
  }
}

/** Gives the reason if the login has ended, and `undefined` if there was nothing to do. */
async function refreshLocked(job: RefreshJob, locked: LockedEntry): Promise<'issued' | HopwiseError | undefined> {
  const { config, signal } = job;
  const login = locked.entry;
  if (!needsRefresh(job, login)) return undefined;

  // A machine grant spends nothing: it can simply be repeated.
  const spendsToken = login.refresh_token !== undefined;
  if (spendsToken) await locked.proveWritable();
  signal.throwIfAborted();

  const reply = refresh(config, login, { timeoutMs: config.timeoutMs + (spendsToken ? LATE_REPLY_MS : 0) });
  job.onExchange(reply);
  const result = await reply;
  if (result.outcome === 'ended') return endLogin(job, locked, login, result);

  if (result.changes) await locked.writeOrRetry({ ...result.changes, ...nextGeneration(login) });
  if (result.outcome === 'failed') throw result.error;
  if (job.maxRejections) job.backoff.noteReplacement();
  return 'issued';
}

function needsRefresh({ config, stale }: RefreshJob, entry: Entry | undefined): entry is Entry {
  if (!entry || !isUsable(config, entry) || !isRenewable(config, entry)) return false;
  return isSameToken(entry, stale) || isExpired(entry);
}

/** Removes the tokens of a login that the server has ended. The rest of its entry stays. */
async function endLogin(
  job: RefreshJob,
  locked: LockedEntry,
  login: Entry,
  { error, isClientGone }: LoginEnded,
): Promise<HopwiseError | undefined> {
  // A tool that takes no lock may have rotated the token meanwhile, and its login is alive.
  const stored = await locked.read();
  if (stored?.refresh_token !== login.refresh_token || !isSameToken(stored, login)) return undefined;

  const isMachine = !job.config.grant.needsUser;
  // An access token that is still good serves until the server rejects it.
  const keepsAccessToken = !isMachine && !job.maxRejections && !isExpired(login);
  if (!isMachine) job.onEnded(error);
  const changes = { refresh_token: undefined, access_token: keepsAccessToken ? login.access_token : undefined };
  // A conflict means that someone else has saved a login. After any other failure, the next refresh ends this one.
  await locked.write(changes).catch(() => locked.read().catch(() => {}));
  if (isClientGone) await forgetSharedClient(job.storedLogin.store, login, job.signal);
  if (isMachine) throw error;
  return error;
}

/** Only `proveWritable` lets a conflict out, and no token has been sent by then. */
async function retryOnConflict<T>(attempt: () => Promise<T>): Promise<T> {
  for (let conflicts = 1; ; conflicts++) {
    try {
      return await attempt();
    } catch (error) {
      if (!isHopwiseError(error, 'STORE_CONFLICT') || conflicts === MAX_CONFLICTS) throw error;
    }
  }
}

/** To a caller, a store that fails during a refresh is one more outage that the login survives. */
function asRefreshError({ url }: ProviderConfig, error: unknown): unknown {
  const cause = findHopwiseError(error, 'STORE_UNAVAILABLE') ?? findHopwiseError(error, 'STORE_CONFLICT');
  if (!cause) return error;
  const problem = `The login for ${displayUrl(url)} is kept, but cannot be refreshed now. ${cause.problem}`;
  return new HopwiseError('AUTH_UNAVAILABLE', problem, { advice: cause.advice, option: cause.option, cause });
}
