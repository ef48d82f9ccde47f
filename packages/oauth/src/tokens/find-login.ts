import type { ProviderConfig } from '../config/provider-config.ts';
import { type Entry, parseEntry } from '../store/entry.ts';
import { reservedKey, serverId, shownUrl } from '../store/keys.ts';
import { parseWithLineage } from '../store/lineage.ts';
import type { StoreEntry } from '../store/token-store.ts';
import type { GuardedStore } from './guarded-store.ts';

/** Whose login this is. */
export interface Identity {
  /** The `serverName`, or its default. */
  name: string;
  /** The server, as it is shown and stored. */
  url: string;
  /** The server, as it is compared. */
  id: string;
}

/** A login's key, and what was under it at one moment. */
export interface Snapshot {
  key: string;
  /** As the store has it, with the fields that we do not know. */
  stored: StoreEntry | undefined;
  entry: Entry | undefined;
}

export async function identify({ url, serverName }: ProviderConfig): Promise<Identity> {
  const id = await serverId(url);
  return { name: serverName ?? id, url: await shownUrl(url), id };
}

export async function toSnapshot(key: string, stored: StoreEntry | undefined): Promise<Snapshot> {
  return { key, stored, entry: stored && (await parseWithLineage(stored)) };
}

/**
 * Finds a login in the store. Its key is its name, unless a login to another server, or of another grant or client,
 * had that name first. A login that is still under `lastKey` costs one read.
 */
export async function findLogin(
  store: GuardedStore,
  { grant }: ProviderConfig,
  { name, id }: Identity,
  lastKey: string = name,
): Promise<Snapshot> {
  const underLastKey = await store.read(lastKey);
  if (lastKey !== name && underLastKey) return toSnapshot(lastKey, underLastKey);

  const underName = lastKey === name ? underLastKey : await store.read(name);
  const entry = parseEntry(underName ?? {});
  const { server_url: boundTo } = entry;
  const isSameServer = boundTo && URL.canParse(boundTo) && (await serverId(boundTo)) === id;
  if (isSameServer && grant.owns(entry)) return toSnapshot(name, underName);

  const otherKey = await reservedKey('login', name, id, ...grant.keyParts);
  const underOtherKey = lastKey === name ? await store.read(otherKey) : undefined;
  const isNameFree = !underName || (!boundTo && grant.needsUser);
  return isNameFree && !underOtherKey ? toSnapshot(name, underName) : toSnapshot(otherKey, underOtherKey);
}
