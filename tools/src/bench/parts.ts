// The parts of the benchmark, by their names on the command line.
import { MATCHES, measureCalls } from './calls.ts';
import type { Comparison } from './comparison.ts';
import type { Figure } from './figure.ts';
import { measureLogins } from './logins.ts';
import { measureMemory } from './memory.ts';
import type { Plan } from './plan.ts';
import { measurePool } from './pool.ts';
import { measureStartUp } from './start-up.ts';

export type Parts<Row> = Record<string, (plan: Plan) => Promise<Row[]>>;

/** These add rows to the table of speed. */
export const COMPARISONS: Parts<Comparison> = {
  ...Object.fromEntries(
    Object.entries(MATCHES).map(([name, match]) => [name, (plan: Plan) => measureCalls(match, plan)]),
  ),
  'start-up': measureStartUp,
};

/** These add rows to the table of other figures. */
export const FIGURES: Parts<Figure> = { memory: measureMemory, logins: measureLogins, pool: measurePool };
