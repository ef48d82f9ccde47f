import { refuseOnWorkerd } from '@hopwise/core/internal';
import type { Config, LoadConfigOptions } from './load-config.ts';

export type { Config, ConfigProblem, LoadConfigOptions, ServerConfig } from './load-config.ts';
export type { ConfigInput } from './placeholders.ts';

/**
 * Reads an MCP config file of Claude Code, Claude Desktop, Codex, Cursor, Gemini CLI, opencode, VS Code, Windsurf or
 * Zed. A bad entry does not affect the others. Nothing is started or sent until a client connects.
 *
 * A config file can name any program, variable and file, so load only one that you trust.
 *
 * @throws `CONFIG_INVALID` if the file cannot be read, has a syntax error (with line and column) or lists no servers.
 * @example
 * const { servers, problems } = await loadConfig('.mcp.json');
 * const clients = Object.values(servers).map((options) => new McpClient(options));
 */
export async function loadConfig(path: string, options: LoadConfigOptions = {}): Promise<Config> {
  refuseOnWorkerd('loadConfig()', "which has no user's files and starts no programs", 'Write the options in code.');
  // Loaded on first use, since most programs read no config file, and its parsers would slow their start.
  const { readConfig } = await import('./load-config.ts');
  return readConfig(path, options);
}
