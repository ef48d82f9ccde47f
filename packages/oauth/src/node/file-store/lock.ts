import { randomBytes } from 'node:crypto';
import { mkdir, open, readdir, rename, stat, unlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { backOff, keyMutex, sleep } from '@hopwise/core/internal';
import type { LockOptions } from '../../store/token-store.ts';
import { batchByPath, copyOwner, ifPresent, retryWhileBusy } from './files.ts';
import { isRunning, thisProcess, tryOsLock } from './owner.ts';

const MAX_PAUSE_MS = 50;
const HEARTBEAT_MS = 1000;
const SILENCE_LIMIT_MS = 10_000;

/** A lock across processes. */
export interface FileLock {
  /** A file that the holder may create. It is removed with the lock, also when the holder has died. */
  scratchPath: string;
  /** False once another process has taken the lock over. */
  isHeld(): Promise<boolean>;
  /** Removes the claim and its scratch file. It never rejects, and a second call finds nothing to remove. */
  release: () => Promise<void>;
}

/** One process's attempt to take a lock. */
type Claim = FileLock & { path: string };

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
    } finally {
      if (!claim) unlock();
    }
    if (claim) return { ...claim, release: () => claim.release().then(unlock) };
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
  await claim.release();
  return undefined;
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

// A claim is an empty file, `<lock>.<kernel>.<namespace>.<pid>.<startedAt>.<random>.<os|plain>`. No name is used
// twice, so removing a dead claim can never remove a live one that took its place.

/** The last heartbeat that one waiter has seen of each claim, and when it first saw that heartbeat. */
type Heartbeats = Map<string, { mtimeMs: number; seenAt: number }>;

function scratchPathOf(claimPath: string): string {
  return `${claimPath}.tmp`;
}

/** Creates a claim on `lockPath`. It has a heartbeat, and the operating system's lock where the runtime has one. */
async function createClaim(lockPath: string): Promise<Claim> {
  const { kernel, namespace, pid, startedAt } = await thisProcess();
  // Loaded late, since workerd lacks it under an older compatibility date.
  const { isMainThread } = await import('node:worker_threads');
  // A worker thread can end while its process runs, so /proc must not vouch for it.
  const stem = [lockPath, kernel, isMainThread ? namespace : '', pid, startedAt, randomBytes(6).toString('hex')].join(
    '.',
  );
  let path = `${stem}.plain`;
  const file = await retryWhileBusy(() => open(path, 'wx', 0o600));
  // It says "os" only once that is true, or a waiter would find it unlocked and conclude that its owner is dead.
  if (tryOsLock(file)) {
    await rename(path, `${stem}.os`).then(
      () => (path = `${stem}.os`),
      () => {},
    );
  }
  const heartbeat = setInterval(() => void file.utimes(new Date(), new Date()).catch(() => {}), HEARTBEAT_MS);
  heartbeat.unref();
  return {
    path,
    scratchPath: scratchPathOf(path),
    isHeld: async () => (await ifPresent(() => stat(path))) !== undefined,
    async release() {
      clearInterval(heartbeat);
      await removeClaim(path).catch(() => {});
      await file.close().catch(() => {});
    },
  };
}

/** Removes a claim, and after it the scratch file, which its owner must not get to use. */
async function removeClaim(path: string): Promise<void> {
  await ifPresent(() => unlink(path));
  await ifPresent(() => unlink(scratchPathOf(path)));
}

/** Tells whether a claim's owner is alive. Returns `undefined` where only its heartbeat can tell. */
async function isOwnerAlive(path: string): Promise<boolean | undefined> {
  const [, kernel = '', namespace = '', pid = '', startedAt = '', , kind] = basename(path).split('.');
  if (kind === 'os') {
    const isLocked = await isOsLocked(path);
    if (isLocked) return true;
    if (isLocked === false && kernel === (await thisProcess()).kernel) return false;
  }
  return isRunning({ kernel, namespace, pid, startedAt });
}

async function isOsLocked(path: string): Promise<boolean | undefined> {
  const file = await open(path, 'r+').catch(() => undefined);
  const taken = file && tryOsLock(file);
  await file?.close();
  return taken === undefined ? undefined : !taken;
}

/** The waiter times the silence itself, as the owner's clock may differ, and both may have been suspended. */
async function hasHeartbeat(path: string, heartbeats: Heartbeats): Promise<boolean> {
  const mtimeMs = (await ifPresent(() => stat(path)))?.mtimeMs;
  // It may only have been renamed, so the waiter must look again.
  if (mtimeMs === undefined) return true;
  const last = heartbeats.get(path);
  if (last?.mtimeMs === mtimeMs) return performance.now() - last.seenAt < SILENCE_LIMIT_MS;
  heartbeats.set(path, { mtimeMs, seenAt: performance.now() });
  return true;
}
