import { chown, open, readlink, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { HopwiseError } from '@hopwise/core';
import { sleep } from '@hopwise/core/internal';

const BUSY_CODES = ['EPERM', 'EBUSY', ...(process.platform === 'win32' ? ['EACCES'] : [])];
const LAST_BUSY_PAUSE_MS = 1280;

/** The code of a system error, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

/** Retries a file operation for some seconds, since Windows denies access while a reader or scanner has the file. */
export async function retryWhileBusy<T>(operation: () => Promise<T>): Promise<T> {
  for (let pauseMs = 5; ; pauseMs *= 2) {
    try {
      return await operation();
    } catch (error) {
      if (pauseMs > LAST_BUSY_PAUSE_MS || !BUSY_CODES.includes(systemCode(error) ?? '')) throw error;
      await sleep(pauseMs);
    }
  }
}

/** Like {@link retryWhileBusy}, but gives `undefined` where the file does not exist. */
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
