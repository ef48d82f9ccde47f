import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { invalidConfig, isWindows } from '@hopwise/core/internal';
import { readTextFile } from '@hopwise/core/internal/node';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { LocalEntry } from './entry.ts';
import { Expander } from './placeholders.ts';
import type { Restrictions } from './restrictions.ts';

/** A local server, ready to start. */
export interface Program extends Restrictions {
  command: string;
  args: string[];
  cwd: string;
  /** Its variables, beside the basic and network ones that it inherits. */
  env: Record<string, string>;
  /** Whether `command` is a whole line, for the system's shell. */
  shell?: boolean;
}

/** The `McpClient` options of an entry that names a program. */
export interface LocalServer extends Restrictions {
  transport: () => Promise<Transport>;
}

/** What Node, OpenSSL, curl and Python read to get through a company's proxy, and to trust its certificates. */
const PROXY_VARIABLE = /^(?:(?:HTTPS?|ALL|NO)_PROXY|NODE_USE_ENV_PROXY)$/i;
const CA_VARIABLE = /^(?:NODE_EXTRA_CA_CERTS|NODE_USE_SYSTEM_CA|SSL_CERT_(?:FILE|DIR)|(?:CURL|REQUESTS)_CA_BUNDLE)$/i;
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
    ...(await expand.record(entry.env, 'env', 'word')),
  };

  const command = await expand.path(entry.command, 'command');
  // A proxy's arguments often name a variable of the entry's own "env", to keep spaces out of them.
  const expandArg = expand.withVariables(env);
  const args: string[] = [];
  for (const arg of entry.args) {
    // The shell may itself be an argument, as in `docker run image sh -c ...`.
    const isForShell = [command, ...args].some((word) => SHELL.test(word));
    args.push(await expandArg.word(arg, 'args', isForShell ? 'shellText' : 'text'));
  }
  return { command, args, cwd, env };
}

/** Returns a client's options for a program. Nothing is started, or even imported, until the client connects. */
export function optionsFor(program: Program, onStderr?: (line: string) => void): LocalServer {
  const { command, args, cwd, env, shell, ...restrictions } = program;
  async function transport(): Promise<Transport> {
    const { getDefaultEnvironment } = await import('@modelcontextprotocol/sdk/client/stdio.js');
    const { ProgramTransport } = await import('./program-transport.ts');
    const variables = withInherited(env, getDefaultEnvironment());
    return new ProgramTransport({ command, args, cwd, shell, env: variables }, onStderr);
  }
  return { ...restrictions, transport };
}

/** Adds the basic and the network variables to an entry's own. */
function withInherited(own: Record<string, string>, basic: Record<string, string>): Record<string, string> {
  const isForNetwork = (name: string): boolean => PROXY_VARIABLE.test(name) || CA_VARIABLE.test(name);
  const network = Object.entries(process.env as Record<string, string>).filter(([name]) => isForNetwork(name));
  // Many programs prefer https_proxy to HTTPS_PROXY, and on Windows Path is PATH. So an entry's variable replaces such
  // a one of ours in every letter case.
  const ownNames = Object.keys(own).map((name) => name.toUpperCase());
  const isReplaced = (name: string): boolean =>
    (isWindows() || isForNetwork(name)) && ownNames.includes(name.toUpperCase());
  const inherited = [...Object.entries(basic), ...network].filter(([name]) => !isReplaced(name));
  return { ...Object.fromEntries(inherited), ...own };
}
