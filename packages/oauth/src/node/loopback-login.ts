import { once } from 'node:events';
import type { Server, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { HopwiseError } from '@hopwise/core';
import {
  abortable,
  assertConfig,
  callObserver,
  checkOptions,
  type Rules,
  refuseOnWorkerd,
  wholeNumber,
} from '@hopwise/core/internal';
import { isLoopback } from '@hopwise/core/internal/http';
import type { CodeFlow, LoginHandler } from '../config/options.ts';
import { callbackParams } from '../grants/code.ts';
import { errorCode } from '../protocol/http.ts';
import { failurePage, sendPage } from './loopback-page.ts';

/** Options of {@link loopbackLogin}. */
export interface LoopbackLoginOptions {
  /**
   * Shows the URL to the user, and may open a browser. For the device grant it must show `userCode` too. The login
   * goes on if it fails, since the user can still follow a URL that was printed.
   */
  openUrl: (url: string, details: { userCode?: string }) => unknown;
  /**
   * Asks for the URL that the browser ended on, for a browser on another machine. The listener runs meanwhile, and
   * `signal` aborts when it wins. After a wrong paste it is asked again, with the `problem`, three times in all.
   * Return `undefined` to leave it to the listener. Default: only listen.
   */
  readCallback?: (details: {
    signal: AbortSignal;
    problem?: string;
  }) => Promise<string | URL | undefined> | string | URL | undefined;
  /** The port to listen on. Default: that of a loopback `redirectUri`, where 0 means any; else any free one. */
  port?: number;
}

/** A callback with the right state, and the browser that waits for the result, unless it was pasted. */
interface Callback {
  url: string | URL;
  response?: ServerResponse;
}

type Matcher = (url: string | URL) => boolean;

const RULES: Rules<LoopbackLoginOptions> = {
  openUrl: 'function',
  readCallback: 'function',
  port: wholeNumber(0, 65_535),
};
const MAX_PASTES = 3;
const WRONG_PASTE = "That is not this login's callback URL. Copy the whole address that the browser ended on.";

/**
 * Logs the user in from a program on their own machine (RFC 8252): it listens on loopback for the length of one login.
 * Pass it to `provider.login()`, or as the `login` option to let requests start a login.
 *
 * @throws `CONFIG_INVALID` for a bad option. A login fails with `LOGIN_FAILED` if its port is taken.
 * @example
 * await provider.login(loopbackLogin({ openUrl: (url) => console.log(`Open ${url}`) }));
 */
export function loopbackLogin(options: LoopbackLoginOptions): LoginHandler {
  refuseOnWorkerd('A login on loopback', 'which no browser reaches there', 'Use beginLogin() and completeLogin().');
  checkOptions(options, RULES);
  const { openUrl } = options;
  assertConfig(openUrl, '"openUrl" must be a function that shows the login URL to the user.');
  return {
    authorize: (flow) => authorize(flow, options),
    showCode: ({ url, userCode }) => callObserver(openUrl, url, { userCode }),
  };
}

async function authorize(flow: CodeFlow, { openUrl, readCallback, port }: LoopbackLoginOptions): Promise<void> {
  const { server, redirectUri } = await listen(flow, port);
  assertConfig(
    server || readCallback,
    '"redirectUri" is not a loopback http URL. Give the "port" that it is forwarded to, or "readCallback".',
  );
  const waiting = new AbortController();
  try {
    const url = await flow.begin(redirectUri);
    const state = callbackParams(url).get('state');
    const isOurs: Matcher = (callbackUrl) => callbackParams(callbackUrl).get('state') === state;
    const arrival = new Promise<Callback>((resolve, reject) => {
      if (server) receive(server, isOurs, resolve);
      // If it fails, the user can still follow a URL that was printed.
      callObserver(openUrl, url, {});
      if (!readCallback) return;
      readPaste(readCallback, isOurs, waiting.signal).then((pasted) => pasted && resolve(pasted), reject);
    });
    const callback = await abortable(arrival, flow.signal);
    waiting.abort();
    await complete(flow, callback);
  } finally {
    waiting.abort();
    server?.close().closeAllConnections();
  }
}

/** Any page or program on this machine can reach the port, so a request without the state must not end the login. */
function receive(server: Server, isOurs: Matcher, onCallback: (callback: Callback) => void): void {
  let isOpen = true;
  server.on('request', ({ url = '' }, response) => {
    if (isOpen && isOurs(url)) {
      isOpen = false;
      onCallback({ url, response });
    } else {
      void sendPage(response, 400, 'Not this login', 'This link is used or belongs to another login. Open the newest.');
    }
  });
}

async function readPaste(
  readCallback: NonNullable<LoopbackLoginOptions['readCallback']>,
  isOurs: Matcher,
  signal: AbortSignal,
): Promise<Callback | undefined> {
  for (let pastes = 1; !signal.aborted; pastes++) {
    const url = await readCallback({ signal, problem: pastes > 1 ? WRONG_PASTE : undefined });
    if (url === undefined) break;
    // The last wrong one goes on too, to fail with the reason.
    if (isOurs(url) || pastes === MAX_PASTES) return { url };
  }
  return undefined;
}

/** The page waits for the result, so that it never claims a login that then fails. */
async function complete(flow: CodeFlow, { url, response }: Callback): Promise<void> {
  try {
    await flow.complete(url);
  } catch (error) {
    if (response) await sendPage(response, 400, ...failurePage(flow.serverUrl, error));
    throw error;
  }
  const done = `The login to ${flow.serverUrl} is saved. You can close this tab and go back to the program.`;
  if (response) await sendPage(response, 200, 'You are logged in', done);
}

/** The redirect URI to send, and the server that it leads to. There is none if it leads to another machine. */
interface Listener {
  redirectUri: string;
  server?: Server;
}

/**
 * Listens on loopback for one login: https://www.rfc-editor.org/rfc/rfc8252#section-7.3
 * @throws `LOGIN_FAILED` if a port that was asked for cannot be had.
 */
async function listen({ redirectUri, mayChangePort }: CodeFlow, port: number | undefined): Promise<Listener> {
  const written = redirectUri ?? 'http://127.0.0.1:0/callback';
  const uri = new URL(written);
  const isLocal = uri.protocol === 'http:' && isLoopback(uri);
  if (!isLocal && !port) return { redirectUri: written };

  const host = /^(?:127\.[\d.]+$|\[::1\]$)/.test(uri.hostname) ? uri.hostname.replace(/[[\]]/g, '') : '127.0.0.1';
  const server = await bind(host, port || Number(uri.port || 80));
  const bound = (server.address() as AddressInfo).port;
  const isPortFree = mayChangePort || uri.port === '0';
  return { server, redirectUri: isPortFree ? written.replace(/:\d+(?=[/?]|$)/, `:${bound}`) : written };
}

async function bind(host: string, port: number): Promise<Server> {
  // Loaded late: most programs that import this entry want only the file store.
  const server = (await import('node:http')).createServer();
  try {
    await once(server.listen(port, host), 'listening');
    return server;
  } catch (error) {
    const code = errorCode(error);
    const reason = code === 'EADDRINUSE' ? 'it is in use, perhaps by another login' : code;
    throw new HopwiseError('LOGIN_FAILED', `Cannot listen for the login callback on ${host} port ${port}: ${reason}.`, {
      advice: 'Free that port, or choose another.',
    });
  }
}
