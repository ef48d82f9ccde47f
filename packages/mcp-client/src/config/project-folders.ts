import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

/**
 * Gives the working folder and the folders above it, nearest first, up to the root of its repository. The search
 * stops below the home folder, whose files are the user's and not a project's.
 */
export function projectFolders(folder: string = process.cwd()): string[] {
  const parent = dirname(folder);
  const isTop = parent === folder || [folder, parent].includes(homedir()) || existsSync(join(folder, '.git'));
  return isTop ? [folder] : [folder, ...projectFolders(parent)];
}
