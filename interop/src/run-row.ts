import { setTimeout } from 'node:timers/promises';
import { inspect } from 'node:util';
import type { Row } from './plan.ts';
import type { Step } from './steps/step.ts';
import { Server } from './support/server.ts';
import { MissingProgramError } from './support/system.ts';

/** Only a hang should reach this. On a busy machine, the longest step can take over a minute. */
const STEP_TIMEOUT_SECONDS = 180;
const LOG_LINES_SHOWN = 8;

export interface Outcome {
  step: string;
  verdict: 'pass' | 'FAIL' | 'skipped';
  /** Why it failed or was skipped. */
  reason?: string;
}

export interface RowResult extends Row {
  versions: string[];
  outcomes: Outcome[];
}

/** Takes a row's steps. Those that need short-lived tokens get a server of their own, and run beside the others. */
export async function runRow(row: Row): Promise<RowResult> {
  const versions: string[] = [];
  const outcomes = new Map<Step, Outcome>();

  async function runWithTokenLife(seconds: number | undefined): Promise<void> {
    await using server = await Server.start(row.server, seconds);
    for (const step of row.steps.filter(({ tokenLifeSeconds }) => tokenLifeSeconds === seconds)) {
      outcomes.set(step, await runStep(step, server));
    }
  }

  let startFailure: unknown;
  try {
    for (const install of row.server.software) versions.push(await install());
    const tokenLives = new Set(row.steps.map(({ tokenLifeSeconds }) => tokenLifeSeconds));
    await Promise.all([...tokenLives].map(runWithTokenLife));
  } catch (error) {
    startFailure = error;
  }
  return { ...row, versions, outcomes: row.steps.map((step) => outcomes.get(step) ?? outcomeOf(step, startFailure)) };
}

async function runStep(step: Step, server: Server): Promise<Outcome> {
  const started = performance.now();
  let outcome: Outcome = { step: step.name, verdict: 'pass' };
  try {
    await Promise.race([step.run(server), stepTimeout()]);
  } catch (error) {
    outcome = outcomeOf(step, error, server);
  }
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  console.error(`${outcome.verdict}  ${server.definition.name} ${step.name} (${seconds} s)`);
  return outcome;
}

async function stepTimeout(): Promise<never> {
  await setTimeout(STEP_TIMEOUT_SECONDS * 1000);
  throw new Error(`The step did not end within ${STEP_TIMEOUT_SECONDS} s.`);
}

function outcomeOf(step: Step, error: unknown, server?: Server): Outcome {
  if (error instanceof MissingProgramError && !process.env.CI) {
    return { step: step.name, verdict: 'skipped', reason: error.message };
  }
  const log = server?.output().split('\n').slice(-LOG_LINES_SHOWN).join('\n');
  const reason = inspect(error) + (log ? `\nThe server's last lines:\n${log}` : '');
  return { step: step.name, verdict: 'FAIL', reason };
}
