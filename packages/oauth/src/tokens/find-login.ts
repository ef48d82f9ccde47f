import type { ProviderConfig } from '../config/provider-config.ts';
import { type Entry, parseEntry, parseWithLineage } from '../store/entry.ts';
import { reservedKey, serverId, shownUrl } from '../store/keys.ts';
import type { StoreEntry } from '../store/token-store.ts';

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
  read: (key: string) => Promise<StoreEntry | undefined>,
  { grant }: ProviderConfig,
  { name, id }: Identity,
  lastKey: string = name,
): Promise<Snapshot> {
  if (lastKey !== name) {
    const stored = await read(lastKey);
    if (stored) return toSnapshot(lastKey, stored);
  }

  const underName = await read(name);
  const entry = parseEntry(underName ?? {});
  const isOurs = (await isBoundTo(entry, id)) && grant.owns(entry);
  if (isOurs) return toSnapshot(name, underName);

  const otherKey = await reservedKey('login', name, id, ...grant.keyParts);
  // If that was the last key, it has just been found empty.
  const underOtherKey = lastKey === name ? await read(otherKey) : undefined;
  if (underOtherKey) return toSnapshot(otherKey, underOtherKey);

  // An entry that names no server is another tool's, and a user's login takes it over.
  const canTakeOver = !entry.server_url && grant.needsUser;
  if (!underName || canTakeOver) return toSnapshot(name, underName);
  return toSnapshot(otherKey, undefined);
}

async function isBoundTo({ server_url = '' }: Entry, id: string): Promise<boolean> {
  return URL.canParse(server_url) && (await serverId(server_url)) === id;
}
