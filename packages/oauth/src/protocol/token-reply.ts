import { isRecord } from '@hopwise/core/internal';
import { standardTokenFields } from '../quirks/providers.ts';
import { formatScope, headerText, number, parseScope, text } from './fields.ts';
import type { OAuthReply } from './http.ts';

/** What a token reply held, under the names that a stored entry uses. */
export interface Tokens {
  /** Absent if the reply is an error, or holds no token that can be used. */
  access_token?: string;
  /** Read even when the rest is of no use: the server may have spent the old one. */
  refresh_token?: string;
  /** Set if `access_token` is the ID token. */
  bearer?: string;
  token_type: 'Bearer' | 'DPoP';
  scope?: string;
  issued_at: number;
  /** Absent when the lifetime is unknown. */
  expires_at?: number;
}

/** A century. Some servers say "never" with a huge number, which a stored entry would take for milliseconds. */
const MAX_LIFETIME_SECONDS = 100 * 365 * 24 * 3600;

/**
 * Reads a token reply as real servers send it, and never throws. `sentAt` is in Unix seconds.
 * https://www.rfc-editor.org/rfc/rfc6749#section-5.1
 */
export function readTokens({ status, body }: OAuthReply, sentAt: number, bearer?: string): Tokens {
  const fields = standardTokenFields(body);
  const isIdToken = bearer === 'id_token';
  const token = isIdToken ? fields.id_token : fields.access_token;
  const access_token = status < 300 && !body.error ? headerText(token) : undefined;
  // `expires_in` is about the access token. An ID token has a lifetime of its own.
  const stated = number(fields.expires_in);
  const signed = jwtLifetime(access_token, sentAt);
  const lifetime = isIdToken ? (signed ?? stated) : (stated ?? signed);
  return {
    access_token,
    bearer: isIdToken ? bearer : undefined,
    refresh_token: text(fields.refresh_token),
    token_type: text(fields.token_type)?.toLowerCase() === 'dpop' ? 'DPoP' : 'Bearer',
    scope: formatScope(parseScope(text(fields.scope))),
    issued_at: sentAt,
    expires_at: lifetime === undefined ? undefined : sentAt + Math.min(lifetime, MAX_LIFETIME_SECONDS),
  };
}

/** Counting from `iat` makes a wrong local clock harmless. */
function jwtLifetime(token: string | undefined, now: number): number | undefined {
  const { exp, iat } = unverifiedClaims(token);
  const lifetime = (number(exp) ?? 0) - (number(iat) ?? now);
  return lifetime > 0 ? lifetime : undefined;
}

/** Returns a token's claims, or none if it is not a JWT. The signature is not checked, so they are only hints. */
export function unverifiedClaims(token: string = ''): Record<string, unknown> {
  try {
    const [, payload = ''] = token.split('.');
    const claims: unknown = JSON.parse(atob(payload.replaceAll('-', '+').replaceAll('_', '/')));
    return isRecord(claims) ? claims : {};
  } catch {
    return {};
  }
}
