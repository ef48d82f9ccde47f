import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { parseEnv } from 'node:util';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { asList, field, invalid } from './fields.ts';
import { Expander } from './placeholders.ts';
import { readText } from './read-file.ts';

/** The `McpClient` options of an entry that names a program. */
export interface LocalServer {
  transport: () => Promise<Transport>;
}

/** Reads an entry that names a program. Nothing is started, or even imported, until the client connects. */
export async function localTransport(
  entry: unknown,
  expand: Expander,
  workspace: string,
  onStderr?: (line: string) => void,
): Promise<LocalServer['transport']> {
  const command = await expand.path(field(entry, 'command'), 'command');
  const args: string[] = [];
  for (const arg of asList(field(entry, 'args') ?? [], 'args')) args.push(await expand.path(arg, 'args'));
  const cwd = resolve(workspace, await expand.path(field(entry, 'cwd') ?? '.', 'cwd'));
  // Node would blame the command.
  if (!existsSync(cwd)) throw invalid('"cwd" names a folder that does not exist. Check the path.');
  const envFile = await expand.path(field(entry, 'envFile') ?? '', 'envFile');
  const env = {
    ...(envFile && (parseEnv(await readText(resolve(workspace, envFile))) as Record<string, string>)),
    ...(await expand.record(field(entry, 'env') ?? {}, 'env', 'path')),
  };

  return async () => {
    const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js');
    const transport = new StdioClientTransport({ command, args, cwd, env, stderr: onStderr ? 'pipe' : 'ignore' });
    if (onStderr) createInterface(transport.stderr as Readable).on('line', onStderr);
    return transport;
  };
}
