import { resolve } from 'node:path';
import type { Program } from '../../config/local-entry.ts';
import { expandHome } from '../../config/placeholders.ts';
import { type Flags, parseFlags } from '../flags.ts';

/** The command's name, its script or its package, as a runner such as npx would be given it. */
const HOPWISE = /(?:^|[/\\])hopwise(?:\.js|\.cmd|@[\w.-]+)?$|^@hopwise\/mcp-client(?:@[\w.-]+)?$/;

/** If a program is `hopwise proxy <server>`, gives that operand and the proxy's options. */
export function proxiedBy({ command, args, cwd }: Program): { target: string; flags: Flags } | undefined {
  const words = [command, ...args];
  const at = words.findLastIndex((word) => HOPWISE.test(word));
  if (at === -1 || !words.includes('proxy', at)) return undefined;
  const { flags, operands } = parseFlags(words.slice(at + 1));
  const [name, target] = operands;
  if (name !== 'proxy' || target === undefined) return undefined;

  for (const option of ['config', 'tokenStore'] as const) {
    const path = flags[option];
    if (path !== undefined) flags[option] = resolve(cwd, expandHome(path));
  }
  return { target, flags };
}

/** Lays the options of this command line over a proxy's. Its `--config` only found the entry, and does not carry on. */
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
