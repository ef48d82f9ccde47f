import { HopwiseError } from '@hopwise/core';
import { singleFlight, waitAtMost, withTimeout } from '@hopwise/core/internal';
import { displayUrl } from '@hopwise/core/internal/http';
import { assertReadable, emit, isRenewable, type ProviderConfig } from '../config/provider-config.ts';
import { type Revocation, revoke } from '../grants/revoke.ts';
import {
  BLANK_ENTRY,
  canRefresh,
  type Entry,
  isExpired,
  isSameToken,
  nextGeneration,
  subjectOf,
} from '../store/entry.ts';
import { Countdown } from './countdown.ts';
import { LoginState } from './login-state.ts';
import { Refresh, STORE_WAIT_MS } from './refresh-login.ts';
import { RejectionLimit } from './rejection-limit.ts';
import { StoredLogin } from './stored-login.ts';

/** How long a token that is still good is used before its early refresh is tried again. */
const EARLY_RETRY_MS = 5000;
/** How long the request that starts an early refresh waits for the exchange and the save. */
const EARLY_WAIT_MS = 10_000;
/** How long the login in memory is used before the store is checked for a logout or another login. */
const CHECK_INTERVAL_MS = 5000;
const REPLACING = { isReplacing: true };

/** What a logout did. */
export interface LogoutResult extends Revocation {
  /** Whether the store had a login to remove. */
  wasLoggedIn: boolean;
}

/** Decides when a login is read, refreshed or replaced, and how long each caller waits for that. */
export class TokenManager {
  readonly config: ProviderConfig;
  readonly state: LoginState;
  readonly storedLogin: StoredLogin;
  readonly rejections: RejectionLimit;
  /** Reads the store, once for all concurrent callers, and so picks up a login, refresh or logout made elsewhere. */
  readonly load: () => Promise<Entry | undefined> = singleFlight(() => this.#read());
  readonly #closing = new AbortController();

  #checkDue = new Countdown(0);
  #checking?: Promise<void>;
  #refresh?: Refresh;

  constructor(config: ProviderConfig) {
    this.config = config;
    this.rejections = new RejectionLimit(config);
    this.state = new LoginState(config);
    this.storedLogin = new StoredLogin(config, this.closing, this.state);
  }

  /** Aborted by `close()`. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  /** The login, if it needs no refresh and no check. This is all that a warm request costs. */
  get ready(): Entry | undefined {
    return this.state.refreshDue.isOver || this.#checkDue.isOver ? undefined : this.state.login;
  }

  /**
   * Returns the login to use now, if there is one, refreshed if it is near expiry. A background request starts no early
   * refresh, since the program may exit without waiting for it.
   */
  async current({ isBackground }: { isBackground?: boolean }): Promise<Entry | undefined> {
    if (!this.state.login) await this.load();
    else if (!isExpired(this.state.login)) await this.checkStore();
    if (!isBackground) await this.#refreshEarly();
    if (this.state.login && isExpired(this.state.login)) await this.renew(this.state.login);
    return this.state.login;
  }

  /** Reads the store if that is due. It never rejects, and waits only briefly for a store that is down. */
  checkStore(): Promise<void> | undefined {
    if (!this.#checkDue.isOver) return undefined;
    const nextCheck = new Countdown(CHECK_INTERVAL_MS);
    this.#checking ??= waitAtMost(this.storedLogin.load(), STORE_WAIT_MS).then(() => {
      this.#checkDue = nextCheck;
      this.#checking = undefined;
    });
    return this.#checking;
  }

  /**
   * Replaces `stale`, once for all concurrent callers, and tells whether it was this provider that got a new token.
   * Pass `maxRejections` when the server has rejected it.
   */
  async renew(stale: Entry, maxRejections?: number): Promise<boolean> {
    while (isSameToken(this.state.login, stale)) {
      const refresh = this.#refresh ?? this.#startRefresh(stale, { isEarly: false, maxRejections });
      // An early refresh may be put off, and this caller then starts one that cannot be.
      if (refresh.job.isEarly && !(await refresh.exchange)) continue;
      if (isSameToken(refresh.job.stale, stale)) return this.#waitFor(refresh);
      await refresh.done.catch(() => {});
    }
    return false;
  }

