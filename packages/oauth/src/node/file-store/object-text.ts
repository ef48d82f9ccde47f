// The alias in package.json gives bundlers the ESM build, since the UMD build hides its imports from them.
import { createScanner, type Node } from '#jsonc-parser';

// jsonc-parser's own `modify` breaks a text with a trailing comma, removes the comments around a property, and parses
// the whole text again for each change. So a text is split once, and changes replace its parts.

/** One property of a JSON object, as text. */
export interface Property {
  key: string;
  /** The spaces and comments before the name. */
  before: string;
  /** From the name up to the value. */
  name: string;
  value: string;
  /** The spaces and comments between the value and its comma. */
  after: string;
}

/** The text of a JSON object with comments, in parts. Only a trailing comma is left out. */
export interface ObjectText {
  /** Up to and including the opening brace. */
  head: string;
  properties: readonly Property[];
  /** The spaces and comments before the closing brace. */
  gap: string;
  /** From the closing brace on. */
  tail: string;
  newline: string;
}

/** Splits `text`, whose syntax tree is the object `root`. */
export function splitObject(text: string, root: Node): ObjectText {
  const scanner = createScanner(text, true);
  const properties: Property[] = [];
  let position = root.offset + 1;
  for (const property of root.children ?? []) {
    const [name, value] = property.children as [Node, Node];
    const end = value.offset + value.length;
    scanner.setPosition(end);
    scanner.scan();
    const hasComma = text[scanner.getTokenOffset()] === ',';
    properties.push({
      key: name.value,
      before: text.slice(position, name.offset),
      name: text.slice(name.offset, value.offset),
      value: text.slice(value.offset, end),
      after: hasComma ? text.slice(end, scanner.getTokenOffset()) : '',
    });
    position = hasComma ? scanner.getPosition() : end;
  }
  const closingBrace = root.offset + root.length - 1;
  return {
    head: text.slice(0, root.offset + 1),
    properties,
    gap: text.slice(position, closingBrace),
    tail: text.slice(closingBrace),
    newline: text.includes('\r\n') ? '\r\n' : '\n',
  };
}

export function joinObject({ head, properties, gap, tail }: ObjectText): string {
  const texts = properties.map(({ before, name, value, after }) => before + name + value + after);
  return head + texts.join(',') + gap + tail;
}

/** Sets or (with `undefined`) removes properties. Every comment outside their values stays. */
export function editObject(object: ObjectText, changes: ReadonlyMap<string, object | undefined>): ObjectText {
  const { newline } = object;
  const print = (value: object): string => JSON.stringify(value, null, 2).replaceAll('\n', `${newline}  `);
  const remaining = new Map(changes);
  const properties: Property[] = [];
  /** The spaces and comments of the properties that were just removed. */
  let leftOver = '';

  for (const property of object.properties) {
    if (!leftOver && !remaining.has(property.key)) {
      properties.push(property);
      continue;
    }
    const before = joinGaps(leftOver, property.before);
    const value = remaining.get(property.key);
    const isRemoved = remaining.delete(property.key) && !value;
    if (!isRemoved) properties.push({ ...property, before, value: value ? print(value) : property.value });
    leftOver = isRemoved ? before + property.after : '';
  }

  let gap = joinGaps(leftOver, object.gap);
  for (const [key, value] of remaining) {
    if (!value) continue;
    const before = joinGaps(gap, `${newline}  `);
    properties.push({ key, before, name: `${JSON.stringify(key)}: `, value: print(value), after: '' });
    gap = newline;
  }
  return { ...object, properties, gap };
}

/** Leaves no blank line. The first gap's last line break may end a comment, so it goes only if another follows. */
function joinGaps(first: string, second: string): string {
  return (/^\r?\n/.test(second) ? first.trimEnd() : first) + second;
}
