import { type FileHandle, readFile, readlink } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { unlessThrown } from '@hopwise/core/internal';
import { sha256 } from '@hopwise/core/internal/node';
import { systemCode } from './files.ts';

/** Identifies a process, in fields that are safe in a file name. Without Linux's /proc, only `kernel` is known. */
interface Owner {
  /** The same for processes that see each other's file locks. A virtual machine does not see its host's. */
  kernel: string;
  /** The same for processes that see each other in /proc. Two containers do not. */
  namespace: string;
  pid: string;
  /** Tells the process from a later one with the same id. */
  startedAt: string;
}

let self: Promise<Owner> | undefined;

export function thisProcess(): Promise<Owner> {
  const unknown = { kernel: process.platform, namespace: '', pid: String(process.pid), startedAt: '' };
  return (self ??= readOwner().catch(() => unknown));
}

async function readOwner(): Promise<Owner> {
  const bootId = await readFile('/proc/sys/kernel/random/boot_id', 'utf8');
  // /proc may hide the processes of other users.
  const namespace = `${bootId} ${await readlink('/proc/self/ns/pid')} ${process.getuid?.()}`;
  const { pid, startedAt } = await readStatus('self');
  return { kernel: sha256(bootId).slice(0, 12), namespace: sha256(namespace).slice(0, 12), pid, startedAt };
}

/** Tells whether a process still runs, stopped or not. Returns `undefined` where this process cannot see it. */
export async function isRunning(owner: Owner): Promise<boolean | undefined> {
  if (!owner.namespace || owner.namespace !== (await thisProcess()).namespace) return undefined;
  return readStatus(owner.pid).then(
    ({ startedAt, isZombie }) => startedAt === owner.startedAt && !isZombie,
    (error) => (systemCode(error) === 'ENOENT' ? false : undefined),
  );
}

/** Reads fields 1, 3 and 22 of proc_pid_stat(5). Field 2, the command, may hold spaces and brackets. */
async function readStatus(pid: string): Promise<{ pid: string; isZombie: boolean; startedAt: string }> {
  const fields = (await readFile(`/proc/${pid}/stat`, 'utf8')).replace(/\(.*\)/s, 'command').split(' ');
  return { pid: fields[0] ?? '', isZombie: fields[2] === 'Z', startedAt: fields[21] ?? '' };
}

let addon: { tryLock(fd: number): boolean } | null | undefined;

function loadAddon(): typeof addon {
  // Deno loads the addon, then dies on the first call, and nothing can catch that.
  if (process.versions.deno) return null;
  // There is no build for musl (Alpine), and a bundle or `--no-addons` leaves it out.
  return unlessThrown(() => createRequire(import.meta.url)('fs-native-extensions')) ?? null;
}

/**
 * Takes the operating system's lock on an open file, which lasts until the file is closed or the process dies.
 * Returns `undefined` where the runtime or the file system has no such lock.
 */
export function tryOsLock(file: FileHandle): boolean | undefined {
  if (addon === undefined) addon = loadAddon();
  try {
    return addon?.tryLock(file.fd);
  } catch (error) {
    // EBUSY is how Windows says that the lock is taken.
    return systemCode(error) === 'EBUSY' ? false : undefined;
  }
}
