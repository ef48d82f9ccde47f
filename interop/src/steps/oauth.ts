import assert from 'node:assert/strict';
import { copyFile } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { type ErrorCode, McpClient, memoryStore, type TokenStore } from '@hopwise/mcp-client';
import { authorize, DeadEndError, WEB_CALLBACK } from '../support/browser.ts';
import type { Server } from '../support/server.ts';
import { User } from '../support/user.ts';
import { callByCommand, listByCommand } from './basics.ts';
import type { Step } from './step.ts';

/** Short enough to wait for, and long enough that a busy machine finishes its calls between two expiries. */
const SHORT_LIFE_SECONDS = 8;
export const REFRESH_REQUEST = 'refresh request';
const EXIT_LOGIN_NEEDED = 4;
/** A client that has not been told that its token is bad reads the store this often. */
const STORE_CHECK_INTERVAL_MS = 5000;

function tokenExpiry(): Promise<void> {
  return setTimeout(SHORT_LIFE_SECONDS * 1000);
}

export async function loggedInUser(server: Server): Promise<User> {
  const user = new User(server.definition.client);
  await user.login(server.url);
  return user;
}

/** The client that one replica of a web service has for one of its users. */
function webClient(server: Server, store: TokenStore, userId: string): McpClient {
  const oauth = { store, redirectUri: WEB_CALLBACK, ...server.definition.client };
  return new McpClient({ url: server.url, serverName: userId, oauth });
}

/** Begins a web login on one replica, then completes and uses it on another. */
async function logInOnTheWeb(server: Server, store: TokenStore, userId: string): Promise<void> {
  await using first = webClient(server, store, userId);
  await using second = webClient(server, store, userId);
  const { url } = await first.beginLogin({ data: '/inbox' });
  const { data } = await second.completeLogin(await authorize(url));
  assert.equal(data, '/inbox');
  await server.checkEcho(second);
}

async function assertNeedsLogin(server: Server, user: User): Promise<void> {
  const { code, stdout, stderr } = await user.run('tools', server.url, '--json');
  assert.equal(code, EXIT_LOGIN_NEEDED, `Expected to need a login, and got:\n${stdout}${stderr}`);
  assert.equal(JSON.parse(stderr).error.code, 'LOGIN_REQUIRED');
}

export const login: Step = {
  name: 'login',
  async run(server) {
    const user = new User(server.definition.client);
    await assertNeedsLogin(server, user);
    await user.login(server.url);
    assert.equal(JSON.parse(await user.hopwise('status', server.url, '--json')).loggedIn, true);
  },
};

export const webLogin: Step = {
  name: 'web-login',
  async run(server) {
    // The second user logs in with the client that was registered for the first.
    const store = memoryStore();
    await logInOnTheWeb(server, store, 'ada');
    await logInOnTheWeb(server, store, 'grace');
  },
};

export const toolsWithLogin: Step = {
  name: 'tools',
  run: async (server) => listByCommand(server, await loggedInUser(server)),
};

export const callWithLogin: Step = {
  name: 'call',
  run: async (server) => callByCommand(server, await loggedInUser(server)),
};

export const refresh: Step = {
  name: 'refresh',
  tokenLifeSeconds: SHORT_LIFE_SECONDS,
  async run(server) {
    const user = await loggedInUser(server);
    const clients = Array.from({ length: 4 }, () => user.client(server.url));
    const twelveCalls = () => Promise.all([...clients, ...clients, ...clients].map((one) => server.checkEcho(one)));

    async function assertOneRefresh(work: () => Promise<unknown>): Promise<void> {
      const before = server.count(REFRESH_REQUEST);
      await tokenExpiry();
      await work();
      const refreshes = server.count(REFRESH_REQUEST) - before;
      assert.equal(refreshes, 1, `The server got ${refreshes} refresh requests for one expiry.`);
    }

    try {
      await twelveCalls();
      await assertOneRefresh(twelveCalls);
      await assertOneRefresh(twelveCalls);
    } finally {
      await Promise.all(clients.map((client) => client.close()));
    }
    await assertOneRefresh(() => callByCommand(server, user));
  },
};

/** For a server that has a database. */
export const restartKeepsLogin: Step = {
  name: 'restart',
  tokenLifeSeconds: SHORT_LIFE_SECONDS,
  async run(server) {
    const user = await loggedInUser(server);
    await using client = user.client(server.url);
    await server.checkEcho(client);

    await server.restart();
    await server.checkEcho(client);
    await tokenExpiry();
    await server.checkEcho(client);
  },
};

/**
 * For a server that forgets its tokens and its registered clients.
 * @param code What a call with a forgotten token fails with.
 */
export function restartForgetsLogin(code: ErrorCode): Step {
  async function run(server: Server): Promise<void> {
    const store = memoryStore();
    const [active, idle] = await Promise.all([loggedInUser(server), loggedInUser(server)]);
    await logInOnTheWeb(server, store, 'ada');
    await using client = active.client(server.url);
    await server.checkEcho(client);

    await server.restart();

    // A running program fails, and then picks up the login that the command makes.
    await assert.rejects(server.checkEcho(client), { code });
    await active.login(server.url);
    if (code !== 'LOGIN_REQUIRED') await setTimeout(STORE_CHECK_INTERVAL_MS);
    await server.checkEcho(client);

    // No failed refresh has told this user's command that its registration is gone.
    await idle.login(server.url);
    await callByCommand(server, idle);

    // A service cannot see the page that its user lands on, so the first try may fail. The second must work.
    await logInOnTheWeb(server, store, 'grace').catch((error) => {
      if (!(error instanceof DeadEndError)) throw error;
      return logInOnTheWeb(server, store, 'grace');
    });
  }
  return { name: 'restart', run };
}

/** For a server with a revocation endpoint. */
export const logoutRevokes: Step = {
  name: 'logout',
  tokenLifeSeconds: SHORT_LIFE_SECONDS,
  async run(server) {
    const user = await loggedInUser(server);
    const otherMachine = new User();
    await copyFile(user.tokenFile, otherMachine.tokenFile);

    assert.deepEqual(JSON.parse(await user.hopwise('logout', server.url, '--json')), {
      wasLoggedIn: true,
      revoked: true,
    });
    await assertNeedsLogin(server, user);

    // A JWT works until it expires, whatever has been revoked. After that, the copy must not be able to refresh.
    await tokenExpiry();
    await assertNeedsLogin(server, otherMachine);
  },
};

/** For a server with no revocation endpoint. */
export const logoutRemoves: Step = {
  name: 'logout',
  async run(server) {
    const user = await loggedInUser(server);
    assert.deepEqual(JSON.parse(await user.hopwise('logout', server.url, '--json')), {
      wasLoggedIn: true,
      revoked: false,
    });
    await assertNeedsLogin(server, user);
  },
};
