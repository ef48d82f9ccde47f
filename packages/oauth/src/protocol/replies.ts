// What an authorization server answers: tokens, or an error (https://www.rfc-editor.org/rfc/rfc6749#section-5.2).

import { type ErrorDetails, HopwiseError } from '@hopwise/core';
import { isRecord, unlessThrown } from '@hopwise/core/internal';
import { displayUrl, quoteServerText, redactor } from '@hopwise/core/internal/http';
import { ERROR_CODE_FIELDS, standardTokenFields } from '../quirks/providers.ts';
import { formatScope, headerText, number, parseScope, text } from './fields.ts';
import { isTransientReply, type OAuthReply, unavailable } from './http.ts';

/** The tokens of a reply, as a stored entry keeps them. */
export interface Tokens {
  /** Absent if the reply is an error, or holds no token that can be used. */
  access_token?: string;
  /** Read even when the rest is of no use: the server may have spent the old one. */
  refresh_token?: string;
  /** `id_token` if `access_token` holds the ID token, which every refresh must then replace with another. */
  bearer?: string;
  /** `Bearer` or `DPoP`. */
  token_type?: string;
  scope?: string;
  issued_at?: number;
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
  const [, payload = ''] = token.split('.');
  const base64 = payload.replaceAll('-', '+').replaceAll('_', '/');
  const claims: unknown = unlessThrown(() => JSON.parse(atob(base64)));
  return isRecord(claims) ? claims : {};
}

/** A next step, and the option that it is about. */
export type Advice = Pick<ErrorDetails, 'advice' | 'option'>;

/** Why a server said no. */
export interface ErrorReply {
  /** Such as `invalid_grant`. To act on, and not to show. */
  code: string | undefined;
  /** Such as `HTTP 400, invalid_grant`. Safe to show. */
  summary: string;
  /** The reason in the server's own words. Safe to show. */
  serverText: string | undefined;
}

/** A reply to a form, and what it says if it is an error. */
export type FormReply = OAuthReply & { error: ErrorReply };

/** What can be read of an error reply. A callback has only its parameters, as `body`. */
type ReplyOrCallback = Pick<OAuthReply, 'body'> & Partial<OAuthReply>;

/** A reply can hold credentials that are new to us, such as a rotated token beside an error. */
const CREDENTIAL_FIELD = /token$|secret$|assertion$|password$|^(device_)?code$|^state$/i;
/** Fields that say nothing of the reason. */
const NOISE_FIELD = /^(iss|error_uri|timestamp|path)$|_?id$/i;
/** A style or script with its content, or any other tag. */
const MARKUP = /<(style|script)\b.*?(<\/\1>|$)|<[!/a-z][^<>]*>/gis;
const MAX_DEPTH = 4;
const MAX_ITEMS = 20;

/** Reads an error reply or callback. The text that it returns holds none of `secrets`, nor of the reply's own. */
export function readErrorReply(reply: ReplyOrCallback, secrets: readonly (string | undefined)[] = []): ErrorReply {
  const { status, body } = reply;
  const code = ERROR_CODE_FIELDS.map((name) => text(body[name])).find((name) => /^[a-z_]{1,40}$/.test(name ?? ''));
  const fields = textFields(body);
  const credentials = fields.filter(([name]) => CREDENTIAL_FIELD.test(name)).map(([, value]) => value);
  const hidden = [...secrets, ...(reply.secrets ?? []), ...credentials].filter((value) => value !== undefined);

  // A successful reply that we cannot use may hold a token in a form that we do not know.
  const isError = body.error !== undefined || (status ?? 0) >= 300;
  // Each credential costs one search of the text, and no real error has many.
  const canQuote = isError && credentials.length <= MAX_ITEMS;
  const reason = canQuote ? (text(body.error_description) ?? otherReason(reply, fields, code, hidden)) : '';
  const isCodeSafe = !hidden.some((secret) => secret.length > 3 && code?.includes(secret));
  return {
    code,
    summary: [status && `HTTP ${status}`, isCodeSafe && code].filter(Boolean).join(', ') || 'no error code',
    serverText: (reason && quoteServerText(reason, hidden)) || undefined,
  };
}

/**
 * Makes the error for a step of a login, such as "the registration", that `url` did not grant.
 * It is `AUTH_UNAVAILABLE` for an outage, and else `LOGIN_FAILED`.
 */
export function loginError(step: string, url: string, reply: FormReply, advice: Advice): HopwiseError {
  const { code, summary, serverText } = reply.error;
  if (isTransientReply(reply)) return unavailable(url, `failed during ${step} (${summary})`, { serverText });
  if (reply.status < 300 && !code) {
    return unavailable(url, `got a reply to ${step} that cannot be used`, { serverText });
  }
  const problem = `${displayUrl(url)} refused ${step} (${summary}).`;
  return new HopwiseError('LOGIN_FAILED', problem, { serverText, ...advice });
}

/** Frameworks and gateways give their reason under names of their own, such as `detail`, or as a page. */
function otherReason(
  { body, text = '' }: ReplyOrCallback,
  fields: [string, string][],
  code: string | undefined,
  secrets: string[],
): string {
  if (Object.keys(body).length === 0) {
    // Broken JSON is not shown, since its credentials cannot be told from its other fields.
    if (/^\s*[[{]/.test(text)) return '';
    // Redact first: a secret may hold what looks like a tag, and would not be found once that is removed.
    return redactor(secrets)(text).replace(MARKUP, ' ').replace(/\s+/g, ' ');
  }
  const reasons = fields.filter(([name]) => !CREDENTIAL_FIELD.test(name) && !NOISE_FIELD.test(name));
  return [...new Set(reasons.map(([, value]) => value))].filter((value) => value !== code).join('; ');
}

/** Returns the text in a JSON value, each piece with the name of the field that holds it. */
function textFields(value: unknown, name = '', depth = 0): [name: string, value: string][] {
  if (typeof value === 'string') return [[name, value]];
  if (depth === MAX_DEPTH) return [];
  if (Array.isArray(value)) return value.slice(0, MAX_ITEMS).flatMap((item) => textFields(item, name, depth + 1));
  if (!isRecord(value)) return [];
  return Object.entries(value)
    .slice(0, MAX_ITEMS)
    .flatMap(([key, inner]) => textFields(inner, key, depth + 1));
}
