import type { HeaderRecord } from '@hopwise/core/internal';
import type { ProviderConfig } from '../config/provider-config.ts';
import { type Entry, proofKey } from '../store/entry.ts';

/**
 * Sets a request's `Authorization` header to the login's token, or removes it if there is none. It gives a promise only
 * for a DPoP token, whose proof has to be signed: https://www.rfc-editor.org/rfc/rfc9449#section-7.1
 */
export function addToken(
  { prover }: ProviderConfig,
  { url, method, headers }: { url: string | URL; method: string; headers: HeaderRecord },
  login: Entry | undefined,
): Promise<void> | undefined {
  const token = login?.access_token;
  const key = proofKey(login);
  if (token) headers.authorization = `${key ? 'DPoP' : 'Bearer'} ${token}`;
  else delete headers.authorization;
  if (!key) return undefined;
  return prover.prove(key, method, url, token).then((proof) => {
    headers.dpop = proof;
  });
}
