// The steps of a refresh: lock, read again, prove the store writable, exchange, save, use.
// CONTRIBUTING.md has the diagram and the invariants. Read them before you change the order of anything here.

import { findHopwiseError, HopwiseError, isHopwiseError } from '@hopwise/core';
import { deferred, onAbort, retry, setIoTimeout } from '@hopwise/core/internal';
import { displayUrl } from '@hopwise/core/internal/http';
import type { ProviderConfig, RefreshResult, Refusal } from '../config/provider-config.ts';
import { emit, isRenewable, isUsable } from '../config/provider-config.ts';
import { refresh } from '../grants/refresh.ts';
import { type Entry, isExpired, isSameToken, nextGeneration, refusalOf } from '../store/entry.ts';
import { Countdown } from './countdown.ts';
import type { LoginState } from './login-state.ts';
import type { RejectionLimit } from './rejection-limit.ts';
import { forgetSharedClient } from './shared-client.ts';
import type { LockedEntry, StoredLogin } from './stored-login.ts';

/** How long a request with a good token waits for the store. */
export const STORE_WAIT_MS = 1000;
/** How much longer than its callers an exchange waits. A late reply may hold the only good refresh token. */
const LATE_REPLY_MS = 120_000;
/** For so long after the store took a write, its lock cannot have lapsed. A lease lasts 10 seconds by default. */
const LOCK_IS_SURE_MS = 2000;
/** How often to lock when the entry changes under the lock, before anything was sent. */
const MAX_LOCKS = 3;

/** What one refresh works with, and why it is wanted. */
interface RefreshJob {
  config: ProviderConfig;
  state: LoginState;
  storedLogin: StoredLogin;
  rejections: RejectionLimit;
  /** The login whose access token is to be replaced. */
  stale: Entry;
  /** Whether that token is still good, so that the refresh can be put off. */
  isEarly: boolean;
  /** Set when the server rejected that token: see {@link RejectionLimit.check}. */
  maxRejections?: number;
  /** Stops the refresh, but only before the token request is sent. */
  signal: AbortSignal;
}

/** The token request of a refresh. `reply` never rejects. */
type Exchange = { reply: Promise<unknown> };

/** Refreshes a login, unless another process has. It starts when it is made, and runs whether or not anyone waits. */
export class Refresh {
  readonly job: RefreshJob;
  /** Resolves when the token request is sent, or to `undefined` if the refresh ends or is put off without one. */
  readonly exchange: Promise<Exchange | undefined>;
  /**
   * Tells whether a token was issued, once the result is saved and the lock released. It rejects with `AUTH_UNAVAILABLE`
   * when the login is kept but cannot be refreshed now, and with `TOKEN_REJECTED` from the limit on rejections.
   */
  readonly done: Promise<boolean>;
  readonly #stop = new AbortController();
  readonly #sent = deferred<Exchange | undefined>();
  #cancelPutOff?: () => void;

