import { HopwiseError } from '@hopwise/core';
import { withTimeout } from '@hopwise/core/internal';
import { emit, type ProviderConfig } from '../config/provider-config.ts';
import { assertReadable, isRenewable, isTooNew, isUsable } from '../config/usable.ts';
import { type Revocation, revoke } from '../grants/revoke.ts';
import { BLANK_ENTRY, canRefresh, type Entry, isExpired, isSameToken, refreshTime } from '../store/entry.ts';
import { nextGeneration, subjectOf } from '../store/lineage.ts';
import { Backoff } from './backoff.ts';
import { Countdown } from './countdown.ts';
import { Renewal, STORE_WAIT_MS } from './renewal.ts';
import { StoredLogin } from './stored-login.ts';

/** How long a token that is still good is used before its early refresh is tried again. */
const EARLY_RETRY_MS = 5000;
/** How long the login in memory is used before the store is checked for a logout or another login. */
const CHECK_INTERVAL_MS = 5000;

/** What a logout did. */
export interface LogoutResult extends Revocation {
  /** Whether the store had a login to remove. */
  wasLoggedIn: boolean;
}

/** How a renewal ended. */
export interface RenewalOutcome {
  /** Whether this provider got a new token. If not, `login` is another process's, the same as before, or gone. */
  wasIssued: boolean;
  login: Entry | undefined;
}

/** The MCP sessions and streams that were opened under a login, and must not outlive it. */
export interface LoginSessions {
  hasOpen(loginId: string | undefined): boolean;
  /** Closes the streams at once. With `login`, it also asks the server to end the sessions. It never rejects. */
  end(loginId: string, login?: Entry): Promise<void>;
}

/** Holds one login in memory, keeps it fresh, and notices when another process replaces or removes it. */
export class TokenManager {
  readonly storedLogin: StoredLogin;
  readonly #config: ProviderConfig;
  readonly #sessions: LoginSessions;
  readonly #backoff: Backoff;
  readonly #closing = new AbortController();

  #hasLoaded = false;
  /** The stored entry, which may hold no usable login. */
  #entry?: Entry;
  #login?: Entry;
  /** The account that the login's last token named. It outlasts the tokens of a login that has ended. */
  #subject?: string;
  #endReason?: HopwiseError;

  #refreshDue = new Countdown(0);
  #checkDue = new Countdown(0);
  #loading?: Promise<Entry | undefined>;
  #checking?: Promise<void>;
  #renewal?: Renewal;
  #endingSessions?: Promise<void>;

