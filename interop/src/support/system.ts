import { execFile, type SpawnOptions } from 'node:child_process';
import { setMaxListeners } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';

/** The `interop` folder. */
export const root: string = join(import.meta.dirname, '../..');

/** Debian keeps nginx in /usr/sbin, which only root has on its path. */
export const PATH: string = `${process.env.PATH}:/usr/sbin`;

const scratch = mkdtempSync(join(tmpdir(), 'hopwise-interop-'));
const exiting = new AbortController();
setMaxListeners(Infinity, exiting.signal);
process.once('exit', () => {
  exiting.abort();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});

/** Options of `spawn`, so that no child outlives the run. */
export const KILLED_AT_EXIT: Pick<SpawnOptions, 'signal' | 'killSignal'> = {
  signal: exiting.signal,
  killSignal: 'SIGKILL',
};

/** Makes a folder that lasts until the run ends. */
export function temporaryFolder(): string {
  return mkdtempSync(join(scratch, 'folder-'));
}

/** A program that npm cannot install is not on this machine. Outside CI, the steps that need it are skipped. */
export class MissingProgramError extends Error {}

/** Runs a program of the machine to its end, and gives all that it printed. */
export async function runProgram(
  program: string,
  args: string[],
  env: NodeJS.ProcessEnv = process.env,
): Promise<string> {
  try {
    const { stdout, stderr } = await promisify(execFile)(program, args, { env: { ...env, PATH } });
    return stdout + stderr;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    throw new MissingProgramError(`${program} is not installed.`);
  }
}

/** Reads a program's output until it matches, and gives the match. It fails once the program has ended without. */
export async function waitForOutput(
  pattern: RegExp,
  read: () => string | Promise<string>,
  hasEnded: () => boolean = () => false,
): Promise<RegExpExecArray> {
  const deadline = performance.now() + 60_000;
  for (;;) {
    const isLastTry = hasEnded() || performance.now() > deadline;
    const output = await read();
    const match = pattern.exec(output);
    if (match) return match;
    if (isLastTry) throw new Error(`The program never printed ${pattern}. It printed:\n${output}`);
    await setTimeout(50);
  }
}
