import { abortable, sleep } from '@hopwise/core/internal';
import { trySignal } from '@hopwise/core/internal/node';
import { McpClient, type TokenStore } from '@hopwise/mcp-client';
import { defaultStorePath, fileStore } from '@hopwise/oauth/node';
import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';
import type { Target } from '../server/find-server.ts';

export const LOGIN_TOOL_NAME = 'hopwise_login';
/** Some editors, such as Codex, list tools only at their start. */
const RESTART_HINT = "If the server's tools do not appear after the login, the user must restart the editor.";
/** As long as a login waits for its user by default. */
const LINK_LIFETIME_MS = 600_000;
const POLL_MS = 1000;

/** A login's link, as the proxies of one machine share it. It works only while the process that listens for it lives. */
type LoginLink = { url: string; userCode?: string; pid: number; expiresAt: number };

interface MissingLoginInit {
  server: Target;
  /** Called when a login is found to be missing, and when one appears. */
  onChange: () => void;
  /** Gets the failure of a login whose link has been given out. */
  onError: (error: unknown) => void;
  signal: AbortSignal;
}

export function loginTool(label: string): Tool {
  return {
    name: LOGIN_TOOL_NAME,
    title: `Log in to ${label}`,
    description: `${label} needs a login before its tools can be used. This gives the link that the user must open.`,
    inputSchema: { type: 'object', properties: {} },
  };
}

/** Knows whether a login is missing. While it is, it answers the login tool, and watches the token store for one. */
export class MissingLogin {
  readonly #init: MissingLoginInit;
  /** Makes and reads the login. The proxy's transport finds it in the token file, as it would another process's. */
  readonly #client: McpClient;
  #isMissing = false;
  #isPolling = false;
  /** The stored login that was last taken for a new one. If the server rejects it, it must not count as new again. */
  #lastSeen: string | undefined;

  constructor(init: MissingLoginInit) {
    this.#init = init;
    this.#client = new McpClient(init.server.options);
  }

  /** Reads the store first, so that a login made a moment ago counts. */
  async isMissing(): Promise<boolean> {
    if (!this.#isMissing) return false;
    // A store that cannot be read has no login to offer, and the next request reports it.
    const status = await this.#client.status().catch(() => undefined);
    const login = status?.loggedIn ? JSON.stringify(status) : undefined;
    if (login && login !== this.#lastSeen) this.#set(false);
    this.#lastSeen = login;
    return this.#isMissing;
  }

  recordMissing(): void {
    this.#set(true);
    // It rejects only when the proxy closes.
    if (!this.#isPolling) this.#poll().catch(() => {});
  }

  async callTool(signal: AbortSignal): Promise<CallToolResult> {
    const { label } = this.#init.server;
    // The editor may still have the old list.
    if (!(await this.isMissing())) return textResult(`${label} needs no login now. ${RESTART_HINT}`);

    const { url, userCode } = await this.#findOrStartLogin(signal);
    const how = userCode ? `and enter or confirm the code ${userCode}` : 'in a browser on this machine';
    return textResult(`To log in to ${label}, the user must open this link ${how}:\n\n${url}\n\n${RESTART_HINT}`);
  }

  close(): Promise<void> {
    return this.#client.close();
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

  /** Returns the link of the login that any proxy on this token store has in progress, or else starts one. */
  async #findOrStartLogin(signal: AbortSignal): Promise<LoginLink> {
    const links = fileStore(`${this.#init.server.options.oauth?.tokenStorePath ?? defaultStorePath()}.links`);
    const { serverName, url } = await this.#client.status();
    const key = `${serverName} ${url}`;

    const lock = await links.lock(key, { signal });
    const link = liveLink(links, key)
      .then((shared) => shared ?? this.#startLogin(links, key))
      .finally(() => lock.release());
    // The signal ends only the wait. The login goes on, since another window may have its link.
    return abortable(link, signal);
  }

  /** Resolves once the link is shared. @throws What the login throws before it has a link. */
  #startLogin(links: TokenStore, key: string): Promise<LoginLink> {
    const { onError, signal } = this.#init;
    return new Promise((resolve, reject) => {
      let sharing: Promise<void> | undefined;
      // It runs again if the login has to start over with other scopes.
      const openUrl = (url: string, { userCode }: { userCode?: string }): void => {
        const link: LoginLink = { url, userCode, pid: process.pid, expiresAt: Date.now() + LINK_LIFETIME_MS };
        // If it cannot be shared, it still works for this window.
        sharing = links.write(key, link).catch(() => {});
        void sharing.then(() => resolve(link));
      };
      const onFailure = (error: unknown): void => {
        if (!sharing) reject(error);
        else if (!signal.aborted) onError(error);
      };
      const login = this.#client.login({ openUrl }).finally(() => sharing?.then(() => withdraw(links, key)));
      login.then(() => this.#set(false), onFailure);
    });
  }
}

async function liveLink(links: TokenStore, key: string): Promise<LoginLink | undefined> {
  const link = (await links.read(key)) as LoginLink | undefined;
  return link && link.expiresAt > Date.now() && trySignal(link.pid, 0) ? link : undefined;
}

/** It takes no lock: while this process is alive, no other replaces its link before that has expired. */
async function withdraw(links: TokenStore, key: string): Promise<void> {
  try {
    if ((await links.read(key))?.pid === process.pid) await links.delete(key);
  } catch {
    // The link expires by itself.
  }
}

function textResult(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] };
}
