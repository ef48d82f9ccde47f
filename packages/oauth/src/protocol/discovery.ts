import { HopwiseError } from '@hopwise/core';
import { discardBody, displayUrl } from '@hopwise/core/internal';
import { followRedirects } from '@hopwise/redirects';
import { addressProblem, contains } from './address.ts';
import { type AuthorizationServer, type ServerMetadata, toServer } from './authorization-server.ts';
import { type Challenge, parseChallenge } from './challenge.ts';
import { text, texts } from './fields.ts';
import type { Transport } from './http.ts';
import { displayUntrusted, MetadataSearch, wellKnown } from './metadata.ts';
import { parseScope } from './scope.ts';
import { withTimeout } from './timeout.ts';

/** The options that steer discovery. */
export interface DiscoveryOptions extends Transport {
  grant: { needsUser: boolean };
  scopes: string[];
  resource?: string | false;
  trustedIssuer?: string;
  dpop?: boolean;
}

/** Where to log in for an MCP server, and what to ask for. */
export interface Discovery {
  server: AuthorizationServer;
  resource: string | undefined;
  scopes: string[];
  dpop: boolean;
  /** Set when no metadata was found and the endpoints are guesses: the URLs that were tried. */
  guessedAfter?: string;
}

/** What an MCP server says of itself (RFC 9728). */
interface ProtectedResource {
  issuer: string;
  resource: string | undefined;
  scopes: string[];
  needsDpop: boolean;
}

/**
 * Finds the authorization server, afresh. Without a `challenge` it asks the MCP server for one, but needs none.
 * @throws `AUTH_UNAVAILABLE` for an outage. `LOGIN_FAILED` when metadata is missing or cannot be trusted.
 */
export async function discover(
  config: DiscoveryOptions,
  challenge?: Challenge,
  signal?: AbortSignal,
): Promise<Discovery> {
  const { url, authorizationServerUrl, authorizationEndpoint, tokenEndpoint, grant } = config;
  const search = new MetadataSearch(config, signal);
  const needsNoMetadata = tokenEndpoint && (authorizationEndpoint || (!grant.needsUser && !authorizationServerUrl));
  let found: ProtectedResource | undefined;
  if (!authorizationServerUrl && !needsNoMetadata) {
    challenge ??= await askForChallenge(config, signal);
    found = await findResource(config, search, challenge);
  }

  const resource = config.resource ?? found?.resource ?? displayUrl(url).replace(/\/$/, '');
  const wanted = {
    resource: resource || undefined,
    scopes: [config.scopes, challenge?.scopes, found?.scopes].find((scopes) => scopes?.length) ?? [],
    dpop: config.dpop ?? Boolean(challenge?.needsDpop || found?.needsDpop),
  };
  if (needsNoMetadata) {
    return { ...wanted, server: toServer(config, { issuer: authorizationServerUrl, token_endpoint: tokenEndpoint }) };
  }

  const issuer = authorizationServerUrl ?? found?.issuer;
  const metadata = await findServer(config, search, issuer ?? url.origin);
  if (metadata) return { ...wanted, server: toServer(config, metadata) };
  if (issuer) {
    throw failed(
      `Found no metadata for the authorization server ${displayUntrusted(issuer)}. Tried ${search.tried}. ` +
        'Set "authorizationServerUrl" to its issuer, or "authorizationEndpoint" and "tokenEndpoint".',
    );
  }
  return { ...wanted, server: toServer(config, defaultEndpoints(url.origin)), guessedAfter: search.tried };
}

/** Tells whether metadata found under `expected` may call itself `issuer`. Tenants often give their host's name. */
export function isIssuerOf({ trustedIssuer }: DiscoveryOptions, expected: string, issuer: string): boolean {
  return issuer === trustedIssuer || contains(issuer, expected);
}

