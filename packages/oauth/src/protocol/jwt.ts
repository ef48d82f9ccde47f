import { isRecord } from '@hopwise/core/internal';

/** Gives a token's claims, or none if it is not a JWT. The signature is not checked, so they are only hints. */
export function unverifiedClaims(token: string = ''): Record<string, unknown> {
  try {
    const [, payload = ''] = token.split('.');
    const claims: unknown = JSON.parse(atob(payload.replaceAll('-', '+').replaceAll('_', '/')));
    return isRecord(claims) ? claims : {};
  } catch {
    return {};
  }
}
