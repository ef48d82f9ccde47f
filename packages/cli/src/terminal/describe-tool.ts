import { stringifyExactJson } from '@hopwise/core/internal';
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { Schema } from '../arguments/schema.ts';
import { printParagraphs } from './layout.ts';
import { bold, dim, print } from './output.ts';
import { oneLine } from './text.ts';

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

/** Prints all that is needed to call a tool. `example` is a command that would. */
export function describeTool(tool: Tool, example: string): void {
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
  if (input.fields().size) printFields(input, 2, new Map());
  else print('  none');

  const output = new Schema(tool.outputSchema);
  if (output.fields().size) {
    print('\n', bold('Result'));
    printFields(output, 2, new Map());
  }
  print('\n', bold('Example'), `\n  ${example}`);
}

function traitsOf({ annotations = {}, execution }: Tool): string[] {
  const traits: string[] = Object.entries(ANNOTATIONS).flatMap(([name, [yes, no]]) => {
    const value = annotations[name as keyof typeof ANNOTATIONS];
    return value === undefined ? [] : value ? yes : no;
  });
  if (execution?.taskSupport === 'required') traits.push('runs as a task');
  return traits;
}

/** @param shown The name of the field under which each object's fields were printed, since references can loop. */
function printFields(schema: Schema, indent: number, shown: Map<unknown, string>): void {
  for (const [name, { schema: field, isRequired }] of schema.fields()) {
    const notes = [...(isRequired ? ['required'] : []), ...constraintsOf(field)];
    printParagraphs(oneLine(`${name}: ${field.describe()}${notes.length ? ` (${notes.join(', ')})` : ''}`), indent);
    const description = field.keyword('description') ?? field.items().keyword('description');
    if (typeof description === 'string') printParagraphs(description, indent + 4);

    const object = field.keyword('properties') ? field : field.items();
    const properties = object.keyword('properties');
    if (!properties) continue;
    const earlier = shown.get(properties);
    if (earlier === undefined) printFields(object, indent + 2, shown.set(properties, name));
    else printParagraphs(`It has the same fields as ${oneLine(earlier)}.`, indent + 4);
  }
}

/** Gives a schema's default and limits, such as "max 10". */
export function constraintsOf(schema: Schema): string[] {
  return Object.entries(CONSTRAINTS).flatMap(([keyword, label]) => {
    const value = schema.keyword(keyword);
    // zod gives every integer these limits.
    if (value === undefined || Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER) return [];
    return `${label} ${typeof value === 'string' && keyword !== 'default' ? value : stringifyExactJson(value)}`;
  });
}
