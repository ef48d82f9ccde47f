import { setTimeout as sleep } from 'node:timers/promises';
import type { AuthServer } from '@hopwise/testkit/auth-server';
import type { Accounts } from './checks/accounts.ts';
import type { Calls, Outcome } from './checks/calls.ts';
import { checkPrinted } from './checks/credentials.ts';
import type { Login, Logins } from './checks/logins.ts';
import type { HeldRefreshes } from './faults/held-refreshes.ts';
import type { Schedule } from './faults/schedule.ts';
import type { Caller, Fleet } from './fleet.ts';
import type { Report } from './report.ts';
import type { McpServers } from './servers.ts';

/** Without a pause, the calls of a user who is logged out would fail so fast that they made up most of the run. */
const LOGGED_OUT_PAUSE_MS = 100;

/** The parts of a run. */
export interface World {
  auth: AuthServer;
  servers: McpServers;
  /** The third origin, which answers `/<status>` with that status, and `/back/<revision>` with a 307 to that server. */
  elsewhere: string;
  fleet: Fleet;
  schedule: Schedule;
  refreshes: HeldRefreshes;
  calls: Calls;
  logins: Logins;
  accounts: Accounts;
  report: Report;
}

/** Has a process make one call, and checks how it ended. */
export async function makeCall(world: World, caller: Caller, login: Login, timeoutMs: number): Promise<Outcome> {
  const { calls, accounts, report } = world;
  const begunAt = Date.now();
  const id = calls.begin(login);
  const outcome = await caller.call(login, id, timeoutMs);
  calls.end(id, outcome);
  if (outcome.printed) checkPrinted(report, outcome.printed);
  if (outcome.code === 'ok') report.count('answered', `${login.revision} on ${caller.fetch}`);
  if (outcome.code === 'LOGIN_REQUIRED') {
    const isTrue = login.isLost || accounts.wasLoggedOut(login, begunAt);
    if (!isTrue) report.fail('login', `${login.name} was given up: ${outcome.text}`);
    await sleep(LOGGED_OUT_PAUSE_MS);
  }
  return outcome;
}
