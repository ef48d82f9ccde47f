import {
  assertConfig,
  checkOptions,
  isPlainObject,
  oneOf,
  PLAIN_OBJECT,
  POSITIVE,
  type Rule,
  type Rules,
  refuseUndefined,
} from '@hopwise/core/internal';
import { isLoopback, isSecure, parseHttpUrl } from '@hopwise/core/internal/http';
import { RESERVED_PREFIX } from '../store/keys.ts';
import type { TokenStore } from '../store/token-store.ts';
import type { OAuthOptions } from './options.ts';

const PROTOCOL_PARAMS =
  /^(client_(id|secret|assertion.*)|code(_.+)?|device_code|(grant|response)_type|redirect_uri|refresh_token|state)$/;
const STORE_METHODS = ['read', 'write', 'delete', 'list', 'lock'] as const;

const LINE: Rule = ['one line of text, and not empty', isLine];
const PRIVATE_KEY_RULES = { key: 'any', kid: 'string', certificate: 'string' } as const;

export const OAUTH_RULES: Rules<OAuthOptions> = {
  url: 'any',
  store: 'any',
  serverName: LINE,
  clientId: LINE,
  clientSecret: LINE,
  trustedIssuer: LINE,
  fetch: 'function',
  onEvent: 'function',
  authorizationParams: PLAIN_OBJECT,
  tokenParams: PLAIN_OBJECT,
  clientMetadata: PLAIN_OBJECT,
  lookup: 'function',
  dpop: 'boolean',
  offlineAccess: 'boolean',
  bearer: oneOf('access_token', 'id_token'),
  assertionAudience: oneOf('issuer', 'endpoint'),
  resource: ['a URI, or false', (value) => value === false || isLine(value)],
  scope: ['ASCII text with no quotes or backslashes, or a list of such', (value) => [value].flat().every(isScope)],
  redirectUri: ["https, http on a loopback address, or an app's own scheme, with no fragment", isRedirectUri],
  login: [
    'a handler, such as loopbackLogin({ openUrl })',
    (value) => Object(value).authorize || Object(value).showCode,
  ],
  timeoutMs: POSITIVE,
  loginTimeoutMs: POSITIVE,
  maxReplyBytes: POSITIVE,
  authorizationServerUrl: 'any',
  authorizationEndpoint: 'any',
  deviceAuthorizationEndpoint: 'any',
  tokenEndpoint: 'any',
  clientMetadataUrl: 'any',
  privateKey: 'any',
  grant: 'any',
};

/** @throws `CONFIG_INVALID`, naming the option but never its value. */
export function checkOAuthOptions(options: OAuthOptions): void {
  checkOptions(options, OAUTH_RULES);
  checkServerName(options);
  const { serverName, clientId, clientSecret, privateKey, clientMetadataUrl } = options;
  assertConfig(!serverName?.startsWith(RESERVED_PREFIX), `"serverName" must not begin with "${RESERVED_PREFIX}".`);
  if (isPlainObject(privateKey)) checkOptions(privateKey, PRIVATE_KEY_RULES, 'privateKey.');
  if (isPlainObject(options.grant)) checkOptions(options.grant, { assertion: 'any' }, 'grant.');
  assertConfig(!(clientSecret && privateKey), 'Give "clientSecret" or "privateKey", not both.');
  assertConfig(!clientSecret || clientId, '"clientSecret" needs the "clientId" that it belongs to.');
  assertConfig(!privateKey || clientId || clientMetadataUrl, '"privateKey" needs "clientId" or "clientMetadataUrl".');
  const isHttpsWithPath = /^https:\/\/[^/]+\/[^?#]/i.test(String(clientMetadataUrl));
  assertConfig(!clientMetadataUrl || isHttpsWithPath, '"clientMetadataUrl" must be an https URL with a path.');
  for (const name of ['authorizationParams', 'tokenParams'] as const) {
    const taken = Object.keys(options[name] ?? {}).find((param) => PROTOCOL_PARAMS.test(param));
    assertConfig(!taken, `"${name}" must not hold "${taken}", which the login sets itself.`);
  }
}

export function checkServerName(options: object): void {
  refuseUndefined(options, 'serverName', "Give the account's name, or leave the option out for the default account.");
}

export function assertIsStore(store: TokenStore | undefined): void {
  const isStore = STORE_METHODS.every((method) => typeof store?.[method] === 'function');
  assertConfig(isStore, `"store" must be a token store, such as fileStore(path), with ${STORE_METHODS.join(', ')}.`);
}

/** Returns a configured URL as written, since issuers are compared as text. */
export function secureUrl(value: string | URL, option: string): string {
  assertConfig(isSecure(parseHttpUrl(value, option)), `"${option}" must be https, or http on a loopback address.`);
  return String(value).trim();
}

function isLine(value: unknown): value is string {
  return typeof value === 'string' && /^\P{Cc}+$/u.test(value);
}

function isScope(value: unknown): boolean {
  return typeof value === 'string' && /^[\s!#-[\]-~]*$/.test(value);
}

function isRedirectUri(uri: unknown): boolean {
  if (!isLine(uri) || !URL.canParse(uri) || uri.includes('#')) return false;
  return new URL(uri).protocol !== 'http:' || isLoopback(new URL(uri));
}
