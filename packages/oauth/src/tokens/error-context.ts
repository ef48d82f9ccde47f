import { HopwiseError } from '@hopwise/core';
import { amendError, displayUrl } from '@hopwise/core/internal';
import type { ProviderConfig } from '../config/provider-config.ts';

/** Errors of other middleware pass through a provider too, and stay as they are. */
const PROVIDER_CODE = /^(AUTH_UNAVAILABLE|CLOSED|CONFIG_INVALID|LOGIN_.+|STORE_.+|TOKEN_REJECTED)$/;
/** These are about the stored login. A failed login may have gone to another issuer. */
const ABOUT_THE_LOGIN = /^(AUTH_UNAVAILABLE|LOGIN_REQUIRED|TOKEN_REJECTED)$/;

export function isProviderError(error: unknown): error is HopwiseError {
  return error instanceof HopwiseError && PROVIDER_CODE.test(error.code);
}

/** Adds to one of the provider's errors which server, name and issuer it is about. */
export function addContext(error: HopwiseError, config: ProviderConfig, storedIssuer?: string): HopwiseError {
  const issuer = ABOUT_THE_LOGIN.test(error.code) ? storedIssuer : undefined;
  return amendError(error, {
    url: error.url ?? displayUrl(config.url),
    serverName: error.serverName ?? config.serverName,
    issuer: error.issuer ?? issuer,
  });
}
