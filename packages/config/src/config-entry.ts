import { findHopwiseError } from '@hopwise/core';
import { amendError, invalidConfig } from '@hopwise/core/internal';
import { sha256 } from '@hopwise/core/internal/node';
import { disablingField, type Entry, toEntry } from './entry.ts';
import { type Program, readLocalEntry } from './local-entry.ts';
import { askingOnce, type ConfigInput, Expander, placeholdersIn, type Sources } from './placeholders.ts';
import { type ConfigFile, readConfigFile } from './read-file.ts';
import { type HelperServer, type RemoteServer, readRemoteEntry } from './remote-entry.ts';
import { readRestrictions } from './restrictions.ts';

/** One server of a config file. Only `read` touches the variables, files and inputs that it names. */
export class ConfigEntry {
  readonly name: string;
  /** The file that it is in. */
  readonly path: string;
  /** Whether its file was only found in the project, where anyone may have put it. */
  readonly isFromProject: boolean;
  readonly #file: ConfigFile;
  /** The files whose lists can turn it off: its own, and the same editor's others. */
  readonly #relatedFiles: ConfigFile[];
  readonly #written: unknown;

  /** @internal */
  constructor(name: string, file: ConfigFile, found: { relatedFiles: ConfigFile[]; isFromProject: boolean }) {
    this.name = name;
    this.path = file.path;
    this.isFromProject = found.isFromProject;
    this.#file = file;
    this.#relatedFiles = found.relatedFiles;
    this.#written = file.entries?.get(name);
  }

  /** A hash that changes whenever the entry's meaning does. Stored consents depend on how it is made. */
  get fingerprint(): string {
    // Another entry can change the file's dialect, and with it what this one's "$NAME" means.
    const dialect = this.#file.hasBareVariables ? '$' : '';
    return sha256(JSON.stringify([this.path, this.name, this.#written, this.#file.inputs]) + dialect);
  }

  /** Says which setting turns it off, if one does. */
  whyDisabled(): string | undefined {
    const ownField = disablingField(this.#written);
    if (ownField) return `its "${ownField}" field`;
    for (const { path, disabledBy } of this.#relatedFiles) {
      const setting = disabledBy(this.name, this.path);
      if (setting) return `"${setting}" in ${path}`;
    }
    return undefined;
  }

  /** Returns all that its file says about it: its own fields, and the inputs that they name. */
  asWritten(): { entry: unknown; inputs: ConfigInput[] } {
    const placeholders = this.placeholders();
    const inputs = this.#file.inputs.filter(({ id }) => placeholders.includes(`input:${id}`));
    return { entry: this.#written, inputs };
  }

  /** Returns its fields, with the placeholders still in them. @throws `CONFIG_INVALID` if it is wrong or switched off. */
  fields(): Entry {
    try {
      const reason = this.whyDisabled();
      if (reason) throw invalidConfig(`It is switched off by ${reason}.`, 'Switch it on there.');
      return toEntry(this.#written);
    } catch (error) {
      throw this.#aboutThis(error);
    }
  }

  /** Lists the variables, files and inputs that `read` would touch. */
  placeholders(): string[] {
    return [...new Set(placeholdersIn(this.fields(), this.#file))];
  }

  /** Fills it in. Nothing is started or sent. @throws `CONFIG_INVALID` */
  async read(sources: Sources): Promise<RemoteServer | HelperServer | Program> {
    const entry = this.fields();
    const expand = new Expander(askingOnce(sources), this.#file);
    try {
      const restrictions = readRestrictions(this.#written, this.#file);
      const server =
        entry.kind === 'stdio'
          ? await readLocalEntry(entry, expand, this.#file.workspace)
          : await readRemoteEntry(this.name, entry, expand, this.#file);
      return { ...server, ...restrictions };
    } catch (error) {
      throw this.#aboutThis(error);
    }
  }

  #aboutThis(error: unknown): unknown {
    const ours = findHopwiseError(error);
    if (!ours) return error;
    const problem = `Cannot use "${this.name}" in ${this.path}. ${ours.problem}`;
    return amendError(ours, { code: 'CONFIG_INVALID', problem });
  }
}

/** Returns the entries of one file. @throws `CONFIG_INVALID` if it lists none: it is seldom the file that was meant. */
export async function entriesAt(path: string, isFromProject = false): Promise<ConfigEntry[]> {
  const file = await readConfigFile(path);
  const found = { relatedFiles: [file], isFromProject };
  if (file.entries) return Array.from(file.entries.keys(), (name) => new ConfigEntry(name, file, found));
  throw invalidConfig(
    `${file.path} has no "mcpServers" or "servers" section, and no servers in another layout that Hopwise reads.`,
    'Check that it is the file that you meant.',
  );
}
