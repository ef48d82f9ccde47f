// Runs Hopwise against third-party software on loopback, and prints a table of servers and steps.
// Usage: npm run interop [-- <server or step>...]
import { Readable } from 'node:stream';
import { PLAN, type Row } from './plan.ts';
import { formatTables } from './report.ts';
import { type RowResult, runRow } from './run-row.ts';

/** The rows with OAuth mostly wait for tokens to expire, which leaves the processor to the others. */
const ROWS_AT_ONCE = 6;

/** Keeps the servers and the steps that are named. Naming none of a kind keeps all of that kind. */
function select(names: string[]): Row[] {
  const servers = new Set(PLAN.map(({ server }) => server.name));
  const steps = new Set(PLAN.flatMap((row) => row.steps.map(({ name }) => name)));
  const isSelected = (name: string, kind: Set<string>): boolean =>
    names.includes(name) || !names.some((given) => kind.has(given));

  const rows = PLAN.filter(({ server }) => isSelected(server.name, servers))
    .map((row) => ({ ...row, steps: row.steps.filter(({ name }) => isSelected(name, steps)) }))
    .filter((row) => row.steps.length > 0);
  if (rows.length > 0 && names.every((name) => servers.has(name) || steps.has(name))) return rows;

  console.error(`Nothing matches "${names.join(' ')}".`);
  console.error(`\nServers: ${[...servers].join(', ')}\n\nSteps: ${[...steps].join(', ')}`);
  process.exit(1);
}

// A signal would end the process without its exit handlers, which stop the servers.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

const results: RowResult[] = await Readable.from(select(process.argv.slice(2)))
  .map(runRow, { concurrency: ROWS_AT_ONCE })
  .toArray();

const counts = { pass: 0, FAIL: 0, skipped: 0 };
for (const { server, outcomes } of results) {
  for (const { step, verdict, reason } of outcomes) {
    counts[verdict]++;
    if (reason) console.error(`\n${verdict}  ${server.name} ${step}\n${reason}`);
  }
}
const summary = `${counts.pass} passed, ${counts.FAIL} failed, ${counts.skipped} skipped`;

// A step that timed out may still hold a socket, so the run does not wait for the event loop to empty.
process.stdout.write(`\n${formatTables(results)}\n\n${summary}\n`, () => process.exit(counts.FAIL > 0 ? 1 : 0));
