import { sleep } from '@hopwise/core/internal';
import type { LoginStatus } from '@hopwise/mcp-client';

const POLL_MS = 1000;

export interface LoginWatchInit {
  readStatus: () => Promise<LoginStatus>;
  /** Called when a login is found to be missing, and when one appears. */
  onChange: () => void;
  signal: AbortSignal;
}

/** Knows whether a login is missing, and while it is, watches the token store for one. It sends no request. */
export class LoginWatch {
  readonly #init: LoginWatchInit;
  #isMissing = false;
  #isPolling = false;
  /** The stored login that was last taken for a new one. If the server rejects it, it must not count as new again. */
  #lastSeen: string | undefined;

  constructor(init: LoginWatchInit) {
    this.#init = init;
  }

  /** Reads the store first, so that a login made a moment ago counts. */
  async isMissing(): Promise<boolean> {
    if (!this.#isMissing) return false;
    // A store that cannot be read has no login to offer, and the next request reports it.
    const status = await this.#init.readStatus().catch(() => undefined);
    const login = status?.loggedIn ? JSON.stringify(status) : undefined;
    if (login && login !== this.#lastSeen) this.recordLogin();
    this.#lastSeen = login;
    return this.#isMissing;
  }

  recordMissing(): void {
    this.#set(true);
    // It rejects only when the proxy closes.
    if (!this.#isPolling) this.#poll().catch(() => {});
  }

  recordLogin(): void {
    this.#set(false);
  }

  #set(isMissing: boolean): void {
    if (isMissing === this.#isMissing) return;
    this.#isMissing = isMissing;
    this.#init.onChange();
  }

  async #poll(): Promise<void> {
    this.#isPolling = true;
    while (this.#isMissing) {
      await sleep(POLL_MS, this.#init.signal);
      await this.isMissing();
    }
    this.#isPolling = false;
  }
}
