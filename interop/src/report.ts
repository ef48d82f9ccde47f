import type { RowResult } from './run-row.ts';

/** Formats the results as Markdown tables, so that they go into interop/README.md as they are. */
export function formatTables(results: RowResult[]): string {
  const titles = unique(results.map(({ table }) => table));
  const tables = titles.map((title) => {
    const rows = results.filter(({ table }) => table === title);
    return `### ${title}\n\n${formatTable(rows)}`;
  });
  return tables.join('\n\n');
}

function formatTable(rows: RowResult[]): string {
  const steps = unique(rows.flatMap(({ outcomes }) => outcomes.map(({ step }) => step)));
  const header = ['Server', 'Version', ...steps];
  const body = rows.map(({ server, versions, outcomes }) => [
    server.name,
    versions.join(', '),
    ...steps.map((name) => outcomes.find(({ step }) => step === name)?.verdict ?? '-'),
  ]);

  const widths = header.map((title, column) => Math.max(title.length, ...body.map((row) => row[column]?.length ?? 0)));
  const rule = widths.map((width) => '-'.repeat(width));
  const formatRow = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ');
  return [header, rule, ...body].map((row) => `| ${formatRow(row)} |`).join('\n');
}

function unique(names: string[]): string[] {
  return [...new Set(names)];
}
