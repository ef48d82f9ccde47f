import { HopwiseError, isHopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import { emit, type ProviderConfig } from '../config/provider-config.ts';
import { applyChanges, ENTRY_VERSION, type Entry, parseEntry } from '../store/entry.ts';
import { reservedKey, serverId, shownUrl } from '../store/keys.ts';
import type { StoreEntry, StoreLock } from '../store/token-store.ts';
import { GuardedStore } from './guarded-store.ts';

/** The right to change a login. In `changes`, `undefined` removes a field. */
export interface LockedEntry {
  /** As read under the lock. */
  entry: Entry | undefined;
  /** Reads it again. */
  read(): Promise<Entry | undefined>;
  /** Saves, or rejects. */
  write(changes: Entry): Promise<Entry>;
  /**
   * Saves what must not be lost. If that fails, it keeps the lock and goes on trying, and the change counts as made.
   * It gives the entry that now counts, which is someone else's if the lock had lapsed.
   */
  writeOrRetry(changes: Entry): Promise<Entry | undefined>;
  delete(): Promise<void>;
}

/** Whose login this is. */
interface Identity {
  /** The `serverName`, or its default. */
  name: string;
  /** The server, as it is shown and stored. */
  url: string;
  /** The server, as it is compared. */
  id: string;
}

interface Place {
  key: string;
  stored: StoreEntry | undefined;
}

interface Hold extends Place {
  lock: StoreLock;
  /** Set while `stored` is newer than the store: why the last save failed. */
  unsaved?: HopwiseError;
}

const FIRST_RETRY_MS = 100;
const MAX_RETRY_MS = 5000;

/** One login's place in a store: which key that is, its lock, and a save that has yet to succeed. */
export class StoredLogin {
  readonly store: GuardedStore;
  readonly #config: ProviderConfig;
  readonly #closing: AbortSignal;
  #identity?: Promise<Identity>;
  /** Operations take turns, so that an old read never lands after a newer write. */
  #queue: Promise<unknown> = Promise.resolve();
  #hold?: Hold;
  #retryMs = FIRST_RETRY_MS;
  #retryTimer?: ReturnType<typeof setTimeout>;

  constructor(config: ProviderConfig, closing: AbortSignal) {
    this.store = new GuardedStore(config);
    this.#config = config;
    this.#closing = closing;
  }

  identity(): Promise<Identity> {
    this.#identity ??= identify(this.#config);
    return this.#identity;
  }

  /** Reads the entry at once, whatever else is going on. */
  async peek(): Promise<Entry | undefined> {
    const { stored } = this.#hold?.unsaved ? this.#hold : await this.#locate();
    return stored && parseEntry(stored);
  }

  /** Reads the entry, after the changes that this process has begun. */
  read(): Promise<Entry | undefined> {
    return this.#inTurn(() => this.peek());
  }

  /** Runs `work` under the store's lock. @throws `CLOSED` if the provider closes before the lock is had. */
  locked<T>(work: (locked: LockedEntry) => Promise<T>): Promise<T> {
    return this.#inTurn(async () => {
      this.#closing.throwIfAborted();
      const hold = (this.#hold ??= await this.#acquire());
      try {
        return await work(this.#access(hold));
      } finally {
        await this.#releaseIfSaved(hold);
      }
    });
  }

  /** Waits for work in hand, and tries a failed save one last time. @throws `STORE_UNAVAILABLE` if that fails. */
  close(): Promise<void> {
    return this.#inTurn(async () => {
      clearTimeout(this.#retryTimer);
      const hold = this.#hold;
      if (!hold) return;
      await this.#save(hold);
      const cause = hold.unsaved;
      hold.unsaved = undefined;
      await this.#releaseIfSaved(hold);
      if (!cause) return;
      const message = `The refreshed login for ${displayUrl(this.#config.url)} could not be saved, and may be lost.`;
      throw new HopwiseError('STORE_UNAVAILABLE', `${message} Mend the store, then log in again.`, { cause });
    });
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    // It keeps no result, which would hold a token in memory after a logout.
    this.#queue = Promise.allSettled([result]).then(() => {});
    return result;
  }

  /** The login lives under its name, unless another server's or client's login had that name first. */
  async #locate(): Promise<Place> {
    const { grant } = this.#config;
    const { id, name } = await this.identity();
    const stored = await this.store.read(name);
    const entry = parseEntry(stored ?? {});
    const { server_url: boundTo } = entry;
    const isSameServer = boundTo && URL.canParse(boundTo) && (await serverId(boundTo)) === id;
    if (isSameServer && grant.owns(entry)) return { key: name, stored };

    const key = await reservedKey('login', name, id, ...grant.keyParts);
    const displaced = await this.store.read(key);
    const isNameFree = !stored || (!boundTo && grant.needsUser);
    return !displaced && isNameFree ? { key: name, stored } : { key, stored: displaced };
  }

  /** Another server's login may take the name while we wait for its lock, and ours then belongs elsewhere. */
  async #acquire(): Promise<Hold> {
    for (;;) {
      const { key } = await this.#locate();
      const lock = await this.store.lock(key, this.#closing);
      let place: Place | undefined;
      try {
        place = await this.#locate();
        if (place.key === key) return { ...place, lock };
      } finally {
        if (place?.key !== key) await this.store.release(lock);
      }
    }
  }

  #access(hold: Hold): LockedEntry {
    const changed = async (changes: Entry): Promise<StoreEntry> => {
      const { url, name } = await this.identity();
      const server_name = hold.key === name ? undefined : name;
      return applyChanges(hold.stored, { ...changes, version: ENTRY_VERSION, server_url: url, server_name });
    };
    return {
      entry: hold.stored && parseEntry(hold.stored),
      read: () => this.peek(),
      write: async (changes) => {
        const stored = await changed(changes);
        await this.store.write(hold.key, stored, { lock: hold.lock });
        hold.stored = stored;
        hold.unsaved = undefined;
        return parseEntry(stored);
      },
      writeOrRetry: async (changes) => {
        hold.stored = await changed(changes);
        return (await this.#save(hold)) ? parseEntry(hold.stored) : this.peek();
      },
      delete: async () => {
        await this.store.delete(hold.key, { lock: hold.lock });
        hold.stored = undefined;
        hold.unsaved = undefined;
      },
    };
  }

  /** Never rejects. It gives `false` if someone else has changed the entry, whose change then stands. */
  async #save(hold: Hold): Promise<boolean> {
    const write = (): Promise<void> => this.store.write(hold.key, hold.stored ?? {}, { lock: hold.lock });
    try {
      await write().catch(async (error: unknown) => {
        if (!isHopwiseError(error, 'STORE_CONFLICT') || !(await this.#reclaim(hold))) throw error;
        await write();
      });
      hold.unsaved = undefined;
      return true;
    } catch (error) {
      hold.unsaved = isHopwiseError(error, 'STORE_CONFLICT') ? undefined : (error as HopwiseError);
      if (hold.unsaved) emit(this.#config, { type: 'save-failed', error: hold.unsaved });
      return hold.unsaved !== undefined;
    }
  }

  /**
   * Whoever took a lapsed lock sent the refresh token that we had spent, and may have ended the login for that. Ours is
   * then the only one left, so this takes the lock again to save it.
   */
  async #reclaim(hold: Hold): Promise<boolean> {
    const ours = parseEntry(hold.stored ?? {});
    const isEnded = async (): Promise<boolean> => {
      const stored = await this.store.read(hold.key);
      const { refresh_token, issued_at = 0 } = parseEntry(stored ?? {});
      return stored !== undefined && !refresh_token && issued_at <= (ours.issued_at ?? 0);
    };
    if (!ours.refresh_token || !(await isEnded())) return false;
    await this.store.release(hold.lock);
    hold.lock = await this.store.lock(hold.key);
    return isEnded();
  }

  /** The store still holds a spent refresh token until the save succeeds, so nobody else may have the lock. */
  async #releaseIfSaved(hold: Hold): Promise<void> {
    clearTimeout(this.#retryTimer);
    if (hold.unsaved) return this.#retryLater(hold);
    this.#hold = undefined;
    this.#retryMs = FIRST_RETRY_MS;
    await this.store.release(hold.lock);
  }

  #retryLater(hold: Hold): void {
    const retry = async (): Promise<void> => {
      if (!hold.unsaved) return;
      await this.#save(hold);
      await this.#releaseIfSaved(hold);
    };
    this.#retryTimer = setTimeout(() => void this.#inTurn(retry), this.#retryMs);
    // The first tries keep a finished program alive; a store that stays broken must not do so for ever.
    if (this.#retryMs === MAX_RETRY_MS) this.#retryTimer.unref?.();
    this.#retryMs = Math.min(2 * this.#retryMs, MAX_RETRY_MS);
  }
}

async function identify({ url, serverName }: ProviderConfig): Promise<Identity> {
  const id = await serverId(url);
  return { name: serverName ?? id, url: await shownUrl(url), id };
}
