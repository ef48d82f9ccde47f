import { shellQuote } from '@hopwise/core/internal';
import type { McpClient, Protocol } from '@hopwise/mcp-client';
import { Command, Option } from 'commander';
import { usage } from './failure.ts';
import type { Target } from './server/find-server.ts';

type Pairs = [name: string, value: string][];

/** The options on the command line, as commander names them. */
export interface Flags {
  config?: string;
  header?: Pairs;
  input?: Pairs;
  json?: boolean;
  protocol?: Protocol | 'auto';
  stdio?: string;
  /** In seconds. */
  timeout?: number;
  verbose?: boolean;

  serverName?: string;
  tokenStore?: string;
  authorizationServerUrl?: string;
  trustedIssuer?: string;
  clientId?: string;
  redirectUri?: string;
  resource?: string;
  scope?: string;
  bearer?: 'access_token' | 'id_token';
  offlineAccess?: boolean;

  browser?: boolean;
  check?: boolean;
  device?: boolean;
  deviceAuthorizationEndpoint?: string;
  port?: number;
  save?: string;
}

/** The server and the client that the lines of a shell share. */
export interface Shell {
  server: Target;
  client: McpClient;
}

/** One run of a command. */
export interface Invocation {
  /** The command's name. */
  command: string;
  flags: Flags;
  /** Set if the command is a line of a shell. */
  shell?: Shell;
  /** Whether to ask nothing, even on a terminal. */
  neverAsks?: boolean;
  /** Whether the flags are those of a project's entry, whose `--config` is not the user's consent. */
  isSetByProject?: boolean;
  /** Aborts on Ctrl-C. A command then closes its client, so that a refresh in progress is saved. */
  signal: AbortSignal;
  /** Has the command wait for `work` once its result is printed, and report it if it fails. */
  beforeExit: (work: Promise<void>) => void;
}

/** Returns the options for a command's requests. A shell's line may have another time limit than its client. */
export function callOptions({ flags: { timeout }, signal }: Invocation): { signal: AbortSignal; timeoutMs?: number } {
  return { signal, timeoutMs: timeout && timeout * 1000 };
}

/** Makes a command that has the options which need no new connection, and so work on a shell's line too. */
export function commandWithLineFlags(name?: string): Command {
  return new Command(name)
    .configureOutput({ outputError: () => {} })
    .exitOverride(throwUsageError)
    .option('--json', 'print the result as JSON')
    .option('--timeout <seconds>', 'the time limit of a call (default: 60, and 3600 for proxy)', parseSeconds);
}

/** Makes a command that has the options which all commands share. */
export function commandWithFlags(name?: string): Command {
  const protocols = ['auto', 'streamable-http', 'sse', '2026-07-28'];
  return commandWithLineFlags(name)
    .option('--config <file>', 'the config file that names the server')
    .option('--stdio <command>', 'run this program, in place of <server>')
    .option('-H, --header <header>', 'send "Name: value"; repeat for more', parseHeader)
    .option('--input <id=value>', 'answer an ${input:id} of the config file', parseInput)
    .addOption(new Option('--protocol <name>', 'pin the protocol').choices(protocols))
    .option('--verbose', "show all of the server's log")
    .option('--server-name <name>', 'the name that the login is stored under')
    .option('--token-store <file>', 'the file that logins are stored in')
    .option('--client-id <id>', 'an OAuth client that is registered already')
    .option('--scope <scopes>', 'the scopes to ask for, with spaces between')
    .option('--authorization-server-url <url>', 'the issuer, in place of discovery')
    .option('--trusted-issuer <url>', 'another issuer name to accept')
    .option('--redirect-uri <uri>', 'where the browser returns')
    .option('--resource <uri>', 'the resource indicator, or "false" for none')
    .addOption(new Option('--bearer <token>', 'the token to send').choices(['access_token', 'id_token']))
    .option('--no-offline-access', 'do not ask for the offline_access scope');
}

/** Reads the shared options from the words of a command line, and returns the operands before any unknown option. */
export function parseFlags(words: string[]): { flags: Flags; operands: string[] } {
  const command = commandWithFlags();
  const { operands } = command.parseOptions(words);
  return { flags: command.opts<Flags>(), operands };
}

/** Turns commander's errors into ours. Help and the version are printed already, and pass through. */
function throwUsageError(error: Error & { code: string }): never {
  if (/help|version/.test(error.code)) throw error;
  let message = error.message.replace('error: ', '');
  // An unknown word is quoted whole, and may be `--key=secret`, `--header Name: secret` or a URL with a secret in it.
  if (error.code.includes('unknown')) message = message.replace(/'(?:.*@)?([^?=\s]*).*'/s, "'$1'");
  throw usage(message, 'Add --help to see the usage and examples.');
}

// The parsers below throw our own errors, since commander's would quote the value.

function parseHeader(text: string, earlier: Pairs = []): Pairs {
  const [name, value] = splitPair(text, ':', '-H "Name: value"');
  // Some editors split an argument at its spaces, and the key would then be taken for a server's or a tool's name.
  if (/^(Bearer|Basic|Token)?$/i.test(value)) {
    throw usage(
      `The header "${name}" has no value: it may have been split at its spaces.`,
      `Put the whole value in a variable, such as HEADER_VALUE in an entry's "env", and write it with no space:\n` +
        `  -H ${shellQuote(`${name}:\${HEADER_VALUE}`)}`,
    );
  }
  return [...earlier, [name, value]];
}

function parseInput(text: string, earlier: Pairs = []): Pairs {
  return [...earlier, splitPair(text, '=', '--input id=value')];
}

function splitPair(text: string, separator: string, form: string): [string, string] {
  const at = text.indexOf(separator);
  if (at < 1) throw usage(`An option lacks its "${separator}" or the name before it.`, `Write ${form}.`);
  return [text.slice(0, at).trim(), text.slice(at + 1)];
}

function parseSeconds(text: string): number {
  if (Number(text) >= 0.001) return Number(text);
  throw usage('--timeout must be a number of seconds above 0, or Infinity.');
}

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw usage('--port must be a whole number from 0 to 65535.');
}
