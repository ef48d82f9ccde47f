import type { McpConnectionOptions, UrlOptions } from '@hopwise/connection';
import { CONNECTION_OPTIONS, loadOpenTelemetry } from '@hopwise/connection/internal';
import type { Next } from '@hopwise/core';
import type { OptionTable, Rules } from '@hopwise/core/internal';
import { assertConfig, callObserver, checkOptions, invalidConfig, isPromise, isRecord } from '@hopwise/core/internal';
import { checkHeaders, globalFetch, type HeaderRecord } from '@hopwise/core/internal/http';
import { type OAuthEvent, OAuthTokenProvider, oauth, type TokenStore } from '@hopwise/oauth';
import { checkServerName, OAUTH_RULES } from '@hopwise/oauth/internal';
import { fileStore, systemLookup } from '@hopwise/oauth/node';
import { type HeaderValues, originHeaders } from '@hopwise/origin-headers';
import type { ClientOAuthOptions, McpClientOptions } from './options.ts';

const { url: _, ...PROVIDER_RULES } = OAUTH_RULES;
const CLIENT_OAUTH_RULES: Rules<ClientOAuthOptions> = { ...PROVIDER_RULES, tokenStorePath: 'string' };

const CLIENT_OPTIONS: OptionTable = {
  ...Object.fromEntries(
    Object.keys(CLIENT_OAUTH_RULES).map((name) => [name, { advice: `Did you mean "oauth.${name}"?` }]),
  ),
  ...CONNECTION_OPTIONS,
  serverName: OAUTH_RULES.serverName,
  oauth: [
    'true, or an object of options. A provider goes in "middleware": [oauth(provider)]',
    (value) => !value || oauthSettings(value) !== undefined,
  ],
};

/** Returns the options that a value of `oauth` stands for, if it turns OAuth on and is of a right kind. */
export function oauthSettings(oauth: unknown): ClientOAuthOptions | undefined {
  if (oauth === true) return {};
  // A provider has no options to spread, so the default login would be used in place of its own.
  return isRecord(oauth) && !('onUnauthorized' in oauth) ? oauth : undefined;
}

interface Wiring {
  connection: McpConnectionOptions;
  provider?: OAuthTokenProvider;
  /** Whether a login needs the user, and the options have no way to reach one. */
  needsOpenUrl?: boolean;
}

/**
 * Makes the provider that a client's options ask for, if they do, and the options of a connection that goes through it.
 * @throws `CONFIG_INVALID`
 */
export function wireOAuth(given: McpClientOptions): Wiring {
  checkOptions(given ?? {}, CLIENT_OPTIONS);
  checkServerName(given ?? {});
  const { oauth: wanted, serverName, ...options } = given ?? {};
  const settings = oauthSettings(wanted);
  if (!settings) return { connection: options };

  checkOptions(settings, CLIENT_OAUTH_RULES, 'oauth.');
  checkServerName(settings);
  assertConfig(options.url !== undefined, '"oauth" needs the "url" of a server. A "transport" cannot use it.');
  const { url, headers, middleware = [] } = options;
  const { tokenStorePath: _, onEvent, ...providerOptions } = settings;
  const send: Next = (target, init) => (settings.fetch ?? options.fetch ?? globalFetch)(target, init);
  const provider = new OAuthTokenProvider({
    ...providerOptions,
    url,
    ...chooseName(serverName, settings),
    store: chooseStore(settings),
    lookup: settings.lookup ?? systemLookup,
    onEvent(event) {
      callObserver(onEvent, event);
      callObserver(traceRefresh, event);
    },
    // A gateway in front of the server needs its headers on the OAuth requests that pass it, too.
    fetch: originHeaders({ url, headers: withoutAuthorization(headers) })(send),
  });
  const connection = {
    ...options,
    headers: forbidAuthorizationIn(headers),
    middleware: [checkCallHeaders, ...middleware, oauth(provider)],
  };
  return { provider, connection, needsOpenUrl: !settings.login && !isMachine(settings.grant) };
}

function chooseName(serverName: string | undefined, settings: ClientOAuthOptions): { serverName?: string } {
  const name = settings.serverName ?? serverName;
  if (name === undefined) return {};
  if (serverName === undefined || serverName === name) return { serverName: name };
  throw invalidConfig('"serverName" and "oauth.serverName" differ. Remove one of the two.');
}

function chooseStore({ store, tokenStorePath, grant }: ClientOAuthOptions): TokenStore | undefined {
  if (store && tokenStorePath !== undefined) {
    throw invalidConfig('Give "oauth.store" or "oauth.tokenStorePath", not both.');
  }
  // A machine can get a new token at any time, so the provider's default store, in memory, is enough.
  return store ?? (isMachine(grant) && tokenStorePath === undefined ? undefined : fileStore(tokenStorePath));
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

/**
 * Records a finished refresh as a span. The event fires in the async context of the call that started the refresh, so
 * that call's span is the parent. The login's name is left out, since it often holds a user's id.
 */
async function traceRefresh(event: OAuthEvent): Promise<void> {
  if (event.type !== 'refresh' && event.type !== 'refresh-failed') return;
  const endedAt = Date.now();
  const api = await loadOpenTelemetry();
  if (!api) return;
  const span = api.trace.getTracer('@hopwise/mcp-client').startSpan('oauth refresh', {
    startTime: new Date(endedAt - event.durationMs),
    attributes: { 'server.address': new URL(event.url).hostname },
  });
  if (event.type === 'refresh-failed') {
    span.setAttribute('error.type', event.error.code).setStatus({ code: api.SpanStatusCode.ERROR });
  }
  span.end(new Date(endedAt));
}
