import { invalidConfig } from '@hopwise/core/internal';
import { asList, asText, field } from './entry.ts';
import type { ConfigFile } from './read-file.ts';

/** The `McpClient` options by which an entry limits its server. Each is absent if the entry sets no such limit. */
export interface Restrictions {
  allowedTools?: readonly string[];
  excludedTools?: readonly string[];
  timeoutMs?: number;
}

/** Reads an entry's tool lists and time limit. @throws `CONFIG_INVALID` for one that cannot be enforced as written. */
export function readRestrictions(raw: unknown, file: ConfigFile): Restrictions {
  const list = (name: string): string[] | undefined => {
    const value = field(raw, name);
    return value === undefined ? undefined : asList(value, name).map((tool) => asText(tool, name));
  };
  // Gemini CLI reads "search(query)" as the tool "search".
  const included = list('includeTools')?.map((tool) => tool.replace(/\(.*/s, ''));
  const written: Restrictions[] = [
    { allowedTools: list('allowedTools'), excludedTools: list('excludedTools') },
    { allowedTools: list('enabled_tools'), excludedTools: list('disabled_tools') },
    { allowedTools: included, excludedTools: list('excludeTools') },
  ];
  return written.reduce(combineRestrictions, { timeoutMs: timeLimitOf(raw, file) });
}

/** Returns the restrictions that allow only what both of these do. */
export function combineRestrictions(first: Restrictions, second: Restrictions): Restrictions {
  const allowed = first.allowedTools?.filter((tool) => second.allowedTools?.includes(tool) ?? true);
  const allowedTools = allowed ?? second.allowedTools;
  const excludedTools = [first, second].flatMap((each) => each.excludedTools ?? []);
  const timeLimits = [first, second].flatMap((each) => each.timeoutMs ?? []);
  return {
    ...(allowedTools && { allowedTools }),
    ...(excludedTools.length > 0 && { excludedTools }),
    ...(timeLimits.length > 0 && { timeoutMs: Math.min(...timeLimits) }),
  };
}

function timeLimitOf(raw: unknown, { timeoutUnit }: ConfigFile): number | undefined {
  const name = field(raw, 'tool_timeout_sec') === undefined ? 'timeout' : 'tool_timeout_sec';
  const written = field(raw, name) ?? field(field(raw, 'command'), name);
  if (written === undefined) return undefined;
  const limit = typeof written === 'string' ? Number(written) : written;
  if (typeof limit !== 'number' || !Number.isFinite(limit) || limit <= 0) {
    throw invalidConfig(`"${name}" must be a number above 0.`, 'Correct it, or remove it.');
  }
  // Where the file does not show its editor, the size tells the unit. Roo Code's seconds go up to 3,600.
  const unit = name === 'timeout' ? (timeoutUnit ?? (limit <= 3600 ? 's' : 'ms')) : 's';
  return Math.ceil(unit === 's' ? limit * 1000 : limit);
}
