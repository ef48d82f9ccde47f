const SESSION_ID = 'mcp-session-id';
/** An event id often contains the session id. */
const SESSION_HEADERS = [SESSION_ID, 'last-event-id'];
const MAX_SESSIONS = 10_000;

/**
 * For each MCP session that another origin issued after a redirect, that origin. Any other session id belongs to the
 * origin that its request starts at.
 */
export type SessionOrigins = Map<string, string>;

type Sent = { url: string | URL; init: RequestInit };

/** Returns `init` with the session headers of `original` if `url` is on the origin that issued them, and else without. */
export function withSession(origins: SessionOrigins, original: Sent, { url, init }: Sent): RequestInit {
  const given = new Headers(original.init.headers);
  const id = given.get(SESSION_ID);
  if (!id) return init;
  const isIssuer = originOf(url) === (origins.get(id) ?? originOf(original.url));
  const headers = new Headers(init.headers);
  for (const name of SESSION_HEADERS) {
    const value = isIssuer && given.get(name);
    if (value) headers.set(name, value);
    else headers.delete(name);
  }
  return { ...init, headers };
}

/** Notes which origin issued the session id in `response`, if it has a new one. */
export function noteSession(origins: SessionOrigins, original: Sent, url: string | URL, response: Response): void {
  const id = response.headers.get(SESSION_ID);
  if (!id || id === new Headers(original.init.headers).get(SESSION_ID)) return;
  origins.delete(id);
  if (originOf(url) !== originOf(original.url)) origins.set(id, originOf(url));
  if (origins.size > MAX_SESSIONS) origins.delete(origins.keys().next().value as string);
}

function originOf(url: string | URL): string {
  return new URL(url).origin;
}
