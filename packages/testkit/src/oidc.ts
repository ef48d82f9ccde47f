import { createHash, generateKeyPairSync, randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import type { ClientMetadata, Configuration, default as Provider } from 'oidc-provider';
import { type AuthGuard, createGuard } from './guard.ts';
import { type LoopbackServer, listen } from './http.ts';

/** Options of {@link startOidcProvider}. */
export interface OidcOptions {
  /** The issuer's path, such as `/auth/v1`. Default: none. */
  path?: string;
  /** How long an access token lasts. Default: 3600. */
  lifetimeSeconds?: number;
  /** Clients that need no registration. */
  clients?: ClientMetadata[];
  /** Whether DPoP proofs sent to the token endpoint must carry its nonce. Default: false. */
  requireDpopNonce?: boolean;
}

/** The `oidc-provider` package, with rotating refresh tokens, registration, resource indicators and the device grant. */
export interface OidcServer extends LoopbackServer {
  issuer: string;
  /** Put this in front of a resource server's handler. It accepts tokens issued for that server's origin. */
  guard: AuthGuard;
  /** The user of each refresh that succeeded. */
  refreshes: string[];
  /**
   * Plays the browser: signs in as `user` and consents. It gives the callback URL without visiting it, or for a device
   * login (pass the link that holds the code) the last page's URL.
   */
  approve(url: string | URL, user?: string): Promise<string>;
  /** Expires every access token issued so far. */
  expireAccessTokens(): Promise<void>;
}

const SCOPE = 'mcp';
const DAY_SECONDS = 86_400;

/** Starts an {@link OidcServer} on a free loopback port. */
export async function startOidcProvider(options: OidcOptions = {}): Promise<OidcServer> {
  const { path = '' } = options;
  const server = await listen((request, response) => {
    const { url = '' } = request;
    if (url.startsWith('/sign-in/')) return signIn(provider, request, response);
    if (!url.startsWith(`${path}/`)) return response.writeHead(404).end();
    return handle(Object.assign(request, { originalUrl: url, url: url.slice(path.length) }), response);
  });
  const issuer = server.origin + path;
  const provider = await createWithoutWarnings(issuer, configuration(options));
  const handle = provider.callback();

  const refreshes: string[] = [];
  const live: { destroy(): Promise<void> }[] = [];
  provider.on('access_token.saved', (token) => live.push(token));
  provider.on('client_credentials.saved', (token) => live.push(token));
  provider.on('grant.success', ({ oidc }) => {
    if (oidc.params?.grant_type === 'refresh_token') refreshes.push(String(oidc.account?.accountId));
  });

  async function accepts(headers: IncomingHttpHeaders): Promise<boolean> {
    const [scheme, value = ''] = headers.authorization?.split(' ') ?? [];
    const token = (await provider.AccessToken.find(value)) ?? (await provider.ClientCredentials.find(value));
    if (!token || new URL(String(token.aud)).host !== headers.host) return false;
    return token.jkt ? scheme === 'DPoP' && thumbprint(String(headers.dpop)) === token.jkt : scheme === 'Bearer';
  }

  return {
    ...server,
    issuer,
    refreshes,
    guard: createGuard(issuer, [SCOPE], accepts),
    approve: (url, user = 'ada') => browse(new URL(url), user),
    async expireAccessTokens() {
      await Promise.all(live.splice(0).map((token) => token.destroy()));
    },
  };
}

function configuration({ lifetimeSeconds = 3600, clients = [], requireDpopNonce = false }: OidcOptions): Configuration {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  return {
    clients,
    clientDefaults: { id_token_signed_response_alg: 'ES256' },
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: [randomUUID()] },
    scopes: ['openid', 'offline_access', SCOPE],
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    interactions: { url: (_, { uid }) => `/sign-in/${uid}` },
    renderError: (context, error) => void (context.body = error),
    rotateRefreshToken: true,
    ttl: {
      AccessToken: lifetimeSeconds,
      ClientCredentials: lifetimeSeconds,
      DeviceCode: 600,
      Grant: DAY_SECONDS,
      IdToken: 600,
      Interaction: 600,
      RefreshToken: DAY_SECONDS,
      Session: DAY_SECONDS,
    },
    features: {
      clientCredentials: { enabled: true },
      devInteractions: { enabled: false },
      deviceFlow: {
        enabled: true,
        userCodeConfirmSource: (context, form) => void (context.body = form),
        successSource: (context) => void (context.body = 'Signed in'),
      },
      dPoP: { enabled: true, nonceSecret: Buffer.alloc(32, randomUUID()), requireNonce: () => requireDpopNonce },
      registration: { enabled: true },
      resourceIndicators: { enabled: true, getResourceServerInfo: () => ({ scope: SCOPE }) },
      revocation: { enabled: true, allowedPolicy: (_, client, token) => client.clientId === token.clientId },
    },
  } as Configuration;
}

/** The package warns that it prefers Node 22 and a database. Neither matters here, and the demo's output does. */
async function createWithoutWarnings(issuer: string, settings: Configuration): Promise<Provider> {
  // oxlint-disable no-console
  const { warn } = console;
  console.warn = (...args) => String(args[0]).includes('oidc-provider') || warn(...args);
  try {
    return new (await import('oidc-provider')).default(issuer, settings);
  } finally {
    console.warn = warn;
  }
  // oxlint-enable no-console
}

/** Stands in for the sign-in and consent pages: the user named in a header grants all that was asked. */
async function signIn(provider: Provider, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { params } = await provider.interactionDetails(request, response);
  const accountId = String(request.headers['x-user'] ?? 'ada');
  const grant = new provider.Grant({ accountId, clientId: params.client_id as string });
  grant.addOIDCScope(params.scope as string);
  if (params.resource) grant.addResourceScope(params.resource as string, SCOPE);
  await provider.interactionFinished(request, response, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  });
}

/** Follows redirects and submits forms, with cookies, until it is sent off the server or meets a page with no form. */
async function browse(start: URL, user: string): Promise<string> {
  const cookies = new Map<string, string>();
  let [url, body] = [start, undefined as URLSearchParams | undefined];
  while (url.origin === start.origin) {
    const headers = { 'x-user': user, cookie: [...cookies.values()].join('; ') };
    const response = await fetch(url, { method: body ? 'POST' : 'GET', body, headers, redirect: 'manual' });
    for (const cookie of response.headers.getSetCookie()) {
      cookies.set(cookie.replace(/=.*/, ''), cookie.replace(/;.*/, ''));
    }
    const page = await response.text();
    if (response.status >= 400) throw new Error(`The authorization request was refused: ${page}`);
    const location = response.headers.get('location');
    const target = location ?? /<form [^>]*action="([^"]+)"/.exec(page)?.[1];
    if (!target) break;
    const fields = [...page.matchAll(/name="([^"]+)" value="([^"]*)"/g)].map(([, name = '', value = '']) => [
      name,
      value,
    ]);
    [url, body] = [new URL(target, url), location ? undefined : new URLSearchParams(fields)];
  }
  return url.href;
}

/** The RFC 7638 thumbprint of the EC key in a DPoP proof. */
function thumbprint(proof: string): string {
  const { crv, kty, x, y } = JSON.parse(Buffer.from(proof.replace(/\..*/, ''), 'base64url').toString()).jwk;
  return createHash('sha256').update(JSON.stringify({ crv, kty, x, y })).digest('base64url');
}
