import { checkSpelling, invalidConfig, isRecord, parseHttpUrl } from '@hopwise/core/internal';
import { isLoopback, isSecure } from '../protocol/address.ts';
import { RESERVED_PREFIX } from '../store/keys.ts';
import type { TokenStore } from '../store/token-store.ts';
import type { OAuthOptions } from './options.ts';

const PROTOCOL_PARAMS =
  /^(client_(id|secret|assertion.*)|code(_.+)?|device_code|(grant|response)_type|redirect_uri|refresh_token|state)$/;
const STORE_METHODS = ['read', 'write', 'delete', 'list', 'lock'] as const;

type Rule = [expected: string, isValid: (value: unknown) => boolean];

const LINE: Rule = ['one line of text, and not empty', isLine];
const FUNCTION: Rule = ['a function', (value) => typeof value === 'function'];
const BOOLEAN: Rule = ['true or false', (value) => typeof value === 'boolean'];
// A Map or URLSearchParams would spread to nothing.
const FIELDS: Rule = ['a plain object', (value) => isRecord(value) && !(Symbol.iterator in value)];

/** What each option must be, if it is given. */
const RULES: { [Name in keyof OAuthOptions]?: Rule } = {
  serverName: LINE,
  clientId: LINE,
  clientSecret: LINE,
  trustedIssuer: LINE,
  fetch: FUNCTION,
  onEvent: FUNCTION,
  authorizationParams: FIELDS,
  tokenParams: FIELDS,
  clientMetadata: FIELDS,
  lookup: FUNCTION,
  dpop: BOOLEAN,
  offlineAccess: BOOLEAN,
  bearer: oneOf('access_token', 'id_token'),
  assertionAudience: oneOf('issuer', 'endpoint'),
  resource: ['a URI, or false', (value) => value === false || isLine(value)],
  scope: ['ASCII text with no quotes or backslashes, or a list of such', (value) => [value].flat().every(isScope)],
  redirectUri: ["https, http on a loopback address, or an app's own scheme, with no fragment", isRedirectUri],
};

/** Ignoring a misspelled one is not safe: without `serverName`, for example, all users would share one login. */
const GUARDED_NAMES = [...Object.keys(RULES), 'authorizationServerUrl', 'tokenEndpoint'];

/** @throws `CONFIG_INVALID`, naming the option but never its value. */
export function checkOptions(options: OAuthOptions): void {
  assertConfig(isRecord(options), 'OAuthTokenProvider takes an object of options, such as { url, store }.');
  checkSpelling(Object.keys(options), GUARDED_NAMES);
  for (const [name, [expected, isValid]] of Object.entries(RULES)) {
    const value = options[name as keyof OAuthOptions];
    assertConfig(value === undefined || isValid(value), `"${name}" must be ${expected}.`);
  }
  const { serverName, clientId, clientSecret, privateKey, clientMetadataUrl, login } = options;
  assertConfig(!serverName?.startsWith(RESERVED_PREFIX), `"serverName" must not begin with "${RESERVED_PREFIX}".`);
  assertConfig(
    !login || login.authorize || login.showCode,
    '"login" must be a handler, such as loopbackLogin({ openUrl }).',
  );
  assertConfig(!(clientSecret && privateKey), 'Give "clientSecret" or "privateKey", not both.');
  assertConfig(!clientSecret || clientId, '"clientSecret" needs the "clientId" that it belongs to.');
  assertConfig(!privateKey || clientId || clientMetadataUrl, '"privateKey" needs "clientId" or "clientMetadataUrl".');
  assertConfig(
    !clientMetadataUrl || /^https:\/\/[^/]+\/[^?#]/i.test(String(clientMetadataUrl)),
    '"clientMetadataUrl" must be an https URL with a path.',
  );
  for (const name of ['authorizationParams', 'tokenParams'] as const) {
    const taken = Object.keys(options[name] ?? {}).find((param) => PROTOCOL_PARAMS.test(param));
    assertConfig(!taken, `"${name}" must not hold "${taken}", which the login sets itself.`);
  }
}

export function checkStore(store: TokenStore | undefined): void {
  const isStore = STORE_METHODS.every((method) => typeof store?.[method] === 'function');
  assertConfig(isStore, `"store" must be a token store, such as fileStore(path), with ${STORE_METHODS.join(', ')}.`);
}

/** Gives a configured URL as written, since issuers are compared as text. */
export function secureUrl(value: string | URL, option: string): string {
  assertConfig(isSecure(parseHttpUrl(value, option)), `"${option}" must be https, or http on a loopback address.`);
  return String(value).trim();
}

export function assertConfig(condition: unknown, message: string): asserts condition {
  if (!condition) throw invalidConfig(message);
}

function oneOf(...choices: string[]): Rule {
  return [choices.map((choice) => `'${choice}'`).join(' or '), (value) => choices.includes(value as string)];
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
