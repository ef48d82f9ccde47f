// A local program is often a launcher, such as npx, a shell or a .cmd file, and the work is done by its descendants.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { isWindows, sleep } from '@hopwise/core/internal';
import { closePipesAfterExit, hasExited, trySignal } from '@hopwise/core/internal/node';
import { onExit } from 'signal-exit';

/** How long a program has for each step of its shutdown. */
export const GRACE_MS = 2000;
const POLL_MS = 20;

/** Options of `spawn` for {@link ownTree}. Outside Windows, the program leads a process group of its own. */
export const TREE_OPTIONS: { detached: boolean; windowsHide: boolean } = { detached: !isWindows(), windowsHide: true };

/**
 * Ends a program and its descendants when the returned function is called, when the program itself exits, or when this
 * process does. The function never rejects.
 */
export function ownTree(child: ChildProcess): () => Promise<void> {
  // A failed start and a broken pipe are both followed by "close", which is where the caller learns of them.
  child.on('error', () => {}).stdin?.on('error', () => {});
  const { pid } = child;
  if (pid === undefined) return async () => {};

  const endTree = isWindows() ? windowsTree(child) : processGroup(pid);
  let ended: Promise<void> | undefined;
  // Our signal ends a launcher at once, and the server under it would die of a closed pipe while it shuts down.
  closePipesAfterExit(child, () => ended && GRACE_MS);
  // Where we may not reach the tree, as under Deno's permissions, the program itself still ends.
  const end = (): Promise<void> => (ended ??= endTree().then(() => void child.kill('SIGKILL')));
  // On Windows, cross-spawn reports a missing program with no "exit".
  child.once('exit', () => void end()).once('close', () => void end());
  return end;
}

function processGroup(pid: number): () => Promise<void> {
  // The terminal's Ctrl-C does not reach the group. This shell's input ends when we do, even if we are killed.
  // It then takes the steps of `close()`, and stops once the group is gone, since its id is then free for another.
  const steps = `for signal in 0 TERM 0 KILL; do sleep ${GRACE_MS / 2000}; kill -$signal -${pid} || exit; done`;
  const script = `PATH=/bin:/usr/bin:$PATH; read line; kill -0 -${pid} && ${steps}`;
  const watchdog = spawn('/bin/sh', ['-c', script], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  // An image with no shell does without it.
  watchdog.on('error', () => {});

  return async () => {
    let isLeft = trySignal(-pid, 'SIGTERM');
    for (let waitedMs = 0; isLeft && waitedMs < GRACE_MS; waitedMs += POLL_MS) {
      await sleep(POLL_MS);
      isLeft = trySignal(-pid, 0);
    }
    if (isLeft) trySignal(-pid, 'SIGKILL');
    watchdog.kill('SIGKILL');
  };
}

function windowsTree(child: ChildProcess): () => Promise<void> {
  // Windows would look for a bare name in the working folder first.
  const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  function kill(): void {
    // The tree is found from its root. Once that has exited, its id may be another program's.
    if (hasExited(child)) return;
    spawnSync(taskkill, ['/pid', String(child.pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true });
  }
  const stopWatching = onExit(kill);
  return async () => {
    stopWatching();
    kill();
  };
}
