import { findHopwiseError } from '@hopwise/core';
import { checkOptions, invalidConfig } from '@hopwise/core/internal';
import { entriesAt } from './config-entry.ts';
import { type LocalServer, optionsFor } from './local-entry.ts';
import { askingOnce, type Sources } from './placeholders.ts';
import type { HelperServer, RemoteServer } from './remote-entry.ts';

/** Options of {@link loadConfig}. */
export interface LoadConfigOptions extends Sources {
  /** Gets each line that a stdio server writes to its stderr. Default: they are dropped. */
  onStderr?: (line: string, serverName: string) => void;
}

/** The options for `new McpClient(...)` that one entry stands for. Only a remote server has a `url`. */
export type ServerConfig = RemoteServer | HelperServer | LocalServer;

/** An entry that cannot be used. */
export interface ConfigProblem {
  /** The entry's name. */
  name: string;
  /** Names the file, the entry, the cause and the next step. It quotes no value. */
  message: string;
}

/** What a config file holds. Each entry is in exactly one of the two. */
export interface Config {
  servers: Record<string, ServerConfig>;
  problems: ConfigProblem[];
}

/** The work of `loadConfig`. */
export async function readConfig(path: string, options: LoadConfigOptions): Promise<Config> {
  if (typeof path !== 'string') throw invalidConfig('The path of a config file must be a string.');
  checkOptions(options, { env: 'object', input: 'function', onStderr: 'function' });
  const { onStderr } = options;
  const sources = askingOnce(options);
  // With no prototype, looking up a name such as "constructor" finds nothing.
  const config: Config = { servers: Object.create(null), problems: [] };

  for (const entry of await entriesAt(path)) {
    const { name } = entry;
    try {
      const server = await entry.read(sources);
      const onLine = onStderr && ((line: string) => onStderr(line, name));
      config.servers[name] = 'url' in server ? server : optionsFor(server, onLine);
    } catch (error) {
      const problem = findHopwiseError(error, 'CONFIG_INVALID');
      if (!problem) throw error;
      config.problems.push({ name, message: problem.message });
    }
  }
  return config;
}
