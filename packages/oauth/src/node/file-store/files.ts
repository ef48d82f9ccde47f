import { chown, readFile, readlink, realpath, stat } from 'node:fs/promises';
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

/** Reads a file whole. One that does not exist is empty. */
export async function readIfPresent(path: string): Promise<Uint8Array> {
  const stats = await ifPresent(() => stat(path));
  if (stats && !stats.isFile()) {
    throw new HopwiseError('STORE_UNREADABLE', `The token store ${path} is a folder or a device.`, {
      advice: 'Name a file instead.',
    });
  }
  return (await ifPresent(() => readFile(path))) ?? new Uint8Array();
}

/** Gives `path` to the owner of `model`, so that one run as root does not shut a user out of their own logins. */
export async function copyOwner(model: string, path: string): Promise<void> {
  await stat(model)
    .then(({ uid, gid }) => chown(path, uid, gid))
    .catch(() => {});
}
