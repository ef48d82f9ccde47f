import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { CLIENTS } from './clients.ts';
import { JOBS, type JobName } from './jobs.ts';
import { findNode } from './node-version.ts';
import { COMPARISONS, FIGURES, type Parts } from './parts.ts';
import { profileClient } from './profile.ts';
import { formatReport, writeReport } from './report.ts';

const PART_NAMES = Object.keys({ ...COMPARISONS, ...FIGURES });
const USAGE = `Usage: npm run bench -- [part...] [options]

The parts are ${PART_NAMES.join(', ')}. With none named, all run, which takes 20 to 30 minutes.

  --quick          Take a fifth of the time, and give rougher figures.
  --write          Put the figures of a full run into docs/measurements.md.
  --profile        Show where a tool call's CPU time goes, and run no part.
  --client <name>  The client to profile. Default: McpClient.
  --job <name>     The job to profile. Default: small.
  --node <path>    Run on this Node. Default: Node 24.`;

const { values: flags, positionals: named } = parseArgs({
  allowPositionals: true,
  options: {
    quick: { type: 'boolean' },
    write: { type: 'boolean' },
    profile: { type: 'boolean' },
    client: { type: 'string', default: 'McpClient' },
    job: { type: 'string', default: 'small' },
    node: { type: 'string' },
    help: { type: 'boolean' },
  },
});
const { client, job } = flags;

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

/** Runs this program again on another Node, and exits as it did. */
function restartOn(node: string): never {
  const env = { ...process.env, HOPWISE_BENCH_RESTARTED: '1' };
  const { status, error } = spawnSync(node, process.argv.slice(1), { stdio: 'inherit', env });
  if (error) fail(`Could not start ${node}: ${error.message}`);
  process.exit(status ?? 1);
}

/** Runs each of `parts`, unless only others were asked for. */
async function runParts<Row>(parts: Parts<Row>): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, measure] of Object.entries(parts)) {
    if (named.length > 0 && !named.includes(name)) continue;
    const start = performance.now();
    rows.push(...(await measure({ isQuick: flags.quick === true })));
    console.error(`${name}: ${Math.round((performance.now() - start) / 1000)} s`);
  }
  return rows;
}

async function benchmark(): Promise<void> {
  console.error('The figures need an idle machine.');
  const comparisons = await runParts(COMPARISONS);
  const report = formatReport(comparisons, await runParts(FIGURES));
  console.log(report);
  if (flags.write) await writeReport(report);
}

if (flags.help || named.some((name) => !PART_NAMES.includes(name))) fail(USAGE);
if (!(client in CLIENTS)) fail(`--client must be one of: ${Object.keys(CLIENTS).join(', ')}.`);
if (!(job in JOBS)) fail(`--job must be one of: ${Object.keys(JOBS).join(', ')}.`);
if (flags.write && (flags.quick || flags.profile || named.length > 0)) fail('--write needs a full run of every part.');

if (!process.env.HOPWISE_BENCH_RESTARTED) {
  restartOn(flags.node ?? (await findNode().catch((error: Error) => fail(error.message))));
} else if (flags.profile) {
  for (const replies of ['JSON', 'SSE'] as const)
    console.log(`${await profileClient(client, job as JobName, replies)}\n`);
} else {
  await benchmark();
}