  constructor(job: RefreshJob) {
    this.job = job;
    this.exchange = this.#sent.promise;
    const stopListening = onAbort(job.signal, (reason) => this.#stop.abort(reason));
    if (job.isEarly) this.#cancelPutOff = setIoTimeout(() => this.#putOff(), STORE_WAIT_MS);
    this.done = this.#run().finally(() => {
      this.#cancelPutOff?.();
      stopListening();
      this.#sent.resolve(undefined);
    });
  }

  /**
   * An exchange that began after its caller had gone on could be cut off by the program's exit. So an early refresh
   * that the store or the lock holds up is left for a later request to try.
   */
  #putOff(): void {
    this.#stop.abort();
    this.#sent.resolve(undefined);
  }

  async #run(): Promise<boolean> {
    const { config, storedLogin, rejections, maxRejections, isEarly } = this.job;
    const startedAt = performance.now();
    const elapsedMs = (): number => performance.now() - startedAt;
    const reportFailure = (error: HopwiseError): void =>
      emit(config, { type: 'refresh-failed', error, durationMs: elapsedMs() });
    try {
      // Most processes that share a login find here that another has done the work, and never queue for the lock.
      if (!this.#isNeeded(await storedLogin.load())) return false;
      if (maxRejections) rejections.check(maxRejections);
      // A silent holder of the lock may only be paused, with the refresh token already spent.
      const request = { isRefresh: true, takeOver: !isEarly, signal: this.#stop.signal };
      const outcome = await retry(
        () => storedLogin.locked((locked) => this.#runLocked(locked), request),
        afterConflict,
      );
      if (outcome === 'issued') emit(config, { type: 'refresh', durationMs: elapsedMs() });
      else if (outcome) reportFailure(outcome);
      return outcome === 'issued';
    } catch (thrown) {
      const error = asRefreshError(config, thrown);
      const ours = findHopwiseError(error);
      if (ours && ours.code !== 'CLOSED') reportFailure(ours);
      throw error;
    }
  }

  /** Returns the reason if the login has ended, and `undefined` if there was nothing to do. */
  async #runLocked(locked: LockedEntry): Promise<'issued' | HopwiseError | undefined> {
    const { config, rejections, maxRejections } = this.job;
    const login = locked.entry;
    if (!this.#isNeeded(login)) return undefined;

    // A machine grant spends nothing: it can simply be repeated.
    const spendsToken = login.refresh_token !== undefined;
    if (spendsToken) await locked.proveWritable();
    // A refused token gets one try in a minute, however that try ends.
    if (login.refused_at) await locked.write(await refusalOf(login));
    this.#stop.signal.throwIfAborted();

    const reply = this.#exchange(locked, login, config.timeoutMs + (spendsToken ? LATE_REPLY_MS : 0));
    this.#cancelPutOff?.();
    this.#sent.resolve({ reply: reply.catch(() => {}) });
    const result = await reply;
    if (result.outcome === 'unanswered') throw result.error;
    if (result.outcome !== 'renewed' && result.outcome !== 'failed') return this.#endLogin(locked, login, result);

    if (result.changes) await locked.writeOrRetry({ ...result.changes, ...nextGeneration(login) });
    if (result.outcome === 'failed') throw result.error;
    if (maxRejections) rejections.noteReplacement();
    return 'issued';
  }

  /**
   * Asks once more if the answer was lost, since many servers take the last refresh token again for some seconds.
   * At a strict server, the login was lost with the answer.
   */
  async #exchange(locked: LockedEntry, login: Entry, timeoutMs: number): Promise<RefreshResult> {
    const { config } = this.job;
    // It ends before the time limit does. A request that timed out may still be open.
    const timeToRetry = new Countdown(LATE_REPLY_MS);
    const lockIsSure = new Countdown(LOCK_IS_SURE_MS);
    const result = await refresh(config, login, timeoutMs);
    if (result.outcome !== 'unanswered' || timeToRetry.isOver) return result;
    // If this process was paused or cut off past its lease, another may have spent the token, and its login is alive.
    const stored = lockIsSure.isOver ? await locked.read().catch(() => undefined) : login;
    return hasSameTokens(stored, login) ? refresh(config, login, timeoutMs) : result;
  }

  #isNeeded(entry: Entry | undefined): entry is Entry {
    const { config, stale } = this.job;
    if (!entry || !isUsable(config, entry) || !isRenewable(config, entry)) return false;
    return isSameToken(entry, stale) || isExpired(entry);
  }

  /** Removes the tokens of a login that the server has ended, or marks one that it has only refused. */
  async #endLogin(
    locked: LockedEntry,
    login: Entry,
    { outcome, error, isClientGone }: Refusal,
  ): Promise<HopwiseError | undefined> {
    const { config, state, storedLogin, maxRejections } = this.job;
    // A tool that takes no lock may have rotated the token meanwhile, and its login is alive.
    if (!hasSameTokens(await locked.read(), login)) return undefined;

    const isMachine = !config.grant.needsUser;
    // An access token that is still good serves until the server rejects it.
    const keepsAccessToken = !maxRejections && !isExpired(login);
    // A machine has no refresh token to remove.
    if (isMachine && keepsAccessToken) throw error;
    // The reason comes first, so that no request finds the login gone without one.
    if (!isMachine) state.endReason = error;
    const removal = { refresh_token: undefined, access_token: keepsAccessToken ? login.access_token : undefined };
    const changes = outcome === 'ended' ? removal : await refusalOf(login);
    // A conflict means that someone else has saved a login. After any other failure, the next refresh ends this one.
    await locked.write(changes).catch(() => locked.read().catch(() => {}));
    if (isClientGone) await forgetSharedClient(storedLogin.store, login, this.#stop.signal);
    if (isMachine) throw error;
    return error;
  }
}

function hasSameTokens(stored: Entry | undefined, login: Entry): boolean {
  return stored?.refresh_token === login.refresh_token && isSameToken(stored, login);
}

/** Only a write before the exchange lets a conflict out, so no token has been sent. */
function afterConflict(error: unknown, failures: number): 0 | false {
  const mayLockAgain = isHopwiseError(error, 'STORE_CONFLICT') && failures + 1 < MAX_LOCKS;
  return mayLockAgain ? 0 : false;
}

/** To a caller, a store that fails during a refresh is one more outage that the login survives. */
function asRefreshError({ url }: ProviderConfig, error: unknown): unknown {
  const cause = findHopwiseError(error, 'STORE_UNAVAILABLE') ?? findHopwiseError(error, 'STORE_CONFLICT');
  if (!cause) return error;
  const problem = `The login for ${displayUrl(url)} is kept, but cannot be refreshed now. ${cause.problem}`;
  return new HopwiseError('AUTH_UNAVAILABLE', problem, { advice: cause.advice, option: cause.option, cause });
}
