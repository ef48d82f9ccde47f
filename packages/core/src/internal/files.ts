import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { HopwiseError } from '../errors.ts';
import { invalidConfig } from './config-errors.ts';

/** Reads a text file, without its byte order mark. @throws `CONFIG_INVALID` if it cannot be read, or is not UTF-8. */
export async function readTextFile(path: string): Promise<string> {
  const bytes = await readFile(path).catch((cause: NodeJS.ErrnoException) => {
    const problem = `Cannot read ${path} (${cause.code}).`;
    throw new HopwiseError('CONFIG_INVALID', problem, { advice: 'Check the path.', cause });
  });
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw invalidConfig(`${path} is not UTF-8 text.`, 'Save it again with the encoding UTF-8.');
  }
}

/** No shell expands the `~` of a path that comes from a config file. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, homedir);
}
