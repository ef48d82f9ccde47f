// https://modelcontextprotocol.io/specification/2025-11-25/basic/authorization#authorization-server-discovery

import { findHopwiseError, HopwiseError, isHopwiseError } from '@hopwise/core';
import { baseUrl, displayUrl } from '@hopwise/core/internal/http';
import { type AuthorizationServer, findServer, toServer } from './authorization-server.ts';
import { askForChallenge, type Challenge } from './challenge.ts';
import type { ClientOptions } from './client-auth.ts';
import { parseScope, text, texts } from './fields.ts';
import { contains, type Document, displayUntrusted, MetadataSearch, wellKnown } from './metadata.ts';
import { configuredClient } from './registration.ts';

interface DiscoveryOptions extends ClientOptions {
  /** The grant's `handlerMethod` tells the code flow from the device grant. A machine grant has none. */
  grant: { handlerMethod?: 'authorize' | 'showCode' };
  scopes: string[];
  resource?: string | false;
  dpop?: boolean;
}

/** An authorization server, and how it was found. */
interface Found {
  server: AuthorizationServer;
  /** The issuer whose metadata was looked up. Unlike `server.issuer`, the metadata has no say in it. */
  issuerUrl?: string;
  /** Set when no metadata was found and the endpoints are guesses: the URLs that were tried. */
  guessedAfter?: string;
}

/** Where to log in for an MCP server, and what to ask for. */
export interface Discovery extends Found {
  resource: string | undefined;
  scopes: string[];
  dpop: boolean;
}

/** What an MCP server says of itself. */
interface ProtectedResource {
  issuers: string[];
  resource: string | undefined;
  scopes: string[];
  needsDpop: boolean;
}

/** Each issuer can cost several requests. */
const MAX_ISSUERS = 5;

/**
 * Finds the authorization server, afresh. Without a `challenge` it asks the MCP server for one, but needs none.
 * @throws `AUTH_UNAVAILABLE` for an outage. `LOGIN_FAILED` when metadata is missing or cannot be trusted.
 */
export async function discover(
  options: DiscoveryOptions,
  challenge?: Challenge,
  signal?: AbortSignal,
): Promise<Discovery> {
  const { url, authorizationServerUrl: issuer, scopes } = options;
  const search = new MetadataSearch(options, signal);
  const endpoints = await configuredEndpoints(options);
  const needsNothingPublished = issuer && scopes.length > 0 && options.resource !== undefined;
  let published: ProtectedResource | undefined;
  if (!endpoints && !needsNothingPublished) {
    challenge ??= await askForChallenge(options, signal);
    published = await readPublished(options, search, challenge);
  }

  const resource = options.resource ?? published?.resource ?? baseUrl(url).replace(/\/$/, '');
  const issuers = issuer ? [issuer] : (published?.issuers ?? []);
  return {
    ...(endpoints ?? (await chooseServer(options, search, issuers))),
    resource: resource || undefined,
    scopes: [scopes, challenge?.scopes, published?.scopes].find((list) => list?.length) ?? [],
    dpop: options.dpop ?? Boolean(challenge?.needsDpop || published?.needsDpop),
  };
}

/** Returns the server that the options describe, if they name every endpoint that the grant needs. */
async function configuredEndpoints(options: DiscoveryOptions): Promise<Found | undefined> {
  const { authorizationServerUrl: issuer, authorizationEndpoint, deviceAuthorizationEndpoint, tokenEndpoint } = options;
  const isComplete = {
    authorize: authorizationEndpoint,
    showCode: deviceAuthorizationEndpoint,
    // A configured issuer's metadata says how the client authenticates, unless all of its endpoints are given.
    machine: !issuer || authorizationEndpoint,
  }[options.grant.handlerMethod ?? 'machine'];
  if (!tokenEndpoint || !isComplete) return undefined;
  return { server: await toServer(options, { url: tokenEndpoint, fields: { issuer } }) };
}

/** Reads the MCP server's metadata. With a configured issuer, a login can do without it. */
async function readPublished(
  { url, resource, authorizationServerUrl }: DiscoveryOptions,
  search: MetadataSearch,
  challenge: Challenge | undefined,
): Promise<ProtectedResource | undefined> {
  const published = await findProtectedResource(url, search, challenge).catch((error: unknown) => {
    // Some gateways answer every unknown path with a 5xx. It is a true outage if the challenge named a document.
    const isOptional = authorizationServerUrl && !challenge?.resourceMetadata;
    if (!isOptional || !isHopwiseError(error, 'AUTH_UNAVAILABLE')) throw error;
    return undefined;
  });
  if (!published?.resource || resource !== undefined || contains(published.resource, url)) return published;
  if (authorizationServerUrl) return undefined;

  const claim = `${displayUrl(url)} claims to be the resource ${displayUntrusted(published.resource)}`;
  throw new HopwiseError('LOGIN_FAILED', `${claim}, so it could be given another server's token.`, {
    option: 'resource',
    advice: 'Correct "url", or set "resource" if the claim is right.',
  });
}

