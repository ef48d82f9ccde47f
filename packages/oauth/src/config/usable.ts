import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import { isIssuerOf } from '../protocol/authorization-server.ts';
import { covers } from '../protocol/scope.ts';
import { canRefresh, ENTRY_VERSION, type Entry } from '../store/entry.ts';
import type { ProviderConfig } from './provider-config.ts';

/**
 * Tells whether an entry holds a login that these options may use.
 * @throws `STORE_UNREADABLE` if a later release wrote it.
 */
export function isUsable(config: ProviderConfig, entry: Entry): boolean {
  const { version = ENTRY_VERSION, server_url } = entry;
  if (server_url && version > ENTRY_VERSION) {
    const message = `The stored login for ${displayUrl(config.url)} has format version ${version}, which is too new.`;
    throw new HopwiseError('STORE_UNREADABLE', `${message} Upgrade Hopwise, or log in again to replace it.`);
  }
  if (isFromAnotherServer(config, entry)) return false;
  if (entry.grant_type && !covers(entry.requested_scope, config.scopes)) return false;
  return Boolean(entry.access_token ?? entry.refresh_token);
}

/** Tells whether the options name another authorization server than the entry's, which must not get their secret. */
export function isFromAnotherServer(config: ProviderConfig, { issuer, token_endpoint }: Entry): boolean {
  const { tokenEndpoint, authorizationServerUrl } = config;
  if (tokenEndpoint && token_endpoint && new URL(token_endpoint).href !== new URL(tokenEndpoint).href) return true;
  return Boolean(authorizationServerUrl && issuer && !isIssuerOf(config, authorizationServerUrl, issuer));
}

/** Tells whether a login can be refreshed, and it is known where: never at an endpoint that the MCP server names. */
export function isRenewable({ tokenEndpoint, authorizationServerUrl }: ProviderConfig, login: Entry): boolean {
  return canRefresh(login) && Boolean(login.token_endpoint ?? tokenEndpoint ?? authorizationServerUrl);
}
