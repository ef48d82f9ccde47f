import { basename } from 'node:path';
import { field } from './fields.ts';

/** Names the setting that turns off the server `name` of the file `entryPath`, if one does. */
export type DisabledLists = (name: string, entryPath: string) => string | undefined;

/** Reads the lists in which Claude Code and Gemini CLI turn servers off. `projects` are those of `.claude.json`. */
export function readDisabledLists(path: string, root: unknown, projects: unknown[]): DisabledLists {
  const claudeList = (setting: string): unknown[] => [root, ...projects].flatMap((scope) => field(scope, setting));
  const mcp = field(root, 'mcp');
  const allowed = field(mcp, 'allowed');
  const excluded = field(mcp, 'excluded');
  // `gemini mcp disable` writes this file.
  const enablement = basename(path) === 'mcp-server-enablement.json' ? root : undefined;

  return (name, entryPath) => {
    if (claudeList('disabledMcpServers').includes(name)) return 'disabledMcpServers';
    const isProjectFile = basename(entryPath) === '.mcp.json';
    if (isProjectFile && claudeList('disabledMcpjsonServers').includes(name)) return 'disabledMcpjsonServers';

    // Gemini CLI ignores the letter case of names.
    const id = name.toLowerCase();
    const includesId = (list: unknown[]): boolean => list.some((item) => String(item).toLowerCase() === id);
    if (Array.isArray(excluded) && includesId(excluded)) return 'mcp.excluded';
    if (Array.isArray(allowed) && !includesId(allowed)) return 'mcp.allowed';
    return field(Object(enablement)[id], 'enabled') === false ? 'enabled' : undefined;
  };
}
