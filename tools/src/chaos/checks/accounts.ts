import type { Received } from '@hopwise/testkit/http';
import type { Report } from '../report.ts';
import type { Login } from './logins.ts';

/** How long a process may take to notice what another has done to a login. */
export const NOTICE_MS = 5000;

/** Checks that an account is not used after its logout, and that the next account does not inherit its sessions. */
export class Accounts {
  readonly #report: Report;
  /** The accounts that may have been logged in under each name. */
  readonly #tried = new Map<Login, string[]>();
  readonly #neverExpiring = new Set<string>();
  readonly #endedAt = new Map<string, number>();
  readonly #loggedOutUntil = new Map<Login, number>();
  readonly #sessionOwners = new Map<string, string>();

  constructor(report: Report) {
    this.#report = report;
  }

  /** Has the MCP server take this account's tokens from now on, so that only the client can stop their use. */
  neverExpire(account: string): void {
    this.#neverExpiring.add(account);
  }

  neverExpires(account: string): boolean {
    return this.#neverExpiring.has(account);
  }

  /** Tells whether a call that began at this time may rightly be told to log in. */
  wasLoggedOut(login: Login, at: number): boolean {
    return at <= (this.#loggedOutUntil.get(login) ?? 0) + NOTICE_MS;
  }

  beginLogout(login: Login): void {
    this.#loggedOutUntil.set(login, Infinity);
  }

  /** `logout()` has resolved. */
  loggedOut(login: Login): void {
    this.#endAllBut(login, undefined);
  }

  /** Gives an account for one try at a login. A try that fails may still have saved its account. */
  beginLogin(login: Login): string {
    const tried = this.#triedFor(login);
    tried.push(`${login.name}/${tried.length}`);
    return tried.at(-1)!;
  }

  /** `completeLogin()` has resolved. */
  loggedIn(login: Login, account: string): void {
    this.#endAllBut(login, account);
    login.account = account;
    if (this.#loggedOutUntil.get(login) === Infinity) this.#loggedOutUntil.set(login, Date.now());
  }

  /** Checks a request that has a token of `account`, whether or not the server still takes that token. */
  checkRequest(account: string, { method, headers }: Received): void {
    const sessionId = headers['mcp-session-id']?.toString();
    if (sessionId) {
      const owner = this.#sessionOwners.get(sessionId) ?? account;
      this.#sessionOwners.set(sessionId, owner);
      if (owner !== account) this.#report.fail('account', `${account} used a session of ${owner}`);
    }

    const endedAt = this.#endedAt.get(account);
    if (endedAt === undefined) return;
    const sentAt = Number(headers['x-sent-at']);
    // A process can learn of a logout only from the store, and a store that is down must not fail its calls.
    const knowableAt = Math.max(endedAt, Number(headers['x-store-failed-at']));
    if (sentAt <= knowableAt + NOTICE_MS) return;
    this.#report.fail('account', `a ${method} went out as ${account}, ${sentAt - endedAt} ms after its logout`);
  }

  #triedFor(login: Login): string[] {
    const tried = this.#tried.get(login) ?? [login.account];
    this.#tried.set(login, tried);
    return tried;
  }

  #endAllBut(login: Login, current: string | undefined): void {
    for (const account of this.#triedFor(login)) {
      if (account !== current && !this.#endedAt.has(account)) this.#endedAt.set(account, Date.now());
    }
  }
}
