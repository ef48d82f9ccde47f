import { isHopwiseError } from '@hopwise/core';
import type { ProviderConfig } from '../config/provider-config.ts';
import type { Discovery } from '../protocol/discovery.ts';
import { covers, parseScope, union } from '../protocol/fields.ts';
import { type Registration, register, registrableScopes } from '../protocol/registration.ts';
import { applyChanges, ENTRY_VERSION, type Entry, parseEntry } from '../store/entry.ts';
import { hash, reservedKey } from '../store/keys.ts';
import type { StoreLock } from '../store/token-store.ts';
import type { GuardedStore } from './guarded-store.ts';

/** What a shared client is wanted for. */
export interface ClientRequest {
  found: Discovery;
  redirectUri: string;
  /** A client that the server may have forgotten. If it is the shared one, it is replaced, where the server allows. */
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
  const fits = ({ client_id, redirect_uri, client_scope, client_secret_expires_at }: Entry): boolean =>
    Boolean(client_id && redirect_uri === redirectUri) &&
    (client_secret_expires_at || Infinity) * 1000 > Date.now() &&
    covers(client_scope, registrableScopes(found.server, found.scopes));
  const canServe = (client: Entry): boolean => fits(client) && client.client_id !== avoidClientId;

  const known = await read();
  if (canServe(known)) return known;
  const registerOnce = async (lock: StoreLock): Promise<Registration> => {
    const current = await read();
    if (canServe(current)) return current;
    // A client that replaces another serves that one's scopes too, or two kinds of user would take turns to register.
    const scopes = union(parseScope(current.client_scope), found.scopes);
    const client = { ...(await register(config, { ...found, scopes }, redirectUri, signal)), client_metadata_hash };
    await store.write(key, applyChanges({}, { version: ENTRY_VERSION, issuer, ...client }), { lock });
    return client;
  };
  try {
    return await store.withLock(key, registerOnce, signal);
  } catch (error) {
    // Servers limit registrations, and most second tries only follow a closed tab. The old client is then still good.
    const wasNotRegistered = isHopwiseError(error, 'LOGIN_FAILED') || isHopwiseError(error, 'AUTH_UNAVAILABLE');
    if (wasNotRegistered && fits(known)) return known;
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
