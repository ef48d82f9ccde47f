import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import { assertConfig } from '../config/check-options.ts';
import type { LoginAttempt } from '../config/grant-flow.ts';
import type { LoginHandler } from '../config/login-handler.ts';
import type { ProviderConfig } from '../config/provider-config.ts';
import { refuseMovedCredentials, withScopes } from '../grants/exchange.ts';
import type { Challenge } from '../protocol/challenge.ts';
import { discover } from '../protocol/discovery.ts';
import { withTimeout } from '../protocol/timeout.ts';
import type { TokenManager } from '../tokens/token-manager.ts';

/** What a login is started with. */
export interface LoginRequest {
  handler?: LoginHandler;
  /** The refusal that led to it, if one did. */
  challenge?: Challenge;
  /** Scopes to ask for, beside those that the options or the server call for. */
  scopes?: string[];
  signal?: AbortSignal;
}

/** Runs the configured grant from discovery to a saved login. */
export async function logIn(config: ProviderConfig, tokens: TokenManager, request: LoginRequest): Promise<void> {
  const { url, loginTimeoutMs: ms, grant } = config;
  const { handler, challenge, scopes = [] } = request;
  const method = grant.handlerMethod;
  assertConfig(
    !method || handler?.[method],
    `This login needs a handler with ${method}(), such as loopbackLogin({ openUrl }).`,
  );
  const onTimeout = (): Error =>
    new HopwiseError('LOGIN_FAILED', `The login to ${displayUrl(url)} was not finished in ${ms} ms. Try again.`);
  let attempt: LoginAttempt | undefined;
  try {
    await withTimeout({ ms, onTimeout, signals: [request.signal, tokens.closing] }, async (signal) => {
      // Reading first also reports a damaged store before a person is troubled.
      const last = await tokens.storedLogin.peek();
      const found = withScopes(config, await discover(config, challenge, signal), scopes);
      refuseMovedCredentials(config, found, last);
      attempt = { config, handler, found, last, signal, save: (obtain) => tokens.establish(obtain) };
      await grant.logIn(attempt);
    });
  } catch (error) {
    if (attempt?.doubtedClient) await tokens.forgetClient(attempt.doubtedClient);
    throw error;
  }
}
