import type { ProviderConfig } from '../config/provider-config.ts';
import type { Discovery } from '../protocol/discovery.ts';
import { type Registration, register, reusable } from '../protocol/registration.ts';
import { parseScope, union } from '../protocol/scope.ts';
import { applyChanges, ENTRY_VERSION, type Entry, parseEntry } from '../store/entry.ts';
import { reservedKey } from '../store/keys.ts';
import type { StoreLock } from '../store/token-store.ts';
import type { GuardedStore } from './guarded-store.ts';

/** Gives the one client that all users of a store share at an issuer and redirect URI. The first to ask registers it. */
export async function sharedClient(
  config: ProviderConfig,
  store: GuardedStore,
  found: Discovery,
  redirectUri: string,
  signal: AbortSignal,
): Promise<Registration> {
  const { issuer, token_endpoint } = found.server;
  const key = await clientKey({ issuer, token_endpoint, redirect_uri: redirectUri });
  const read = async (): Promise<Entry> => parseEntry((await store.read(key)) ?? {});
  const registerOnce = async (lock: StoreLock): Promise<Registration> => {
    const known = await read();
    const ready = reusable(known, found, redirectUri);
    if (ready) return ready;
    // A client that replaces another serves that one's scopes too, or two kinds of user would take turns to register.
    const scopes = union(parseScope(known.client_scope), found.scopes);
    const client = await register(config, { ...found, scopes }, redirectUri, signal);
    await store.write(key, applyChanges({}, { version: ENTRY_VERSION, issuer, ...client }), { lock });
    return client;
  };
  return reusable(await read(), found, redirectUri) ?? store.withLock(key, registerOnce, signal);
}

/** Drops the shared client if it is this login's, which the server no longer knows. It never rejects. */
export async function forgetSharedClient(store: GuardedStore, login: Entry, signal: AbortSignal): Promise<void> {
  const key = await clientKey(login);
  const isSame = async (): Promise<boolean> => (await store.read(key))?.client_id === login.client_id;
  try {
    if (await isSame())
      await store.withLock(key, async (lock) => (await isSame()) && store.delete(key, { lock }), signal);
  } catch {
    // The next refusal tries again.
  }
}

/** The token endpoint is part of the key, so metadata that only claims an issuer does not get that issuer's secret. */
function clientKey({ issuer, token_endpoint, redirect_uri }: Entry): Promise<string> {
  return reservedKey('client', issuer, token_endpoint, redirect_uri);
}
