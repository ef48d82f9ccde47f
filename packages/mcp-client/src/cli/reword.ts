import { findHopwiseError, HopwiseError } from '@hopwise/core';
import { loginCommand } from '@hopwise/oauth/internal';
import type { Flags } from './flags.ts';

/** The library's options that its errors name, and what stands for each on the command line. */
const FLAGS = { port: '--port', protocol: '--protocol', serverName: '--server-name', timeoutMs: '--timeout' };
/** An entry in a config file has these under the library's own names. */
const ENTRY_FLAGS = {
  authorizationServerUrl: '--authorization-server-url',
  clientId: '--client-id',
  clientSecret: 'HOPWISE_CLIENT_SECRET',
  headers: '-H',
  redirectUri: '--redirect-uri',
  resource: '--resource',
  scope: '--scope',
  url: 'the URL',
};
/** Only a program can take this advice. */
const CODE_ADVICE = /, or (?:pass "idempotent|raise "maxMessageBytes)[^.]*/;
const LOGIN_ADVICE = /(?:To log in, run|Call login\(\)).*$/s;

/** Puts the library's advice in the terms of the command line. */
export function reword(error: unknown, server: { label: string; configPath?: string }, flags: Flags): unknown {
  const ours = findHopwiseError(error);
  if (!ours) return error;
  const { code, status, scopes } = ours;
  const terms = new Map(Object.entries({ ...FLAGS, ...(!server.configPath && ENTRY_FLAGS) }));
  let message = ours.message
    .replace(CODE_ADVICE, '')
    .replace(/"(\w+)"/g, (quoted, option: string) => terms.get(option) ?? quoted);
  // Only a login by name gets all that the entry says, such as a client secret or a gateway's header.
  if (server.configPath) message = message.replace(LOGIN_ADVICE, () => loginAdvice(server.label, flags, scopes));
  if (flags.header) message = message.replace('To log in, run', '$& with the same -H options');
  return new HopwiseError(code, message, { status });
}

function loginAdvice(name: string, flags: Flags, scopes?: readonly string[]): string {
  const command = loginCommand(name, {
    config: flags.config,
    'server-name': flags.serverName,
    'token-store': flags.tokenStore,
    'authorization-server-url': flags.authorizationServerUrl,
    'client-id': flags.clientId,
    'redirect-uri': flags.redirectUri,
    resource: flags.resource,
    scope: scopes?.join(' ') ?? flags.scope,
  });
  return `To log in, run: ${command}`;
}
