import { createScanner, type Edit, type Node } from '#jsonc-parser';

/**
 * Sets or (with `undefined`) removes properties of the JSON object `root` in `text`, and leaves all else as it is.
 * jsonc-parser's own `modify` breaks a text with a trailing comma, and removes the comments around a property.
 */
export function editObject(text: string, root: Node, changes: ReadonlyMap<string, object | undefined>): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const print = (value: object): string => JSON.stringify(value, null, 2).replaceAll('\n', `${newline}  `);
  const edits: Edit[] = [];
  const splice = (start: number, end: number, content = ''): void => {
    edits.push({ offset: start, length: end - start, content });
  };

  const pending = new Map(changes);
  let last: { end: number; comma: number | undefined } | undefined;
  for (const property of root.children ?? []) {
    const [{ value: name }, old] = property.children as [Node, Node];
    const end = old.offset + old.length;
    const comma = commaAfter(text, end);
    const value = pending.get(name);
    if (pending.delete(name) && !value) {
      // The line break before it may end a comment, so it goes only if another follows.
      const endsLine = /^,?\r?\n/.test(text.slice(end, end + 3));
      splice(endsLine ? skipSpaceBefore(text, property.offset) : property.offset, end);
      if (comma) splice(comma, comma + 1);
    } else {
      if (value) splice(old.offset, end, print(value));
      last = { end, comma };
    }
  }

  const added = [...pending].flatMap(([name, value]) =>
    value ? `${newline}  ${JSON.stringify(name)}: ${print(value)}` : [],
  );
  if (added.length > 0) {
    const brace = root.offset + root.length - 1;
    if (last && !last.comma) splice(last.end, last.end, ',');
    splice(skipSpaceBefore(text, brace), brace, added.join(',') + newline);
  } else if (last?.comma) {
    splice(last.comma, last.comma + 1);
  }
  return applyEdits(text, edits);
}

/** jsonc-parser's own `applyEdits` copies the whole text once for each edit. */
function applyEdits(text: string, edits: Edit[]): string {
  let result = '';
  let position = 0;
  for (const { offset, length, content } of edits.toSorted((a, b) => a.offset - b.offset)) {
    result += text.slice(position, offset) + content;
    position = offset + length;
  }
  return result + text.slice(position);
}

function commaAfter(text: string, position: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(position);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function skipSpaceBefore(text: string, position: number): number {
  return text.slice(0, position).trimEnd().length;
}
