import { type ErrorCode, findHopwiseError, type HopwiseError } from '@hopwise/core';
import { amendError, flagName, loginCommand, systemQuote } from '@hopwise/core/internal';
import type { Invocation } from '../flags.ts';
import { operandFor, type Target } from './find-server.ts';

/** Returns the command's next step for an error. `undefined` keeps the library's, and `''` leaves it with none. */
type Advice = (error: HopwiseError, server: Target, run: Invocation) => string | undefined;

const OPTIONS_WITH_NO_FLAG = ['assertionAudience', 'authorizationEndpoint', 'clientMetadata'];

/** The options whose advice is always to set them: when to do so, and to what. */
const SETTINGS: Record<string, [condition: string, value: string | false]> = {
  assertionAudience: ['If the provider wants its token endpoint as the audience', 'endpoint'],
  authorizationEndpoint: ["To name the provider's endpoint yourself", '<url>'],
  deviceAuthorizationEndpoint: ['Log in with a browser instead. Or, if the provider has one', '<url>'],
  offlineAccess: ['To log in without that scope', false],
  redirectUri: ['To use a redirect URI that the provider allows', '<uri>'],
  resource: ['Check the URL. To send another resource that you trust, or "false" for none', '<uri>'],
  scope: ['To ask for scopes that this client may have', '<scopes>'],
};

/** The library's advice names its options. These say the same in terms of flags and config entries. */
const BY_OPTION: Record<string, Advice> = {
  authorizationServerUrl: ({ issuer }, server) => {
    const condition = issuer ? 'If you trust that issuer' : 'To name an issuer that you trust';
    return setting(server, 'authorizationServerUrl', condition, issuer ?? '<url>');
  },
  bearer: (_, server) =>
    server.options.oauth?.bearer === 'id_token'
      ? 'Ask for the scope "openid", or leave the "bearer" setting out.'
      : setting(server, 'bearer', 'If the server takes the ID token', 'id_token'),
  clientId: (_, server) => {
    const { clientId, clientSecret, clientMetadata } = server.options.oauth ?? {};
    if (!clientId) return setting(server, 'clientId', 'Register a client with the provider. To use it', '<id>');
    const check = "Check the client's id and secret, and the grants that the provider allows it.";
    if (!clientSecret || clientMetadata) return check;
    const inForm = { token_endpoint_auth_method: 'client_secret_post' };
    return `${check}\n${setting(server, 'clientMetadata', 'If it reads a secret only from the form', inForm)}`;
  },
  serverName: () => 'Store this login under another name, with --server-name.',
  trustedIssuer: ({ issuer }, server) =>
    setting(server, 'trustedIssuer', 'If both are the same provider', issuer ?? '<url>'),
  maxReplyBytes: () => '',

  cookies: () => "If it has several replicas, tell the server's owner that a session must stay with one.",
  headers: checkKey,
  idempotent: () => 'Check whether it took effect before you run it again.',
  maxMessageBytes: () => 'Ask for less.',
  maxPages: () => '',
  maxTotalTimeoutMs: () => 'To wait longer, give --timeout more seconds than that, or Infinity.',
  protocol: (_, server, run) => unpinProtocol(server, run) ?? 'Name the protocol that it speaks, with --protocol.',
  timeoutMs: ({ code }) => (code === 'TIMEOUT' ? 'To wait longer, add --timeout <seconds>.' : 'Try again later.'),
  url: ({ status }, server) => {
    const check = server.entry ? `Check the URL of ${entryOf(server)}.` : 'Check the URL.';
    return status === 404 ? `${check} Most end in /mcp or /sse, which "hopwise doctor" tries.` : check;
  },
};

const BY_CODE: Partial<Record<ErrorCode, Advice>> = {
  INPUT_REQUIRED: () => 'Run it on a terminal, where you can answer.',
  HTTP_ERROR: ({ status = 0 }, server, run) =>
    [400, 404, 405].includes(status) ? unpinProtocol(server, run) : undefined,
  LOGIN_REQUIRED: howToLogIn,
  TOKEN_REJECTED: (error, server, run) => {
    const { bearer, grant } = server.options.oauth ?? {};
    const check = 'Check that the resource and the scopes are what it expects, and that this account may use it.';
    if (bearer === 'id_token' || grant === 'client_credentials') return check;
    return `${check}\n${BY_OPTION.bearer?.(error, server, run)}\nThen log in again.`;
  },
  TOOL_NOT_ALLOWED: (_, server) => `To allow it, change the lists of tools of ${entryOf(server)}.`,
  UNREACHABLE: (_, { program }) => program && `Check its command:\n  ${program.commandLine}`,
};

