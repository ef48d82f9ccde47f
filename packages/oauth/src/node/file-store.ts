import { join, resolve } from 'node:path';
import { HopwiseError, isHopwiseError } from '@hopwise/core';
import { invalidConfig, refuseOnWorkerd } from '@hopwise/core/internal';
import { expandHome, sha256 } from '@hopwise/core/internal/node';
import envPaths from 'env-paths';
import {
  type ChangeOptions,
  type LockOptions,
  lockWithin,
  refuseOptions,
  type StoreEntry,
  type StoreLock,
  type TokenStore,
} from '../store/token-store.ts';
import { batchByPath, followLinks, readIfPresent, systemCode } from './file-store/files.ts';
import { type FileLock, lockFile } from './file-store/lock.ts';
import { replaceFile } from './file-store/replace-file.ts';
import { type EntryChange, TokenFile } from './file-store/token-file.ts';

/** Where logins are kept by default: `HOPWISE_TOKEN_STORE`, or else `tokens.json` in the user's data folder. */
export function defaultStorePath(): string {
  const path = process.env.HOPWISE_TOKEN_STORE || join(envPaths('hopwise', { suffix: '' }).data, 'tokens.json');
  return resolve(expandHome(path));
}

/**
 * A store in one JSON file, which the processes of one machine can share. The first write creates the file, readable by
 * its owner only. A lock is freed when its holder dies. It is taken from a stopped one, after 10 s, only where neither
 * the system's file locks nor `/proc` show that it is alive.
 *
 * @param path Default: {@link defaultStorePath}. A leading `~` is the home folder.
 * @throws `CONFIG_INVALID` for an empty path.
 * @example
 * const provider = new OAuthTokenProvider({ url, store: fileStore('~/.my-agent/tokens.json') });
 */
export function fileStore(path: string = defaultStorePath(), ...noOptions: []): TokenStore & { readonly path: string } {
  refuseOnWorkerd('The token file', 'whose files last for one request', 'Give a "store", such as a Durable Object.');
  refuseOptions(noOptions);
  if (typeof path !== 'string' || !path.trim()) {
    throw invalidConfig('The path of a token store must name a file, such as ./tokens.json.');
  }
  const file = resolve(expandHome(path));

  /** Turns the system's errors into ours. They hold paths and no contents, so they are safe as a cause. */
  async function translateErrors<T>(operation: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    try {
      return await operation();
    } catch (cause) {
      if (isHopwiseError(cause) || (signal?.aborted && cause === signal.reason)) throw cause;
      const problem = `Cannot use the token store ${file}: ${systemCode(cause) ?? (cause as Error).name}.`;
      const advice = 'Check that this user can write to it and to its folder, and that the disk has room.';
      throw new HopwiseError('STORE_UNAVAILABLE', problem, { advice, cause });
    }
  }

  return {
    path: file,
    read: (key) => translateErrors(async () => (await loadFile(file)).read(key)),
    list: () => translateErrors(async () => (await loadFile(file)).keys()),
    readAll: () => translateErrors(async () => (await loadFile(file)).readAll()),
    write: (key, entry, options) => translateErrors(() => changeEntry(file, key, entry, options)),
    delete: (key, options) => translateErrors(() => changeEntry(file, key, undefined, options)),
    lock: (key, options = {}) => translateErrors(() => lockEntry(file, key, options), options.signal),
  };
}

// The state here belongs to the module and not to a store, since every client makes its own store for the same path.

/** A write holds the whole file for milliseconds, so only a stopped process makes another wait this long. */
const WRITE_WAIT_MS = 30_000;

/**
 * Before a refresh, a probe writes the entry back unchanged to prove that the new tokens can be saved. They may be
 * longer than the old ones, so a probe also needs this much room.
 */
const SPARE_BYTES = 256 * 1024;

interface Holder {
  lock: FileLock;
  /** The entry as the holder last saw or wrote it. */
  knownJson: string | undefined;
}

interface Change extends EntryChange {
  key: string;
  /** The JSON of `entry`. */
  json: string | undefined;
  holder: Holder | undefined;
}

const holders = new WeakMap<StoreLock, Holder>();