/** A ping changes nothing, and opens no session, on a server that lets it in. */
async function askForChallenge(
  config: DiscoveryOptions,
  signal: AbortSignal | undefined,
): Promise<Challenge | undefined> {
  const send = followRedirects({
    onHop({ to }) {
      if (to.origin !== config.url.origin) throw new Error('Only the configured origin may name its metadata.');
    },
  })(config.fetch);
  const ping = {
    method: 'POST',
    headers: { accept: 'application/json, text/event-stream', 'content-type': 'application/json' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }),
  };
  const deadline = { ms: config.timeoutMs, onTimeout: () => new Error('No answer.'), signals: [signal] };
  try {
    const response = await withTimeout(deadline, (limited) => send(config.url, { ...ping, signal: limited }));
    discardBody(response);
    return parseChallenge(response.headers);
  } catch {
    // The well-known URLs come next, and report an outage or an abort if there is one.
    return undefined;
  }
}

async function findResource(
  { url, resource: configured }: DiscoveryOptions,
  search: MetadataSearch,
  challenge: Challenge | undefined,
): Promise<ProtectedResource | undefined> {
  const named = challenge?.resourceMetadata;
  const candidates = [
    ...(named && URL.canParse(named, url) ? [new URL(named, url.origin).href] : []),
    ...[url, new URL(url.origin)].map((base) => wellKnown('oauth-protected-resource', base)),
  ];
  const firstIssuer = (found: Record<string, unknown> = {}): string | undefined =>
    texts(found.authorization_servers)?.[0];
  const found = await search.find(candidates, (one) =>
    firstIssuer(one) ? undefined : 'names no authorization server',
  );
  const issuer = firstIssuer(found);
  if (!found || !issuer) return undefined;

  const resource = text(found.resource);
  if (resource && configured === undefined && !contains(resource, url)) {
    throw failed(
      `${displayUrl(url)} claims to be the resource ${displayUntrusted(resource)}, so it could be given another ` +
        `server's token. Correct "url", or set "resource" if the claim is right.`,
    );
  }
  const scopes = parseScope(texts(found.scopes_supported));
  return { issuer, resource, scopes, needsDpop: found.dpop_bound_access_tokens_required === true };
}

async function findServer(
  config: DiscoveryOptions,
  search: MetadataSearch,
  issuer: string,
): Promise<ServerMetadata | undefined> {
  const problem = addressProblem(config, issuer);
  if (problem) {
    throw failed(
      `Refused the authorization server ${displayUntrusted(issuer)}: ${problem}. ` +
        'Set "authorizationServerUrl" to one that you trust.',
    );
  }
  let mismatch: string | undefined;
  const problemWith = (found: Record<string, unknown>): string | undefined => {
    const named = text(found.issuer);
    if (!named || !text(found.token_endpoint)) return 'not authorization server metadata';
    if (isIssuerOf(config, issuer, named)) return undefined;
    mismatch ??= named;
    return 'names another issuer';
  };
  const base = new URL(issuer);
  const inserted = (url: URL): string[] =>
    ['oauth-authorization-server', 'openid-configuration'].map((name) => wellKnown(name, url));
  const appended = ['openid-configuration', 'oauth-authorization-server'].map(
    (name) => `${displayUrl(base).replace(/\/$/, '')}/.well-known/${name}`,
  );
  const found =
    (await search.find([...new Set([...inserted(base), ...appended])], problemWith)) ??
    (mismatch ? undefined : await search.find(inserted(new URL(base.origin)), problemWith));
  if (found || !mismatch) return found as ServerMetadata | undefined;
  throw failed(
    `The metadata for ${displayUntrusted(issuer)} names another issuer, ${displayUntrusted(mismatch)}. ` +
      'If both are the same server, set "trustedIssuer" to the "issuer" in that metadata.',
  );
}

/** Where MCP 2025-03-26 puts the endpoints of a server that has no metadata. */
function defaultEndpoints(origin: string): ServerMetadata {
  return {
    issuer: origin,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
  };
}

function failed(message: string): HopwiseError {
  return new HopwiseError('LOGIN_FAILED', message);
}
