import { isHopwiseError } from '@hopwise/core';
import { assertIsStore } from './config/check-options.ts';
import { parseScope } from './protocol/fields.ts';
import { canRefresh, type Entry, isExpired, parseWithLineage } from './store/entry.ts';
import { isLoginKey, shownUrl } from './store/keys.ts';
import type { StoreEntry, TokenStore } from './store/token-store.ts';

/** What is known of a login without asking any server. It holds no token. */
export interface LoginStatus {
  serverName: string;
  /** The server, with a hash in place of any query. Absent for another tool's entry that has not been used yet. */
  url: string | undefined;
  /** Whether there is an unexpired access token, or a way to get one with no person. False once a refresh is refused. */
  loggedIn: boolean;
  /** Changes when a person logs in anew. A refresh, a step-up and a machine's next token keep it. */
  loginId: string | undefined;
  issuer: string | undefined;
  scopes: string[];
  /** When the access token expires, if the server said. */
  expiresAt: Date | undefined;
  canRefresh: boolean;
}

export function toStatus(serverName: string, url: string | undefined, entry: Entry = {}): LoginStatus {
  const { access_token, expires_at, issuer, scope } = entry;
  const expiresAt = new Date((expires_at ?? Number.NaN) * 1000);
  const isRefused = entry.refused_at !== undefined;
  return {
    serverName,
    url,
    loggedIn: !isRefused && (canRefresh(entry) || !isExpired(entry)),
    loginId: entry.login_id,
    issuer,
    scopes: parseScope(scope),
    expiresAt: access_token && !Number.isNaN(expiresAt.getTime()) ? expiresAt : undefined,
    canRefresh: !isRefused && canRefresh(entry),
  };
}

/**
 * Returns the status of every login in a store. One entry that is damaged shows as not logged in.
 * @throws `STORE_UNREADABLE` or `STORE_UNAVAILABLE`, from the store.
 */
export async function listLogins(store: TokenStore): Promise<LoginStatus[]> {
  assertIsStore(store);
  const logins: LoginStatus[] = [];
  for (const [key, stored] of await (store.readAll?.() ?? readEachLogin(store))) {
    if (!isLoginKey(key)) continue;
    const entry = await parseWithLineage(stored instanceof Error ? {} : stored);
    const { server_name = key, server_url = '' } = entry;
    // A person or another tool may have written the URL, query and all.
    const url = URL.canParse(server_url) ? await shownUrl(new URL(server_url)) : undefined;
    logins.push(toStatus(server_name, url, entry));
  }
  return logins;
}

/** For a store with no `readAll`. A damaged entry is returned as an empty one. */
async function readEachLogin(store: TokenStore): Promise<Map<string, StoreEntry>> {
  const entries = new Map<string, StoreEntry>();
  for (const key of (await store.list()).filter(isLoginKey)) {
    const stored = await store.read(key).catch((error: unknown) => {
      if (isHopwiseError(error, 'STORE_UNREADABLE')) return {};
      throw error;
    });
    if (stored) entries.set(key, stored);
  }
  return entries;
}
