// Makes tool calls from several processes while faults come at random, and checks them against the servers' records.
// Usage: npm run chaos [-- --calls <at least this many, shared among the stores> --store <kind> --seed <number> --break <name>]
import { parseArgs } from 'node:util';
import { BACKENDS, type StoreKind } from './backends.ts';
import { BREAKS, checkBreak } from './breaks.ts';
import { runChaos } from './run.ts';

/** In a shorter run the faults would leave hardly a call alone. */
const LEAST_CALLS = 2000;

const { values } = parseArgs({
  options: {
    calls: { type: 'string', default: '100000' },
    store: { type: 'string' },
    seed: { type: 'string', default: '1' },
    break: { type: 'string' },
  },
});

function wholeNumber(name: 'calls' | 'seed', least: number): number {
  if (/^\d{1,8}$/.test(values[name]) && Number(values[name]) >= least) return Number(values[name]);
  throw new Error(`--${name} must be a whole number from ${least} to 99999999, not ${JSON.stringify(values[name])}.`);
}

function chooseStores(): StoreKind[] {
  const all = Object.keys(BACKENDS) as StoreKind[];
  const chosen = all.filter((kind) => kind === (values.store ?? kind));
  if (chosen.length === 0) throw new Error(`--store must be one of: ${all.join(', ')}.`);
  const available = chosen.filter((kind) => BACKENDS[kind].isAvailable());
  if (available.length === 0) throw new Error(`The ${values.store} store cannot run here.`);
  return available;
}

const kinds = chooseStores();
const calls = Math.ceil(wholeNumber('calls', LEAST_CALLS) / kinds.length);
const seed = wholeNumber('seed', 0);
// Every run checks that the breaks still fit the built code, so that none is found stale when it is needed.
for (const name of values.break === undefined ? Object.keys(BREAKS) : [values.break]) await checkBreak(name);

for (const kind of kinds) {
  console.log(`${kind} store: at least ${calls} calls, seed ${seed}`);
  const { sections, violations } = await runChaos({ kind, calls, seed, broken: values.break });
  for (const [title, figures] of Object.entries(sections)) {
    console.log(`  ${title}`);
    for (const [name, count] of figures) console.log(`${String(count).padStart(10)}  ${name}`);
  }
  for (const violation of violations.slice(0, 10)) console.log(`  FAIL  ${violation}`);
  console.log(`  ${violations.length} violations\n`);
  // Calls that hang may still hold the process open.
  if (violations.length > 0) process.exit(1);
}
