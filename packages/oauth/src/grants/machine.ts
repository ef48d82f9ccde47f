import { findHopwiseError, HopwiseError } from '@hopwise/core';
import { formatDuration, withTimeout } from '@hopwise/core/internal';
import { assertConfig } from '../config/check-options.ts';
import type { GrantFlow } from '../config/grant-flow.ts';
import type { AssertionSource } from '../config/options.ts';
import type { ProviderConfig } from '../config/provider-config.ts';
import { text } from '../protocol/fields.ts';
import { configuredClient } from '../protocol/registration.ts';
import type { Entry, PendingLogin } from '../store/entry.ts';
import { createPendingLogin, exchange, toLogin } from './exchange.ts';

const JWT_BEARER = 'urn:ietf:params:oauth:grant-type:jwt-bearer';

/**
 * A grant that needs no user, and that is simply repeated to renew a token. It is client credentials
 * (https://www.rfc-editor.org/rfc/rfc6749#section-4.4) or, with `source`, a JWT assertion
 * (https://www.rfc-editor.org/rfc/rfc7523#section-2.1).
 */
export function machineFlow(clientId: string | undefined, source?: string | AssertionSource): GrantFlow {
  const grant_type = source ? JWT_BEARER : 'client_credentials';

  async function requestToken(config: ProviderConfig, pending: PendingLogin): Promise<Entry> {
    const assertion = source && (await getAssertion(config, pending, source));
    const reply = await exchange(config, pending, { grant_type, scope: pending.requested_scope, assertion });
    // The grant itself can be repeated, so a refresh token would be one more secret to keep, for nothing.
    return {
      ...toLogin(config, pending, reply, source ? 'the assertion' : "the client's credentials"),
      grant_type,
      refresh_token: undefined,
    };
  }

  return {
    needsUser: false,
    keyParts: [grant_type, clientId],
    owns: (entry) => entry.grant_type === grant_type && entry.client_id === clientId,
    async logIn({ config, found, save }) {
      const pending = await createPendingLogin(found, configuredClient(config, found.server) ?? {});
      await save(() => requestToken(config, pending));
    },
    async renew(config, login) {
      try {
        return { outcome: 'renewed', changes: await requestToken(config, login) };
      } catch (thrown) {
        const error = findHopwiseError(thrown, 'LOGIN_FAILED');
        if (!error) throw thrown;
        return { outcome: 'ended', error, isClientGone: false };
      }
    },
  };
}

async function getAssertion(
  { timeoutMs, fetch }: ProviderConfig,
  { token_endpoint, issuer = token_endpoint, resource, requested_scope: scope }: PendingLogin,
  source: string | AssertionSource,
): Promise<string> {
  const onTimeout = (): Error =>
    new HopwiseError('AUTH_UNAVAILABLE', `The assertion function took more than ${formatDuration(timeoutMs)}.`, {
      advice: 'Try again later.',
    });
  const given = await withTimeout({ ms: timeoutMs, onTimeout }, (signal) =>
    typeof source === 'function' ? source({ issuer, resource, scope, signal, fetch }) : source,
  );
  // A token read from a file ends with a line break.
  const assertion = text(given)?.trim();
  assertConfig(assertion, '"assertion" must give a JWT, as a string.');
  return assertion;
}
