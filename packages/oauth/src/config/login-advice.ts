import { loginCommand } from '@hopwise/core/internal';
import { baseUrl, displayUrl } from '@hopwise/core/internal/http';
import { formatScope } from '../protocol/fields.ts';
import { shownUrl } from '../store/keys.ts';
import type { ProviderConfig } from './provider-config.ts';

/** Options that shape a login and that the command has no flag for. */
const CODE_ONLY = [
  'authorizationEndpoint',
  'deviceAuthorizationEndpoint',
  'tokenEndpoint',
  'clientMetadataUrl',
  'authorizationParams',
  'tokenParams',
  'privateKey',
] as const;

/** Names the step that puts a login where this provider looks for it. */
export async function howToLogIn(config: ProviderConfig, scopes: readonly string[] = config.scopes): Promise<string> {
  const { store, resource, redirectUri, authorizationServerUrl } = config;
  if (!config.grant.needsUser) return 'Check which scopes the authorization server allows this client.';
  const inCode = 'Call login() in this program, or beginLogin() and completeLogin() in a web service.';
  const isWebService = redirectUri?.startsWith('https:');
  // These must be sent as written, and a query or userinfo must not be shown.
  const mayHoldSecret = [resource, redirectUri, config.trustedIssuer].some((uri) => uri && /[?@]/.test(uri));
  const needsCode = CODE_ONLY.some((name) => config[name]) || config.clientMetadata?.token_endpoint_auth_method;
  if (!store.path || isWebService || mayHoldSecret || needsCode) return inCode;

  const flags = {
    serverName: config.serverName,
    tokenStore: store.path,
    authorizationServerUrl: authorizationServerUrl?.replace(/[?#].*/, ''),
    trustedIssuer: config.trustedIssuer,
    clientId: config.clientId,
    redirectUri,
    resource: resource === false ? 'false' : resource,
    scope: formatScope(scopes),
    noOfflineAccess: config.offlineAccess === false,
    bearer: config.bearer === 'id_token' && config.bearer,
    device: config.grant.handlerMethod === 'showCode',
  };
  const secret = config.clientSecret ? ' with the client secret in HOPWISE_CLIENT_SECRET' : '';
  const hasKeyInPath = displayUrl(config.url) !== baseUrl(config.url);
  const target = hasKeyInPath ? '<url>' : await shownUrl(config.url);
  return `To log in, run${secret}: ${loginCommand(target, flags)}`;
}
