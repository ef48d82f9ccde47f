import { randomBytes } from 'node:crypto';
import { open, rename, stat, unlink } from 'node:fs/promises';
import { basename } from 'node:path';
import { ifPresent, retryWhileBusy } from './files.ts';
import { isRunning, thisProcess, tryOsLock } from './owner.ts';

// A claim is an empty file, `<lock>.<kernel>.<namespace>.<pid>.<startedAt>.<random>.<os|plain>`. No name is used
// twice, so removing a dead claim can never remove a live one that took its place.

const HEARTBEAT_MS = 1000;
const SILENCE_LIMIT_MS = 10_000;

/** One process's attempt to take a lock. */
export interface Claim {
  path: string;
  /** Removes the claim and its scratch file. It never rejects. */
  remove(): Promise<void>;
}

/** The last heartbeat that one waiter has seen of each claim, and when it first saw that heartbeat. */
export type Heartbeats = Map<string, { mtimeMs: number; seenAt: number }>;

/** A temporary file for the holder of a claim. It is removed with the claim. */
export function scratchPathOf(claimPath: string): string {
  return `${claimPath}.tmp`;
}

/** Creates a claim on `lockPath`. It has a heartbeat, and the operating system's lock where the runtime has one. */
export async function createClaim(lockPath: string): Promise<Claim> {
  const { kernel, namespace, pid, startedAt } = await thisProcess();
  const stem = [lockPath, kernel, namespace, pid, startedAt, randomBytes(6).toString('hex')].join('.');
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
    async remove() {
      clearInterval(heartbeat);
      await removeClaim(path).catch(() => {});
      await file.close().catch(() => {});
    },
  };
}

/** Removes a claim, and after it the scratch file, which its owner must not get to use. */
export async function removeClaim(path: string): Promise<void> {
  await ifPresent(() => unlink(path));
  await ifPresent(() => unlink(scratchPathOf(path)));
}

/** Tells whether a claim's owner is alive. Returns `undefined` where only its heartbeat can tell. */
export async function isOwnerAlive(path: string): Promise<boolean | undefined> {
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
export async function hasHeartbeat(path: string, heartbeats: Heartbeats): Promise<boolean> {
  const mtimeMs = (await ifPresent(() => stat(path)))?.mtimeMs;
  // It may only have been renamed, so the waiter must look again.
  if (mtimeMs === undefined) return true;
  const last = heartbeats.get(path);
  if (last?.mtimeMs === mtimeMs) return performance.now() - last.seenAt < SILENCE_LIMIT_MS;
  heartbeats.set(path, { mtimeMs, seenAt: performance.now() });
  return true;
}
