import {
  type LoginHandler,
  memoryStore,
  type OAuthEvent,
  type OAuthOptions,
  OAuthTokenProvider,
  oauth,
} from '@hopwise/oauth';
import { type AuthServerOptions, startAuthServer } from '@hopwise/testkit/auth-server';
import { listenAndRecord } from '@hopwise/testkit/http';
import { fakeClock } from '@hopwise/testkit/test-utils';
import { onTestFinished, vi } from 'vitest';

export const CALLBACK = 'http://127.0.0.1:1/callback';

/** A provider with its fetch and its events, closed when the test ends. It is named `work`, or with `undefined` not at all. */
export function client(options: OAuthOptions) {
  const events: OAuthEvent[] = [];
  const { serverName, ...others } = { serverName: 'work', ...options };
  const name = serverName === undefined ? {} : { serverName };
  const provider = new OAuthTokenProvider({ ...name, onEvent: (event) => events.push(event), ...others });
  onTestFinished(() => provider.close().catch(() => {}));
  const send = oauth(provider)(options.fetch ?? fetch);
  const call = async (init?: RequestInit) => (await send(options.url, { method: 'POST', body: '{}', ...init })).text();
  return { provider, send, call, events };
}

/** The strict authorization server, and a resource server that answers with the name of the token's user. */
export async function realServers(options?: AuthServerOptions) {
  const auth = await startAuthServer(options);
  const resource = await listenAndRecord(async (request, response) => {
    if (!(await auth.guard(request, response))) response.end(auth.check(request.headers.authorization)?.user);
  });
  for (const server of [auth, resource]) onTestFinished(() => server.close());
  const [url, store] = [`${resource.origin}/mcp`, memoryStore()];
  return { auth, resource, url, store, connect: (more?: Partial<OAuthOptions>) => client({ url, store, ...more }) };
}

/** The same, with a login in the store. */
export async function loggedIn(options?: AuthServerOptions) {
  const servers = await realServers(options);
  await servers.connect().provider.login(browser((url) => servers.auth.approve(url)));
  return servers;
}

/** A login handler that needs no listener: `visit` turns the authorization URL into the callback URL. */
export function browser(visit: (url: string) => string | Promise<string>): LoginHandler {
  return { authorize: async (flow) => flow.complete(await visit(await flow.begin(flow.redirectUri ?? CALLBACK))) };
}

/** Stops `Date`, and gives a function that moves it on. Timers stay real. */
export function stopClock() {
  fakeClock({ toFake: ['Date'] });
  return (seconds: number) => vi.setSystemTime(Date.now() + seconds * 1000);
}

export const decodeJwt = (jwt: unknown, part = 1) =>
  JSON.parse(Buffer.from(String(jwt).split('.')[part] ?? '', 'base64url').toString());
