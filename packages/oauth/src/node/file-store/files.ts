import { chown, open, readlink, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { HopwiseError } from '@hopwise/core';
import { backOff, retry } from '@hopwise/core/internal';

const BUSY_CODES = ['EPERM', 'EBUSY', ...(process.platform === 'win32' ? ['EACCES'] : [])];
/** Their pauses add up to between two and four seconds. */
const MAX_BUSY_RETRIES = 9;

/** The code of a system error, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

/** Windows denies access while a reader or scanner has the file. */
export function isBusy(error: unknown): boolean {
  return BUSY_CODES.includes(systemCode(error) ?? '');
}

/** Retries a file operation for some seconds while the file {@link isBusy}. */
export function retryWhileBusy<T>(operation: () => Promise<T>): Promise<T> {
  return retry(operation, (error, failures) => isBusy(error) && failures < MAX_BUSY_RETRIES && backOff(8, failures));
}

/** Like {@link retryWhileBusy}, but returns `undefined` where the file does not exist. */
export async function ifPresent<T>(operation: () => Promise<T>): Promise<T | undefined> {
  try {
    return await retryWhileBusy(operation);
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** Like `realpath`, but the file, its folders and the targets of links need not exist yet. */
export async function followLinks(path: string, linksLeft = 40): Promise<string> {
  const real = await ifPresent(() => realpath(path));
  if (real || path === dirname(path)) return real ?? path;
  const folder = await followLinks(dirname(path), linksLeft);
  const link = await readlink(path).catch(() => undefined);
  return link && linksLeft ? followLinks(resolve(folder, link), linksLeft - 1) : join(folder, basename(path));
}

/** The buffer of the last read, unless a read is using it. */
let spareBuffer: Buffer | undefined;

/**
 * Reads a file whole, and lends its bytes to `use`. One that does not exist is empty. Most reads find a text that is
 * known already, so one buffer serves them all, and a burst of them leaves no garbage.
 */
export async function readIfPresent<T>(path: string, use: (bytes: Uint8Array) => T): Promise<T> {
  const stats = await ifPresent(() => stat(path));
  if (stats && !stats.isFile()) {
    throw new HopwiseError('STORE_UNREADABLE', `The token store ${path} is a folder or a device.`, {
      advice: 'Name a file instead.',
    });
  }
  const file = await ifPresent(() => open(path));
  if (!file) return use(new Uint8Array());
  let buffer = spareBuffer ?? Buffer.alloc(16_384);
  spareBuffer = undefined;
  try {
    for (let length = 0; ; ) {
      if (length === buffer.length) buffer = Buffer.concat([buffer], 2 * length);
      const { bytesRead } = await file.read(buffer, length, buffer.length - length);
      if (bytesRead === 0) return use(buffer.subarray(0, length));
      length += bytesRead;
    }
  } finally {
    spareBuffer = buffer;
    await file.close();
  }
}

/** Gives `path` to the owner of `model`, so that one run as root does not shut a user out of their own logins. */
export async function copyOwner(model: string, path: string): Promise<void> {
  await stat(model)
    .then(({ uid, gid }) => chown(path, uid, gid))
    .catch(() => {});
}

/**
 * Makes concurrent calls for one file share their work. Calls that arrive while `run` is busy with that file form its
 * next batch. None joins a run that has started, since that run may have read the file before the call was made.
 */
export function batchByPath<Item, Result>(
  run: (path: string, items: Item[]) => Promise<Result>,
): (path: string, item: Item) => Promise<Result> {
  const latest = new Map<string, { items: Item[]; result: Promise<Result>; hasStarted: boolean }>();

  return (path, item) => {
    const previous = latest.get(path);
    if (previous && !previous.hasStarted) {
      previous.items.push(item);
      return previous.result;
    }
    const start = async (): Promise<Result> => {
      batch.hasStarted = true;
      try {
        return await run(path, batch.items);
      } finally {
        if (latest.get(path) === batch) latest.delete(path);
      }
    };
    const batch = { items: [item], result: Promise.resolve(previous?.result).then(start, start), hasStarted: false };
    latest.set(path, batch);
    return batch.result;
  };
}
