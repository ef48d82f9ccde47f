import { createHash } from 'node:crypto';
import { readFile, readlink } from 'node:fs/promises';
import { systemCode } from './files.ts';

/** Identifies a process, in fields that are safe in a file name. Without Linux's /proc, only `kernel` is known. */
export interface Owner {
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
  self ??= Promise.all([
    readFile('/proc/sys/kernel/random/boot_id', 'utf8'),
    readlink('/proc/self/ns/pid'),
    readStatus('self'),
  ]).then(
    ([bootId, pidNamespace, { pid, startedAt }]) => ({
      kernel: digest(bootId),
      // /proc may hide the processes of other users.
      namespace: digest(`${bootId} ${pidNamespace} ${process.getuid?.()}`),
      pid,
      startedAt,
    }),
    () => ({ kernel: process.platform, namespace: '', pid: String(process.pid), startedAt: '' }),
  );
  return self;
}

/** Tells whether a process still runs, stopped or not. Gives `undefined` where this process cannot see it. */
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

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}
