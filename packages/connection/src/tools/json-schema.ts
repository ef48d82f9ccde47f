// Reads a schema of any draft, or of OpenAPI, as JSON Schema 2020-12: https://json-schema.org/draft/2020-12/schema
import { asArray, atPointer, isRecord, resolveReference, stringifyExactJson } from '@hopwise/core/internal';
import { LoosenedSchemas } from './loosened-schemas.ts';

export type Keywords = Record<string, unknown>;

interface Conversion {
  /** Changes each subschema, once it is legal. */
  adjust?: (keywords: Keywords) => Keywords;
  /** Tells whether to leave out a legal keyword. */
  isUnwanted?: (keyword: string, value: unknown) => boolean;
  /** Told of each keyword that is left out for its value. */
  onIllegal?: (keyword: string) => void;
}

const MAX_DEPTH = 100;
const TYPES: unknown[] = ['array', 'boolean', 'integer', 'null', 'number', 'object', 'string'];

const SCHEMA = /^((additional|unevaluated)Properties|items|unevaluatedItems|contains|propertyNames|not|if|then|else)$/;
const SCHEMA_LIST = /^(allOf|anyOf|oneOf|prefixItems)$/;
const SCHEMA_MAP = /^(properties|patternProperties|dependentSchemas)$/;

/** The keywords that are kept, and the values that each may have. The first row that matches counts. */
const LEGAL_VALUES: [keywords: RegExp, isLegal: (value: unknown) => boolean][] = [
  [/^type$/, (value) => isFilledList([value].flat()) && [value].flat().every((type) => TYPES.includes(type))],
  [/^(const|default)$/, () => true],
  [/^(enum|examples)$/, isFilledList],
  [/^required$/, isNameList],
  [/^dependentRequired$/, (value) => isRecord(value) && Object.values(value).every(isNameList)],
  [/^(\$ref|title|description|format|contentEncoding|contentMediaType)$/, (value) => typeof value === 'string'],
  [/^(uniqueItems|deprecated|readOnly|writeOnly)$/, (value) => typeof value === 'boolean'],
  [/^(minimum|maximum|exclusiveMinimum|exclusiveMaximum)$/, Number.isFinite],
  [/^(min|max)(Length|Items|Contains|Properties)$/, (value) => Number.isInteger(value) && Number(value) >= 0],
  [/^multipleOf$/, (value) => Number.isFinite(value) && Number(value) > 0],
  [/^pattern$/, isPattern],
  [/^patternProperties$/, (value) => isRecord(value) && Object.keys(value).every(isPattern)],
  [SCHEMA, (value) => isRecord(value) || typeof value === 'boolean'],
  [SCHEMA_LIST, isFilledList],
  [SCHEMA_MAP, isRecord],
];

/**
 * Returns a valid copy of a schema. Whatever a reference points to moves to `$defs`, so no other change can break one.
 * @throws `TypeError` for a schema that cannot be repaired, with a message that continues "The schema".
 */
export function toDraft2020(schema: object, conversion: Conversion): Keywords {
  const root = toPlainJson(schema);
  const loosened = new LoosenedSchemas();
  const copy = convertRoot(root, conversion, loosened);
  // A reference is met before its target is converted, so only now is it known whether that has lost a keyword.
  return loosened.wasAnswerWrong() ? convertRoot(root, conversion, loosened) : copy;
}

