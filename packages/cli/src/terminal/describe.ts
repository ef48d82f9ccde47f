import { shellQuote, stringifyExactJson } from '@hopwise/core/internal';
import type { LoginStatus, ServerInfo } from '@hopwise/mcp-client';
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { isPlainName } from '../arguments/arguments.ts';
import { Schema } from '../arguments/schema.ts';
import { printParagraphs } from './layout.ts';
import { bold, dim, print } from './output.ts';
import { oneLine } from './text.ts';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

/** Such as "expires in 59 minutes". */
export function describeExpiry({ expiresAt, loggedIn }: LoginStatus): string {
  if (!expiresAt) return loggedIn ? 'no known expiry' : 'not logged in';
  const seconds = (expiresAt.getTime() - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= 2 * size) ?? ['second', 1];
  const when = new Intl.RelativeTimeFormat('en').format(Math.trunc(seconds / size), unit);
  return `${seconds > 0 ? 'expires' : 'expired'} ${when}`;
}

/** Such as "2025-11-25 over streamable-http". */
export function describeProtocol({ protocol, protocolVersion }: ServerInfo, isLocal: boolean): string {
  const transport = isLocal ? 'stdio' : protocol === 'sse' ? 'sse' : 'streamable-http';
  return `${protocolVersion} over ${transport}`;
}

/** The words for each annotation, when it is true and when it is false. */
const ANNOTATIONS = {
  readOnlyHint: ['read-only', 'makes changes'],
  destructiveHint: ['destructive', 'not destructive'],
  idempotentHint: ['idempotent', 'not idempotent'],
  openWorldHint: ['open world', 'closed world'],
} as const;

const CONSTRAINTS = {
  default: 'default',
  format: 'format',
  pattern: 'pattern',
  minimum: 'min',
  maximum: 'max',
  exclusiveMinimum: 'above',
  exclusiveMaximum: 'below',
  minLength: 'min length',
  maxLength: 'max length',
  minItems: 'min items',
  maxItems: 'max items',
};

const MAX_EXAMPLE_DEPTH = 3;

/** Prints all that is needed to call a tool. `command` calls it, and the example adds the required arguments. */
export function describeTool(tool: Tool, command: string): void {
  const title = tool.title ?? tool.annotations?.title;
  print(bold(oneLine(tool.name)), title ? dim(`  ${oneLine(title)}`) : '');
  const traits = traitsOf(tool);
  if (traits.length) printParagraphs(`(${traits.join(', ')})`);
  if (tool.description) {
    print();
    printParagraphs(tool.description);
  }

  const input = new Schema(tool.inputSchema);
  print('\n', bold('Arguments'));
  if (input.fields().size) printFields(input, 2, []);
  else print('  none');

  const output = new Schema(tool.outputSchema);
  if (output.fields().size) {
    print('\n', bold('Result'));
    printFields(output, 2, []);
  }
  const args = input.requiredFields().map(([key, field]) => argumentWord(key, exampleValue(field, 0), field));
  print('\n', bold('Example'), `\n  ${[command, ...args].join(' ')}`);
}

function traitsOf({ annotations = {}, execution }: Tool): string[] {
  const traits: string[] = Object.entries(ANNOTATIONS).flatMap(([name, [yes, no]]) => {
    const value = annotations[name as keyof typeof ANNOTATIONS];
    return value === undefined ? [] : value ? yes : no;
  });
  if (execution?.taskSupport === 'required') traits.push('runs as a task');
  return traits;
}

/** @param shown Each field under which an object's fields were printed, since references can loop. */
function printFields(schema: Schema, indent: number, shown: { name: string; sources: unknown[] }[]): void {
  for (const [name, { schema: field, isRequired }] of schema.fields()) {
    const notes = [...(isRequired ? ['required'] : []), ...constraintsOf(field)];
    printParagraphs(oneLine(`${name}: ${field.describe()}${notes.length ? ` (${notes.join(', ')})` : ''}`), indent);
    const description = field.keyword('description') ?? field.items().keyword('description');
    if (typeof description === 'string') printParagraphs(description, indent + 4);

    const object = field.keyword('properties') ? field : field.items();
    const sources = object.fieldSources();
    if (!sources.length) continue;
    const earlier = shown.find((other) => haveSameItems(other.sources, sources));
    if (earlier) {
      printParagraphs(`It has the same fields as ${oneLine(earlier.name)}.`, indent + 4);
    } else {
      shown.push({ name, sources });
      printFields(object, indent + 2, shown);
    }
  }
}

function haveSameItems(one: unknown[], other: unknown[]): boolean {
  return one.length === other.length && one.every((item, index) => item === other[index]);
}

/** Returns a schema's default and limits, such as "max 10". */
export function constraintsOf(schema: Schema): string[] {
  return Object.entries(CONSTRAINTS).flatMap(([keyword, label]) => {
    const value = schema.keyword(keyword);
    // zod gives every integer these limits.
    if (value === undefined || Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER) return [];
    return `${label} ${typeof value === 'string' && keyword !== 'default' ? value : stringifyExactJson(value)}`;
  });
}

/** Writes one argument, quoted for a shell. */
export function argumentWord(key: string, value: unknown, field?: Schema): string {
  if (!isPlainName(key)) return shellQuote(stringifyExactJson({ [key]: value }));
  const text = typeof value === 'string' ? value : stringifyExactJson(value);
  // Where text is allowed too, only := gives the value its type.
  const operator = typeof value !== 'string' && field?.allows(text) ? ':=' : '=';
  return `${key}${operator}${shellQuote(oneLine(text))}`;
}

function exampleValue(schema: Schema, depth: number): unknown {
  const first = schema.alternatives.find(({ type }) => type !== 'null');
  const stated = Object(first?.examples)[0] ?? first?.default ?? first?.enum?.[0];
  if (stated !== undefined) return stated;
  switch (first?.type) {
    case 'integer':
    case 'number':
      return first.minimum ?? 1;
    case 'boolean':
      return true;
    case 'array':
      return depth < MAX_EXAMPLE_DEPTH ? [exampleValue(schema.items(), depth + 1)] : [];
    case 'object': {
      const fields = depth < MAX_EXAMPLE_DEPTH ? schema.requiredFields() : [];
      return Object.fromEntries(fields.map(([key, field]) => [key, exampleValue(field, depth + 1)]));
    }
    default:
      return typeof first?.format === 'string' ? first.format.toUpperCase() : 'TEXT';
  }
}
