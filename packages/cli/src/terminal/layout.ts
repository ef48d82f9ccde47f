import stringWidth from 'fast-string-width';
import { bold, columnsOf, dim, type Part, print, textOf } from './output.ts';
import { MIN_COLUMNS, oneLine, printable, truncate, wrap, wrapMessage } from './text.ts';

const COLUMN_GAP = 2;

/** Prints a server's text, wrapped and indented. */
export function printParagraphs(text: string, indent = 0): void {
  for (const line of wrap(text.trim(), columnsOf(process.stdout) - indent)) print(line && ' '.repeat(indent) + line);
}

/** Prints a label, and a value that wraps beside it. */
export function printField(label: Part, value: string, labelColumns: number): void {
  const padding = ' '.repeat(labelColumns - textOf(label).length);
  const [first = '', ...rest] = wrapMessage(value, columnsOf(process.stdout) - labelColumns);
  print(label, padding, first);
  for (const line of rest) print(' '.repeat(labelColumns), line);
}

/**
 * Prints rows in columns. With `truncateLast`, the last column is shortened to fit the terminal. A table that is
 * still too wide is printed as a block for each row.
 */
export function printTable(header: string[], rows: string[][], options?: { truncateLast: boolean }): void {
  const table = [header, ...rows].map((row) => row.map((cell) => printable(oneLine(cell))));
  const widths = header.map((_, column) =>
    table.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? '')), 0),
  );
  const lastWidth = widths.pop() ?? 0;
  const room = widths.reduce((left, width) => left - width - COLUMN_GAP, columnsOf(process.stdout));
  const needed = options?.truncateLast ? Math.min(lastWidth, MIN_COLUMNS) : lastWidth;
  if (room < needed) return printBlocks(header, table.slice(1));

  for (const [index, row] of table.entries()) {
    const cells = row.map((cell, column) => {
      const width = widths[column];
      if (width !== undefined) return cell + ' '.repeat(width + COLUMN_GAP - stringWidth(cell));
      return stringWidth(cell) > room ? truncate(cell, room) : cell;
    });
    const line = cells.join('').trimEnd();
    print(index === 0 ? dim(line) : line);
  }
}

function printBlocks([, ...headings]: string[], rows: string[][]): void {
  const labels = headings.map((heading) => `  ${heading.toLowerCase()}`);
  const labelColumns = Math.max(...labels.map(({ length }) => length)) + COLUMN_GAP;
  for (const [index, [title = '', ...cells]] of rows.entries()) {
    if (index > 0) print();
    print(bold(title));
    for (const [column, cell] of cells.entries()) {
      if (cell && cell !== '-') printField(dim(labels[column] ?? ''), cell, labelColumns);
    }
  }
}
