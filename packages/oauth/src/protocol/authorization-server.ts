// Authorization server metadata: https://www.rfc-editor.org/rfc/rfc8414

import { HopwiseError } from '@hopwise/core';
import { baseUrl, displayUrl } from '@hopwise/core/internal/http';
import { addressProblem, assertSafeAddress, type GuardOptions } from './address-guard.ts';
import { text, texts } from './fields.ts';
import type { Document, MetadataSearch } from './metadata.ts';
import { contains, displayUntrusted, printableIssuer, wellKnown } from './metadata.ts';

/** An authorization server: the fields of its metadata that are used. Its endpoints are safe to visit. */
export interface AuthorizationServer {
  /** Absent when only endpoints were configured. */
  issuer?: string;
  token_endpoint: string;
  authorization_endpoint?: string;
  device_authorization_endpoint?: string;
  registration_endpoint?: string;
  revocation_endpoint?: string;
  scopes_supported?: string[];
  grant_types_supported?: string[];
  code_challenge_methods_supported?: string[];
  token_endpoint_auth_methods_supported?: string[];
  client_id_metadata_document_supported?: boolean;
  authorization_response_iss_parameter_supported?: boolean;
}

const PIN_ISSUER = { option: 'authorizationServerUrl', advice: 'Set "authorizationServerUrl" to one that you trust.' };

/** Names an authorization server in a message. */
export function nameOf({ issuer, token_endpoint }: AuthorizationServer): string {
  return displayUrl(issuer && URL.canParse(issuer) ? issuer : token_endpoint);
}

/** Tells whether metadata found under `expected` may call itself `issuer`. Tenants often give their host's name. */
export function isIssuerOf({ trustedIssuer }: GuardOptions, expected: string, issuer: string): boolean {
  return issuer === trustedIssuer || contains(issuer, expected);
}

/**
 * Finds an issuer's metadata, or returns `undefined` if it has none that can be used. `search` then knows why.
 * @throws `LOGIN_FAILED` if the issuer or an endpoint is unsafe, or if the metadata names another issuer.
 */
export async function findServer(
  options: GuardOptions,
  search: MetadataSearch,
  issuer: string,
): Promise<AuthorizationServer | undefined> {
  await assertSafeAddress(options, issuer, `the authorization server ${displayUntrusted(issuer)}`, PIN_ISSUER);

  const base = new URL(issuer);
  const own = [...insertedUrls(base), ...appendedUrls(base)];
  let otherIssuer: string | undefined;
  const problemWith = ({ url, fields }: Document): string | undefined => {
    if (!text(fields.token_endpoint) && !options.tokenEndpoint) return 'it has no "token_endpoint"';
    const named = text(fields.issuer);
    // A document at one of the issuer's own URLs is the issuer's, even if it does not say so.
    if (!named) return own.includes(url) ? undefined : 'it has no "issuer"';
    if (isIssuerOf(options, issuer, named)) return undefined;
    otherIssuer ??= named;
    return 'it names another issuer';
  };
  let found = await search.find(own, problemWith);
  if (!found && !otherIssuer) found = await search.find(insertedUrls(new URL(base.origin)), problemWith);
  if (found) {
    const fields = { ...found.fields, issuer: text(found.fields.issuer) ?? issuer };
    return toServer(options, { url: found.url, fields });
  }
  if (!otherIssuer) return undefined;

  const mismatch = `The metadata for ${displayUntrusted(issuer)} names another issuer, ${displayUntrusted(otherIssuer)}.`;
  throw new HopwiseError('LOGIN_FAILED', mismatch, {
    issuer: printableIssuer(otherIssuer),
    option: 'trustedIssuer',
    advice: 'If both are the same server, set "trustedIssuer" to the "issuer" in that metadata.',
  });
}

/**
 * Takes what is used from metadata. A configured endpoint wins, and an optional one that is unsafe counts as absent.
 * @throws `LOGIN_FAILED` if the token or authorization endpoint is unsafe.
 */
export async function toServer(options: GuardOptions, { url, fields }: Document): Promise<AuthorizationServer> {
  const read = (name: string): string | undefined => {
    const value = text(fields[name]);
    // Some servers give only a path.
    return value?.startsWith('/') && URL.canParse(value, url) ? new URL(value, url).href : value;
  };
  const required = async (name: string): Promise<string> => {
    const endpoint = read(name) ?? '';
    await assertSafeAddress(options, endpoint, `the ${name} ${displayUntrusted(endpoint)}`);
    return endpoint;
  };
  const optional = async (name: string): Promise<string | undefined> => {
    const endpoint = read(name);
    return endpoint && !(await addressProblem(options, endpoint)) ? endpoint : undefined;
  };

  const token_endpoint = options.tokenEndpoint ?? (await required('token_endpoint'));
  // These endpoints get the client's secret or the tokens, which are bound to the token endpoint's origin.
  const besideTokenEndpoint = async (name: string): Promise<string | undefined> => {
    const endpoint = await optional(name);
    return endpoint && new URL(endpoint).origin === new URL(token_endpoint).origin ? endpoint : undefined;
  };
  return {
    issuer: text(fields.issuer),
    token_endpoint,
    authorization_endpoint:
      options.authorizationEndpoint ?? (read('authorization_endpoint') && (await required('authorization_endpoint'))),
    device_authorization_endpoint:
      options.deviceAuthorizationEndpoint ?? (await besideTokenEndpoint('device_authorization_endpoint')),
    revocation_endpoint: await besideTokenEndpoint('revocation_endpoint'),
    registration_endpoint: await optional('registration_endpoint'),
    scopes_supported: texts(fields.scopes_supported),
    grant_types_supported: texts(fields.grant_types_supported),
    code_challenge_methods_supported: texts(fields.code_challenge_methods_supported),
    token_endpoint_auth_methods_supported: texts(fields.token_endpoint_auth_methods_supported),
    client_id_metadata_document_supported: fields.client_id_metadata_document_supported === true,
    authorization_response_iss_parameter_supported: fields.authorization_response_iss_parameter_supported === true,
  };
}

/** The well-known names before the issuer's path, as RFC 8414 has them. */
function insertedUrls(issuer: URL): string[] {
  return ['oauth-authorization-server', 'openid-configuration'].map((name) => wellKnown(name, issuer));
}

/** The well-known names after the issuer's path, as OpenID Connect has them. */
function appendedUrls(issuer: URL): string[] {
  const base = baseUrl(issuer).replace(/\/$/, '');
  return ['openid-configuration', 'oauth-authorization-server'].map((name) => `${base}/.well-known/${name}`);
}
