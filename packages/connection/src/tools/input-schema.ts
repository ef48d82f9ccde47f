// What model APIs require of a tool's name and schema. Each rejects the whole request for one tool.
import { asArray, isRecord, propertiesOf, stringifyExactJson } from '@hopwise/core/internal';
import { sha256 } from '@hopwise/core/internal/node';
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { type Keywords, toDraft2020 } from './json-schema.ts';

const MAX_NAME_LENGTH = 64;
const ILLEGAL_IN_NAME = /[^\w-]/g;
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

/** Returns a different name that model APIs accept for each of `names`. */
export function legalNames(names: readonly string[], illegal: RegExp = ILLEGAL_IN_NAME): Map<string, string> {
  const replaced = new Map(names.map((name) => [name, legalName(name, illegal)]));
  const uses = new Map<string, number>();
  for (const legal of replaced.values()) uses.set(legal, (uses.get(legal) ?? 0) + 1);

  for (const [name, legal] of replaced) {
    // Of several that come to one name, the one that needed no change keeps it.
    const isFree = uses.get(legal) === 1 || legal === name;
    if (!isFree || legal.length > MAX_NAME_LENGTH) replaced.set(name, withHash(legal, name));
  }
  return replaced;
}

/** Different prefixes, such as `a.b` and `a b`, can be replaced by the same text. A hash keeps them apart. */
export function legalPrefix(prefix: string): string {
  const legal = legalName(prefix, ILLEGAL_IN_NAME);
  return legal === prefix ? prefix.replace(/[^_-]$/, '$&_') : `${legal}_${sha256(prefix).slice(0, 6)}_`;
}

function legalName(name: string, illegal: RegExp): string {
  return name.replace(illegal, '_').replace(/^(?![a-z_])/i, '_');
}

/** A hash and not a counter, so that a name means the same whatever the order of the list. */
function withHash(legal: string, original: string): string {
  const suffix = `_${sha256(original).slice(0, 8)}`;
  return legal.slice(0, MAX_NAME_LENGTH - suffix.length) + suffix;
}
