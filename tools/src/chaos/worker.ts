// One of the processes under test: an application that holds an `McpClient` for each login.
import { AsyncLocalStorage } from 'node:async_hooks';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { inspect } from 'node:util';
import type { Middleware } from '@hopwise/core';
import { acceptRequest, copyHeaders } from '@hopwise/core/internal/http';
import { McpClient } from '@hopwise/mcp-client';
import type { TokenStore } from '@hopwise/oauth';
import { answerParent } from '@hopwise/testkit/worker';
import type { Outcome } from './checks/calls.ts';
import type { Login } from './checks/logins.ts';
import { userOf } from './checks/users.ts';
import { openStore } from './open-store.ts';

/** Far below the default, so that a token reply can be late without making the run long. */
const OAUTH_TIMEOUT_MS = 2500;
/** A provider waits a second for the store before it goes on with the token in memory. Its timer starts just before ours. */
const STORE_WAIT_MS = 950;
const ABORTED = Object.assign(new Error('The caller gave up.'), { code: 'aborted' });

const [name = '', address = '', fetchKind] = process.argv.slice(2);
const { store } = await openStore(address);
const fetch = fetchKind === 'undiciFetch' ? (await import('@hopwise/undici-fetch')).undiciFetch() : undefined;
if (fetchKind === 'a wrapped fetch') await import('../wrap-fetch.ts');
const apiKey = `key-${randomUUID()}`;
const callId = new AsyncLocalStorage<number>();
const clients = new Map<string, McpClient>();
const open = new Map<AbortController, { login: Login; outcome: Promise<Outcome> }>();
/** The errors and events since the last outcome, as a log would show them. */
const printed: string[] = [];

function print(value: unknown): void {
  printed.push(inspect(value, { depth: null, maxStringLength: null }), JSON.stringify(value));
}

/** Wraps the store, and tells when it last kept a reader waiting or failed one. */
function watchReads(): { watched: TokenStore; failedAt: () => number } {
  const pending = new Set<{ since: number }>();
  const isSlow = ({ since }: { since: number }): boolean => Date.now() - since >= STORE_WAIT_MS;
  let failedAt = 0;
  const read: TokenStore['read'] = async (key, options) => {
    const wait = { since: Date.now() };
    pending.add(wait);
    try {
      return await store.read(key, options);
    } catch (error) {
      failedAt = Date.now();
      throw error;
    } finally {
      pending.delete(wait);
      if (isSlow(wait)) failedAt = Date.now();
    }
  };
  return { watched: { ...store, read }, failedAt: () => ([...pending].some(isSlow) ? Date.now() : failedAt) };
}

/**
 * Adds a credential to every hop, as other people's middleware does. It also notes when a request set out, since the
 * time of its arrival would count any wait in a socket or a busy server.
 */
const foreign: Middleware = (next) =>
  acceptRequest((url, init = {}) =>
    next(url, { ...init, headers: { ...copyHeaders(init), 'x-foreign': apiKey, 'x-sent-at': String(Date.now()) } }),
  );

function createClient({ name: serverName, url }: Login): McpClient {
  const { watched, failedAt } = watchReads();
  return new McpClient({
    url,
    serverName,
    fetch,
    middleware: [foreign],
    oauth: {
      store: watched,
      timeoutMs: OAUTH_TIMEOUT_MS,
      redirectUri: 'https://app.example/callback',
      // The parameter tells the authorization server's record which process asked.
      tokenParams: { worker: name },
      onEvent: print,
    },
    headers: () => ({
      'x-api-key': apiKey,
      'x-user': userOf(callId.getStore()),
      'x-call': `call-${callId.getStore()}`,
      'x-store-failed-at': String(failedAt()),
    }),
    onEvent: print,
  });
}

function clientOf(login: Login): McpClient {
  const client = clients.get(login.name) ?? createClient(login);
  clients.set(login.name, client);
  return client;
}

async function callTool(login: Login, id: number, timeoutMs: number, signal: AbortSignal): Promise<Outcome> {
  try {
    const { content } = await callId.run(id, () => clientOf(login).callTool('work', { id }, { signal, timeoutMs }));
    return { code: 'ok', text: content[0]?.type === 'text' ? content[0].text : '' };
  } catch (error) {
    print(error);
    const { code, message, mayHaveRun } = error as Error & { code?: unknown; mayHaveRun?: boolean };
    return { code: typeof code === 'number' ? 'JSON-RPC error' : String(code), text: message, mayHaveRun };
  }
}

/**
 * Gives a call its deadline, and a second more. That second passes in steps, since after a stop or on a busy machine
 * every timer is due at once, and the client is entitled to a moment in which to read its sockets.
 */
function failIfOverdue(outcome: Promise<Outcome>, timeoutMs: number): Promise<Outcome> {
  return new Promise((resolve) => {
    let timer: NodeJS.Timeout;
    const wait = (ms: number, stepsLeft: number): void => {
      timer = setTimeout(() => (stepsLeft > 0 ? wait(250, stepsLeft - 1) : resolve({ code: 'unsettled' })), ms);
    };
    wait(timeoutMs, 4);
    void outcome.then(resolve).finally(() => clearTimeout(timer));
  });
}

answerParent({
  async call(login: Login, id: number, timeoutMs: number): Promise<Outcome> {
    const controller = new AbortController();
    const outcome = failIfOverdue(callTool(login, id, timeoutMs, controller.signal), timeoutMs);
    open.set(controller, { login, outcome });
    const ended = await outcome;
    open.delete(controller);
    return { ...ended, printed: printed.splice(0).join('\n') };
  },
  abort({ name: loginName }: Login): void {
    for (const [controller, { login }] of open) if (login.name === loginName) controller.abort(ABORTED);
  },
  logout: (login: Login) => clientOf(login).logout(),
  beginLogin: async (login: Login) => (await clientOf(login).beginLogin()).url,
  completeLogin: (login: Login, callbackUrl: string) => clientOf(login).completeLogin(callbackUrl),
  /** Starts so many reads at once, and gives up those that are left after `ms`. */
  async flood(reads: number, ms: number): Promise<void> {
    const signal = AbortSignal.timeout(ms);
    await Promise.allSettled(Array.from({ length: reads }, (_, user) => store.read(`visitor-${user}`, { signal })));
  },
  limitFileSize(bytes: number | 'unlimited'): void {
    // The colon leaves the hard limit alone, so that the limit can be lifted again.
    execFileSync('prlimit', ['--pid', String(process.pid), `--fsize=${bytes}:`]);
  },
  async close(): Promise<void> {
    await Promise.all([...clients.values()].map((client) => client.close()));
    await Promise.all([...open.values()].map(({ outcome }) => outcome));
  },
});