/**
 * Finds the MCP server's metadata (https://www.rfc-editor.org/rfc/rfc9728). It prefers a document that names an
 * authorization server to one that does not.
 */
async function findProtectedResource(
  url: URL,
  search: MetadataSearch,
  challenge: Challenge | undefined,
): Promise<ProtectedResource | undefined> {
  const named = challenge?.resourceMetadata;
  const candidates = [
    ...(named && URL.canParse(named, url) ? [new URL(named, url.origin).href] : []),
    ...[url, new URL(url.origin)].map((base) => wellKnown('oauth-protected-resource', base)),
  ];
  let partial: Document | undefined;
  const complete = await search.find(candidates, (document) => {
    if (texts(document.fields.authorization_servers)?.length) return undefined;
    partial ??= document;
    return 'it has no "authorization_servers"';
  });
  const fields = (complete ?? partial)?.fields;
  if (!fields) return undefined;
  return {
    issuers: texts(fields.authorization_servers) ?? [],
    resource: text(fields.resource),
    scopes: parseScope(texts(fields.scopes_supported)),
    needsDpop: fields.dpop_bound_access_tokens_required === true,
  };
}

/** Returns the first issuer that can serve this login, or else the first that has metadata, for its error to show. */
async function chooseServer(options: DiscoveryOptions, search: MetadataSearch, issuers: string[]): Promise<Found> {
  const { origin } = options.url;
  let unsuitable: Found | undefined;
  let firstError: HopwiseError | undefined;
  for (const issuerUrl of issuers.length ? issuers.slice(0, MAX_ISSUERS) : [origin]) {
    const server = await findServer(options, search, issuerUrl).catch((thrown: unknown) => {
      const error = findHopwiseError(thrown, 'LOGIN_FAILED') ?? findHopwiseError(thrown, 'AUTH_UNAVAILABLE');
      if (!error) throw thrown;
      firstError ??= error;
    });
    if (server && isSuitable(options, server)) return { server, issuerUrl };
    if (server) unsuitable ??= { server, issuerUrl };
  }
  if (unsuitable) return unsuitable;
  if (firstError) throw firstError;
  if (search.hasSeenTooLarge) {
    const problem = `The OAuth metadata for ${displayUrl(options.url)} is over ${options.maxReplyBytes} bytes.`;
    const details = { option: 'maxReplyBytes', advice: 'Raise "maxReplyBytes".' };
    throw new HopwiseError('LOGIN_FAILED', `${problem} Tried ${search.tried}.`, details);
  }
  // A server that publishes any metadata is too new for the default endpoints.
  if (!issuers.length && !search.hasSeenDocument) {
    return { server: defaultEndpoints(options), guessedAfter: search.tried };
  }

  const issuer = displayUntrusted(issuers[0] ?? origin);
  const problem = `Found no usable metadata for the authorization server ${issuer}. Tried ${search.tried}.`;
  throw new HopwiseError('LOGIN_FAILED', problem, {
    option: 'authorizationServerUrl',
    advice: 'Set "authorizationServerUrl" to its issuer, or "authorizationEndpoint" and "tokenEndpoint".',
  });
}

/** Tells whether a server has the endpoint that the grant needs, and a client for us. A machine brings its own. */
function isSuitable(options: DiscoveryOptions, server: AuthorizationServer): boolean {
  const { handlerMethod } = options.grant;
  if (!handlerMethod) return true;
  const endpoint = handlerMethod === 'authorize' ? server.authorization_endpoint : server.device_authorization_endpoint;
  return Boolean(endpoint && (configuredClient(options, server) || server.registration_endpoint));
}

/** https://modelcontextprotocol.io/specification/2025-03-26/basic/authorization#fallbacks-for-servers-without-metadata-discovery */
function defaultEndpoints({ url: { origin }, ...configured }: DiscoveryOptions): AuthorizationServer {
  return {
    issuer: origin,
    authorization_endpoint: configured.authorizationEndpoint ?? `${origin}/authorize`,
    device_authorization_endpoint: configured.deviceAuthorizationEndpoint,
    token_endpoint: configured.tokenEndpoint ?? `${origin}/token`,
    registration_endpoint: `${origin}/register`,
  };
}
