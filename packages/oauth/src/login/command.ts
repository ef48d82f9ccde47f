import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import type { Context } from '../context.ts';
import { formatScope } from '../protocol/scope.ts';
import { shownUrl } from './keys.ts';
import { loginCommand } from './shell.ts';

/** Options that shape a login and that the command has no flag for. */
const CODE_ONLY = [
  'authorizationEndpoint',
  'tokenEndpoint',
  'trustedIssuer',
  'authorizationParams',
  'tokenParams',
  'privateKey',
] as const;

/** Says that a person has to log in, why, and how. `scopes` are those to ask for, if they are known. */
export async function loginRequired(context: Context, reason: string, scopes: string[]): Promise<HopwiseError> {
  return new HopwiseError(
    'LOGIN_REQUIRED',
    `${displayUrl(context.url)} ${reason}. ${await howToLogIn(context, scopes)}`,
  );
}

/** Says that the login works, but that only a new one with all of `scopes` will do for this request. */
export async function scopesRequired(context: Context, scopes: string[]): Promise<HopwiseError> {
  const { message } = await loginRequired(context, `needs the scopes "${scopes.join(' ')}"`, scopes);
  return new HopwiseError('LOGIN_REQUIRED', message, { scopes });
}

/** Names the step that puts a login where this provider looks for it. */
export async function howToLogIn(context: Context, scopes: readonly string[] = context.scopes): Promise<string> {
  const { store, resource, redirectUri, authorizationServerUrl } = context;
  if (context.machineGrant) return 'Check which scopes the authorization server allows this client.';
  const inCode = 'Call login() in this program, or beginLogin() and completeLogin() in a web service.';
  const isWebService = redirectUri?.startsWith('https:');
  // These two must be sent as written, and a query or userinfo must not be shown.
  const mayHoldSecret = [resource, redirectUri].some((uri) => uri && /[?@]/.test(uri));
  if (!store.path || isWebService || mayHoldSecret || CODE_ONLY.some((name) => context[name])) return inCode;

  const flags = {
    'server-name': context.serverName,
    'token-store': store.path,
    'authorization-server-url': authorizationServerUrl?.replace(/[?#].*/, ''),
    'client-id': context.clientId,
    'redirect-uri': redirectUri,
    resource: resource === false ? 'false' : resource,
    scope: formatScope(scopes),
    device: context.grant === 'device_code',
  };
  const secret = context.clientSecret ? ' with the client secret in HOPWISE_CLIENT_SECRET' : '';
  return `To log in, run${secret}: ${loginCommand(await shownUrl(context.url), flags)}`;
}
