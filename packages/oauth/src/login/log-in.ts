import { findHopwiseError, HopwiseError } from '@hopwise/core';
import { displayUrl, formatDuration, withTimeout } from '@hopwise/core/internal';
import { assertConfig } from '../config/check-options.ts';
import type { LoginAttempt } from '../config/grant-flow.ts';
import type { LoginHandler } from '../config/login-handler.ts';
import type { ProviderConfig } from '../config/provider-config.ts';
import type { Discovery } from '../protocol/discovery.ts';
import type { TokenManager } from '../tokens/token-manager.ts';
import { type LoginTerms, prepareLogin, withoutOfflineAccess } from './prepare.ts';

/** A login that is run from start to end in this process. */
export interface LoginRequest extends LoginTerms {
  handler?: LoginHandler;
  /** Saves the login. Default: as a new login, unless it has been given up by then. */
  save?: LoginAttempt['save'];
}

/** Runs the configured grant from discovery to a saved login. A login that fails leaves the stored one as it is. */
export async function logIn(
  config: ProviderConfig,
  tokens: TokenManager,
  { handler, save: customSave, ...request }: LoginRequest,
): Promise<void> {
  const { url, loginTimeoutMs: ms, grant } = config;
  const method = grant.handlerMethod;
  assertConfig(
    !method || handler?.[method],
    `This login needs a handler with ${method}(), such as loopbackLogin({ openUrl }).`,
  );
  const onTimeout = (): Error =>
    new HopwiseError('LOGIN_FAILED', `The login to ${displayUrl(url)} was not finished in ${formatDuration(ms)}.`, {
      reason: 'expired',
      advice: 'Try again.',
    });

  await withTimeout({ ms, onTimeout, signals: [request.signal, tokens.closing] }, async (signal) => {
    const save = customSave ?? saveUnlessAborted(tokens, signal);
    const runGrant = (found: Discovery): Promise<void> => grant.logIn({ config, handler, found, signal, save });
    const found = await prepareLogin(config, tokens, { ...request, signal });
    try {
      await runGrant(found);
    } catch (error) {
      // A server may list `offline_access` and still deny it to this client.
      if (findHopwiseError(error)?.option !== 'offlineAccess') throw error;
      await runGrant(withoutOfflineAccess(config, found));
    }
  });
}

/** A caller that was told that its login failed must not find the account switched a moment later. */
function saveUnlessAborted(tokens: TokenManager, signal: AbortSignal): LoginAttempt['save'] {
  return (obtain) =>
    tokens.establish(async () => {
      signal.throwIfAborted();
      const login = await obtain();
      signal.throwIfAborted();
      return login;
    });
}
