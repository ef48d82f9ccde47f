import type { Next } from '@hopwise/core';
import { withTimeout } from '@hopwise/core/internal';
import { discardBody, type HeaderRecord } from '@hopwise/core/internal/http';
import type { ProviderConfig } from '../config/provider-config.ts';
import { type Entry, proofKey } from '../store/entry.ts';

// https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#session-management
const SESSION_HEADER = 'mcp-session-id';
/** The older HTTP+SSE transport has the session in the URL that messages are posted to. */
const SESSION_IN_QUERY = /[?&]session_?id=([^&#]+)/i;
/** These describe one message, and do not belong on the DELETE that ends its session. */
const MESSAGE_HEADERS = /^(content-.+|last-event-id|mcp-(method|name|param-.*))$/;

/** Clients often abandon a session without ending it, so the oldest are forgotten. */
const MAX_SESSIONS = 10_000;
const DELETE_TIMEOUT_MS = 5000;

/** One hop of a request, as it is about to be sent. */
export interface OutgoingRequest {
  next: Next;
  url: string | URL;
  method: string;
  headers: HeaderRecord;
}

interface Session {
  loginId: string;
  /** Its latest request, whose route and headers the DELETE uses too. Absent once there is nothing to delete. */
  lastRequest?: OutgoingRequest;
}

/** An event stream that stays open beyond any one call. */
interface OpenStream {
  loginId: string;
  close(): void;
}

/** Remembers which login each MCP session and open stream belongs to, so that no other login inherits them. */
export class LoginSessions {
  readonly #config: ProviderConfig;
  readonly #sessions = new Map<string, Session>();
  readonly #streams = new Set<OpenStream>();

  constructor(config: ProviderConfig) {
    this.#config = config;
  }

  /** Tells whether a request may be sent under a login. A session that has no login yet becomes that one's. */
  admit(request: OutgoingRequest, loginId: string | undefined): boolean {
    const inHeader = request.headers[SESSION_HEADER];
    const id = inHeader ?? this.#idInQuery(request.url);
    if (id === undefined) return true;
    const session = this.#sessions.get(id) ?? this.#add(id, loginId);
    if (!session) return true;
    if (session.loginId !== loginId) return false;
    if (inHeader) session.lastRequest = request;
    return true;
  }

  /** Notes a session that a response has opened or ended. */
  observe(request: OutgoingRequest, response: Response, loginId: string | undefined): void {
    const sentId = request.headers[SESSION_HEADER];
    if (sentId !== undefined) {
      const session = this.#sessions.get(sentId);
      if (request.method === 'DELETE' && response.ok) this.#sessions.delete(sentId);
      else if (session && response.status === 404) session.lastRequest = undefined;
      return;
    }
    const issuedId = response.headers.get(SESSION_HEADER);
    if (!issuedId) return;
    this.#sessions.delete(issuedId);
    const session = this.#add(issuedId, loginId);
    if (session) session.lastRequest = request;
  }

  /** Closes `stream` when its login ends, until the returned function is called. */
  addStream(stream: OpenStream): () => void {
    this.#streams.add(stream);
    return () => this.#streams.delete(stream);
  }

  hasOpen(loginId: string | undefined): boolean {
    return [...this.#sessions.values()].some((session) => session.loginId === loginId && session.lastRequest);
  }

  /** Closes a login's streams at once. With `login`, it also asks the server to end its sessions. It never rejects. */
  async end(loginId: string, login?: Entry): Promise<void> {
    for (const stream of this.#streams) if (stream.loginId === loginId) stream.close();
    const deletes: Promise<void>[] = [];
    for (const [id, session] of this.#sessions) {
      if (session.loginId !== loginId) continue;
      if (login?.access_token && session.lastRequest) deletes.push(this.#delete(id, session.lastRequest, login));
      session.lastRequest = undefined;
    }
    await Promise.allSettled(deletes);
  }

  #add(id: string, loginId: string | undefined): Session | undefined {
    if (!loginId) return undefined;
    const session = { loginId };
    this.#sessions.set(id, session);
    const [oldest = id] = this.#sessions.keys();
    if (this.#sessions.size > MAX_SESSIONS) this.#sessions.delete(oldest);
    return session;
  }

  #idInQuery(url: string | URL): string | undefined {
    const { href } = this.#config.url;
    const id = url === href ? undefined : SESSION_IN_QUERY.exec(String(url))?.[1];
    // A parameter of the configured URL is not a session that the server issued.
    return id && !href.includes(`=${id}`) ? id : undefined;
  }

  async #delete(id: string, { next, url, headers: sent }: OutgoingRequest, login: Entry): Promise<void> {
    const kept = Object.entries(sent).filter(([name]) => !MESSAGE_HEADERS.test(name));
    const headers = { ...Object.fromEntries(kept), [SESSION_HEADER]: id };
    await addToken(this.#config, { url, method: 'DELETE', headers }, login);
    const limit = { ms: Math.min(DELETE_TIMEOUT_MS, this.#config.timeoutMs) };
    const init: RequestInit = { method: 'DELETE', headers, redirect: 'manual' };
    discardBody(await withTimeout(limit, (signal) => next(url, { ...init, signal })));
  }
}

export function hasSession({ headers }: OutgoingRequest): boolean {
  return SESSION_HEADER in headers;
}

/** Answers for the server when a request names a session whose login is gone. The 404 tells a client to open a new one. */
export function sessionEnded({ method }: OutgoingRequest): Response {
  if (method === 'DELETE') return new Response(null);
  const error = { code: -32001, message: 'Session not found' };
  return Response.json({ jsonrpc: '2.0', id: null, error }, { status: 404 });
}

/**
 * Sets a request's `Authorization` header to the login's token, or removes it if there is none. It returns a promise
 * only for a DPoP token, whose proof has to be signed: https://www.rfc-editor.org/rfc/rfc9449#section-7.1
 */
export function addToken(
  { prover }: ProviderConfig,
  { url, method, headers }: Omit<OutgoingRequest, 'next'>,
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
