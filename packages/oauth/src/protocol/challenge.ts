import { parseScope } from './scope.ts';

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

/** Gives `WWW-Authenticate`, also under the name that AWS API Gateway gives it. */
function challengeHeader(headers: Headers): string | null {
  return headers.get('www-authenticate') ?? headers.get('x-amzn-remapped-www-authenticate');
}

/** Reads the Bearer and DPoP challenges, and skips all others: https://www.rfc-editor.org/rfc/rfc9110#section-11.6.1 */
export function parseChallenge(headers: Headers): Challenge {
  const schemes = new Set<string>();
  const params = new Map<string, string>();
  let isOurs = true;
  let mayBeScheme = true;
  for (const [, comma, word = '', quoted, bare] of (challengeHeader(headers) ?? '').matchAll(PART)) {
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
