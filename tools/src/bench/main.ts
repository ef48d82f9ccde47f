import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { CLIENTS, OURS_ON_UNDICI } from './clients.ts';
import { findNode } from './node-version.ts';
import { PARTS } from './parts.ts';
import { profileClient } from './profile.ts';
import { formatReport, writeReport } from './report.ts';
import { measureSpeed, speedFigures } from './speed.ts';

const PART_NAMES = ['speed', ...Object.keys(PARTS)];
const USAGE = `Usage: npm run bench -- [part...] [options]

The parts are ${PART_NAMES.join(', ')}. With none named, all run, which takes under eight minutes.

  --quick          Take about two minutes, and give rougher figures.
  --write          Put the figures and the chart of a full run into docs/measurements.md.
  --profile        Show where a tool call's CPU time goes, and run no part.
  --client <name>  The client to profile. Default: "${OURS_ON_UNDICI}".
  --node <path>    Run on this Node. Default: Node 24.`;

const { values: flags, positionals: named } = parseArgs({
  allowPositionals: true,
  options: {
    quick: { type: 'boolean' },
    write: { type: 'boolean' },
    profile: { type: 'boolean' },
    client: { type: 'string' },
    node: { type: 'string' },
    help: { type: 'boolean' },
  },
});
const { client = OURS_ON_UNDICI } = flags;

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

/** Runs the part `name`, unless only others were asked for. */
async function runPart<T>(name: string, measure: () => Promise<T[]>): Promise<T[]> {
  if (named.length > 0 && !named.includes(name)) return [];
  const start = performance.now();
  const results = await measure();
  console.error(`${name}: ${Math.round((performance.now() - start) / 1000)} s`);
  return results;
}

async function benchmark(): Promise<void> {
  console.error('The figures need an idle machine.');
  const plan = { isQuick: flags.quick === true };
  const scenarios = await runPart('speed', () => measureSpeed(plan));
  const figures = speedFigures(scenarios);
  for (const [name, measure] of Object.entries(PARTS)) figures.push(...(await runPart(name, () => measure(plan))));

  const report = formatReport(scenarios, figures);
  console.log(report);
  if (flags.write) await writeReport(report, scenarios);
}

if (flags.help || named.some((name) => !PART_NAMES.includes(name))) fail(USAGE);
if (!(client in CLIENTS)) fail(`--client must be one of: ${Object.keys(CLIENTS).join(', ')}.`);
if (flags.write && (flags.quick || flags.profile || named.length > 0)) fail('--write needs a full run of every part.');

if (!process.env.HOPWISE_BENCH_RESTARTED) {
  restartOn(flags.node ?? (await findNode().catch((error: Error) => fail(error.message))));
} else if (flags.profile) {
  for (const replies of ['JSON', 'SSE'] as const) console.log(`${await profileClient(client, replies)}\n`);
} else {
  await benchmark();
}
