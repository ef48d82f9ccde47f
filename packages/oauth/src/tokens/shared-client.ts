import type { ProviderConfig } from '../config/provider-config.ts';
import type { Discovery } from '../protocol/discovery.ts';
import { covers, parseScope, union } from '../protocol/fields.ts';
import { isLive, type Registration, register, wasNotRegistered } from '../protocol/registration.ts';
import { applyChanges, ENTRY_VERSION, type Entry, isWithin, parseEntry } from '../store/entry.ts';
import { hash, reservedKey } from '../store/keys.ts';
import type { StoreLock } from '../store/token-store.ts';
import type { GuardedStore } from './guarded-store.ts';

/** Most second tries only follow a closed tab, and each replacement leaves one more client at the server. */
const REPLACE_EVERY_MS = 600_000;

/** What a shared client is wanted for. */
interface ClientRequest {
  found: Discovery;
  redirectUri: string;
  /** A client that the server may have forgotten. If it is the shared one, it is replaced, unless it just was. */
  avoidClientId: string | undefined;
  signal: AbortSignal;
}

/**
 * Returns the client that all users of a store share at an issuer and redirect URI. The first to ask registers it.
 * Replacing it ends no login, since each keeps a copy of the client that it was made with.
 */
export async function sharedClient(
  config: ProviderConfig,
  store: GuardedStore,
  { found, redirectUri, avoidClientId, signal }: ClientRequest,
): Promise<Registration> {
  const { issuer, token_endpoint } = found.server;
  const client_metadata_hash = config.clientMetadata && (await hash(JSON.stringify(config.clientMetadata), 8));
  const key = await clientKey({ issuer, token_endpoint, redirect_uri: redirectUri, client_metadata_hash });
  const read = async (): Promise<Entry> => parseEntry((await store.read(key)) ?? {});
  const isUsable = (client: Entry): boolean => isLive(client) && client.redirect_uri === redirectUri;
  const fits = (client: Entry): boolean => isUsable(client) && covers(client.client_scope, found.scopes);
  const isDoubted = (client: Entry): boolean =>
    client.client_id === avoidClientId && !isWithin(REPLACE_EVERY_MS, client.replaced_at);
  const canServe = (client: Entry): boolean => fits(client) && !isDoubted(client);

  const known = await read();
  if (canServe(known)) return known;
  const registerOnce = async (lock: StoreLock): Promise<Registration> => {
    const current = await read();
    if (canServe(current)) return current;
    // A client that replaces another serves that one's scopes too, or two kinds of user would take turns to register.
    const scopes = union(parseScope(current.client_scope), found.scopes);
    const client = { ...(await register(config, { ...found, scopes }, redirectUri, signal)), client_metadata_hash };
    const replaced_at = fits(current) ? Date.now() / 1000 : undefined;
    await store.write(key, applyChanges({}, { version: ENTRY_VERSION, issuer, replaced_at, ...client }), { lock });
    return client;
  };
  try {
    return await store.withLock(key, registerOnce, signal);
  } catch (error) {
    // Servers limit registrations. The old client is most likely still good, and few hold it to its registered scopes.
    if (wasNotRegistered(error) && isUsable(known)) return known;
    throw error;
  }
}

/** Drops the shared client if it is this login's, which the server no longer knows. It never rejects. */
export async function forgetSharedClient(store: GuardedStore, login: Entry, signal: AbortSignal): Promise<void> {
  const key = await clientKey(login);
  const isSame = async (): Promise<boolean> => (await store.read(key))?.client_id === login.client_id;
  try {
    if (!(await isSame())) return;
    await store.withLock(key, async (lock) => (await isSame()) && store.delete(key, { lock }), signal);
  } catch {
    // The next rejected refresh tries again.
  }
}

/** The token endpoint is part of the key, so metadata that only claims an issuer does not get that issuer's secret. */
function clientKey({ issuer, token_endpoint, redirect_uri, client_metadata_hash }: Entry): Promise<string> {
  const metadata = client_metadata_hash ? [client_metadata_hash] : [];
  return reservedKey('client', issuer, token_endpoint, redirect_uri, ...metadata);
}
