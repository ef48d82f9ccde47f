// Protected resource metadata: https://www.rfc-editor.org/rfc/rfc9728
import { discardBody, withTimeout } from '@hopwise/core/internal';
import { followRedirects } from '@hopwise/redirects';
import { type Challenge, parseChallenge } from './challenge.ts';
import { text, texts } from './fields.ts';
import type { Transport } from './http.ts';
import { type Document, type MetadataSearch, wellKnown } from './metadata.ts';
import { parseScope } from './scope.ts';

/** What an MCP server says of itself. */
export interface ProtectedResource {
  issuers: string[];
  resource: string | undefined;
  scopes: string[];
  needsDpop: boolean;
}

/** Finds the MCP server's metadata. It prefers a document that names an authorization server to one that does not. */
export async function findProtectedResource(
  url: URL,
  search: MetadataSearch,
  challenge: Challenge | undefined,
): Promise<ProtectedResource | undefined> {
  const named = challenge?.resourceMetadata;
  const candidates = [
    ...(named && URL.canParse(named, url) ? [new URL(named, url.origin).href] : []),
    ...[url, new URL(url.origin)].map((base) => wellKnown('oauth-protected-resource', base)),
  ];
  let partial: Document | undefined;
  const complete = await search.find(candidates, (document) => {
    if (texts(document.fields.authorization_servers)?.length) return undefined;
    partial ??= document;
    return 'it has no "authorization_servers"';
  });
  const fields = (complete ?? partial)?.fields;
  if (!fields) return undefined;
  return {
    issuers: texts(fields.authorization_servers) ?? [],
    resource: text(fields.resource),
    scopes: parseScope(texts(fields.scopes_supported)),
    needsDpop: fields.dpop_bound_access_tokens_required === true,
  };
}

/** Gets a challenge with a ping, which changes nothing and opens no session on a server that lets it in. */
export async function askForChallenge(
  config: Transport,
  signal: AbortSignal | undefined,
): Promise<Challenge | undefined> {
  const send = followRedirects({
    onHop({ to }) {
      if (to.origin !== config.url.origin) throw new Error('Only the configured origin may name its metadata.');
    },
  })(config.fetch);
  const ping = {
    method: 'POST',
    headers: { accept: 'application/json, text/event-stream', 'content-type': 'application/json' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }),
  };
  const limit = { ms: config.timeoutMs, onTimeout: () => new Error('No answer.'), signals: [signal] };
  try {
    const response = await withTimeout(limit, (limited) => send(config.url, { ...ping, signal: limited }));
    discardBody(response);
    return parseChallenge(response.headers);
  } catch {
    // The well-known URLs come next, and report an outage or an abort if there is one.
    return undefined;
  }
}
