import { resolve } from 'node:path';
import { type LocalEntry, optionsFor, type Program } from '@hopwise/config/editors';
import { shellQuote } from '@hopwise/core/internal';
import { redactor } from '@hopwise/core/internal/http';
import { expandHome } from '@hopwise/core/internal/node';
import { usage } from '../failure.ts';
import { type Flags, parseFlags } from '../flags.ts';
import { dim, note } from '../terminal/output.ts';
import { SECRET_NAME, URL_USERINFO, withoutSecrets } from './shown-target.ts';

const MAX_LOG_LINES = 20;

/** A local server as the command runs it: its stderr is kept out of sight until something fails. */
export class LocalProgram {
  /** The command line as it was written, without what looks like a secret. */
  readonly commandLine: string;
  readonly options: ReturnType<typeof optionsFor>;

  readonly #name: string;
  readonly #log: string[] = [];

  constructor(name: string, program: Program, commandLine: string, { verbose }: Flags) {
    this.#name = name;
    this.commandLine = withoutSecrets(commandLine);
    const secrets = Object.entries(program.env).filter(([key]) => new RegExp(SECRET_NAME, 'i').test(key));
    const redact = redactor(secrets.map(([, value]) => value));
    this.options = optionsFor(program, (line) => {
      if (this.#log.push(redact(line).replace(URL_USERINFO, '…')) > MAX_LOG_LINES) this.#log.shift();
      if (verbose) this.showLog();
    });
  }

  /** Runs the command line of `--stdio` as the user's shell would, with all of its variables. */
  static fromCommandLine(line: string, flags: Flags): LocalProgram {
    if (!line.trim()) throw usage('--stdio needs a command line.', 'Write --stdio "node server.js".');
    const env = process.env as Record<string, string>;
    return new LocalProgram('server', { command: line, args: [], shell: true, cwd: '.', env }, line, flags);
  }

  static fromEntry(name: string, program: Program, { command, args }: LocalEntry, flags: Flags): LocalProgram {
    const words = [command, ...args].map((word) => (/\s/.test(String(word)) ? shellQuote(String(word)) : word));
    return new LocalProgram(name, program, words.join(' '), flags);
  }

  /** Shows the last lines of stderr that have not been shown. */
  showLog(): void {
    for (const line of this.#log.splice(0)) note(dim(line), dim(`[${this.#name}] `));
  }
}

/** The command's name, its script or its package, as a runner such as npx would be given it. */
const HOPWISE = /(?:^|[/\\])hopwise(?:\.js|\.cmd|@[\w.-]+)?$|^@hopwise\/cli(?:@[\w.-]+)?$/;
/**
 * The programs that run a package on this machine, with the entry's variables. Under any other, such as ssh or docker,
 * the proxy's URL may name another host than it does here, and its credentials must not go there.
 */
const RUNNER = /(?:^|[/\\])(?:node|npm|npx|pnpm|pnpx|yarn|bun|bunx)(?:\.exe|\.cmd)?$/i;

/** If a program is `hopwise proxy <server>`, gives that operand and the proxy's options. */
export function proxiedBy({ command, args, cwd }: Program): { target: string; flags: Flags } | undefined {
  const words = [command, ...args];
  const at = words.findLastIndex((word) => HOPWISE.test(word));
  if (at === -1 || !words.includes('proxy', at)) return undefined;
  // On Windows, entries often begin with `cmd /c`.
  const program = /^cmd(\.exe)?$/i.test(command) ? args.find((word) => !word.startsWith('/')) : command;
  if (!program || !(HOPWISE.test(program) || RUNNER.test(program))) return undefined;

  const { flags, operands } = parseFlags(words.slice(at + 1));
  const [name, target] = operands;
  if (name !== 'proxy' || target === undefined) return undefined;

  for (const option of ['config', 'tokenStore'] as const) {
    const path = flags[option];
    if (path !== undefined) flags[option] = resolve(cwd, expandHome(path));
  }
  return { target, flags };
}

/** Merges this command line's options over a proxy's, except `--config`, which only served to find the entry. */
export function mergeFlags(proxy: Flags, own: Flags): Flags {
  return {
    ...proxy,
    ...own,
    config: proxy.config,
    header: own.header ? [...(proxy.header ?? []), ...own.header] : proxy.header,
    input: [...(proxy.input ?? []), ...(own.input ?? [])],
    offlineAccess: own.offlineAccess && proxy.offlineAccess,
  };
}
