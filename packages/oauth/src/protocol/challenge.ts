import { withTimeout } from '@hopwise/core/internal';
import { challengeOf, discardBody } from '@hopwise/core/internal/http';
import { followRedirects } from '@hopwise/redirects';
import { parseScope } from './fields.ts';
import type { Transport } from './http.ts';

/** Gets a challenge with a ping, which changes nothing and opens no session on a server that lets it in. */
export async function askForChallenge(
  config: Transport,
  signal: AbortSignal | undefined,
): Promise<Challenge | undefined> {
  // Only the configured origin may name its metadata.
  const send = followRedirects({ crossOrigin: false })(config.fetch);
  const ping = {
    method: 'POST',
    headers: { accept: 'application/json, text/event-stream', 'content-type': 'application/json' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }),
  };
  const limit = { ms: config.timeoutMs, signals: [signal] };
  try {
    const response = await withTimeout(limit, (limited) => send(config.url, { ...ping, signal: limited }));
    discardBody(response);
    return parseChallenge(response.headers);
  } catch {
    // The well-known URLs come next, and report an outage or an abort if there is one.
    return undefined;
  }
}

/** What a 401 or 403 asks for. */
export interface Challenge {
  /** Whether it is an OAuth challenge at all. */
  isOAuth: boolean;
  error?: string;
  /** The `error_description`, as it came. Redact it before it is shown. */
  description?: string;
  scopes: string[];
  resourceMetadata?: string;
  /** The server takes DPoP tokens and no bearer tokens. */
  needsDpop: boolean;
}

/** A word, or a parameter with its quoted or bare value. Servers leave values unquoted and commas out. */
const PART = /(,)|([^\s,="]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"?|([^\s,]*)))?/g;

/** Reads the Bearer and DPoP challenges, and skips all others: https://www.rfc-editor.org/rfc/rfc9110#section-11.6.1 */
export function parseChallenge(headers: Headers): Challenge {
  const schemes = new Set<string>();
  const params = new Map<string, string>();
  let isOurs = true;
  let mayBeScheme = true;
  for (const [, comma, word = '', quoted, bare] of (challengeOf(headers) ?? '').matchAll(PART)) {
    const name = word.toLowerCase();
    const value = quoted?.replace(/\\(.)/g, '$1') ?? bare;
    if (word && value === undefined && mayBeScheme) {
      schemes.add(name);
      isOurs = name === 'bearer' || name === 'dpop';
    } else if (isOurs && value && !params.has(name)) {
      params.set(name, value);
    }
    mayBeScheme = Boolean(comma);
  }
  return {
    isOAuth: schemes.has('bearer') || schemes.has('dpop') || params.has('resource_metadata'),
    error: params.get('error'),
    description: params.get('error_description'),
    scopes: parseScope(params.get('scope')),
    resourceMetadata: params.get('resource_metadata'),
    needsDpop: schemes.has('dpop') && !schemes.has('bearer'),
  };
}