  constructor(config: ProviderConfig, sessions: LoginSessions) {
    this.#config = config;
    this.#sessions = sessions;
    this.#backoff = new Backoff(config);
    this.storedLogin = new StoredLogin(config, this.closing, (entry, isOwn) => this.#adopt(entry, isOwn));
  }

  /** Aborted by `close()`. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  /** The login, if it needs no refresh and no check. This is all that a warm request costs. */
  get ready(): Entry | undefined {
    return this.#refreshDue.isOver || this.#checkDue.isOver ? undefined : this.#login;
  }

  /** The login in memory, however old. */
  get latest(): Entry | undefined {
    return this.#login;
  }

  /** The id of the login in memory. A login that the server has ended keeps it until the next one. */
  get loginId(): string | undefined {
    return this.#entry?.login_id;
  }

  get issuer(): string | undefined {
    return this.#entry?.issuer;
  }

  /** Why the last login ended, until there is a new one. */
  get endReason(): HopwiseError | undefined {
    return this.#endReason;
  }

  /**
   * Gives the login to use now, if there is one, refreshed if it is near expiry. A background request starts no early
   * refresh, since the program may exit without waiting for it.
   */
  async current({ isBackground }: { isBackground?: boolean }): Promise<Entry | undefined> {
    if (!this.#login) await this.load();
    else if (!isExpired(this.#login)) await this.checkStore();
    if (!isBackground) await this.#refreshEarly();
    if (this.#login && isExpired(this.#login)) await this.renew(this.#login);
    return this.#login;
  }

  /** Reads the store, once for all concurrent callers, and so picks up a login, refresh or logout made elsewhere. */
  load(): Promise<Entry | undefined> {
    this.#loading ??= this.#read().finally(() => {
      this.#loading = undefined;
    });
    return this.#loading;
  }

  /** Reads the store if that is due. It never rejects, and waits only briefly for a store that is down. */
  checkStore(): Promise<void> | undefined {
    if (!this.#checkDue.isOver) return undefined;
    const nextCheck = new Countdown(CHECK_INTERVAL_MS);
    this.#checking ??= withTimeout({ ms: STORE_WAIT_MS, onTimeout: () => 'slow' }, () => this.storedLogin.load())
      .catch(() => {})
      .then(() => {
        this.#checkDue = nextCheck;
        this.#checking = undefined;
      });
    return this.#checking;
  }

  /** Replaces `stale`, once for all concurrent callers. Pass `maxRejections` when the server has rejected it. */
  async renew(stale: Entry, maxRejections?: number): Promise<RenewalOutcome> {
    while (isSameToken(this.#login, stale)) {
      const renewal = this.#renewal ?? this.#startRenewal(stale, { isEarly: false, maxRejections });
      // An early refresh may be put off, and this caller then starts one that cannot be.
      if (renewal.isEarly && !(await renewal.started)) continue;
      if (isSameToken(renewal.stale, stale)) return { wasIssued: await renewal.wait(), login: this.#login };
      await renewal.done.catch(() => {});
    }
    return { wasIssued: false, login: this.#login };
  }

  /** Notes that the server accepted a token, or that the user asked for a login. Either ends a run of rejections. */
  resetRejections(): void {
    this.#backoff.reset();
  }

  /** Counts a login that is to replace a rejected token. @throws `TOKEN_REJECTED`, as {@link Backoff.check} does. */
  countRejection(maxRejections: number): void {
    this.#backoff.check(maxRejections);
    this.#backoff.noteReplacement();
  }

  /**
   * Replaces the login with what `obtain` gives. The lock comes first, so that no code is spent if it cannot be had.
   * `continuesId` names a login that this one only extends, as in a scope step-up, and whose sessions therefore stay.
   */
  async establish(obtain: () => Entry | Promise<Entry>, continuesId?: string): Promise<void> {
    await this.storedLogin.locked(async ({ entry, ...locked }) => {
      const login = await obtain();
      const isContinued = entry && this.#continues(entry, login, continuesId);
      const lineage = isContinued ? nextGeneration(entry) : { login_id: crypto.randomUUID() };
      await locked.write({ ...BLANK_ENTRY, ...login, ...lineage });
      emit(this.#config, { type: 'login', canRefresh: canRefresh(login) });
    });
    await this.#endingSessions;
  }

  /** Removes the login, ends its sessions while its token is still valid, and then revokes it. */
  async logout(): Promise<LogoutResult> {
    // An idle client's token may have expired, and the server would not end a session for that.
    if (this.#sessions.hasOpen(this.loginId)) await this.current({ isBackground: true }).catch(() => {});
    return this.storedLogin.locked(async ({ entry, ...locked }) => {
      if (entry) await locked.delete();
      if (!entry?.access_token && !entry?.refresh_token) return { wasLoggedIn: false, revoked: false };
      emit(this.#config, { type: 'logout' });
      await this.#endingSessions;
      return { wasLoggedIn: true, ...(await revoke(this.#config, entry)) };
    });
  }

  close(): Promise<void> {
    this.#closing.abort(new HopwiseError('CLOSED', 'This OAuth provider is closed.', { advice: 'Make a new one.' }));
    return this.storedLogin.close();
  }

  async #read(): Promise<Entry | undefined> {
    const nextCheck = new Countdown(CHECK_INTERVAL_MS);
    assertReadable(this.#config, await this.storedLogin.load());
    this.#checkDue = nextCheck;
    return this.#login;
  }

  /** The one place where the login in memory changes. */
  #adopt(entry: Entry | undefined, isOwn: boolean): void {
    const before = this.#login;
    const beforeId = this.loginId;
    const hadLoaded = this.#hasLoaded;
    const login = entry && !isTooNew(entry) && isUsable(this.#config, entry) ? entry : undefined;
    this.#login = login;
    this.#entry = entry;
    this.#hasLoaded = true;
    if (login && !(before && isSameToken(login, before))) {
      this.#refreshDue = new Countdown(refreshTime(login) - Date.now());
      this.#subject = subjectOf(login);
      this.#endReason = undefined;
    }
    if (this.loginId === beforeId) return;

    this.#endReason = undefined;
    // A token that another process has logged out is not sent again, not even to end its sessions.
    if (beforeId) this.#endingSessions = this.#sessions.end(beforeId, isOwn ? before : undefined);
    if (hadLoaded && !isOwn) emit(this.#config, { type: 'login-changed', loggedIn: login !== undefined });
  }

  /** A machine's login is always the same client's. A token that names another account never continues a login. */
  #continues(stored: Entry, login: Entry, continuesId: string | undefined): boolean {
    const subject = subjectOf(login);
    if (!stored.login_id || (subject && this.#subject && subject !== this.#subject)) return false;
    return !this.#config.grant.needsUser || stored.login_id === continuesId;
  }

  /** Only the request that starts an early refresh waits for it. The others go on with the token that they have. */
  #refreshEarly(): Promise<void> | undefined {
    const login = this.#login;
    if (!login || isExpired(login) || !this.#refreshDue.isOver) return undefined;
    const lifeLeftMs = (login.expires_at ?? Infinity) * 1000 - Date.now();
    this.#refreshDue = new Countdown(Math.min(EARLY_RETRY_MS, lifeLeftMs));
    if (this.#renewal || !isRenewable(this.#config, login)) return undefined;
    return this.#startRenewal(login, { isEarly: true }).waitBriefly();
  }

  #startRenewal(stale: Entry, reason: { isEarly: boolean; maxRejections?: number }): Renewal {
    const renewal = new Renewal({
      ...reason,
      stale,
      config: this.#config,
      storedLogin: this.storedLogin,
      backoff: this.#backoff,
      signal: this.closing,
      onEnded: (error) => {
        this.#endReason = error;
      },
    });
    const forget = (): void => {
      if (this.#renewal === renewal) this.#renewal = undefined;
    };
    void renewal.started.then((wasSent) => wasSent || forget());
    void renewal.done.then(forget, forget);
    this.#renewal = renewal;
    return renewal;
  }
}
