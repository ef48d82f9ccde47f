import { resolve } from 'node:path';
import type { Program } from '@hopwise/config/editors';
import { expandHome } from '@hopwise/core/internal/node';
import { type Flags, parseFlags } from '../flags.ts';

/** The command's name, its script or its package, as a runner such as npx would be given it. */
const HOPWISE = /(?:^|[/\\])hopwise(?:\.js|\.cmd|@[\w.-]+)?$|^@hopwise\/(?:cli|mcp-client)(?:@[\w.-]+)?$/;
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
