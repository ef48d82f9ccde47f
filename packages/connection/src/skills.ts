// The skills extension: https://modelcontextprotocol.io/seps/2640-skills-extension
import { isDeepStrictEqual } from 'node:util';
import { HopwiseError } from '@hopwise/core';
import { isRecord, unlessThrown } from '@hopwise/core/internal';
import { quoteServerText } from '@hopwise/core/internal/http';
import { sha256 } from '@hopwise/core/internal/node';
import type { ReadResourceResult } from '@modelcontextprotocol/sdk/types.js';
import type { CallOptions } from './call-options.ts';
import type { McpConnection } from './mcp-connection.ts';

/** A skill as its server lists it. */
export interface SkillSummary {
  /** A label, which two skills can share. */
  name: string;
  description: string;
  /** The resource that holds its `SKILL.md`. */
  uri: string;
  frontmatter: Record<string, unknown>;
  /** All of its files, or `'dynamic'` if the server gives no digests. */
  resources: { uri: string; digest: string; size: number }[] | 'dynamic';
}

/** A skill whose `SKILL.md` has been read and checked. */
export interface Skill extends SkillSummary {
  /** The text of its `SKILL.md`. */
  instructions: string;
  /** Reads and checks one of its listed files, by its path from `SKILL.md`, with the `headers` of `readSkill`. */
  readFile(this: void, path: string, options?: CallOptions): Promise<Uint8Array>;
}

const SKILLS_EXTENSION = 'io.modelcontextprotocol/skills';
const MAIN_FILE = 'SKILL.md';
const FRONT_MATTER = /^---[ \t]*\r?\n(.*?\n)---[ \t]*(?:\r?\n|$)/s;
const LEADS_OUT = /(^|[/\\]|%2f|%5c)(\.|%2e){2}($|[/\\?#]|%2f|%5c)/i;

/** Returns `undefined` for an entry that the specification forbids a client to load. */
export function toSkillSummary(entry: unknown): SkillSummary | undefined {
  const { uri, frontmatter, resources } = Object(entry);
  const { name, description } = Object(frontmatter);
  if ([uri, name, description].some((field) => typeof field !== 'string')) return undefined;
  if (!uri.endsWith(`/${name}/${MAIN_FILE}`)) return undefined;
  const isOwnFile = (file: unknown): boolean => isRecord(file) && isInside(uri, file.uri);
  const hasFiles = resources === 'dynamic' || (Array.isArray(resources) && resources.every(isOwnFile));
  return hasFiles ? { name, description, uri, frontmatter, resources } : undefined;
}

/** @throws `CONFIG_INVALID` unless exactly one skill has the name. */
export function findSkill<Summary extends SkillSummary>(skills: Summary[], name: string): Summary {
  const [skill, ...others] = skills.filter((each) => each.name === name || each.uri === name);
  if (skill && others.length === 0) return skill;
  const choices = skill ? [skill, ...others].map(({ uri }) => uri) : skills.map((each) => each.name);
  const problem = `The server has ${skill ? 'more than one' : 'no'} skill ${JSON.stringify(name)}.`;
  const advice = `Use one of ${quoteServerText(JSON.stringify(choices), [])}.`;
  throw new HopwiseError('CONFIG_INVALID', problem, { advice, mayHaveRun: false });
}

export async function hasSkills(connection: McpConnection, options: CallOptions): Promise<boolean> {
  const { capabilities } = await connection.connect(options);
  return capabilities.extensions?.[SKILLS_EXTENSION] !== undefined;
}

/** Looks a URI up directly, since its skill need not be listed. */
async function lookUp(connection: McpConnection, name: string, options: CallOptions): Promise<SkillSummary> {
  const isUri = String(name).includes(':') && (await hasSkills(connection, options));
  if (!isUri) return findSkill(await connection.listSkills(options), name);
  const skill = toSkillSummary((await connection.request('skills/get', { uri: name }, options)).skill);
  if (skill?.uri !== name) throw refused(name, 'its entry is malformed');
  return skill;
}

/** Reads a skill's `SKILL.md` and nothing else, since no file may be fetched before it is needed. */
export async function readSkill(connection: McpConnection, name: string, options: CallOptions): Promise<Skill> {
  const skill = await lookUp(connection, name, options);

  async function readFile(path: string, fileOptions?: CallOptions): Promise<Uint8Array> {
    const uri = folderOf(skill.uri) + path;
    const files = skill.resources === 'dynamic' ? undefined : skill.resources;
    const listed = files?.find((file) => file.uri === uri || file.uri === encodeURI(uri));
    if (files ? !listed : !isInside(skill.uri, uri)) throw refused(uri, 'it is not one of the listed files');
    // The first call's headers name the user, so they apply to the skill's other files too.
    const resource = await connection.readResource(listed?.uri ?? uri, { headers: options.headers, ...fileOptions });
    const bytes = bytesOf(resource);
    if (listed && listed.size !== bytes.length) throw refused(uri, 'its size is not the listed one');
    if (listed && listed.digest !== `sha256:${sha256(bytes)}`) throw refused(uri, 'its digest is not the listed one');
    return bytes;
  }

  const instructions = new TextDecoder().decode(await readFile(MAIN_FILE, options));
  const { load } = await import('js-yaml');
  const frontmatter = unlessThrown(() => load(FRONT_MATTER.exec(instructions)?.[1] ?? ''));
  if (isDeepStrictEqual(frontmatter, skill.frontmatter)) return { ...skill, instructions, readFile };
  throw refused(skill.uri, 'its front matter is not the listed one');
}

export function bytesOf({ contents: [content] }: ReadResourceResult): Uint8Array {
  return content && 'blob' in content ? Buffer.from(content.blob, 'base64') : Buffer.from(content?.text ?? '');
}

export function refused(uri: string, why: string): HopwiseError {
  const problem = `The skill file ${quoteServerText(uri, [])} was refused: ${why}.`;
  const advice = 'Read the skill again, in case it has just changed. If that fails too, check the server.';
  return new HopwiseError('PROTOCOL_ERROR', problem, { advice, mayHaveRun: true });
}

function folderOf(skillUri: string): string {
  return skillUri.slice(0, -MAIN_FILE.length);
}

function isInside(skillUri: string, uri: unknown): boolean {
  if (typeof uri !== 'string' || !uri.startsWith(folderOf(skillUri))) return false;
  // A server's URL parser drops tabs and line breaks, and what is blank at the end.
  return !LEADS_OUT.test(uri.replace(/[\p{Cc} ]/gu, ''));
}
