import { type ErrorCode, findHopwiseError, type HopwiseError } from '@hopwise/core';
import { amendError } from '@hopwise/core/internal';
import { loginCommand, shellQuote } from '@hopwise/oauth/internal';
import type { Invocation } from '../flags.ts';
import type { Server } from './find-server.ts';

/** Gives the command's next step for an error. `undefined` keeps the library's, and `''` gives none. */
type Advice = (error: HopwiseError, server: Server, run: Invocation) => string | undefined;

/** The library's advice names its options. These say the same in terms of flags and config entries. */
const BY_OPTION: Record<string, Advice> = {
  assertionAudience: setting('Set the audience that the provider expects', 'assertionAudience', '<audience>'),
  authorizationEndpoint: setting("Name the provider's endpoint", 'authorizationEndpoint', '<url>'),
  authorizationServerUrl: issuerSetting('authorizationServerUrl', '--authorization-server-url'),
  bearer: setting('If the server takes the ID token, send that', 'bearer', 'id_token', '--bearer'),
  clientId: setting('Use a client that is registered with the provider', 'clientId', '<id>', '--client-id'),
  clientSecret: (_, server) =>
    server.configPath
      ? `Check "clientId" and "clientSecret" in ${oauthBlock(server)}.`
      : 'Check --client-id, and its secret in HOPWISE_CLIENT_SECRET.',
  deviceAuthorizationEndpoint: setting(
    "Name the provider's device endpoint",
    'deviceAuthorizationEndpoint',
    '<url>',
    '--device-authorization-endpoint',
  ),
  grant: (_, server, { flags }) => {
    if (flags.device) return 'Log in without --device.';
    return server.options.oauth?.grant ? `Change "grant" in ${oauthBlock(server)}.` : 'Try again with --device.';
  },
  headers: (_, server, { flags }) =>
    server.configPath && !flags.header
      ? `Check the key in the "headers" of ${entryOf(server)}, or add one there.`
      : `${flags.header ? 'Check the key that -H gives' : 'If the server takes a key, add it'}, as in -H 'X-Api-Key: \${KEY}'.`,
  idempotent: () => 'Check whether it took effect before you run it again.',
  maxMessageBytes: () => 'Ask for less.',
  maxPages: () => '',
  offlineAccess: setting('Leave the offline_access scope out', 'offlineAccess', false, '--no-offline-access'),
  port: () => 'Free the port, or choose another with --port.',
  protocol: (_, __, { flags }) =>
    flags.protocol ? 'Leave --protocol out.' : 'Pin the protocol with --protocol, or check the "type" of the entry.',
  redirectUri: setting('Use a redirect URI that the provider allows', 'redirectUri', '<uri>', '--redirect-uri'),
  resource: setting(
    'Send the resource that the provider expects, or false for none',
    'resource',
    '<uri>',
    '--resource',
  ),
  scope: setting('Ask for scopes that the provider knows', 'scope', '<scopes>', '--scope'),
  serverName: () => 'Keep this login under another name, with --server-name.',
  timeoutMs: ({ code }) => (code === 'TIMEOUT' ? 'To wait longer, add --timeout <seconds>.' : 'Try again later.'),
  tokenEndpoint: setting("Name the provider's endpoint", 'tokenEndpoint', '<url>'),
  trustedIssuer: issuerSetting('trustedIssuer', '--trusted-issuer'),
  url: (_, server) => (server.configPath ? `Check the URL of ${entryOf(server)}.` : 'Check the URL.'),
};

const BY_CODE: Partial<Record<ErrorCode, Advice>> = {
  INPUT_REQUIRED: () => 'Run it on a terminal, where you can answer.',
  LOGIN_REQUIRED: howToLogIn,
};

/** Gives `error` with the command's own advice, if it has any. The problem and the server's words stay as they are. */
export function withCommandAdvice(error: unknown, server: Server, run: Invocation): unknown {
  const ours = findHopwiseError(error);
  if (!ours) return error;
  const advice = BY_CODE[ours.code]?.(ours, server, run) ?? BY_OPTION[ours.option ?? '']?.(ours, server, run);
  return advice === undefined ? ours : amendError(ours, { advice: advice || undefined });
}

/** Advises an OAuth setting: the line to add to the server's entry, or else the flag, where there is one. */
function setting(purpose: string, option: string, value: string | false, flag?: string): Advice {
  return (_, server) => {
    const line = `"${option}": ${JSON.stringify(value)}`;
    if (server.configPath) return `${purpose}. Put this in ${oauthBlock(server)}:\n  ${line}`;
    if (!flag)
      return `${purpose}. That takes a config entry for the server, with this in its "oauth" block:\n  ${line}`;
    const word = value && (value.startsWith('<') ? value : shellQuote(value));
    return `${purpose}. Add this to the command:\n  ${word ? `${flag} ${word}` : flag}`;
  };
}

function issuerSetting(option: string, flag: string): Advice {
  return (error, ...context) => {
    const purpose = error.issuer ? 'If you trust that issuer, name it' : 'Name the issuer';
    return setting(purpose, option, error.issuer ?? '<url>', flag)(error, ...context);
  };
}

function howToLogIn({ scopes }: HopwiseError, server: Server, { command, flags }: Invocation): string | undefined {
  const { url, oauth } = server.options;
  // A machine has no person to log in. A query can hold a key, and the library's command has a hash in its place.
  if (oauth?.grant === 'client_credentials' || (!server.configPath && new URL(String(url)).search)) return undefined;

  const line = loginCommand(server.label, {
    config: flags.config,
    'server-name': flags.serverName,
    // An editor starts the proxy with other variables than the user's shell has, so the default store can differ.
    'token-store': command === 'proxy' ? oauth?.tokenStorePath : flags.tokenStore,
    'authorization-server-url': flags.authorizationServerUrl,
    'trusted-issuer': flags.trustedIssuer,
    'client-id': flags.clientId,
    'redirect-uri': flags.redirectUri,
    resource: flags.resource,
    scope: scopes?.join(' ') ?? flags.scope,
    bearer: flags.bearer,
    'no-offline-access': flags.offlineAccess === false,
  });
  const conditions = [
    flags.header && 'the same -H options',
    flags.clientId && oauth?.clientSecret && 'the secret in HOPWISE_CLIENT_SECRET',
  ].filter(Boolean);
  return `To log in, run${conditions.length ? ` with ${conditions.join(' and ')}` : ''}:\n  ${line}`;
}

function entryOf({ label, configPath }: Server): string {
  return `"${label}" in ${configPath}`;
}

function oauthBlock(server: Server): string {
  return `the "oauth" block of ${entryOf(server)}`;
}
