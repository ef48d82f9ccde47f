import { setTimeout as sleep } from 'node:timers/promises';
import { abortable } from '@hopwise/core/internal';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { listenAndRecord } from '@hopwise/testkit/http';
import { BACKENDS, type StoreKind } from './backends.ts';
import { nodeOptionsFor } from './breaks.ts';
import { Accounts } from './checks/accounts.ts';
import { Calls } from './checks/calls.ts';
import { checkRequest } from './checks/credentials.ts';
import { Logins } from './checks/logins.ts';
import { ACCOUNT_FAULTS } from './faults/accounts.ts';
import { HeldRefreshes } from './faults/held-refreshes.ts';
import { incidentsFor } from './faults/incidents.ts';
import { CALL_FAULTS, REQUEST_FAULTS, SESSION_FAULTS } from './faults/mcp.ts';
import { REFRESH_FAULTS } from './faults/oauth.ts';
import { Schedule } from './faults/schedule.ts';
import { FETCHES, Fleet } from './fleet.ts';
import { mcpGate, tokenGate } from './gates.ts';
import { openStore } from './open-store.ts';
import { Report } from './report.ts';
import { McpServers, REVISIONS, type Revision } from './servers.ts';
import { makeCall, type World } from './world.ts';

const PROCESSES = 3;
const LOGINS = 6;
/** For each login in each process. */
const CALLS_AT_ONCE = 2;
const CALL_TIMEOUT_MS = 3000;
/** Long enough for the lock of a killed process to come free. */
const LAST_CALL_TIMEOUT_MS = 60_000;
const TOKEN_LIFETIME_SECONDS = 12;
const REUSE_INTERVAL_MS = 10_000;

export interface RunOptions {
  kind: StoreKind;
  calls: number;
  seed: number;
  /** The name of a break, to run against a broken product. */
  broken: string | undefined;
}

/** Starts servers, a store and processes, runs the calls and faults, and ends all that it started. */
export async function runChaos({ kind, calls: count, seed, broken }: RunOptions): Promise<Report> {
  const report = new Report();
  const calls = new Calls(report);
  await using backend = await BACKENDS[kind].start();
  await using opened = await openStore(backend.address);
  // With no revocation, a token stays valid after its logout, as a JWT does. Only the client can stop its use.
  const metadata = { revocation_endpoint: undefined };
  await using auth = await startAuthServer({
    lifetimeSeconds: TOKEN_LIFETIME_SECONDS,
    metadata,
    reuseIntervalMs: (account): number => (logins.loginOf(account).hasReuseInterval ? REUSE_INTERVAL_MS : 0),
  });
  await using servers = await McpServers.start((id) => calls.run(id));
  await using third = await listenAndRecord((request, response) => {
    checkRequest(report, 'the third origin', request);
    const [, status, revision] = request.path.split('/');
    if (revision) response.writeHead(307, { location: servers.urlOf(revision as Revision) }).end();
    else response.writeHead(Number(status), { 'retry-after': '0' }).end();
  });
  await using fleet = new Fleet(backend.address, nodeOptionsFor(broken), report);

  const faults = {
    request: REQUEST_FAULTS,
    call: CALL_FAULTS,
    sessionCall: SESSION_FAULTS,
    refresh: REFRESH_FAULTS,
    incident: incidentsFor(backend),
    account: ACCOUNT_FAULTS,
  };
  const logins = new Logins(auth, servers, opened.store, report);
  const world: World = {
    auth,
    servers,
    elsewhere: third.origin,
    fleet,
    schedule: new Schedule(faults, seed, count, report),
    refreshes: new HeldRefreshes(),
    calls,
    logins,
    accounts: new Accounts(report),
    report,
  };
  servers.guard = mcpGate(world);
  auth.onToken = tokenGate(world);
  for (let index = 0; index < LOGINS; index++) {
    logins.active.push(await logins.create(REVISIONS[index % REVISIONS.length]!));
  }

  const startedAt = performance.now();
  const timeLimit = setTimeout(() => report.fail('run', 'it did not finish in time'), 300_000 + 20 * count);
  const work = storm(world, count).then(() => checkSurvivors(world));
  await abortable(work, report.failed).catch((error) => report.failed.aborted || report.fail('run', String(error)));
  clearTimeout(timeLimit);
  report.count('run', 'seconds', Math.round((performance.now() - startedAt) / 1000));

  for (const request of auth.received) checkRequest(report, 'the authorization server', request);
  if (!report.failed.aborted) checkCoverage(world);
  return report;
}

/** Calls until there have been `count` and every fault has struck. */
async function storm(world: World, count: number): Promise<void> {
  const { fleet, schedule, calls, logins, report } = world;
  // A lane keeps to one login, so that a login that is held up does not hold up the rest.
  const lanes = Array.from({ length: PROCESSES * LOGINS * CALLS_AT_ONCE }, async (_, lane) => {
    const caller = fleet.seat(lane % PROCESSES);
    while (calls.made < count || !schedule.isDone()) {
      report.failed.throwIfAborted();
      await makeCall(world, caller, logins.active[Math.floor(lane / PROCESSES) % LOGINS]!, CALL_TIMEOUT_MS);
    }
  });
  const slowFaults = (['incident', 'account'] as const).map(async (moment) => {
    while (!schedule.isDone(moment)) {
      await sleep(50, undefined, { signal: report.failed });
      if (fleet.running.length > 0) await schedule.strike(moment, calls.made, (pick) => ({ ...world, pick }));
    }
  });
  await Promise.all([...lanes, ...slowFaults]);
}

/** A loss shows only at the next refresh. So a new process, with just the store to go by, refreshes every login. */
async function checkSurvivors(world: World): Promise<void> {
  const { auth, fleet, schedule, logins, report } = world;
  schedule.end();
  await Promise.all(fleet.running.map((name) => fleet.close(name)));
  auth.expireAccessTokens();
  const lastCalls = logins.active.map(async (login) => {
    const { code, text } = await makeCall(world, fleet.seat(0), login, LAST_CALL_TIMEOUT_MS);
    if (code === 'ok') report.count('logins', 'refreshed from the store at the end');
    else if (!login.isLost) report.fail('login', `${login.name} does not work at the end: ${text}`);
  });
  await Promise.all(lastCalls);
}

/** A client that fails every call would pass all the other checks. */
function checkCoverage({ calls, report }: World): void {
  for (const [name, count] of report.sections.faults) if (count === 0) report.fail('run', `"${name}" never struck`);
  if (report.total('outcomes', 'ok') < calls.made / 10) report.fail('run', 'fewer than a tenth of the calls succeeded');
  for (const path of REVISIONS.flatMap((revision) => FETCHES.map((fetch) => `${revision} on ${fetch}`))) {
    if (report.total('answered', path) < calls.made / 100) report.fail('run', `hardly a call succeeded with ${path}`);
  }
}
