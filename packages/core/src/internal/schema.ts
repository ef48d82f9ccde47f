// What the properties of a JSON Schema are, through its references and unions. It validates nothing.
import { asArray, isRecord } from './json.ts';

type Keywords = Record<string, unknown>;

/** The properties of the objects that a schema allows. */
export interface Properties {
  /** Each property's schemas, one for each subschema that has it. */
  schemas: Map<string, unknown[]>;
  /** The names that every such object has. */
  required: Set<unknown>;
}

/** Subschemas that lie deeper add nothing. The server still checks the arguments. */
const MAX_DEPTH = 100;
/**
 * Branches that each extend one long `required` list would cost the square of the schema's size. Once this many names
 * have been copied, further ones count as optional.
 */
const MAX_COPIED_NAMES = 1_000_000;

/**
 * Collects the properties behind a schema's `$ref`, `allOf`, `anyOf` and `oneOf`. It visits each subschema once.
 * @param root The document that `$ref` points into.
 */
export function propertiesOf(schema: unknown, root: unknown = schema): Properties {
  const schemas: Properties['schemas'] = new Map();
  const requiredBy = new Map<Keywords, Set<unknown>>();
  let copiedNames = 0;

  /** Notes a subschema's properties, and returns the names that it requires. */
  function visit(node: unknown, depth: number): Set<unknown> {
    if (!isRecord(node) || depth > MAX_DEPTH) return new Set();
    const known = requiredBy.get(node);
    if (known) return known;
    // References can form a cycle, which finds this entry.
    const own = new Set(asArray(node.required));
    requiredBy.set(node, own);

    for (const [name, property] of Object.entries(isRecord(node.properties) ? node.properties : {})) {
      if (!schemas.has(name)) schemas.set(name, []);
      schemas.get(name)?.push(property);
    }
    const visitAll = (parts: unknown): Set<unknown>[] =>
      asArray(parts)
        .filter(allowsObject)
        .map((part) => visit(part, depth + 1));
    const always = visitAll([...asArray(node.allOf), resolveReference(node.$ref, root)]);
    const unions = [visitAll(node.anyOf), visitAll(node.oneOf)];
    const required = union([own, ...always, ...unions.map(intersection)]);
    requiredBy.set(node, required);
    return required;
  }

  function union(sets: Set<unknown>[]): Set<unknown> {
    const [first = new Set(), ...others] = sets.filter(({ size }) => size > 0);
    if (others.length === 0 || copiedNames > MAX_COPIED_NAMES) return first;
    const all = new Set(first);
    for (const set of others) for (const name of set) all.add(name);
    copiedNames += sets.reduce((sum, { size }) => sum + size, 0);
    return all;
  }

  function intersection(sets: Set<unknown>[]): Set<unknown> {
    const [first = new Set(), ...others] = new Set(sets);
    if (others.length === 0) return first;
    copiedNames += first.size;
    if (copiedNames > MAX_COPIED_NAMES) return new Set();
    return new Set([...first].filter((name) => others.every((set) => set.has(name))));
  }

  const required = visit(schema, 0);
  return { schemas, required };
}

/** Follows a reference within the document, and never fetches another: https://www.rfc-editor.org/rfc/rfc6901#section-6 */
export function resolveReference(reference: unknown, root: unknown): unknown {
  if (typeof reference !== 'string' || !isRecord(root)) return undefined;
  const [id, fragment = ''] = reference.split(/#(.*)/s);
  if (/^[^/]/.test(fragment)) return namedSchemas(root).get(`#${fragment}`);
  return atPointer(`#${fragment}`, id ? namedSchemas(root).get(id) : root) ?? namedSchemas(root).get(reference);
}

/** Returns what a pointer such as `#/a/0` leads to. */
export function atPointer(pointer: string, root: unknown): unknown {
  const [start, ...keys] = pointer.split('/');
  return start === '#' ? keys.reduce((parent, key) => Object(parent)[decodeKey(key)], root) : undefined;
}

const namesByRoot = new WeakMap<object, Map<unknown, unknown>>();

/**
 * Returns the subschemas that have an `$id` or an anchor. It also has each nested `$defs` under the pointer that was
 * right before a server pasted that schema into another.
 */
function namedSchemas(root: Keywords): Map<unknown, unknown> {
  const known = namesByRoot.get(root);
  if (known) return known;
  const named = new Map<unknown, unknown>();
  const nodes = new Set<Keywords>([root]);
  for (const node of nodes) {
    const anchor = node.$anchor ?? node.$dynamicAnchor;
    if (typeof anchor === 'string') named.set(`#${anchor}`, node);
    named.set(node.$id ?? node.id, node);
    for (const [name, schema] of Object.entries(Object(node.$defs))) named.set(`#/$defs/${name}`, schema);
    for (const child of Object.values(node)) if (child && typeof child === 'object') nodes.add(child as Keywords);
  }
  namesByRoot.set(root, named);
  return named;
}

/** Returns the key that one step of a pointer stands for. */
export function decodeKey(key: string): string {
  // Unlike `decodeURIComponent`, this keeps a stray "%".
  const decoded = new URLSearchParams(`key=${key.replace(/[+&]/g, encodeURIComponent)}`).get('key') ?? key;
  return decoded.replaceAll('~1', '/').replaceAll('~0', '~');
}

/** A branch such as `{ type: 'null' }` says nothing of what an object must have. */
function allowsObject(schema: unknown): boolean {
  return isRecord(schema) && [schema.type ?? 'object'].flat().includes('object');
}