function convertRoot(root: unknown, conversion: Conversion, loosened: LoosenedSchemas): Keywords {
  const { adjust = (same) => same, isUnwanted, onIllegal } = conversion;
  const converted = new Map<unknown, Keywords>();
  const targets = new Map<unknown, { name: string; scope: unknown }>();
  const names = new Set<string>();

  /** @param outer The nearest schema around this one that has definitions. */
  function convert(node: unknown, depth: number, outer: unknown): Keywords | boolean {
    if (!isRecord(node)) return typeof node === 'boolean' ? node : {};
    if (depth > MAX_DEPTH) throw new TypeError(`is nested more than ${MAX_DEPTH} levels deep`);
    if (converted.has(node)) return converted.get(node) as Keywords;
    const scope = (node.$defs ?? node.definitions) ? node : outer;
    const kept: Keywords = {};
    for (const [keyword, value] of Object.entries(modernize(node))) {
      if (!isKept(node, keyword, value)) continue;
      const copy = convertValue(node, keyword, value, depth + 1, scope);
      // Under these keywords, a subschema that now allows more would make the whole allow less.
      if (!/^(not|if|oneOf)$/.test(keyword) || !loosened.hasAny([value].flat())) kept[keyword] = copy;
      else if (keyword === 'oneOf') kept.anyOf = copy;
    }
    // The names that the patterns allowed would now count as additional.
    if (node.patternProperties && !kept.patternProperties) delete kept.additionalProperties;
    const adjusted = adjust(kept);
    converted.set(node, adjusted);
    return adjusted;
  }

  function isKept(node: Keywords, keyword: string, value: unknown): boolean {
    const isLegal = LEGAL_VALUES.find(([keywords]) => keywords.test(keyword))?.[1];
    if (value === undefined || !isLegal) return false;
    if (isLegal(value) && !isUnwanted?.(keyword, value)) return true;
    if (value !== null && !isLegal(value)) onIllegal?.(keyword);
    loosened.add(node);
    return false;
  }

  function convertValue(node: Keywords, keyword: string, value: unknown, depth: number, scope: unknown): unknown {
    const inner = (each: unknown): unknown => {
      loosened.link(node, each);
      return convert(each, depth, scope);
    };
    if (keyword === '$ref') return `#/$defs/${nameTarget(node, value as string, scope)}`;
    if (SCHEMA_LIST.test(keyword)) return asArray(value).map(inner);
    if (!SCHEMA_MAP.test(keyword)) return SCHEMA.test(keyword) ? inner(value) : value;
    return Object.fromEntries(Object.entries(value as Keywords).map(([name, each]) => [name, inner(each)]));
  }

  function nameTarget(node: Keywords, reference: string, scope: unknown): string {
    // A schema that a server has pasted into another still refers to its own definitions from the top.
    const target = atPointer(reference, root) ?? atPointer(reference, scope) ?? resolveReference(reference, root);
    if (!isRecord(target) && typeof target !== 'boolean') throw new TypeError(`lacks its "$ref" ${reference}`);
    loosened.link(node, target);
    const last = reference.slice(reference.lastIndexOf('/') + 1).replace(/[^\w-]/g, '_') || '_';
    const name = targets.get(target)?.name ?? (names.has(last) ? `${last}.${names.size}` : last);
    if (!targets.has(target)) targets.set(target, { name, scope });
    names.add(name);
    return name;
  }

  const top = { ...(convert(root, 0, root) as Keywords) };
  const definitions: [string, unknown][] = [];
  // Converting a target can add more targets, and the loop reaches those too.
  for (const [target, { name, scope }] of targets) {
    const definition = convert(target, 0, scope);
    definitions.push([name, isRecord(definition) ? { ...definition } : definition]);
    if (!isRecord(definition)) continue;
    // Its old place refers to it too, or targets inside each other would be written out once for each level.
    for (const keyword of Object.keys(definition)) delete definition[keyword];
    definition.$ref = `#/$defs/${name}`;
  }
  return definitions.length > 0 ? { ...top, $defs: Object.fromEntries(definitions) } : top;
}

/** Rewrites the keywords of older drafts, and OpenAPI's `nullable`. One that becomes `undefined` is gone. */
function modernize(old: Keywords): Keywords {
  const node: Keywords = { ...old, $ref: old.$ref ?? old.$dynamicRef ?? old.$recursiveRef };
  if (old.type != null) {
    const listed = [old.type, old.nullable === true ? 'null' : []].flat();
    const types = [...new Set(listed.map((type) => (typeof type === 'string' ? type.toLowerCase() : type)))];
    node.type = types.length === 1 && !Array.isArray(old.type) ? types[0] : types;
  }
  // PHP writes an empty object as a list.
  if (Array.isArray(old.properties) && old.properties.length === 0) node.properties = {};
  if (Array.isArray(old.items)) {
    Object.assign(node, { prefixItems: isFilledList(old.items) ? old.items : undefined, items: old.additionalItems });
  }
  for (const [flag, bound] of Object.entries({ exclusiveMinimum: 'minimum', exclusiveMaximum: 'maximum' })) {
    if (old[flag] === true) Object.assign(node, { [flag]: old[bound], [bound]: undefined });
    if (old[flag] === false) node[flag] = undefined;
  }
  if (isRecord(old.dependencies)) {
    const entries = Object.entries(old.dependencies);
    node.dependentRequired = Object.fromEntries(entries.filter(([, needed]) => Array.isArray(needed)));
    node.dependentSchemas = Object.fromEntries(entries.filter(([, needed]) => !Array.isArray(needed)));
  }
  // Draft 3 marks a required property in its own schema.
  const marked = Object.entries(Object(old.properties)).filter(([, property]) => Object(property).required === true);
  if (Array.isArray(old.required) || marked.length > 0) {
    node.required = [...new Set([...asArray(old.required), ...marked.map(([name]) => name)])];
  } else if (typeof old.required === 'boolean') node.required = undefined;
  return node;
}

/** A copy with no `bigint`, which validators reject, and no half of a surrogate pair, which model APIs do. */
export function toPlainJson(value: unknown): unknown {
  const withoutHalves = (escape: string): string => (escape === '\\\\' ? escape : '\ufffd');
  return JSON.parse(stringifyExactJson(value).replace(/\\\\|\\ud[89a-f]../g, withoutHalves));
}

function isFilledList(value: unknown): boolean {
  return asArray(value).length > 0;
}

function isNameList(value: unknown): boolean {
  return Array.isArray(value) && new Set(value.filter((name) => typeof name === 'string')).size === value.length;
}

function isPattern(value: unknown): boolean {
  try {
    return typeof value === 'string' && Boolean(new RegExp(value, 'u'));
  } catch {
    return false;
  }
}
