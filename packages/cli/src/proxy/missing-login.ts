import { abortable, sleep } from '@hopwise/core/internal';
import type { ClientOAuthOptions, LoginStatus, McpClient, TokenStore } from '@hopwise/mcp-client';
import { defaultStorePath, fileStore } from '@hopwise/oauth/node';

/** As long as a login waits for its user by default. */
const LINK_LIFETIME_MS = 600_000;

/** What the user needs for a login that is in progress. */
export interface LoginLink {
  url: string;
  /** For the device grant. */
  userCode?: string;
}

/** A link as the proxies of one machine share it. It works only while the process that listens for it is alive. */
type SharedLink = { url: string; userCode?: string; pid: number; expiresAt: number };

export interface LoginLinkRequest {
  client: McpClient;
  oauth: ClientOAuthOptions;
  /** Gets a login that this process has started, and whose link it has given out. */
  onStart: (login: Promise<void>) => void;
  /** Ends the wait for the link. The login goes on, since another window may have its link. */
  signal: AbortSignal;
}

/** Returns the link of the login that any proxy on this token store has in progress, or else starts one. */
export async function findOrStartLogin({ client, oauth, onStart, signal }: LoginLinkRequest): Promise<LoginLink> {
  const links = fileStore(`${oauth.tokenStorePath ?? defaultStorePath()}.links`);
  const { serverName, url } = await client.status();
  const key = `${serverName} ${url}`;

  const lock = await links.lock(key, { signal });
  async function underLock(): Promise<LoginLink> {
    const shared = (await links.read(key)) as SharedLink | undefined;
    if (shared && shared.expiresAt > Date.now() && hasProcess(shared.pid)) return shared;
    const { link, login } = await startLogin(client, links, key);
    onStart(login);
    return link;
  }
  return abortable(
    underLock().finally(() => lock.release()),
    signal,
  );
}

/** Resolves once the link is shared. @throws What the login throws before it has a link. */
function startLogin(
  client: McpClient,
  links: TokenStore,
  key: string,
): Promise<{ link: LoginLink; login: Promise<void> }> {
  return new Promise((resolve, reject) => {
    let sharing: Promise<void> | undefined;
    // It runs again if the login has to start over with other scopes.
    const openUrl = (url: string, { userCode }: { userCode?: string }): void => {
      const link: SharedLink = { url, userCode, pid: process.pid, expiresAt: Date.now() + LINK_LIFETIME_MS };
      // If it cannot be shared, it still works for this window.
      sharing = links.write(key, link).catch(() => {});
      void sharing.then(() => resolve({ link, login }));
    };
    const login = client.login({ openUrl }).finally(() => sharing?.then(() => withdraw(links, key)));
    login.catch(reject);
  });
}

/** It takes no lock: while this process is alive, no other replaces its link before that has expired. */
async function withdraw(links: TokenStore, key: string): Promise<void> {
  try {
    if ((await links.read(key))?.pid === process.pid) await links.delete(key);
  } catch {
    // The link expires by itself.
  }
}

function hasProcess(pid: number): boolean {
  try {
    // Signal 0 only checks that the process exists.
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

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
