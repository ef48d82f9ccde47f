import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { KILLED_AT_EXIT, PATH, waitForOutput } from './system.ts';

export interface ServiceOptions {
  command: [program: string, ...args: string[]];
  /** What it prints once it listens. */
  ready: RegExp;
  /** Its working folder and its home. */
  folder: string;
  /** It gets none of our own variables, since server-everything has a tool that hands them out. */
  env?: NodeJS.ProcessEnv;
}

/** A server's process. Disposing of it kills it, as a crash would. */
export interface Service extends AsyncDisposable {
  output(): string;
}

export async function startService({ command, ready, folder, env }: ServiceOptions): Promise<Service> {
  // With a file in place of a pipe, a line that was printed before a reply can be read as soon as the reply is here.
  const logFile = join(folder, 'output.log');
  const log = openSync(logFile, 'w');
  const [program, ...args] = command;
  const child = spawn(program, args, {
    cwd: folder,
    env: { PATH, HOME: folder, DO_NOT_TRACK: '1', ...env },
    stdio: ['ignore', log, log],
    ...KILLED_AT_EXIT,
  });
  closeSync(log);
  await once(child, 'spawn');

  const exited = once(child, 'exit');
  const output = (): string => readFileSync(logFile, 'utf8');
  await waitForOutput(ready, output, () => (child.exitCode ?? child.signalCode) !== null);
  return {
    output,
    async [Symbol.asyncDispose]() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}