  /**
   * Replaces the login with what `obtain` returns. The lock comes first, so that no code is spent if it cannot be had.
   * `continuesId` names a login that this one only extends, as in a scope step-up, and whose sessions therefore stay.
   */
  async establish(obtain: () => Entry | Promise<Entry>, continuesId?: string): Promise<void> {
    await this.storedLogin.locked(async ({ entry, ...locked }) => {
      const login = await obtain();
      const isContinued = entry && this.#continues(entry, login, continuesId);
      const lineage = isContinued ? nextGeneration(entry) : { login_id: crypto.randomUUID() };
      await locked.write({ ...BLANK_ENTRY, ...login, ...lineage });
      emit(this.config, { type: 'login', canRefresh: canRefresh(login) });
    }, REPLACING);
    await this.state.endingSessions;
  }

  /** Removes the login, ends its sessions while its token is still valid, and then revokes it. */
  async logout(): Promise<LogoutResult> {
    // An idle client's token may have expired, and the server would not end a session for that.
    if (this.state.sessions.hasOpen(this.state.loginId)) await this.current({ isBackground: true }).catch(() => {});
    return this.storedLogin.locked(async ({ entry, ...locked }) => {
      // With no entry, there may still be one that the store rejects.
      await locked.delete();
      if (!entry?.access_token && !entry?.refresh_token) return { wasLoggedIn: false, revoked: false };
      emit(this.config, { type: 'logout' });
      await this.state.endingSessions;
      return { wasLoggedIn: true, ...(await revoke(this.config, entry)) };
    }, REPLACING);
  }

  close(): Promise<void> {
    this.#closing.abort(new HopwiseError('CLOSED', 'This OAuth provider is closed.', { advice: 'Make a new one.' }));
    return this.storedLogin.close();
  }

  async #read(): Promise<Entry | undefined> {
    const nextCheck = new Countdown(CHECK_INTERVAL_MS);
    assertReadable(this.config, await this.storedLogin.load());
    this.#checkDue = nextCheck;
    return this.state.login;
  }

  /** A machine's login is always the same client's. A token that names another account never continues a login. */
  #continues(stored: Entry, login: Entry, continuesId: string | undefined): boolean {
    const subject = subjectOf(login);
    const isOtherAccount = subject && this.state.subject && subject !== this.state.subject;
    if (!stored.login_id || isOtherAccount) return false;
    return !this.config.grant.needsUser || stored.login_id === continuesId;
  }

  /** Only the request that starts an early refresh waits for it. The others go on with the token that they have. */
  async #refreshEarly(): Promise<void> {
    const login = this.state.login;
    if (!login || isExpired(login) || !this.state.refreshDue.isOver) return;
    const lifeLeftMs = (login.expires_at ?? Infinity) * 1000 - Date.now();
    this.state.refreshDue = new Countdown(Math.min(EARLY_RETRY_MS, lifeLeftMs));
    if (this.#refresh || !isRenewable(this.config, login)) return;
    const refresh = this.#startRefresh(login, { isEarly: true });
    // Its failure fails no request, since the token is still good.
    if (await refresh.exchange) await waitAtMost(refresh.done, EARLY_WAIT_MS);
  }

  /**
   * Waits as a request that has no good token, and tells whether one was issued. Giving up never stops the exchange.
   * @throws `AUTH_UNAVAILABLE` if the reply takes longer than `timeoutMs`.
   */
  async #waitFor({ exchange, done }: Refresh): Promise<boolean> {
    const { url, timeoutMs: ms } = this.config;
    const onTimeout = (duration: string): Error => {
      const problem = `The refresh of the login for ${displayUrl(url)} took more than ${duration}.`;
      return new HopwiseError('AUTH_UNAVAILABLE', problem, { advice: 'The login is kept. Try again later.' });
    };
    const sent = await exchange;
    if (sent) await withTimeout({ ms, onTimeout }, () => sent.reply);
    return done;
  }

  #startRefresh(stale: Entry, reason: { isEarly: boolean; maxRejections?: number }): Refresh {
    const { config, state, storedLogin, rejections, closing: signal } = this;
    const refresh = new Refresh({ ...reason, stale, config, state, storedLogin, rejections, signal });
    const forget = (): void => {
      if (this.#refresh === refresh) this.#refresh = undefined;
    };
    void refresh.exchange.then((sent) => sent || forget());
    void refresh.done.then(forget, forget);
    this.#refresh = refresh;
    return refresh;
  }
}
