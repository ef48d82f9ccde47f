import type { UrlOptions } from '@hopwise/connection';
import type { Next } from '@hopwise/core';
import {
  callObserver,
  checkHeaders,
  checkSpelling,
  type HeaderRecord,
  invalidConfig,
  isPromise,
  isRecord,
} from '@hopwise/core/internal';
import { type Lookup, OAuthTokenProvider, oauth, type TokenStore } from '@hopwise/oauth';
import { fileStore, systemLookup } from '@hopwise/oauth/node';
import { type HeaderValues, originHeaders } from '@hopwise/origin-headers';
import type { ClientOAuthOptions, McpClientOptions } from './options.ts';
import { traceRefresh } from './trace-refresh.ts';

/** The options that pick a login. Ignoring a misplaced one would use another user's login. */
const LOGIN_OPTIONS = [
  'serverName',
  'oauth.serverName',
  'oauth.store',
  'oauth.tokenStorePath',
  'oauth.clientId',
  'oauth.grant',
];

/** @throws `CONFIG_INVALID` for an option that picks a login, and is misspelled or at the wrong level. */
export function checkLoginOptions(options: McpClientOptions): void {
  const nested = isRecord(options.oauth) ? Object.keys(options.oauth).map((name) => `oauth.${name}`) : [];
  checkSpelling([...Object.keys(options), ...nested], LOGIN_OPTIONS);
}

/** Makes the provider that `options.oauth` asks for, and the options of a connection that goes through it. */
export function wireOAuth(options: McpClientOptions): { provider: OAuthTokenProvider; connection: UrlOptions } {
  if (options.url === undefined) {
    throw invalidConfig('"oauth" needs the "url" of a server. A "transport" cannot use it.');
  }
  const settings = options.oauth === true ? {} : options.oauth;
  // A provider has no options to spread, so the default login would be used in place of its own.
  if (!settings || !isRecord(settings) || 'onUnauthorized' in settings) {
    throw invalidConfig(
      '"oauth" must be true, or an object of options. A provider goes in "middleware": [oauth(provider)].',
    );
  }
  const { url, headers, middleware = [] } = options;
  const { onEvent = () => {} }: ClientOAuthOptions = settings;
  if (typeof onEvent !== 'function') throw invalidConfig('"oauth.onEvent" must be a function.');
  if (settings.fetch !== undefined && typeof settings.fetch !== 'function') {
    throw invalidConfig('"oauth.fetch" must be a function.');
  }
  if (!Array.isArray(middleware)) throw invalidConfig('"middleware" must be an array of functions.');

  const provider = new OAuthTokenProvider({
    ...settings,
    url,
    serverName: chooseName(options, settings),
    store: chooseStore(settings),
    lookup: chooseLookup(options, settings),
    onEvent(event) {
      callObserver(onEvent, event);
      callObserver(traceRefresh, event);
    },
    // A gateway in front of the server needs its headers on the OAuth requests that pass it, too.
    fetch: originHeaders({ url, headers: withoutAuthorization(headers) })(oauthFetch(settings, options)),
  });
  const connection = {
    ...options,
    headers: forbidAuthorizationIn(headers),
    middleware: [checkCallHeaders, ...middleware, oauth(provider)],
  };
  return { provider, connection };
}

function oauthFetch(settings: ClientOAuthOptions, options: UrlOptions): Next {
  return (url, init) => (settings.fetch ?? options.fetch ?? fetch)(url, init);
}

function chooseName({ serverName }: McpClientOptions, settings: ClientOAuthOptions): string | undefined {
  const name = settings.serverName ?? serverName;
  if (serverName == null || serverName === name) return name;
  throw invalidConfig('"serverName" and "oauth.serverName" differ. Remove one of the two.');
}

/** The user's own fetch may go through a proxy, or to a mock, where this machine's resolver means nothing. */
function chooseLookup(options: UrlOptions, { lookup, fetch = options.fetch }: ClientOAuthOptions): Lookup | undefined {
  return lookup ?? (fetch ? undefined : systemLookup);
}

function chooseStore({ store, tokenStorePath, grant }: ClientOAuthOptions): TokenStore | undefined {
  if (store && tokenStorePath !== undefined) {
    throw invalidConfig('Give "oauth.store" or "oauth.tokenStorePath", not both.');
  }
  // A machine can get a new token at any time, so the provider's default store, in memory, is enough.
  return store ?? (isMachine(grant) && tokenStorePath === undefined ? undefined : fileStore(tokenStorePath));
}

/** Tells whether a login needs the user, and `oauth` has no way to reach one. */
export function needsOpenUrl(settings: McpClientOptions['oauth']): boolean {
  return typeof settings === 'object' ? !settings.login && !isMachine(settings.grant) : settings === true;
}

function isMachine(grant: ClientOAuthOptions['grant']): boolean {
  return grant === 'client_credentials' || typeof grant === 'object';
}

/** OAuth requests have an `Authorization` header of their own, or must have none. */
function withoutAuthorization(headers: UrlOptions['headers']): UrlOptions['headers'] {
  const drop = (values: HeaderValues | undefined): HeaderRecord => {
    const { authorization: _, ...others } = checkHeaders(values);
    return others;
  };
  return typeof headers === 'function' ? async (context) => drop(await headers(context)) : drop(headers);
}

/** Checks fixed headers at once, and a function's headers at each request. */
function forbidAuthorizationIn(headers: UrlOptions['headers']): UrlOptions['headers'] {
  if (typeof headers !== 'function') return forbidAuthorization(headers);
  return (context) => {
    // Only a promise needs an abort listener, which is a cost worth sparing a plain function.
    const values = headers(context);
    return isPromise(values) ? values.then(forbidAuthorization) : forbidAuthorization(values);
  };
}

function checkCallHeaders(next: Next): Next {
  return (url, init) => {
    forbidAuthorization(init?.headers);
    return next(url, init);
  };
}

/** The middleware would replace such a header in silence, and the request would go out as another account. */
function forbidAuthorization(values: HeaderValues | undefined): HeaderValues | undefined {
  // This runs twice for each request, so the usual plain record is not copied.
  const headers = isRecord(values) && !(Symbol.iterator in values) ? values : checkHeaders(values);
  if (!Object.keys(headers).some((name) => /^authorization$/i.test(name) && headers[name] != null)) return headers;
  throw invalidConfig('"oauth" sets the Authorization header, and so does "headers".', 'Remove one of the two.');
}
