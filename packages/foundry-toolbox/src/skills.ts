import type * as connection from '@hopwise/connection';
import { bytesOf, findSkill, refused } from '@hopwise/connection/internal';
import { HopwiseError } from '@hopwise/core';
import { isRecord, parseJson } from '@hopwise/core/internal';
import { McpError, type ReadResourceResult } from '@modelcontextprotocol/sdk/types.js';

/** An entry of a toolbox's skill index. That has no digests, so `resources` is always `'dynamic'`. */
export interface SkillSummary extends connection.SkillSummary {
  /** `skill-md` for a lone `SKILL.md`, or `archive` for a ZIP file. */
  type: string;
  /** The MCP resource that holds the skill, as `uri` is. */
  url: string;
}

/** A skill, read whole. */
export interface Skill extends SkillSummary, connection.Skill {
  /** The other files of an archive, by their path from `SKILL.md`. */
  files: Map<string, Uint8Array>;
}

type ReadResource = (uri: string) => Promise<ReadResourceResult>;

const INDEX_URI = 'skill://index.json';
/** Resource not found, as the specification and as the SDKs say it, and no resources at all. */
const NO_INDEX_CODES = [-32002, -32602, -32601];

export async function readSkillIndex(read: ReadResource): Promise<SkillSummary[]> {
  let index: unknown;
  try {
    index = parseJson(decode(bytesOf(await read(INDEX_URI))));
  } catch (error) {
    if (error instanceof McpError && NO_INDEX_CODES.includes(error.code)) return [];
    throw error;
  }
  if (!isRecord(index) || !Array.isArray(index.skills)) throw malformed(INDEX_URI, 'JSON with a "skills" list');
  return index.skills.filter(isRecord).flatMap(({ name, description, type, url }) => {
    if (typeof name !== 'string' || typeof type !== 'string' || typeof url !== 'string') return [];
    const frontmatter = { name, description: typeof description === 'string' ? description : '' };
    return { ...frontmatter, type: type.toLowerCase(), url, uri: url, frontmatter, resources: 'dynamic' as const };
  });
}

export async function readSkill(read: ReadResource, name: string, maxBytes: number): Promise<Skill> {
  const skill = findSkill(await readSkillIndex(read), name);
  const bytes = bytesOf(await read(skill.url));
  if (skill.type !== 'archive') return toSkill(skill, bytes, new Map());

  const entries = await unzip(bytes, `The skill ${JSON.stringify(name)}`, maxBytes);
  // People zip either a skill's files or the folder that holds them.
  const main = entries.filter(([path]) => /(^|\/)skill\.md$/i.test(path)).sort(([a], [b]) => a.length - b.length)[0];
  if (!main) throw malformed(`The skill ${JSON.stringify(name)}`, 'an archive with a SKILL.md');
  const root = main[0].slice(0, -'SKILL.md'.length);
  const files = entries
    .filter(([path]) => path !== main[0] && path.startsWith(root))
    .map(([path, content]) => [path.slice(root.length), content] as const);
  return toSkill(skill, main[1], new Map(files));
}

function toSkill(skill: SkillSummary, main: Uint8Array, files: Skill['files']): Skill {
  const readFile = async (path: string): Promise<Uint8Array> =>
    files.get(path) ?? Promise.reject(refused(path, 'it is not one of the listed files'));
  return { ...skill, instructions: decode(main), files, readFile };
}

async function unzip(archive: Uint8Array, what: string, maxBytes: number): Promise<[string, Uint8Array][]> {
  const { unzipSync } = await import('fflate');
  let total = 0;
  const filter = ({ name, size, originalSize }: { name: string; size: number; originalSize: number }): boolean => {
    total += Math.max(size, originalSize);
    if (total > maxBytes) {
      throw new HopwiseError('LIMIT_EXCEEDED', `${what} unpacks to over ${maxBytes} bytes.`, {
        advice: 'Raise "maxSkillBytes".',
        option: 'maxSkillBytes',
        mayHaveRun: true,
      });
    }
    // Folders are skipped. So is a path that leads out of the skill, since callers may write these files to disk.
    return name.split(/[/\\]/).every((part) => part !== '' && part !== '..' && !part.includes(':'));
  };
  try {
    return Object.entries(unzipSync(archive, { filter })).map(([path, bytes]) => [path.replaceAll('\\', '/'), bytes]);
  } catch (error) {
    throw error instanceof HopwiseError ? error : malformed(what, 'a ZIP archive');
  }
}

function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

function malformed(what: string, expected: string): HopwiseError {
  return new HopwiseError('PROTOCOL_ERROR', `${what} is not ${expected}.`, {
    advice: "Check the toolbox's skills in Foundry.",
    mayHaveRun: true,
  });
}
