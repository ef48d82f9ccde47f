import { writeFileSync } from 'node:fs';
import { appendFile, open, rename, stat, truncate, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { HopwiseError } from '@hopwise/core';
import { copyOwner, isBusy, retryWhileBusy, systemCode } from './files.ts';
import type { FileLock } from './lock.ts';

const SPACES = Buffer.alloc(65_536, ' ');

/**
 * Replaces a file so that a crash at any moment leaves the old text or the new, and never one that others can read.
 * It fails, and leaves the old text, unless the disk has room for `spareBytes` more.
 */
export async function replaceFile(path: string, bytes: Uint8Array, lock: FileLock, spareBytes: number): Promise<void> {
  const { scratchPath } = lock;
  await retryWhileBusy(() => writeFile(scratchPath, padded(bytes, bytes.length + spareBytes), { mode: 0o600 }));
  if (spareBytes) await retryWhileBusy(() => truncate(scratchPath, bytes.length));
  await copyOwner(path, scratchPath);
  await flush(scratchPath, 'r+');
  // Whoever takes the lock over from here on removes the scratch file, so the rename cannot undo their write.
  if (!(await lock.isHeld())) {
    throw new HopwiseError('STORE_UNAVAILABLE', `This process stalled while writing ${path}.`, {
      advice: 'Try again.',
    });
  }
  await retryWhileBusy(() =>
    rename(scratchPath, path).catch((error: unknown) => {
      // A file that is mounted alone into a container cannot be replaced, and a rotated token must not be lost to that.
      if (systemCode(error) !== 'EBUSY' || process.platform === 'win32') throw error;
      return overwrite(path, bytes, spareBytes);
    }),
  ).catch((error: unknown) => {
    // Nor can one that another program keeps open on Windows, though most such programs let others write to it.
    // Elsewhere the same code can mean that the file is another user's, who must not get the tokens.
    if (!isBusy(error) || process.platform !== 'win32') throw error;
    return overwrite(path, bytes, spareBytes);
  });
  // The rename is durable once its folder is. Windows and some network drives cannot flush a folder.
  await flush(dirname(path), 'r').catch(() => {});
}

/**
 * Writes a file in place. It first grows by spaces, so a full disk is found while the old text is whole. Spaces also
 * cover the rest of the old text, so the file is valid JSON before it is cut to length.
 */
async function overwrite(path: string, bytes: Uint8Array, spareBytes: number): Promise<void> {
  const { size } = await stat(path);
  const grownSize = Math.max(size, bytes.length + spareBytes);
  await appendFile(path, Buffer.alloc(grownSize - size, ' ')).catch(async (error: unknown) => {
    await truncate(path, size);
    throw error;
  });
  // In one call to the system: between two, the file would hold the start of the new text and the end of the old.
  writeFileSync(path, Buffer.concat(padded(bytes, grownSize)), { flag: 'r+' });
  await truncate(path, bytes.length);
  await flush(path, 'r+');
}

/** Returns the bytes and then spaces, as parts, which spares a copy of the whole file. */
function padded(bytes: Uint8Array, size: number): Uint8Array[] {
  const blocks = Array.from({ length: Math.ceil((size - bytes.length) / SPACES.length) }, (_, index) =>
    SPACES.subarray(0, size - bytes.length - index * SPACES.length),
  );
  return [bytes, ...blocks];
}

async function flush(path: string, flags: string): Promise<void> {
  const handle = await retryWhileBusy(() => open(path, flags));
  await handle.sync().finally(() => handle.close());
}
