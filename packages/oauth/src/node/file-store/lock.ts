import { mkdir, readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { backOff, keyMutex, sleep } from '@hopwise/core/internal';
import type { LockOptions } from '../../store/token-store.ts';
import type { Claim, Heartbeats } from './claim.ts';
import { createClaim, hasHeartbeat, isOwnerAlive, removeClaim, scratchPathOf } from './claim.ts';
import { batchByPath, copyOwner, ifPresent, retryWhileBusy } from './files.ts';

const MAX_PAUSE_MS = 50;

/** A lock across processes. */
export interface FileLock {
  /** A file that the holder may create. It is removed with the lock, also when the holder has died. */
  scratchPath: string;
  /** False once another process has taken the lock over. */
  isHeld(): Promise<boolean>;
  release: () => Promise<void>;
}

/** While this process holds a lock, its other callers wait here and do not poll the disk. */
const mutex = keyMutex();

/**
 * Takes the lock `name` of a file. A process holds it when it has created a claim in `<file>.locks` and then finds no
 * other live claim there. Every runtime follows this rule, so one with the operating system's lock and one without
 * exclude each other: they differ only in how they tell that an owner has died.
 */
export async function lockFile(
  file: string,
  name: string,
  { signal, takeOver = true }: LockOptions,
): Promise<FileLock> {
  const lockPath = join(`${file}.locks`, name);
  const heartbeats: Heartbeats = new Map();
  // An owner with no heartbeat may only be stopped, so removing its claim is a takeover.
  const isLive = async (claimPath: string): Promise<boolean> =>
    (await isOwnerAlive(claimPath)) ?? (!takeOver || (await hasHeartbeat(claimPath, heartbeats)));

  for (let tries = 0; ; tries++) {
    // Held for one try at a time, so that a caller who will not take over does not hold up one who will.
    const unlock = await mutex(lockPath, signal);
    let claim: Claim | undefined;
    try {
      if (await mkdir(dirname(lockPath), { recursive: true, mode: 0o700 })) await copyOwner(file, dirname(lockPath));
      claim = await tryToClaim(lockPath, isLive);
      if (claim) return toLock(claim, unlock);
    } finally {
      if (!claim) unlock();
    }
    await sleep(backOff(4, tries, MAX_PAUSE_MS), signal);
  }
}

async function tryToClaim(lockPath: string, isLive: (path: string) => Promise<boolean>): Promise<Claim | undefined> {
  let isFree = true;
  for (const path of await listClaims(lockPath)) {
    if (await isLive(path)) isFree = false;
    else await removeClaim(path);
  }
  if (!isFree) return undefined;

  const claim = await createClaim(lockPath);
  // Of two that claim at once, at least the later one sees the other.
  const claims = await listClaims(lockPath).catch(() => []);
  if (claims.length === 1 && claims[0] === claim.path) return claim;
  await claim.remove();
  return undefined;
}

function toLock(claim: Claim, unlock: () => void): FileLock {
  let released: Promise<void> | undefined;
  return {
    scratchPath: scratchPathOf(claim.path),
    isHeld: async () => (await ifPresent(() => stat(claim.path))) !== undefined,
    release: () => (released ??= claim.remove().then(unlock)),
  };
}

/** The folder has a claim for each lock that is held, so many callers at once would cost the square of their number. */
const listFolder = batchByPath<void, string[]>((folder) => retryWhileBusy(() => readdir(folder)));

async function listClaims(lockPath: string): Promise<string[]> {
  const folder = dirname(lockPath);
  const prefix = `${basename(lockPath)}.`;
  return (await listFolder(folder))
    .filter((name) => name.startsWith(prefix) && /\.(os|plain)$/.test(name))
    .map((name) => join(folder, name));
}
