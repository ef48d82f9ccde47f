// One process changes a login while the others keep calling with it.
import { setTimeout as sleep } from 'node:timers/promises';
import { NOTICE_MS } from '../checks/accounts.ts';
import type { Login } from '../checks/logins.ts';
import { retry } from '../retry.ts';
import type { Faults, Stage } from './scenes.ts';

/** Long enough for a process that has not noticed to send its old token. */
const WATCH_MS = NOTICE_MS + 1500;

export const ACCOUNT_FAULTS: Faults<Stage> = {
  logout: [
    0.5,
    async (stage) => {
      const { fleet, accounts, logins, pick } = stage;
      const login = await withLastingToken(stage, pick(logins.active));
      accounts.beginLogout(login);
      await retry(() => fleet.ask(pick(fleet.running), 'logout', login));
      accounts.loggedOut(login);
      await sleep(WATCH_MS);
      await logIn(stage, login);
    },
  ],
  'account switch': [
    0.5,
    async (stage) => {
      // Only this revision has sessions, which the new account must not inherit. A logout covers both.
      const withSessions = stage.logins.active.filter(({ revision }) => revision === '2025-11-25');
      await logIn(stage, await withLastingToken(stage, stage.pick(withSessions)));
      await sleep(WATCH_MS);
    },
  ],
};

/**
 * A process whose token expires reads the store for that reason, and so would notice the change by luck. So the login
 * gets a fresh token, which the server then takes for good.
 */
async function withLastingToken({ auth, accounts }: Stage, login: Login): Promise<Login> {
  auth.expireAccessTokens(login.account);
  await sleep(300);
  accounts.neverExpire(login.account);
  return login;
}

/** Makes a web login as a new account. Its two halves may run in different processes. */
function logIn({ fleet, auth, accounts, pick }: Stage, login: Login): Promise<void> {
  return retry(async () => {
    const url = await fleet.ask<string>(pick(fleet.running), 'beginLogin', login);
    const account = accounts.beginLogin(login);
    const callbackUrl = await auth.approve(url, account);
    await fleet.ask(pick(fleet.running), 'completeLogin', login, callbackUrl);
    accounts.loggedIn(login, account);
  });
}
