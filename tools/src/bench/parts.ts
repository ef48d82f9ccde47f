import type { Figure } from './figure.ts';
import { measureLogins } from './logins.ts';
import { measureMemory } from './memory.ts';
import type { Plan } from './plan.ts';
import { measurePool } from './pool.ts';
import { measureScaling } from './scaling.ts';
import { measureStartUp } from './start-up.ts';

/** The parts that follow `speed`, by their names on the command line. Each adds rows to the table of figures. */
export const PARTS: Record<string, (plan: Plan) => Promise<Figure[]>> = {
  memory: measureMemory,
  scaling: measureScaling,
  'start-up': measureStartUp,
  logins: measureLogins,
  pool: measurePool,
};
