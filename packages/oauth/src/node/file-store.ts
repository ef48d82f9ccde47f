import { join, resolve } from 'node:path';
import { HopwiseError, isHopwiseError } from '@hopwise/core';
import { invalidConfig, refuseOnWorkerd } from '@hopwise/core/internal';
import { expandHome } from '@hopwise/core/internal/node';
import envPaths from 'env-paths';
import { refuseOptions, type TokenStore } from '../store/token-store.ts';
import { changeEntry, loadFile, lockEntry } from './file-store/entries.ts';
import { systemCode } from './file-store/files.ts';

/** Where logins are kept by default: `HOPWISE_TOKEN_STORE`, or else `tokens.json` in the user's data folder. */
export function defaultStorePath(): string {
  return resolve(
    expandHome(process.env.HOPWISE_TOKEN_STORE || join(envPaths('hopwise', { suffix: '' }).data, 'tokens.json')),
  );
}

/**
 * A store in one JSON file, which the processes of one machine can share. The first write creates the file, readable
 * by its owner only. A lock is freed when its holder dies, and is not taken from one that is only stopped.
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
