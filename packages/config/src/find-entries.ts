import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { HopwiseError } from '@hopwise/core';
import { checkOptions } from '@hopwise/core/internal';
import { ConfigEntry, entriesAt } from './config-entry.ts';
import { type ConfigFile, projectFolders, readConfigFile, realPath } from './read-file.ts';

/** Where one editor keeps its servers. Each list has the file that takes precedence first. */
interface Editor {
  /** Relative to each of the project's folders. */
  project: string[];
  user: (string | undefined)[];
}

interface EditorFile {
  file: ConfigFile;
  editor: Editor;
  isFromProject: boolean;
}

/** Returns the folder in which desktop programs keep their settings. */
export function settingsFolder(): string {
  const { APPDATA, XDG_CONFIG_HOME } = process.env;
  if (process.platform === 'win32') return APPDATA || join(homedir(), 'AppData', 'Roaming');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return XDG_CONFIG_HOME || join(homedir(), '.config');
}

function editors(): Editor[] {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, GEMINI_CLI_HOME, OPENCODE_CONFIG, XDG_CONFIG_HOME } = process.env;
  const home = homedir();
  const settings = settingsFolder();
  const xdg = XDG_CONFIG_HOME || join(home, '.config');
  const gemini = join(GEMINI_CLI_HOME || home, '.gemini');
  const zed = process.platform === 'win32' ? join(settings, 'Zed') : join(xdg, 'zed');
  return [
    {
      project: ['.mcp.json', '.claude/settings.local.json', '.claude/settings.json'],
      user: [
        join(CLAUDE_CONFIG_DIR || home, '.claude.json'),
        join(CLAUDE_CONFIG_DIR || `${home}/.claude`, 'settings.json'),
      ],
    },
    { project: [], user: [`${settings}/Claude/claude_desktop_config.json`] },
    {
      project: ['.vscode/mcp.json', '.vscode/settings.json'],
      user: [`${settings}/Code/User/mcp.json`, `${settings}/Code/User/settings.json`],
    },
    { project: ['.cursor/mcp.json'], user: [`${home}/.cursor/mcp.json`] },
    { project: ['.codex/config.toml'], user: [join(CODEX_HOME || `${home}/.codex`, 'config.toml')] },
    { project: ['.gemini/settings.json'], user: [`${gemini}/settings.json`, `${gemini}/mcp-server-enablement.json`] },
    {
      project: ['.opencode/opencode.jsonc', '.opencode/opencode.json', 'opencode.jsonc', 'opencode.json'],
      user: [OPENCODE_CONFIG, `${xdg}/opencode/opencode.jsonc`, `${xdg}/opencode/opencode.json`],
    },
    { project: [], user: [`${home}/.codeium/windsurf/mcp_config.json`] },
    { project: ['.zed/settings.json'], user: [`${zed}/settings.json`] },
  ];
}

/** Options of {@link findEntries}. */
export interface FindEntriesOptions {
  /** The one file to read. Default: each editor's files, in this project and in the user's folders. */
  path?: string;
  /** Whether it was a project that named `path`, and not the user. Its entries are then the project's. */
  isFromProject?: boolean;
  /** Gets the error of each editor's file that cannot be read, and so is skipped. */
  onUnreadable?: (error: HopwiseError) => void;
}

/**
 * Lists the servers that the user's editors know. Of those with one name, the first is the one that an editor uses.
 *
 * @throws `CONFIG_INVALID` if the file at `path` cannot be read, or lists no servers.
 * @example
 * const entry = (await findEntries()).find(({ name, isFromProject }) => name === 'work' && !isFromProject);
 */
export async function findEntries(options: FindEntriesOptions = {}): Promise<ConfigEntry[]> {
  checkOptions(options, { path: 'string', isFromProject: 'boolean', onUnreadable: 'function' });
  if (options.path !== undefined) return entriesAt(options.path, options.isFromProject);

  const files = await readEditorFiles(options);
  // What `.claude.json` holds for this project alone outranks the project's own files.
  const projectOnly: ConfigEntry[] = [];
  const others: ConfigEntry[] = [];
  for (const { file, editor, isFromProject } of files) {
    const relatedFiles = files.filter((other) => other.editor === editor).map((other) => other.file);
    for (const name of serverNamesIn(file)) {
      const list = !isFromProject && file.projectOnlyNames.has(name) ? projectOnly : others;
      list.push(new ConfigEntry(name, file, { relatedFiles, isFromProject }));
    }
  }
  return [...projectOnly, ...others];
}

function serverNamesIn({ path, entries }: ConfigFile): string[] {
  // Claude Code takes only the lists of disabled servers from its settings.
  if (/\.claude[/\\]settings/.test(path)) return [];
  // In opencode and Codex, an entry that is only this refers to a server of another file.
  const isReference = (entry: unknown): boolean =>
    Object(entry).enabled === true && Object.keys(Object(entry)).length === 1;
  return [...(entries ?? [])].filter(([, entry]) => !isReference(entry)).map(([name]) => name);
}

/** Reads the project's files, nearest first, and then the user's. One that is broken is reported and skipped. */
async function readEditorFiles({ onUnreadable }: FindEntriesOptions): Promise<EditorFile[]> {
  const all = editors();
  const user = all.flatMap((editor) => editor.user.flatMap((path) => (path ? { editor, path: resolve(path) } : [])));
  const ownPaths = new Set(user.map(({ path }) => realPath(path)));
  const project = projectFolders()
    .flatMap((folder) => all.flatMap((editor) => editor.project.map((path) => ({ editor, path: join(folder, path) }))))
    .filter(({ path }) => !ownPaths.has(realPath(path)));

  const files: EditorFile[] = [];
  for (const location of [...project, ...user]) {
    const { path, editor } = location;
    // Only a plain file: a link to a device or a pipe would be read without end.
    if (!(await stat(path).catch(() => undefined))?.isFile()) continue;
    try {
      files.push({ file: await readConfigFile(path), editor, isFromProject: project.includes(location) });
    } catch (error) {
      onUnreadable?.(error as HopwiseError);
    }
  }
  return files;
}
