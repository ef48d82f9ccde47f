import { HopwiseError } from '@hopwise/core';
import { emit, isTooNew, isUsable, type ProviderConfig } from '../config/provider-config.ts';
import { type Entry, isOlderGeneration, isSameToken, refreshTime, subjectOf } from '../store/entry.ts';
import { Countdown } from './countdown.ts';
import type { Snapshot } from './find-login.ts';
import { LoginSessions } from './login-sessions.ts';

/**
 * The newest state of a login that this provider has seen or made. It does no I/O with the store: `StoredLogin` hands
 * it each entry that is read or written, and all others read from it.
 */
export class LoginState {
  snapshot?: Snapshot;
  /** The entry, if these options may use its login. Its token may have expired. */
  login?: Entry;
  /** The account that the login's last token named. It outlasts the tokens of a login that has ended. */
  subject?: string;
  /** Resolves once the server has been asked to end the sessions of the last login that was replaced. */
  endingSessions?: Promise<void>;
  /** Why the server ended the last login, until there is a new one. */
  endReason: HopwiseError | undefined;
  /** When the token in hand is due for an early refresh. */
  refreshDue: Countdown = new Countdown(0);
  readonly sessions: LoginSessions;
  readonly #config: ProviderConfig;
  /** Reads and changes are numbered as they begin, so that a slow read never replaces a later one. */
  #lastNumber = 0;
  #snapshotNumber = 0;
  /** The login that this provider last logged out or replaced, which a rollback of the store must not bring back. */
  #removedLoginId?: string;

  constructor(config: ProviderConfig) {
    this.#config = config;
    this.sessions = new LoginSessions(config);
  }

  /** The stored entry, which may hold no usable login. */
  get entry(): Entry | undefined {
    return this.snapshot?.entry;
  }

  /** A login that the server has ended keeps its id until the next one. */
  get loginId(): string | undefined {
    return this.entry?.login_id;
  }

  /** Returns the number of a read that begins now. */
  beginRead(): number {
    return ++this.#lastNumber;
  }

  /** Tells whether something that began after this read is known already. */
  isOvertaken(readNumber: number): boolean {
    return readNumber < this.#snapshotNumber;
  }

  /** Tells whether the store has gone back to a state that `ours` replaced. A missing entry is a logout, and stands. */
  isRolledBack({ key, entry }: Snapshot, ours: Snapshot | undefined = this.snapshot): boolean {
    if (!entry || key !== ours?.key) return false;
    const wasRemoved = entry.login_id !== undefined && entry.login_id === this.#removedLoginId;
    // Without a `server_url`, it is not our old entry: someone has pasted the same token again.
    if (wasRemoved && entry.server_url) return true;
    return ours.entry !== undefined && isOlderGeneration(entry, ours.entry);
  }

  /** The one place where the login in memory changes. `isOwn` is true for a change that this provider made. */
  adopt(snapshot: Snapshot, { isOwn, readNumber }: { isOwn: boolean; readNumber?: number }): void {
    const { entry } = snapshot;
    const before = { login: this.login, loginId: this.loginId, wasLoaded: this.snapshot !== undefined };
    const login = entry && !isTooNew(entry) && isUsable(this.#config, entry) ? entry : undefined;
    this.snapshot = snapshot;
    this.#snapshotNumber = readNumber ?? ++this.#lastNumber;
    this.login = login;

    const keepsToken = before.login && isSameToken(login, before.login);
    if (login && !keepsToken) {
      this.refreshDue = new Countdown(refreshTime(login) - Date.now());
      this.subject = subjectOf(login);
      this.endReason = undefined;
    }
    if (this.loginId === before.loginId) return;

    this.endReason = undefined;
    if (this.loginId === this.#removedLoginId) this.#removedLoginId = undefined;
    if (before.loginId) {
      if (isOwn) this.#removedLoginId = before.loginId;
      // A token that another process has logged out is not sent again, not even to end its sessions.
      this.endingSessions = this.sessions.end(before.loginId, isOwn ? before.login : undefined);
    }
    if (before.wasLoaded && !isOwn) emit(this.#config, { type: 'login-changed', loggedIn: login !== undefined });
  }
}
