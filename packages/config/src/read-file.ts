import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { invalidConfig, isRecord, unlessThrown } from '@hopwise/core/internal';
import { expandHome } from '@hopwise/core/internal/node';
import { field } from './entry.ts';
import { parseFile } from './parse-file.ts';
import type { ConfigInput, PlaceholderContext } from './placeholders.ts';

/** A config file that has been parsed. Its entries have not been checked or expanded yet. */
export interface ConfigFile extends PlaceholderContext {
  path: string;
  /** The entries by name, or `undefined` if the file has no section for them. */
  entries: Map<string, unknown> | undefined;
  /** The names of the entries that `.claude.json` holds for this project alone. They outrank the project's file. */
  projectOnlyNames: Set<string>;
  /** Names the setting that turns off the server `name` of the file `entryPath`, if one does. */
  disabledBy: (name: string, entryPath: string) => string | undefined;
  /** The unit of an entry's `timeout`, if the file shows which editor it is for. */
  timeoutUnit: 's' | 'ms' | undefined;
}

/** The folders in which editors keep a project's config file. */
const EDITOR_FOLDERS = ['.codex', '.cursor', '.gemini', '.opencode', '.vscode', '.zed'];

/** @throws `CONFIG_INVALID` if the file cannot be read (the `cause` has the system's code) or parsed. */
export async function readConfigFile(given: string): Promise<ConfigFile> {
  const path = resolve(expandHome(given));
  const root = await parseFile(path);
  // VS Code's settings.json has under "mcp" what its mcp.json has at the top. A .code-workspace nests that again.
  const settings = field(root, 'settings');
  const mcp = field(root, 'mcp') ?? field(settings, 'mcp');
  const projects = claudeProjects(root, path);
  const projectOnly = projects.flatMap((project) => Object.entries(Object(field(project, 'mcpServers'))));
  const general = generalEntries(root, mcp, path);
  const inputs = field(root, 'inputs') ?? field(mcp, 'inputs');
  const isGemini = isGeminiFile(path, root, general ?? []);
  const isOpencode = !field(mcp, 'servers') && opencodeSection(mcp) !== undefined;

  return {
    path,
    entries: general || projectOnly.length ? new Map([...(general ?? []), ...projectOnly]) : undefined,
    projectOnlyNames: new Set(projectOnly.map(([name]) => name)),
    disabledBy: readDisabledLists(path, root, projects),
    folder: dirname(path),
    workspace: workspaceOf(path),
    inputs: Array.isArray(inputs) ? inputs.filter(isInput) : [],
    hasBareVariables: isGemini,
    timeoutUnit: field(root, 'context_servers') ? 's' : isGemini || isOpencode ? 'ms' : undefined,
  };
}

/** Returns the entries of each section that an editor uses. A later one wins. */
function generalEntries(root: unknown, mcp: unknown, path: string): [string, unknown][] | undefined {
  const sections = [
    field(root, 'context_servers'),
    field(root, 'mcp.servers') ?? field(mcp, 'servers') ?? opencodeSection(mcp),
    field(root, 'servers'),
    field(root, 'mcpServers'),
  ].filter((section) => section !== undefined && !looksLikeEntry(section));
  if (!sections.length) return topLevelEntries(root, path);

  return sections.flatMap((section) => {
    if (isRecord(section)) return Object.entries(section);
    throw invalidConfig(
      `${path} lists its servers in a layout that Hopwise does not read. They must be an object, by name.`,
    );
  });
}

/** opencode lists its servers under "mcp", where Gemini CLI has lists of names. */
function opencodeSection(mcp: unknown): unknown {
  return isRecord(mcp) && !looksLikeEntry(mcp) && Object.values(mcp).some(isRecord) ? mcp : undefined;
}

/** Claude Code's plugins list their servers with no section. A file with anything else in it is another kind. */
function topLevelEntries(root: unknown, path: string): [string, unknown][] | undefined {
  if (!isRecord(root) || basename(path) === 'settings.json') return undefined;
  const entries = Object.entries(root).filter(([name]) => name !== '$schema' && name !== 'inputs');
  const values = entries.map(([, value]) => value);
  return values.every(isRecord) && values.some(looksLikeEntry) ? entries : undefined;
}

function looksLikeEntry(value: unknown): boolean {
  if (!isRecord(value)) return false;
  return ['url', 'httpUrl', 'serverUrl', 'command'].some((name) => value[name] && !isRecord(value[name]));
}

/** Returns what `.claude.json` holds for the working folder and for those above it, nearest last. */
function claudeProjects(root: unknown, path: string): unknown[] {
  const byPath = Object.entries(Object(field(root, 'projects')));
  if (!byPath.length) return [];
  // A project's file could name a network share, and to look that up is to connect to it.
  const normalize = basename(path) === '.claude.json' ? realPath : resolve;
  const projects = byPath.map(([folder, settings]) => ({ folder: normalize(folder), settings }));
  return projectFolders()
    .reverse()
    .map((folder) => normalize(folder))
    .flatMap((folder) => projects.filter((project) => project.folder === folder).map(({ settings }) => settings));
}

function isGeminiFile(path: string, root: unknown, entries: [string, unknown][]): boolean {
  if (basename(path) === 'settings.json') return field(root, 'mcpServers') !== undefined;
  return entries.some(([, entry]) => isRecord(entry) && 'httpUrl' in entry);
}

function workspaceOf(path: string): string {
  const folder = dirname(path);
  if (basename(path) === '.mcp.json' || path.endsWith('.code-workspace')) return folder;
  const isOpencodeFile = /^opencode\.jsonc?$/.test(basename(path));
  if (isOpencodeFile && projectFolders().map(realPath).includes(realPath(folder))) return folder;
  const isInProject = EDITOR_FOLDERS.includes(basename(folder)) && !isHome(dirname(folder));
  return isInProject ? dirname(folder) : process.cwd();
}

function isInput(value: unknown): value is ConfigInput {
  return isRecord(value) && typeof value.id === 'string';
}

/**
 * Returns the working folder and the folders above it, nearest first, up to the root of its repository. The search
 * stops below the home folder, whose files are the user's and not a project's.
 */
export function projectFolders(folder: string = process.cwd()): string[] {
  const parent = dirname(folder);
  const isTop = parent === folder || [folder, parent].some(isHome) || existsSync(join(folder, '.git'));
  return isTop ? [folder] : [folder, ...projectFolders(parent)];
}

/** Returns a path as it is compared: with no links, and on Windows in the letter case that the disk has. */
export function realPath(path: string): string {
  return unlessThrown(() => realpathSync.native(path)) ?? resolve(path);
}

function isHome(folder: string): boolean {
  return realPath(folder) === realPath(homedir());
}

/** Reads the lists in which Claude Code and Gemini CLI turn servers off. `projects` are those of `.claude.json`. */
function readDisabledLists(path: string, root: unknown, projects: unknown[]): ConfigFile['disabledBy'] {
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
