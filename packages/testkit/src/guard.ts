import type { IncomingHttpHeaders, ServerResponse } from 'node:http';

/** Stands in front of a handler, and gives `true` if it has answered. It takes Node's request or a recorded one. */
export type AuthGuard = (
  request: { headers: IncomingHttpHeaders; path?: string; url?: string },
  response: ServerResponse,
) => Promise<boolean>;

/** Answers with a JSON body. */
export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

const METADATA_PATH = '/.well-known/oauth-protected-resource';

/** Makes a guard that serves protected-resource metadata (RFC 9728) and challenges what `accepts` rejects. */
export function createGuard(
  issuer: string,
  scopes: readonly string[] | undefined,
  accepts: (headers: IncomingHttpHeaders) => boolean | Promise<boolean>,
): AuthGuard {
  return async (request, response) => {
    const { host, 'x-forwarded-proto': scheme = 'http' } = request.headers;
    const { origin, pathname } = new URL(request.path ?? request.url ?? '/', `${String(scheme)}://${host}`);
    if (pathname.startsWith(METADATA_PATH)) {
      const resource = origin + pathname.slice(METADATA_PATH.length);
      sendJson(response, 200, { resource, authorization_servers: [issuer], scopes_supported: scopes });
      return true;
    }
    if (await accepts(request.headers)) return false;
    const error = request.headers.authorization ? 'error="invalid_token", ' : '';
    response.setHeader('www-authenticate', `Bearer ${error}resource_metadata="${origin}${METADATA_PATH}${pathname}"`);
    sendJson(response, 401, { error: 'invalid_token' });
    return true;
  };
}
