import { isRecord, stringifyExactJson } from '@hopwise/core/internal';
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import type { Params } from '../options.ts';

/** How far nested unions and references are followed. References can form a cycle. */
const MAX_DEPTH = 4;
const MAX_BRANCHES = 1000;

interface Shape {
  /** Each property's schemas, one for each branch that has it. */
  properties: Map<string, unknown[]>;
  required: unknown[];
}

/**
 * Gives the one object schema that model APIs require: they reject `anyOf`, `oneOf` and `allOf` at the top, and some
 * reject a schema with no `properties`. It has every branch's properties, and the server still checks the arguments.
 */
export function toObjectSchema(root: Tool['inputSchema']): Tool['inputSchema'] {
  const { anyOf, oneOf, allOf, $ref, ...rest } = root;
  if (!(anyOf ?? oneOf ?? allOf ?? $ref)) return { properties: {}, ...root, type: 'object' };

  let branchesLeft = MAX_BRANCHES;
  function shapeOf(schema: unknown, depth: number): Shape {
    if (!isRecord(schema) || depth > MAX_DEPTH || branchesLeft-- <= 0) return { properties: new Map(), required: [] };
    const shapesOf = (branches: unknown): Shape[] => toList(branches).map((branch) => shapeOf(branch, depth + 1));
    const ownProperties = Object.entries(isRecord(schema.properties) ? schema.properties : {});
    const own: Shape = {
      properties: new Map(ownProperties.map(([name, property]) => [name, [property]])),
      required: toList(schema.required),
    };
    const all = [own, ...shapesOf(schema.allOf), ...shapesOf(resolve(schema.$ref, root))];
    const unions = [shapesOf(schema.anyOf), shapesOf(schema.oneOf)];
    return {
      properties: mergeProperties([...all, ...unions.flat()]),
      required: [...all.flatMap(({ required }) => required), ...unions.flatMap(requiredByEach)],
    };
  }

  const { properties, required } = shapeOf(root, 0);
  return {
    ...rest,
    type: 'object',
    properties: Object.fromEntries(Array.from(properties, ([name, schemas]) => [name, toOneSchema(schemas)])),
    required: [...new Set(required)] as string[],
  };
}

function mergeProperties(shapes: Shape[]): Shape['properties'] {
  const merged: Shape['properties'] = new Map();
  for (const { properties } of shapes) {
    for (const [name, schemas] of properties) merged.set(name, [...(merged.get(name) ?? []), ...schemas]);
  }
  return merged;
}

function requiredByEach(branches: Shape[]): unknown[] {
  const [first = [], ...others] = branches.map(({ required }) => new Set(required));
  return [...first].filter((name) => others.every((required) => required.has(name)));
}

function toOneSchema(schemas: unknown[]): object {
  const distinct = [...new Map(schemas.map((schema) => [stringifyExactJson(schema), schema])).values()];
  return distinct.length === 1 ? (distinct[0] as object) : { anyOf: distinct };
}

/** Gives what a reference within the schema points to, as a list of one or none. Other references are never fetched. */
function resolve(reference: unknown, root: Params): unknown[] {
  if (typeof reference !== 'string' || !reference.startsWith('#/')) return [];
  const keys = reference.slice(2).split('/');
  return [keys.reduce<unknown>((parent, key) => (isRecord(parent) ? parent[key] : undefined), root)];
}

function toList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
