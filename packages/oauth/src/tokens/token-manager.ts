import { findHopwiseError, HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import type { LoginEnded } from '../config/grant-flow.ts';
import { emit, type ProviderConfig } from '../config/provider-config.ts';
import { isRenewable, isUsable } from '../config/usable.ts';
import { refresh } from '../grants/refresh.ts';
import { revoke } from '../grants/revoke.ts';
import { withTimeout } from '../protocol/timeout.ts';
import { BLANK_ENTRY, canRefresh, type Entry, isExpired, isSameToken, refreshTime } from '../store/entry.ts';
import { Backoff } from './backoff.ts';
import { forgetSharedClient } from './shared-client.ts';
import { type LockedEntry, StoredLogin } from './stored-login.ts';

/** How long a request waits for a refresh while the old token is still good. */
const GRACE_MS = 500;
/** How long the old token is then used before an early refresh is tried again. */
const EARLY_RETRY_MS = 5000;

/** What a logout did. */
export interface LogoutResult {
  /** Whether the store had a login to remove. */
  wasLoggedIn: boolean;
  /** Whether the authorization server confirmed that it has revoked the login. */
  revoked: boolean;
}

/** How a renewal ended. */
export interface Renewal {
  /** Whether this provider got a new token. If not, `login` is another process's, the same as before, or gone. */
  wasIssued: boolean;
  login: Entry | undefined;
}

/** Holds one login in memory, keeps it fresh, and keeps it in step with the store. */
export class TokenManager {
  readonly storedLogin: StoredLogin;
  readonly #backoff: Backoff;
  readonly #config: ProviderConfig;
  readonly #closing = new AbortController();
  #login: Entry | undefined;
  #ended: HopwiseError | undefined;
  #refreshAt = 0;
  #loading?: Promise<Entry | undefined>;
  #renewal?: { stale: Entry; done: Promise<Renewal> };

  constructor(config: ProviderConfig) {
    this.#config = config;
    this.storedLogin = new StoredLogin(config, this.closing);
    this.#backoff = new Backoff(config.url);
  }

  /** Aborted by `close()`. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  /** The login, if it can be used with no more ado. This is all that a warm request costs. */
  get ready(): Entry | undefined {
    return Date.now() < this.#refreshAt ? this.#login : undefined;
  }

  /** Why the last login ended, until there is a new one. */
  get endReason(): HopwiseError | undefined {
    return this.#ended;
  }

  /** The login in memory, however old. */
  get latest(): Entry | undefined {
    return this.#login;
  }

  /** Notes that the server took a token, or that the user asked for a login. Either ends a run of rejections. */
  resetRejections(): void {
    this.#backoff.reset();
  }

  /** Counts a login that is to replace a rejected token. @throws `TOKEN_REJECTED`, as {@link Backoff.check} does. */
  countRejection(maxRejections: number): void {
    this.#backoff.check(maxRejections);
    this.#backoff.noteReplacement();
  }

  /** Gives the login to use now, if there is one, refreshed if it is near expiry. */
  async current(): Promise<Entry | undefined> {
    const login = this.#login ?? (await this.load());
    if (!login || this.ready) return login;
    if (!isExpired(login)) {
      this.#refreshAt = Math.min(Date.now() + EARLY_RETRY_MS, (login.expires_at ?? Infinity) * 1000);
      // Neither a slow refresh nor a failed one matters to a request whose token is still good.
      await withTimeout({ ms: GRACE_MS, onTimeout: () => 'slow' }, () => this.renew(login)).catch(() => {});
    }
    if (isSameToken(this.#login, login) && isExpired(login)) await this.renew(login);
    return this.#login;
  }

  /** Reads the store, once for all concurrent callers, and so picks up a login, refresh or logout made elsewhere. */
  load(): Promise<Entry | undefined> {
    this.#loading ??= this.#load().finally(() => {
      this.#loading = undefined;
    });
    return this.#loading;
  }

  /**
   * Replaces `stale`, once for all concurrent callers. Pass `maxRejections` when the server has refused it: see
   * {@link Backoff.check}.
   */
  async renew(stale: Entry, maxRejections?: number): Promise<Renewal> {
    while (isSameToken(this.#login, stale)) {
      this.#renewal ??= {
        stale,
        done: this.#renew(stale, maxRejections)
          .then((wasIssued) => ({ wasIssued, login: this.#login }))
          .finally(() => {
            this.#renewal = undefined;
          }),
      };
      if (isSameToken(this.#renewal.stale, stale)) return this.#renewal.done;
      await this.#renewal.done.catch(() => {});
    }
    return { wasIssued: false, login: this.#login };
  }

  /** Replaces the login with what `obtain` gives. The lock comes first, so that no code is spent if it cannot be had. */
  async establish(obtain: () => Entry | Promise<Entry>): Promise<void> {
    await this.storedLogin.locked(async (locked) => {
      const saved = await locked.write({ ...BLANK_ENTRY, ...(await obtain()) });
      this.#adopt(saved);
      emit(this.#config, { type: 'login', canRefresh: canRefresh(saved) });
    });
  }

  /** Stops later logins from using this one's registered client. It never rejects. */
  async forgetClient(login: Entry): Promise<void> {
    await forgetSharedClient(this.storedLogin.store, login, this.closing);
    const forget = async ({ entry, ...locked }: LockedEntry): Promise<unknown> =>
      entry?.redirect_uri && entry.client_id === login.client_id && locked.write({ redirect_uri: undefined });
    await this.storedLogin.locked(forget).catch(() => {});
  }

  logout(): Promise<LogoutResult> {
    return this.storedLogin.locked(async (locked) => {
      const { entry } = locked;
      if (entry) await locked.delete();
      this.#adopt(undefined);
      this.#ended = undefined;
      if (!entry?.access_token && !entry?.refresh_token) return { wasLoggedIn: false, revoked: false };
      emit(this.#config, { type: 'logout' });
      return { wasLoggedIn: true, revoked: await revoke(this.#config, entry) };
    });
  }

  close(): Promise<void> {
    this.#closing.abort(new HopwiseError('CLOSED', 'This OAuth provider is closed. Make a new one.'));
    return this.storedLogin.close();
  }

  async #load(): Promise<Entry | undefined> {
    const entry = await this.storedLogin.read();
    if (!entry || entry.server_url || !isUsable(this.#config, entry)) return this.#adopt(entry);
    // Another tool wrote it. Bind it before its first use, so that no other server with this name gets it.
    const bind = async ({ entry: now, ...locked }: LockedEntry): Promise<Entry | undefined> =>
      this.#adopt(now && !now.server_url ? await locked.write({}) : now);
    return this.storedLogin.locked(bind).catch((error: HopwiseError) => {
      this.closing.throwIfAborted();
      emit(this.#config, { type: 'save-failed', error });
      return this.#adopt(entry);
    });
  }

  #adopt(entry: Entry | undefined): Entry | undefined {
    const login = entry && isUsable(this.#config, entry) ? entry : undefined;
    if (!login || !this.#login || !isSameToken(login, this.#login)) {
      this.#refreshAt = login ? refreshTime(login) : 0;
      if (login) this.#ended = undefined;
    }
    this.#login = login;
    return login;
  }

  async #renew(stale: Entry, maxRejections: number | undefined): Promise<boolean> {
    const needsRefresh = (login: Entry | undefined): login is Entry =>
      login !== undefined && isRenewable(this.#config, login) && (isSameToken(login, stale) || isExpired(login));
    try {
      // Most processes that share a login find here that another has done the work, and never queue for the lock.
      if (!needsRefresh(await this.load())) return false;
      if (maxRejections) this.#backoff.check(maxRejections);
      return await this.storedLogin.locked(async (locked) => {
        const login = this.#adopt(locked.entry);
        if (!needsRefresh(login)) return false;
        const result = await refresh(this.#config, login);
        if (result.outcome === 'ended') {
          await this.#end(locked, login, result, maxRejections !== undefined);
          return false;
        }
        // Requests get the new token only once it is saved.
        if (result.changes) this.#adopt(await locked.writeOrRetry(result.changes));
        if (result.outcome === 'failed') throw result.error;
        if (maxRejections) this.#backoff.noteReplacement();
        emit(this.#config, { type: 'refresh' });
        return true;
      });
    } catch (thrown) {
      const error = asRefreshError(this.#config, thrown);
      const ours = findHopwiseError(error);
      if (ours && ours.code !== 'CLOSED') emit(this.#config, { type: 'refresh-failed', error: ours });
      throw error;
    }
  }

  /** Retires a login whose refresh was refused. The rest of its entry stays, for the next login to build on. */
  async #end(locked: LockedEntry, login: Entry, result: LoginEnded, wasRefused: boolean): Promise<void> {
    // A tool that takes no lock may have rotated the token meanwhile, and its login is alive.
    const stored = await locked.read();
    if (stored?.refresh_token !== login.refresh_token || !isSameToken(stored, login)) {
      this.#adopt(stored);
      return;
    }
    // An access token that is still good serves until the server refuses it.
    const changes = {
      refresh_token: undefined,
      ...((wasRefused || isExpired(login) || login.grant_type) && { access_token: undefined }),
      ...(result.isClientGone && { redirect_uri: undefined }),
    };
    this.#adopt(await locked.write(changes).catch(() => undefined));
    if (result.isClientGone) await forgetSharedClient(this.storedLogin.store, login, this.closing);
    if (login.grant_type) throw result.error;
    this.#ended = result.error;
    emit(this.#config, { type: 'refresh-failed', error: result.error });
  }
}

/** To a caller, a store that is down during a refresh is one more outage that the login survives. */
function asRefreshError({ url }: ProviderConfig, error: unknown): unknown {
  const cause = findHopwiseError(error, 'STORE_UNAVAILABLE');
  if (!cause) return error;
  const message = `The login for ${displayUrl(url)} is kept, but cannot be refreshed now. ${cause.message}`;
  return new HopwiseError('AUTH_UNAVAILABLE', message, { cause });
}
