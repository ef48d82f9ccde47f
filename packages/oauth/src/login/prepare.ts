import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import type { ProviderConfig } from '../config/provider-config.ts';
import type { Challenge } from '../protocol/challenge.ts';
import { type Discovery, discover } from '../protocol/discovery.ts';
import { displayUntrusted, printableIssuer } from '../protocol/metadata.ts';
import { OFFLINE_ACCESS, union } from '../protocol/scope.ts';
import type { Entry } from '../store/entry.ts';
import type { TokenManager } from '../tokens/token-manager.ts';

/** What a login is asked for, beside what the options say. */
export interface LoginTerms {
  /** The challenge that led to it, if one did. */
  challenge?: Challenge;
  /** Scopes to ask for, beside those that the options or the server call for. */
  scopes?: string[];
  signal?: AbortSignal;
}

/**
 * The first step of every login: finds where to log in and which scopes to ask for.
 * @throws `CONFIG_INVALID` if a configured credential would go to an issuer that the user never named.
 */
export async function prepareLogin(
  config: ProviderConfig,
  tokens: TokenManager,
  { challenge, scopes = [], signal }: LoginTerms,
): Promise<Discovery> {
  // Reading first also reports a damaged store before the user is troubled.
  const stored = await tokens.storedLogin.peek();
  const found = await discover(config, challenge, signal);
  checkCredentialTarget(config, found, stored);

  const wanted = union(scopes, found.scopes, config.bearer === 'id_token' ? ['openid'] : []);
  const canAddOffline = config.grant.needsUser && found.server.scopes_supported?.includes(OFFLINE_ACCESS);
  const prepared = { ...found, scopes: union(wanted, canAddOffline ? [OFFLINE_ACCESS] : []) };
  // Alone, it would take the place of the server's default scope.
  const isAlone = prepared.scopes.length === 1;
  return isAlone || config.offlineAccess === false ? withoutOfflineAccess(config, prepared) : prepared;
}

/** Leaves out `offline_access`, unless the `scope` option has it. */
export function withoutOfflineAccess(config: ProviderConfig, found: Discovery): Discovery {
  if (config.scopes.includes(OFFLINE_ACCESS)) return found;
  return { ...found, scopes: found.scopes.filter((scope) => scope !== OFFLINE_ACCESS) };
}

/** The MCP server names its issuer, so without this it could collect a secret that belongs to another. */
function checkCredentialTarget(config: ProviderConfig, { server, issuerUrl }: Discovery, stored: Entry = {}): void {
  const hasCredential = config.clientSecret || config.privateKey || !config.grant.needsUser;
  if (!hasCredential || config.authorizationServerUrl || config.tokenEndpoint) return;
  if (new URL(server.token_endpoint).origin === config.url.origin) return;
  // Metadata can claim any issuer, so only the endpoint itself and the URL that was looked up count.
  const isSameServer = stored.token_endpoint === server.token_endpoint || (issuerUrl && stored.issuer === issuerUrl);
  if (isSameServer && stored.client_id === (config.clientId ?? config.clientMetadataUrl)) return;

  const issuer = printableIssuer(issuerUrl ?? '');
  const problem =
    `${displayUrl(config.url)} names the authorization server ${issuer ?? displayUntrusted(issuerUrl)}, and nothing says ` +
    "that the client's credentials belong there. They were not sent.";
  throw new HopwiseError('CONFIG_INVALID', problem, {
    issuer,
    option: 'authorizationServerUrl',
    advice: `If they do, add this to the OAuth options: authorizationServerUrl: "${issuer ?? '<the issuer>'}"`,
  });
}
