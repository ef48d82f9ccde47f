import { createHash, randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { type AuthGuard, createGuard, sendJson } from './guard.ts';
import { type LoopbackServer, listenAndRecord, type Received } from './http.ts';

/** Options of {@link startAuthServer}. */
export interface AuthServerOptions {
  /** The issuer's path, such as `/auth/v1`. Default: none. */
  path?: string;
  /** How long an access token lasts. Default: 3600. */
  lifetimeSeconds?: number;
  /** The scopes that the guard advertises. Default: none. */
  scopes?: string[];
  /** Fields to put over the server's metadata. `undefined` removes one. */
  metadata?: Record<string, unknown>;
  /** For how long this user's previous refresh token works again, as with Auth0's reuse interval. Default: not at all. */
  reuseIntervalMs?: (user: string) => number;
  /** Clients that need no registration, as secrets by id. A public client has `undefined`. */
  clients?: Record<string, string | undefined>;
}

/** One user's consent, with every token that came from it. */
export interface Grant {
  user: string;
  clientId: string;
  scope: string | undefined;
  revoked: boolean;
}

/** A login as other tools store it. */
export type SeededLogin = Record<'access_token' | 'refresh_token' | 'client_id' | 'token_endpoint', string>;

/** A status and a JSON body. */
export type Reply = [status: number, body: Record<string, unknown>];

/**
 * Sees a token request first. It may wait, and it may answer in the server's place, by giving a reply or by writing to
 * `response`. `handle` does what the server would do, such as spending the refresh token.
 */
export type TokenHook = (exchange: {
  form: URLSearchParams;
  response: ServerResponse;
  handle: () => Reply;
}) => Reply | void | Promise<Reply | void>;

/** An authorization server that is strict by default: a refresh token works once, and a reuse revokes its grant. */
export interface AuthServer extends LoopbackServer {
  issuer: string;
  tokenEndpoint: string;
  /** Put this in front of a resource server's handler. */
  guard: AuthGuard;
  /** Set this to inject faults into the token endpoint. */
  onToken: TokenHook | undefined;
  received: Received[];
  /** The user of each refresh that succeeded. */
  refreshes: string[];
  /** The user of each spent refresh token that came again, outside any reuse interval. */
  reuses: string[];
  /** Every access and refresh token so far. */
  issued: string[];
  /** The metadata of each client that registered. */
  registrations: Record<string, unknown>[];
  /** Makes a grant with no login. */
  seed(user?: string, scope?: string): SeededLogin;
  /** Plays the browser: consents as `user`, and gives the callback URL without visiting it. */
  approve(authorizationUrl: string | URL, user?: string): Promise<string>;
  /** Gives the grant behind an access token or an `Authorization` header, if it is good. */
  check(token: string | undefined): Grant | undefined;
  /** Expires the access tokens of one user, or of all. */
  expireAccessTokens(user?: string): void;
  /** Revokes the grants of one user, or of all. */
  revokeGrants(user?: string): void;
}

const SEEDED_CLIENT = 'seeded-client';
const refuse = (error: string, status = 400): Reply => [status, { error }];

/** Starts an {@link AuthServer} on a free loopback port. */
export async function startAuthServer(options: AuthServerOptions = {}): Promise<AuthServer> {
  const { path = '', lifetimeSeconds = 3600 } = options;
  const secrets = new Map<string, string | undefined>(
    Object.entries({ [SEEDED_CLIENT]: undefined, ...options.clients }),
  );
  const redirectUris = new Map<string, string[]>();
  const codes = new Map<string, { grant: Grant; query: URLSearchParams }>();
  const accessTokens = new Map<string, { grant: Grant; expiresAt: number }>();
  const refreshTokens = new Map<string, { grant: Grant; spentAt?: number }>();
  const lastSpent = new Map<Grant, object>();

  function issue(grant: Grant, refreshable = true): Reply {
    const [access_token, refresh_token] = [`at-${randomUUID()}`, refreshable ? `rt-${randomUUID()}` : undefined];
    accessTokens.set(access_token, { grant, expiresAt: Date.now() + lifetimeSeconds * 1000 });
    if (refresh_token) refreshTokens.set(refresh_token, { grant });
    self.issued.push(access_token, ...(refresh_token ? [refresh_token] : []));
    return [
      200,
      { access_token, refresh_token, token_type: 'Bearer', expires_in: lifetimeSeconds, scope: grant.scope },
    ];
  }

  function authenticate({ headers }: Received, form: URLSearchParams): string | undefined {
    const [id, secret] = headers.authorization
      ? atob(headers.authorization.slice('Basic '.length)).split(':').map(decodeURIComponent)
      : [form.get('client_id'), form.get('client_secret') ?? undefined];
    return id && secrets.has(id) && secrets.get(id) === secret ? id : undefined;
  }

  function redeemCode(clientId: string, form: URLSearchParams): Reply {
    const code = codes.get(form.get('code') ?? '');
    codes.delete(form.get('code') ?? '');
    const challenge = createHash('sha256')
      .update(String(form.get('code_verifier')))
      .digest('base64url');
    if (code?.grant.clientId !== clientId || code.query.get('code_challenge') !== challenge) {
      return refuse('invalid_grant');
    }
    const same = ['redirect_uri', 'resource'].every((name) => code.query.get(name) === form.get(name));
    return same ? issue(code.grant) : refuse('invalid_request');
  }

  function isInReuseInterval(grant: Grant, token: object, spentAt: number): boolean {
    return lastSpent.get(grant) === token && Date.now() - spentAt < (options.reuseIntervalMs?.(grant.user) ?? 0);
  }

  function refresh(clientId: string, form: URLSearchParams): Reply {
    const token = refreshTokens.get(form.get('refresh_token') ?? '');
    if (token?.spentAt !== undefined && !isInReuseInterval(token.grant, token, token.spentAt)) {
      self.reuses.push(token.grant.user);
      token.grant.revoked = true;
    }
    if (token?.grant.clientId !== clientId || token.grant.revoked) return refuse('invalid_grant');
    token.spentAt ??= Date.now();
    lastSpent.set(token.grant, token);
    self.refreshes.push(token.grant.user);
    return issue(token.grant);
  }

  function token(clientId: string | undefined, form: URLSearchParams): Reply {
    if (!clientId) return refuse('invalid_client', 401);
    const type = form.get('grant_type');
    if (type === 'authorization_code') return redeemCode(clientId, form);
    if (type === 'refresh_token') return refresh(clientId, form);
    if (type !== 'client_credentials' || !secrets.get(clientId)) return refuse('unsupported_grant_type');
    return issue({ user: clientId, clientId, scope: form.get('scope') ?? undefined, revoked: false }, false);
  }

  function authorize(query: URLSearchParams, response: ServerResponse): void {
    const [clientId, redirectUri] = [query.get('client_id') ?? '', query.get('redirect_uri') ?? ''];
    if (!secrets.has(clientId) || redirectUris.get(clientId)?.includes(redirectUri) === false) {
      return sendJson(response, ...refuse('invalid_client'));
    }
    const code = randomUUID();
    const user = query.get('login_hint') ?? 'ada';
    codes.set(code, { grant: { user, clientId, scope: query.get('scope') ?? undefined, revoked: false }, query });
    const callback = new URL(redirectUri);
    for (const [name, value] of Object.entries({ code, state: query.get('state') ?? '', iss: self.issuer })) {
      callback.searchParams.set(name, value);
    }
    response.writeHead(302, { location: callback.href }).end();
  }

  function register(client: Record<string, unknown>): Reply {
    const client_id = `client-${randomUUID()}`;
    const client_secret = client.token_endpoint_auth_method === 'none' ? undefined : `secret-${randomUUID()}`;
    secrets.set(client_id, client_secret);
    redirectUris.set(client_id, (client.redirect_uris as string[] | undefined) ?? []);
    self.registrations.push(client);
    return [201, { ...client, client_id, client_secret }];
  }

  const metadata = (): Record<string, unknown> => ({
    issuer: self.issuer,
    authorization_endpoint: `${self.issuer}/oauth/authorize`,
    token_endpoint: self.tokenEndpoint,
    registration_endpoint: `${self.issuer}/oauth/register`,
    revocation_endpoint: `${self.issuer}/oauth/revoke`,
    response_types_supported: ['code'],
    code_challenge_methods_supported: ['S256'],
    token_endpoint_auth_methods_supported: ['none', 'client_secret_basic', 'client_secret_post'],
    authorization_response_iss_parameter_supported: true,
    ...options.metadata,
  });

  const server = await listenAndRecord(async (request, response) => {
    const { pathname, searchParams } = new URL(request.path, self.origin);
    const form = new URLSearchParams(request.body);
    switch (pathname) {
      case `/.well-known/oauth-authorization-server${path}`:
        return sendJson(response, 200, metadata());
      case `${path}/oauth/register`:
        return sendJson(response, ...register(JSON.parse(request.body)));
      case `${path}/oauth/authorize`:
        return authorize(searchParams, response);
      case `${path}/oauth/token`: {
        let handled: Reply | undefined;
        const handle = (): Reply => (handled ??= token(authenticate(request, form), form));
        const reply = await self.onToken?.({ form, response, handle });
        return response.headersSent || response.destroyed ? undefined : sendJson(response, ...(reply ?? handle()));
      }
      case `${path}/oauth/revoke`: {
        const found = refreshTokens.get(form.get('token') ?? '') ?? accessTokens.get(form.get('token') ?? '');
        if (found && found.grant.clientId === authenticate(request, form)) found.grant.revoked = true;
        return response.end();
      }
      default:
        return sendJson(response, ...refuse('not_found', 404));
    }
  });

  const issuer = server.origin + path;
  const self: AuthServer = {
    ...server,
    issuer,
    tokenEndpoint: `${issuer}/oauth/token`,
    guard: createGuard(issuer, options.scopes, (headers) => self.check(headers.authorization) !== undefined),
    onToken: undefined,
    refreshes: [],
    reuses: [],
    issued: [],
    registrations: [],
    seed(user = 'ada', scope) {
      const [, tokens] = issue({ user, clientId: SEEDED_CLIENT, scope, revoked: false });
      const { access_token, refresh_token } = tokens as SeededLogin;
      return { access_token, refresh_token, client_id: SEEDED_CLIENT, token_endpoint: self.tokenEndpoint };
    },
    async approve(authorizationUrl, user) {
      const url = new URL(authorizationUrl);
      if (user) url.searchParams.set('login_hint', user);
      const response = await fetch(url, { redirect: 'manual' });
      const body = await response.text();
      if (response.status !== 302) throw new Error(`The authorization request was refused: ${body}`);
      return String(response.headers.get('location'));
    },
    check(token) {
      const found = accessTokens.get(token?.replace(/^Bearer /, '') ?? '');
      return found && !found.grant.revoked && found.expiresAt > Date.now() ? found.grant : undefined;
    },
    expireAccessTokens(user) {
      for (const found of accessTokens.values()) if (!user || found.grant.user === user) found.expiresAt = 0;
    },
    revokeGrants(user) {
      for (const { grant } of accessTokens.values()) if (!user || grant.user === user) grant.revoked = true;
    },
  };
  return self;
}
