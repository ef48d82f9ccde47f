import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type ConfigFile, readConfigFile } from '../../config/read-file.ts';
import { toFailure } from '../failure.ts';
import { warn } from '../terminal/output.ts';

/** A config file, and whether it was merely found in the working folder, where anyone may have put it. */
export type KnownFile = ConfigFile & { isFound?: boolean };

/** Where desktop programs keep their settings. */
export function settingsFolder(): string {
  const { APPDATA, XDG_CONFIG_HOME } = process.env;
  if (process.platform === 'win32') return APPDATA || join(homedir(), 'AppData', 'Roaming');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return XDG_CONFIG_HOME || join(homedir(), '.config');
}

/** Reads the editors' files, the project's before the user's. One that is broken is reported and passed over. */
export async function readUsualFiles(): Promise<KnownFile[]> {
  const own = [
    resolve(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json'),
    join(settingsFolder(), 'Claude', 'claude_desktop_config.json'),
    join(settingsFolder(), 'Code', 'User', 'mcp.json'),
    join(homedir(), '.cursor', 'mcp.json'),
  ];
  const found = ['.mcp.json', '.vscode/mcp.json', '.cursor/mcp.json']
    .map((path) => resolve(path))
    .filter((path) => !own.includes(path));

  const files: KnownFile[] = [];
  for (const path of [...found, ...own]) {
    // Only a plain file: a link to a device or a pipe would be read without end.
    if (!(await stat(path).catch(() => undefined))?.isFile()) continue;
    try {
      files.push({ ...(await readConfigFile(path)), isFound: found.includes(path) });
    } catch (error) {
      warn(toFailure(error).message);
    }
  }
  return files;
}
