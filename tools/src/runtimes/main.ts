// Runs one contract suite on every runtime that the manual names, and prints the table of docs/deploying.md.
// Usage: npm run check:runtimes [-- <runtime>...]
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { root } from '../shell.ts';
import { COMMAND } from './cases/command.ts';
import { FEATURES } from './cases/features.ts';
import { LOCAL_SERVERS } from './cases/local-servers.ts';
import { PROMISES } from './cases/promises.ts';
import { SERVERLESS } from './cases/serverless.ts';
import { openBun, openDeno, openNode } from './hosts/process.ts';
import { openWindows } from './hosts/wine.ts';
import { openWorkerd } from './hosts/workerd.ts';
import { createSetup, NPM_VERSIONS } from './install.ts';
import type { Case, ProcessRuntime, Runtime, Setup } from './runtime.ts';

interface Column {
  id: string;
  heading: string;
  open(setup: Setup): Promise<Runtime>;
}

const COLUMNS: Column[] = [
  ...[20, 22, 24, 26].map((major) => ({
    id: `node${major}`,
    heading: `Node ${major}`,
    open: (setup: Setup) => openNode(setup, major),
  })),
  { id: 'windows', heading: 'Node 22, Windows', open: (setup) => openWindows(setup, 22) },
  { id: 'bun', heading: `Bun ${NPM_VERSIONS.bun}`, open: openBun },
  { id: 'deno', heading: `Deno ${NPM_VERSIONS.deno}`, open: openDeno },
  { id: 'workerd', heading: 'workerd', open: openWorkerd },
];
const CASES = [...PROMISES, ...FEATURES, ...LOCAL_SERVERS, ...COMMAND, ...SERVERLESS];
/** The cases spend much of their time waiting for a process to end. */
const RUNTIMES_AT_ONCE = 3;

async function cellOf({ title, checks }: Case, runtime: Runtime, heading: string): Promise<string> {
  const check = checks[runtime.kind];
  if (!check) return '–';
  try {
    return (await check(runtime as ProcessRuntime)) ?? 'yes';
  } catch (error) {
    console.error(`\nFAILED on ${heading}: ${title}\n${(error as Error).stack}\n`);
    return 'FAILED';
  }
}

/** Returns the cells of one runtime. If that cannot be installed or started, all have failed. */
async function runColumn(column: Column, setup: Setup): Promise<string[]> {
  const start = performance.now();
  const cells: string[] = [];
  try {
    await using runtime = await column.open(setup);
    for (const each of CASES) cells.push(await cellOf(each, runtime, column.heading));
  } catch (error) {
    console.error(`\nFAILED to start ${column.heading}: ${(error as Error).message}\n`);
    return CASES.map(() => 'FAILED');
  }
  console.error(`${column.heading}: ${Math.round((performance.now() - start) / 1000)} s`);
  return cells;
}

const named = process.argv.slice(2);
const ids = COLUMNS.map(({ id }) => id);
if (named.some((name) => !ids.includes(name))) {
  console.error(`The runtimes are ${ids.join(', ')}. With none named, all run.`);
  process.exit(2);
}
const columns = COLUMNS.filter(({ id }) => named.length === 0 || named.includes(id));

const setup = await createSetup();
await using _project = setup.project;
const results = new Map<Column, string[]>();
// Windows takes longest, so it starts first.
const waiting = new Set([...columns.filter(({ id }) => id === 'windows'), ...columns]).values();
await Promise.all(
  Array.from({ length: RUNTIMES_AT_ONCE }, async () => {
    for (const column of waiting) results.set(column, await runColumn(column, setup));
  }),
);

const rows = [
  ['', ...columns.map(({ heading }) => heading)],
  ['---', ...columns.map(() => '---')],
  ...CASES.map(({ title }, index) => [title, ...columns.map((column) => results.get(column)?.[index])]),
];
const table = rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
console.log(`\n${table}\n`);

if (table.includes('FAILED')) process.exitCode = 1;
else if (named.length === 0 && !(await readFile(join(root, 'docs/deploying.md'), 'utf8')).includes(`\n${table}\n\n`)) {
  console.error('docs/deploying.md has another table. Put this one in its place.');
  process.exitCode = 1;
}
