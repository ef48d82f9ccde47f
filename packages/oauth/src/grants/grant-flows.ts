import { findHopwiseError, HopwiseError } from '@hopwise/core';
import { assertConfig, withTimeout } from '@hopwise/core/internal';
import type { AssertionSource, OAuthOptions } from '../config/options.ts';
import type { GrantFlow, ProviderConfig } from '../config/provider-config.ts';
import { formatScope, text } from '../protocol/fields.ts';
import { configuredClient } from '../protocol/registration.ts';
import type { Entry, PendingLogin } from '../store/entry.ts';
import { logInWithCode } from './code.ts';
import { logInOnDevice } from './device.ts';
import { createPendingLogin, exchange, toLogin } from './exchange.ts';
import { redeemRefreshToken } from './refresh.ts';

/** A user's login is the same whichever grant made it: it stores no `grant_type`, and lives on its refresh token. */
const USER_LOGIN: Omit<GrantFlow, 'logIn'> = {
  needsUser: true,
  keyParts: [undefined, undefined],
  owns: (entry) => !entry.grant_type,
  renew: redeemRefreshToken,
};

/** Returns the flow for the `grant` option. @throws `CONFIG_INVALID` if it is not a grant that these options can run. */
export function pickGrant(options: OAuthOptions): GrantFlow {
  const { grant = 'authorization_code', clientId, clientSecret, privateKey } = options;
  const credential = clientSecret || privateKey;
  switch (grant) {
    case 'authorization_code':
      return { ...USER_LOGIN, handlerMethod: 'authorize', logIn: logInWithCode };
    case 'device_code':
      return { ...USER_LOGIN, handlerMethod: 'showCode', logIn: logInOnDevice };
    case 'client_credentials':
      assertConfig(credential, 'The client_credentials grant needs "clientId", and "clientSecret" or "privateKey".');
      return machineFlow(clientId);
    default:
      assertConfig(
        typeof grant?.assertion === 'function' || text(grant?.assertion),
        `"grant" must be 'authorization_code', 'device_code', 'client_credentials' or { assertion }.`,
      );
      return machineFlow(clientId, grant.assertion);
  }
}

const JWT_BEARER = 'urn:ietf:params:oauth:grant-type:jwt-bearer';

/**
 * A grant that needs no user, and that is simply repeated to renew a token. It is client credentials
 * (https://www.rfc-editor.org/rfc/rfc6749#section-4.4) or, with `source`, a JWT assertion
 * (https://www.rfc-editor.org/rfc/rfc7523#section-2.1).
 */
function machineFlow(clientId: string | undefined, source?: string | AssertionSource): GrantFlow {
  const grant_type = source ? JWT_BEARER : 'client_credentials';
  /** What this provider last logged in with, which has the scopes of its step-ups. */
  let ownScope: string | undefined;

  async function requestToken(config: ProviderConfig, pending: PendingLogin): Promise<Entry> {
    const assertion = source && (await getAssertion(config, pending, source));
    const reply = await exchange(config, pending, { grant_type, scope: pending.requested_scope, assertion });
    const login = toLogin(config, pending, reply, source ? 'the assertion' : "the client's credentials");
    // The grant itself can be repeated, so a refresh token would be one more secret to keep, for nothing.
    return { ...login, grant_type, refresh_token: undefined };
  }

  return {
    needsUser: false,
    // An assertion can stand for one user of many, and nothing else in the options says which.
    needsNameToStore: source !== undefined,
    keyParts: [grant_type, clientId],
    owns: (entry) => entry.grant_type === grant_type && entry.client_id === clientId,
    async logIn({ config, found, save }) {
      const pending = await createPendingLogin(found, configuredClient(config, found.server) ?? {});
      await save(() => requestToken(config, pending));
      ownScope = pending.requested_scope;
    },
    async renew(config, login) {
      // The stored scopes may be those of older, wider options.
      const requested_scope = config.scopes.length ? (ownScope ?? formatScope(config.scopes)) : login.requested_scope;
      try {
        return { outcome: 'renewed', changes: await requestToken(config, { ...login, requested_scope }) };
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
  const onTimeout = (duration: string): Error =>
    new HopwiseError('AUTH_UNAVAILABLE', `The assertion function took more than ${duration}.`, {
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