/**
 * The last two states that were read or written. Parsing costs far more than reading, and most reads find one of
 * them: during a write, the old state or the new.
 */
let recentFiles: TokenFile[] = [];

function remember(file: TokenFile): TokenFile {
  recentFiles = [file, ...recentFiles.slice(0, 1)];
  return file;
}

/** Reads the file as it is now. Concurrent callers share one read. */
const loadFile = batchByPath<void, TokenFile>((path) =>
  readIfPresent(path, (bytes) => {
    const known = recentFiles.find((file) => file.path === path && Buffer.compare(file.bytes, bytes) === 0);
    return known ?? remember(new TokenFile(path, Buffer.from(bytes)));
  }),
);

async function lockEntry(path: string, key: string, options: LockOptions): Promise<StoreLock> {
  // Other releases that share the file must arrive at the same name.
  const name = sha256(key).slice(0, 24);
  const lock = await lockFile(await followLinks(path), name, options);
  // If the entry is damaged, the holder's own read reports it.
  const knownJson = await loadFile(path)
    .then((file) => JSON.stringify(file.read(key)))
    .catch(() => undefined);
  const storeLock = { release: lock.release };
  holders.set(storeLock, { lock, knownJson });
  return storeLock;
}

/** Writes an entry, or with `undefined` removes it. Concurrent changes share one write of the file. */
async function changeEntry(
  path: string,
  key: string,
  entry: StoreEntry | undefined,
  { lock, ttlMs }: ChangeOptions = {},
): Promise<void> {
  // Copied here, so that an entry that is not JSON fails alone, and not with its whole batch.
  const json = entry && JSON.stringify(entry);
  const change = { key, json, entry: json && JSON.parse(json), ttlMs, holder: lock && holders.get(lock) };
  const errors = await writeInBatch(path, change);
  if (errors.has(change)) throw errors.get(change);
}

const writeInBatch = batchByPath(writeChanges);

/** Returns the error of each change that was left out. It rejects if the file cannot be read or written. */
async function writeChanges(path: string, changes: Change[]): Promise<Map<Change, unknown>> {
  const target = await followLinks(path);
  const writeLock = await lockForWrite(target);
  try {
    const file = await loadFile(path);
    const accepted = new Map<string, Change>();
    const errors = new Map<Change, unknown>();
    const probes: Change[] = [];
    for (const change of changes) {
      try {
        const earlier = accepted.get(change.key);
        const currentJson = earlier ? earlier.json : JSON.stringify(file.read(change.key));
        await assertNoConflict(path, change.holder, currentJson);
        if (change.json || currentJson) accepted.set(change.key, change);
        if (change.json && change.json === currentJson) probes.push(change);
      } catch (error) {
        errors.set(change, error);
      }
    }
    if (accepted.size === 0) return errors;

    const { bytes } = remember(file.with(accepted));
    await replaceFile(target, bytes, writeLock, probes.length > 0 ? SPARE_BYTES : 0).catch((error: unknown) => {
      if (probes.length === 0 || probes.length === changes.length) throw error;
      // The room that the probes ask for must not cost another login its new tokens.
      for (const probe of probes) errors.set(probe, error);
      return replaceFile(target, bytes, writeLock, 0);
    });
    for (const change of changes) {
      if (change.holder && !errors.has(change)) change.holder.knownJson = change.json;
    }
    return errors;
  } finally {
    await writeLock.release();
  }
}

function lockForWrite(path: string): Promise<FileLock> {
  const onTimeout = (duration: string): Error => {
    const problem = `Other processes have been writing the token store ${path} for ${duration}.`;
    return new HopwiseError('STORE_UNAVAILABLE', problem, { advice: 'If one of them is stopped, resume or end it.' });
  };
  return lockWithin({ ms: WRITE_WAIT_MS, onTimeout }, (signal) => lockFile(path, 'write', { signal }));
}

async function assertNoConflict(path: string, holder: Holder | undefined, currentJson?: string): Promise<void> {
  if (!holder || currentJson === holder.knownJson || (await holder.lock.isHeld())) return;
  const problem = `Another process took over the lock and changed the entry in ${path}.`;
  throw new HopwiseError('STORE_CONFLICT', problem, { advice: 'Read it again.' });
}
