// Faults of a process or of the store that last for seconds. They come one at a time, since a program that ends while
// its store is failing can lose a login, whatever the client does.
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Backend, Outage } from '../backends.ts';
import type { Login } from '../checks/logins.ts';
import { FETCHES } from '../fleet.ts';
import { REVISIONS } from '../servers.ts';
import { makeCall } from '../world.ts';
import type { HeldRefresh } from './held-refreshes.ts';
import { badGateway } from './oauth.ts';
import type { Faults, Stage } from './scenes.ts';

const PER_ROUND = 0.5;
/** Longer than a call's or a refresh's time limit, and shorter than the lease of a lock. */
const STOP_MS = 3500;
const OUTAGE_MS = 1000;
/** Longer than the lease of a lock. */
const OVERLOAD_MS = 12_000;
const OVERLOAD_READS = 10_000;
const SLOW_REPLY_MS = 1500;
const SCRIPT_TIMEOUT_MS = 30_000;

/** Gives the incidents that can happen with this backend. */
export function incidentsFor({ full, restart, slow }: Backend): Faults<Stage> {
  return {
    'process stopped': [PER_ROUND, ({ fleet, pick }) => fleet.stop(pick(fleet.running), () => sleep(STOP_MS))],
    'process stopped in a refresh': [PER_ROUND, stopInRefresh],
    'process closed in a refresh': [PER_ROUND, closeInRefresh],
    'exit without close(), after a call that started a refresh': [PER_ROUND, exitAfterCall],
    'token reply cut, with a reuse interval': [PER_ROUND, (stage) => loseReply(stage, (cut) => cut.destroy())],
    "a gateway's 502 after rotation, with a reuse interval": [PER_ROUND, (stage) => loseReply(stage, badGateway)],
    ...(slow && { 'store overloaded in a refresh': [PER_ROUND, (stage) => overloadInRefresh(stage, slow)] }),
    ...(full && {
      'store full': [PER_ROUND, (stage) => fillBeforeRefresh(stage, full)],
      'store full in a refresh': [PER_ROUND, (stage) => failInRefresh(stage, full)],
    }),
    ...(restart && { 'store restarted in a refresh': [PER_ROUND, (stage) => failInRefresh(stage, restart)] }),
  };
}

/** Expires one token after another, until a long-lived process refreshes one. */
function provokeRefresh({ auth, refreshes, logins, pick }: Stage): Promise<HeldRefresh> {
  const held = refreshes.next((login) => logins.active.includes(login));
  const timer = setInterval(() => auth.expireAccessTokens(pick(logins.active).account), 100).unref();
  return held.finally(() => clearInterval(timer));
}

async function stopInRefresh(stage: Stage): Promise<void> {
  const { worker, reply } = await provokeRefresh(stage);
  await stage.fleet.stop(worker, () => {
    reply();
    return sleep(STOP_MS);
  });
}

async function closeInRefresh(stage: Stage): Promise<void> {
  const { worker, reply } = await provokeRefresh(stage);
  const closing = stage.fleet.close(worker);
  await Promise.race([closing, sleep(SLOW_REPLY_MS)]);
  reply();
  await closing;
}

/** A script's token is about to expire, and the refresh takes longer than its call would. */
async function exitAfterCall(stage: Stage): Promise<void> {
  const { refreshes, logins } = stage;
  // On a busy machine the script can put the refresh off, and another then has to try.
  for (let hasRefreshed = false; !hasRefreshed; ) {
    const script = await startScript(stage, 50);
    void refreshes
      .next((login) => login === script.login)
      .then(async ({ reply }) => {
        hasRefreshed = true;
        await sleep(SLOW_REPLY_MS);
        // If it has gone on with its old token, a busy machine must not save it by making its call slow.
        if (logins.hasBeenUsed(script.login)) await sleep(3 * SLOW_REPLY_MS);
        reply();
      });
    await script.run();
    await logins.checkStored(script.login, 'an exit after a finished call');
  }
}

/** It strikes a script, since in a busy process the next call would come within the interval and hide a failure. */
async function loseReply(stage: Stage, lose: (response: ServerResponse) => unknown): Promise<void> {
  const { refreshes, logins } = stage;
  // On a busy machine the script can fail before its refresh, and another then has to try.
  for (let wasLost = false; !wasLost; ) {
    const script = await startScript(stage, 0);
    script.login.hasReuseInterval = true;
    void refreshes
      .next((login) => login === script.login)
      .then(({ response, reply }) => {
        wasLost = true;
        lose(response);
        reply();
      });
    await script.run();
    await logins.checkStored(script.login, 'a lost reply, at a server with a reuse interval');
  }
  stage.report.count('logins', 'kept after a lost reply, with a reuse interval');
}

/** The process that holds a spent token floods its store with reads, while the others wait for its lock. */
async function overloadInRefresh(stage: Stage, slow: Outage): Promise<void> {
  const { worker, reply } = await provokeRefresh(stage);
  await duringOutage(stage, slow, async () => {
    // Another fault may kill the process meanwhile.
    const flood = stage.fleet.ask(worker, 'flood', OVERLOAD_READS, OVERLOAD_MS + OUTAGE_MS).catch(() => {});
    await sleep(OVERLOAD_MS);
    reply();
    await flood;
  });
}

/** Every login needs a refresh while the store is full. So does a script, which could not stay to retry a save. */
async function fillBeforeRefresh(stage: Stage, full: Outage): Promise<void> {
  const { auth, logins } = stage;
  const script = await startScript(stage, 0);
  await duringOutage(stage, full, () => {
    auth.expireAccessTokens();
    return script.run();
  });
  await logins.checkStored(script.login, 'a refresh that began on a full store');
}

async function failInRefresh(stage: Stage, outage: Outage): Promise<void> {
  const { login, reply } = await provokeRefresh(stage);
  await duringOutage(stage, outage, reply);
  // Every process now wants a refresh, and the store may still hold the spent token.
  stage.auth.expireAccessTokens(login.account);
}

async function duringOutage({ fleet, logins }: Stage, outage: Outage, work: () => unknown): Promise<void> {
  logins.storeFailedUntil = Infinity;
  await outage.begin(fleet);
  await Promise.all([work(), sleep(OUTAGE_MS)]);
  await outage.end(fleet);
  logins.storeFailedUntil = Date.now();
}

/** Starts a process for one call, with a login of its own whose hour-long token has `secondsLeft`. */
async function startScript(stage: Stage, secondsLeft: number): Promise<{ login: Login; run(): Promise<unknown> }> {
  const { fleet, logins, pick } = stage;
  const caller = await fleet.startScript(pick(FETCHES));
  const expires_at = Date.now() / 1000 + secondsLeft;
  const login = await logins.create(pick(REVISIONS), { issued_at: expires_at - 3600, expires_at });
  return { login, run: () => makeCall(stage, caller, login, SCRIPT_TIMEOUT_MS) };
}
