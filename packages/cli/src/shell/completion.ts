import type { CompleterResult } from 'node:readline';
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { isPlainName } from '../arguments/arguments.ts';
import { Schema } from '../arguments/schema.ts';

/** Completes the last word of a line: a command, a tool, or a tool's argument and its value. */
export function complete(line: string, commands: string[], tools: Tool[]): CompleterResult {
  const words = line.trimStart().split(/\s+/);
  const typed = words.pop() ?? '';
  const [command, name, ...args] = words;
  let candidates: string[] = [];
  if (command === undefined || command === 'help') {
    candidates = asWords(commands);
  } else if (name === undefined && (command === 'call' || command === 'tools')) {
    candidates = asWords(tools.map((tool) => tool.name));
  } else if (command === 'call') {
    candidates = argumentsOf(new Schema(tools.find((tool) => tool.name === name)?.inputSchema), args, typed);
  }
  return [candidates.filter((candidate) => candidate.startsWith(typed)), typed];
}

function argumentsOf(schema: Schema, given: string[], typed: string): string[] {
  return [...schema.fields()].flatMap(([key, { schema: field }]) => {
    if (!isPlainName(key)) return [];
    const start = `${key}=`;
    if (!typed.startsWith(start)) return given.some((word) => word.startsWith(start)) ? [] : start;
    const values = field.names('boolean') ? [true, false] : field.alternatives.flatMap((form) => form.enum ?? []);
    return asWords(values.map(String)).map((value) => start + value);
  });
}

/** A completion goes into the line as it is, so a server's word that would mean more there is not offered. */
function asWords(names: string[]): string[] {
  return names.filter(isPlainName).map((name) => `${name} `);
}
