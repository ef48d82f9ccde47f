// What model APIs require of a tool's schema beyond JSON Schema 2020-12. Each rejects the whole request for one tool.
import { asArray, isRecord, propertiesOf, stringifyExactJson } from '@hopwise/core/internal';
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { type Keywords, toDraft2020 } from './json-schema.ts';
import { legalNames } from './names.ts';

/** Gemini allows the fewest characters. Anthropic also allows `.` and `-`, and checks the top level only. */
const ILLEGAL_IN_ARGUMENT = /\W/g;
/** The other keywords are rejected at the top, as `anyOf` and `enum` are, or can hold an argument's old name. */
const KEPT_AT_TOP = /^(\$defs|title|description|(additional|pattern|min|max)Properties)$/;
/** OpenAI compiles a pattern in a dialect that has no `\p{L}`, no `\u{61}` and no `(?<name>)`. */
const JAVASCRIPT_ONLY = /\\[pPu]\{|\(\?<[^=!]/;

/**
 * Returns one object schema with every branch's properties, and the server's name for each that had to be renamed. It
 * may allow more than the original, since the server checks the arguments.
 *
 * @throws `TypeError` for a schema that cannot be repaired.
 */
export function toModelSchema(original: object): { inputSchema: Tool['inputSchema']; renamed: Map<string, string> } {
  const root = toDraft2020(original, { adjust, isUnwanted });
  const { schemas, required } = propertiesOf(root);
  const requiredNames = [...required] as string[];
  const names = legalNames([...schemas.keys(), ...requiredNames], ILLEGAL_IN_ARGUMENT);
  // Gemini rejects a required name that has no property, so each gets one.
  const properties = Array.from(names, ([name, legal]) => [legal, toOneSchema(schemas.get(name) ?? [{}])]);
  return {
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(properties),
      ...(required.size > 0 && { required: requiredNames.map((name) => names.get(name) as string) }),
      ...Object.fromEntries(Object.entries(root).filter(([keyword]) => KEPT_AT_TOP.test(keyword))),
    },
    renamed: new Map([...names].filter(([name, legal]) => name !== legal).map(([name, legal]) => [legal, name])),
  };
}

function adjust(keywords: Keywords): Keywords {
  const { type, items, prefixItems } = keywords;
  // OpenAI and Gemini want an object as the `items` of every array, a tuple included.
  if ([type].flat().includes('array') && !isRecord(items)) keywords.items = {};
  if (items === false) keywords.maxItems ??= asArray(prefixItems).length;
  return keywords;
}

function isUnwanted(keyword: string, value: unknown): boolean {
  if (keyword === 'patternProperties') return JAVASCRIPT_ONLY.test(Object.keys(Object(value)).join());
  return keyword === 'pattern' && JAVASCRIPT_ONLY.test(String(value));
}

function toOneSchema(schemas: unknown[]): object {
  const distinct = [...new Map(schemas.map((schema) => [stringifyExactJson(schema), toSchemaObject(schema)])).values()];
  return distinct.length === 1 ? (distinct[0] as object) : { anyOf: distinct };
}

/** https://json-schema.org/draft/2020-12/json-schema-core#name-boolean-json-schemas */
export function toSchemaObject(schema: unknown): object {
  if (isRecord(schema)) return schema;
  return schema === false ? { not: {} } : {};
}
