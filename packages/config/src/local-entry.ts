import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { parseEnv } from 'node:util';
import { invalidConfig } from '@hopwise/core/internal';
import { expandHome, readTextFile } from '@hopwise/core/internal/node';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { LocalEntry } from './entry.ts';
import { Expander } from './placeholders.ts';

/** A local server, ready to start. */
export interface Program {
  command: string;
  args: string[];
  cwd: string;
  /** Its variables, beside the basic ones that it inherits. */
  env: Record<string, string>;
}

/** The same as a connection's default limit. The SDK's own is 10 MiB. */
const MAX_MESSAGE_BYTES = 64 * 2 ** 20;
const SHELL = /(?:^|[/\\])(?:(?:ba|da|fi|z)?sh|cmd|powershell|pwsh|ssh|wsl)(?:\.exe)?$/i;

/** Fills in an entry that names a program. */
export async function readLocalEntry(entry: LocalEntry, expand: Expander, workspace: string): Promise<Program> {
  const cwd = resolve(workspace, await expand.path(entry.cwd ?? '.', 'cwd'));
  // Node's error for a missing folder would blame the command.
  if (!existsSync(cwd)) throw invalidConfig('"cwd" names a folder that does not exist.', 'Check the path.');

  const envFile = await expand.path(entry.envFile ?? '', 'envFile');
  const env = {
    ...(envFile && (parseEnv(await readTextFile(resolve(workspace, envFile))) as Record<string, string>)),
    ...(await expand.optionalRecord(entry.optionalEnv, 'env_vars')),
    ...(await expand.record(entry.env, 'env', 'path')),
  };

  const command = await expand.path(entry.command, 'command');
  // A proxy's arguments often name a variable of the entry's own "env", to keep spaces out of them.
  const expandArg = expand.withVariables(env);
  const args: string[] = [];
  for (const arg of entry.args) {
    // The shell may itself be an argument, as in `docker run image sh -c ...`.
    const isForShell = [command, ...args].some((word) => SHELL.test(word));
    const text = isForShell ? await expandArg.shellText(arg, 'args') : await expandArg.text(arg, 'args');
    args.push(expandHome(text));
  }
  return { command, args, cwd, env };
}

/** Returns the `transport` option for a program. Nothing is started, or even imported, until the client connects. */
export function transportFor(program: Program, onStderr?: (line: string) => void): () => Promise<Transport> {
  return async () => {
    const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js');
    const stderr = onStderr ? 'pipe' : 'ignore';
    const transport = new StdioClientTransport({ ...program, stderr, maxBufferSize: MAX_MESSAGE_BYTES });
    if (onStderr) createInterface(transport.stderr as Readable).on('line', onStderr);
    return transport;
  };
}
