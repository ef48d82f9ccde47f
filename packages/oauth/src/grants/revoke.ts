import type { ProviderConfig } from '../config/provider-config.ts';
import { isFromAnotherServer } from '../config/usable.ts';
import { isSecure } from '../protocol/address.ts';
import { postAsClient } from '../protocol/client-auth.ts';
import type { Entry } from '../store/entry.ts';

/**
 * Revokes a login's tokens (RFC 7009). It never rejects. It tells whether the server took back the longest-lived one:
 * many cannot revoke an access token.
 */
export async function revoke(config: ProviderConfig, login: Entry): Promise<boolean> {
  const { revocation_endpoint: endpoint } = login;
  if (!endpoint || !isSecure(new URL(endpoint))) return false;
  const options = isFromAnotherServer(config, login)
    ? { ...config, clientSecret: undefined, privateKey: undefined }
    : config;
  const kinds = (['refresh_token', 'access_token'] as const).filter((kind) => login[kind]);
  const [revoked = false] = await Promise.all(
    kinds.map((kind) =>
      postAsClient(options, login, endpoint, { token: login[kind], token_type_hint: kind }).then(
        ({ status, body }) => status < 300 && !body.error,
        () => false,
      ),
    ),
  );
  return revoked;
}
