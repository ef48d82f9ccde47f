import { findHopwiseError } from '@hopwise/core';
import { amendError, invalidConfig } from '@hopwise/core/internal';
import { disablingField, type Entry, toEntry } from './entry.ts';
import { type Program, readLocalEntry } from './local-entry.ts';
import { Expander } from './placeholders.ts';
import type { ConfigFile } from './read-file.ts';
import { type HelperServer, type RemoteServer, readRemoteEntry } from './remote-entry.ts';

/** One entry of a config file, as it is written. */
export interface ListedEntry {
  name: string;
  file: ConfigFile;
  /** The files whose lists can turn the entry off: its own, and the same editor's others. */
  relatedFiles: ConfigFile[];
}

/** Says which setting turns an entry off, if one does. */
export function whyDisabled({ name, file, relatedFiles }: ListedEntry): string | undefined {
  const ownField = disablingField(file.entries?.get(name));
  if (ownField) return `its "${ownField}" field`;
  for (const { path, disabledBy } of relatedFiles) {
    const setting = disabledBy(name, file.path);
    if (setting) return `"${setting}" in ${path}`;
  }
  return undefined;
}

/** Translates an entry that is switched on. It reads no variable and no file. @throws `CONFIG_INVALID` */
export function checkEntry(listed: ListedEntry): Entry {
  try {
    const reason = whyDisabled(listed);
    if (reason) throw invalidConfig(`It is switched off by ${reason}.`, 'Switch it on there.');
    return toEntry(listed.file.entries?.get(listed.name));
  } catch (error) {
    throw aboutEntry(error, listed);
  }
}

/** Fills in an entry, and touches only the variables, files and inputs that it names. @throws `CONFIG_INVALID` */
export async function readEntry(listed: ListedEntry, expand: Expander): Promise<RemoteServer | HelperServer | Program> {
  const { name, file } = listed;
  const entry = checkEntry(listed);
  try {
    if (entry.kind === 'stdio') return await readLocalEntry(entry, expand, file.workspace);
    return await readRemoteEntry(name, entry, expand, file);
  } catch (error) {
    throw aboutEntry(error, listed);
  }
}

function aboutEntry(error: unknown, { name, file }: ListedEntry): unknown {
  const ours = findHopwiseError(error);
  if (!ours) return error;
  return amendError(ours, { code: 'CONFIG_INVALID', problem: `Cannot use "${name}" in ${file.path}. ${ours.problem}` });
}
