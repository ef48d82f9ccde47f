import { shellQuote, stringifyExactJson } from '@hopwise/core/internal';
import { oneLine } from '../terminal/text.ts';
import { Schema } from './schema.ts';

const MAX_DEPTH = 3;

/** Writes a `key=value` word for each required field, quoted for a shell. */
export function exampleArguments(schema: Schema): string[] {
  return requiredFields(schema).map(([key, field]) => {
    const value = exampleValue(field, 0);
    const text = typeof value === 'string' ? value : stringifyExactJson(value);
    // Where text is allowed too, only := gives the value its type.
    const operator = typeof value !== 'string' && field.allows(text) ? ':=' : '=';
    return `${shellQuote(oneLine(key))}${operator}${shellQuote(oneLine(text))}`;
  });
}

function requiredFields(schema: Schema): [string, Schema][] {
  return [...schema.fields()].filter(([, { isRequired }]) => isRequired).map(([key, field]) => [key, field.schema]);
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
      return depth < MAX_DEPTH ? [exampleValue(schema.items(), depth + 1)] : [];
    case 'object': {
      const fields = depth < MAX_DEPTH ? requiredFields(schema) : [];
      return Object.fromEntries(fields.map(([key, field]) => [key, exampleValue(field, depth + 1)]));
    }
    default:
      return typeof first?.format === 'string' ? first.format.toUpperCase() : 'TEXT';
  }
}
