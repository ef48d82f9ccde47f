import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal/http';
import { isIssuerOf } from '../protocol/authorization-server.ts';
import { covers } from '../protocol/fields.ts';
import { canRefresh, ENTRY_VERSION, type Entry, isWithin } from '../store/entry.ts';
import type { ProviderConfig } from './provider-config.ts';

/** How long a refresh token that was refused, and kept, waits for its next try. */
const REFUSAL_PAUSE_MS = 60_000;

/** Tells whether a later release wrote an entry. Another tool's `version` means nothing to us. */
export function isTooNew({ version = ENTRY_VERSION, server_url }: Entry): boolean {
  return server_url !== undefined && version > ENTRY_VERSION;
}

/** @throws `STORE_UNREADABLE` if a later release wrote the entry. */
export function assertReadable({ url }: ProviderConfig, entry: Entry | undefined): void {
  if (!entry || !isTooNew(entry)) return;
  const problem = `The stored login for ${displayUrl(url)} has format version ${entry.version}, which is too new.`;
  throw new HopwiseError('STORE_UNREADABLE', problem, { advice: 'Upgrade Hopwise, or log in again to replace it.' });
}

/**
 * Tells whether an entry holds a login that these options may use.
 * @throws `STORE_UNREADABLE` if a later release wrote it.
 */
export function isUsable(config: ProviderConfig, entry: Entry): boolean {
  assertReadable(config, entry);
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

/** Tells whether a login can be refreshed now, and it is known where: never at an endpoint that the MCP server names. */
export function isRenewable({ tokenEndpoint, authorizationServerUrl }: ProviderConfig, login: Entry): boolean {
  if (!canRefresh(login) || isWithin(REFUSAL_PAUSE_MS, login.refused_at)) return false;
  return Boolean(login.token_endpoint ?? tokenEndpoint ?? authorizationServerUrl);
}
