import type { Next } from '@hopwise/core';
import { memoryStore, type OAuthOptions } from '@hopwise/oauth';
import { http } from 'msw';
import { setupServer } from 'msw/node';
import { onTestFinished } from 'vitest';
import { browser, client } from './support.ts';

export const MCP = 'https://mcp.example/mcp';
export const RESOURCE_METADATA = 'https://mcp.example/.well-known/oauth-protected-resource/mcp';
export const ISSUER = 'https://as.example';
export const SERVER_METADATA = `${ISSUER}/.well-known/oauth-authorization-server`;
export const TOKEN = `${ISSUER}/token`;
export const REGISTER = `${ISSUER}/register`;

/** An entry as another tool writes it. The MCP server refuses its access token. */
export const STALE = { access_token: 'stale', refresh_token: 'rt-0', client_id: 'app', token_endpoint: TOKEN };

export interface Sent {
  /** Without the query. */
  url: string;
  headers: Record<string, string>;
  body: string;
  form: Record<string, string>;
}

/** An object is sent as JSON, and `undefined` is a 404. */
type Answer = Response | object | undefined;
export type Route = Answer | ((request: Sent) => Answer | Promise<Answer>);

export const serverMetadata = (fields: object = {}) => ({
  issuer: ISSUER,
  authorization_endpoint: `${ISSUER}/authorize`,
  token_endpoint: TOKEN,
  registration_endpoint: REGISTER,
  code_challenge_methods_supported: ['S256'],
  ...fields,
});
export const resourceMetadata = (fields: object = {}) => ({
  resource: MCP,
  authorization_servers: [ISSUER],
  ...fields,
});
export const json = (status: number, body: unknown, headers = {}) => Response.json(body, { status, headers });
export const redirect = (status: number, location: string) => new Response(null, { status, headers: { location } });
export const challenge = (header = 'Bearer', status = 401, headers = {}) =>
  new Response(null, { status, headers: { 'www-authenticate': header, ...headers } });

/**
 * An MCP server and an authorization server behind a fake fetch, so that nothing leaves the process. Tokens are `at-1`
 * and `rt-1`, then `at-2` and so on. The MCP server echoes any `at-` token.
 */
export function fakeInternet(overrides: Record<string, Route> = {}, carry = (serve: Next) => serve) {
  const sent: Sent[] = [];
  const opened: Record<string, string>[] = [];
  let issued = 0;
  const issue = () => ({ access_token: `at-${++issued}`, refresh_token: `rt-${issued}`, expires_in: 3600 });
  const routes: Record<string, Route> = {
    [MCP]: ({ headers }) =>
      headers.authorization?.includes(' at-') ? new Response(headers.authorization) : challenge(),
    [RESOURCE_METADATA]: resourceMetadata(),
    [SERVER_METADATA]: serverMetadata(),
    [REGISTER]: () => json(201, { client_id: `client-${to(REGISTER).length}` }),
    [TOKEN]: issue,
    ...overrides,
  };
  const to = (url: string) => sent.filter((request) => request.url === url);

  async function serve(url: string | URL, init: RequestInit = {}) {
    const body = typeof init.body === 'string' ? init.body : '';
    const [headers, form] = [
      Object.fromEntries(new Headers(init.headers)),
      Object.fromEntries(new URLSearchParams(body)),
    ];
    const request = { url: String(url).replace(/[?#].*/, ''), headers, body, form };
    sent.push(request);
    const route = routes[request.url];
    const answer =
      typeof route === 'function' ? await route(request) : route instanceof Response ? route.clone() : route;
    return answer instanceof Response
      ? answer
      : answer
        ? json(200, answer)
        : new Response('Not found', { status: 404 });
  }

  const fetch = carry(serve);

  /** Consents at once, and gives the callback URL with `params` put over its own. */
  function consent(url: string, params: Record<string, string> = {}) {
    const query = Object.fromEntries(new URL(url).searchParams);
    opened.push(query);
    return `${query.redirect_uri}?${new URLSearchParams({ code: 'the-code', state: String(query.state), ...params }).toString()}`;
  }

  const store = memoryStore();
  const person = browser(consent);
  const connect = (options?: Partial<OAuthOptions>) => client({ url: MCP, store, fetch, ...options });
  async function logIn(options?: Partial<OAuthOptions>) {
    const connected = connect(options);
    await connected.provider.login(person);
    return connected;
  }
  async function seed(entry: object = STALE, options?: Partial<OAuthOptions>) {
    await store.write('work', { ...entry });
    return connect(options);
  }
  return { routes, sent, to, opened, fetch, issue, consent, person, store, connect, logIn, seed };
}

/** The same servers behind msw, so that requests pass through the platform's own fetch. */
export function mswInternet(overrides: Record<string, Route> = {}) {
  return fakeInternet(overrides, (serve) => {
    const server = setupServer(
      http.all('*', async ({ request }) =>
        serve(request.url, { headers: [...request.headers], body: await request.text() }),
      ),
    );
    server.listen({ onUnhandledRequest: 'error' });
    onTestFinished(() => server.close());
    return fetch;
  });
}

/** The route for an authorization server whose metadata has these fields. */
export const advertising = (fields: object) => ({ [SERVER_METADATA]: serverMetadata(fields) });