/** Returns `error` with the command's own advice, if it has any. The problem and the server's words stay as they are. */
export function withCommandAdvice(error: unknown, server: Target, run: Invocation): unknown {
  const ours = findHopwiseError(error);
  if (!ours) return error;
  // The error of a wrong value says all that there is to say.
  if (ours.code === 'CONFIG_INVALID' && !ours.advice) return ours;
  const advice = BY_CODE[ours.code]?.(ours, server, run) ?? adviceForOption(ours, server, run);
  return advice === undefined ? ours : amendError(ours, { advice: advice || undefined });
}

function adviceForOption(error: HopwiseError, server: Target, run: Invocation): string | undefined {
  const { option = '' } = error;
  const fixed = SETTINGS[option];
  return fixed ? setting(server, option, ...fixed) : BY_OPTION[option]?.(error, server, run);
}

/** Advises an OAuth setting: the line for the server's entry, or else the flag of the same name, if there is one. */
function setting(server: Target, option: string, condition: string, value: string | false | object): string {
  const line = `"${option}": ${JSON.stringify(value)}`;
  if (hasOwnSettings(server)) return `${condition}, put this in the "oauth" block of ${entryOf(server)}:\n  ${line}`;
  if (OPTIONS_WITH_NO_FLAG.includes(option)) {
    return `${condition}, give the server a config entry, with this in its "oauth" block:\n  ${line}`;
  }
  const place = server.entry ? `the "args" of ${entryOf(server)}` : 'the command';
  return `${condition}, add this to ${place}:\n  ${flagFor(option, value)}`;
}

function flagFor(option: string, value: unknown): string {
  if (typeof value !== 'string') return flagName(`no-${option}`);
  return `${flagName(option)} ${/^<\w+>$/.test(value) ? value : systemQuote(value)}`;
}

function unpinProtocol({ options: { protocol = 'auto' } }: Target, { flags }: Invocation): string | undefined {
  if (protocol === 'auto') return undefined;
  return `It may not speak ${protocol}. ${flags.protocol ? 'Leave --protocol out' : 'Try --protocol auto'}.`;
}

function checkKey({ status }: HopwiseError, server: Target, { flags }: Invocation): string {
  if (status === 403) return 'Check what this key or account is allowed to do.';
  const { headers } = server.options;
  if (typeof headers === 'object' && !Object.keys(headers).length) {
    return hasOwnSettings(server)
      ? `If the server takes a key, put it in the "headers" of ${entryOf(server)}.`
      : `If the server takes a key, send it in the header that it reads, such as:\n  -H ${systemQuote('Authorization: Bearer ${API_KEY}')}`;
  }
  const key = flags.header ? 'key that you gave with -H' : `key of ${entryOf(server)}`;
  return status === 401 ? `The ${key} was refused. Check it, and the name of its header.` : `Check the ${key}.`;
}

function howToLogIn({ scopes }: HopwiseError, server: Target, { command, flags }: Invocation): string | undefined {
  const { url, oauth } = server.options;
  // A machine has no person to log in. A query can hold a key, and the library's command has a hash in its place.
  if (oauth?.grant === 'client_credentials' || (!server.entry && new URL(String(url)).search)) return undefined;
  // Such a name would be read as an option. The library's command has it as the value of one.
  if (server.label.startsWith('-')) return undefined;

  const line = loginCommand(operandFor(server), {
    config: flags.config,
    serverName: flags.serverName,
    // An editor starts the proxy with other variables than the user's shell has, so the default store can differ.
    tokenStore: command === 'proxy' ? oauth?.tokenStorePath : flags.tokenStore,
    authorizationServerUrl: flags.authorizationServerUrl,
    trustedIssuer: flags.trustedIssuer,
    clientId: flags.clientId,
    redirectUri: flags.redirectUri,
    resource: flags.resource,
    scope: scopes?.join(' ') ?? flags.scope,
    bearer: flags.bearer,
    noOfflineAccess: flags.offlineAccess === false,
  });
  const conditions = [
    flags.header && 'the same -H options',
    flags.clientId && oauth?.clientSecret && 'the secret in HOPWISE_CLIENT_SECRET',
  ].filter(Boolean);
  return `To log in, run${conditions.length ? ` with ${conditions.join(' and ')}` : ''}:\n  ${line}`;
}

/** Tells whether the server's settings are the fields of an entry, and not flags. */
function hasOwnSettings({ entry, isProxied }: Target): boolean {
  return Boolean(entry && !isProxied);
}

function entryOf({ label, entry }: Target): string {
  return `"${label}" in ${entry?.path}`;
}
