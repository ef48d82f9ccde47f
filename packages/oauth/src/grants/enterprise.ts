import { assertConfig, checkOptions } from '@hopwise/core/internal';
import { secureUrl } from '../config/check-options.ts';
import type { AssertionSource } from '../config/options.ts';
import { DEFAULT_LIMITS } from '../config/provider-config.ts';
import { type PrivateKey, postAsClient } from '../protocol/client-auth.ts';
import { loginError, readTokens } from '../protocol/replies.ts';

/** Options of {@link enterpriseAssertion}. They all describe the company's identity provider. */
export interface EnterpriseAssertionOptions {
  tokenEndpoint: string | URL;
  /** The user's ID token from single sign-on, or a function that returns a current one. */
  idToken: string | (() => string | Promise<string>);
  /** The client that the user signed on to. */
  clientId: string;
  /** Sent in the form body. Default: none. */
  clientSecret?: string;
  /** In place of a secret. Default: none. */
  privateKey?: PrivateKey;
}

/**
 * Returns the `assertion` for enterprise-managed authorization: the identity provider trades the user's ID token for a
 * grant to the MCP server's authorization server (RFC 8693), so the user sees no second login. The token goes into a
 * `store` only under a `serverName`, which must be that user's own.
 *
 * @throws `CONFIG_INVALID` for a bad option. A request fails with `LOGIN_FAILED` if the trade is refused.
 * @example
 * const grant = { assertion: enterpriseAssertion({ tokenEndpoint, clientId: 'portal', idToken }) };
 */
export function enterpriseAssertion(options: EnterpriseAssertionOptions): AssertionSource {
  checkOptions(options, {
    tokenEndpoint: 'any',
    idToken: 'any',
    clientId: 'string',
    clientSecret: 'string',
    privateKey: 'any',
  });
  const { idToken, clientId, clientSecret, privateKey } = options;
  assertConfig(clientId && idToken, 'enterpriseAssertion() needs "tokenEndpoint", "clientId" and "idToken".');
  const endpoint = secureUrl(options.tokenEndpoint, 'tokenEndpoint');
  const client = { client_id: clientId, token_endpoint_auth_method: 'client_secret_post' };

  return async ({ issuer, resource, scope, signal, fetch }) => {
    const transport = { ...DEFAULT_LIMITS, url: new URL(endpoint), fetch, clientId, clientSecret, privateKey };
    const params = {
      grant_type: 'urn:ietf:params:oauth:grant-type:token-exchange',
      requested_token_type: 'urn:ietf:params:oauth:token-type:id-jag',
      subject_token_type: 'urn:ietf:params:oauth:token-type:id_token',
      subject_token: typeof idToken === 'function' ? await idToken() : idToken,
      audience: issuer,
      resource,
      scope,
    };
    const reply = await postAsClient(transport, client, endpoint, params, { signal });
    const { access_token } = readTokens(reply, 0);
    if (access_token) return access_token;
    throw loginError('the exchange of the ID token', endpoint, reply, {
      advice: 'Check the client, that the ID token is current, and that the user may use this server.',
    });
  };
}
