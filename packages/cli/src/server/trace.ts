import type { Next } from '@hopwise/core';
import { displayUrl, parseJson } from '@hopwise/core/internal';

/** One request as it left, and its answer. It holds the names of headers, and never a value. */
export interface Hop {
  method: string;
  url: string;
  /** The JSON-RPC method, if the request carried one. */
  message?: string;
  sent: string[];
  /** The headers that the server's own origin gets and this one did not. */
  withheld: string[];
  /** Absent if no answer came. */
  status?: number;
  location?: string;
  challenge?: string;
}

/** Headers that describe a message, and say nothing of who sends it. */
const PLAIN_HEADERS = /^(accept|content-type|mcp-(protocol-version|method|name))$/;
const SHORTEST_SECRET = 8;

/** Wraps the fetch under all middleware, which sees each real request, and reports it once it is answered. */
export function traceHops(serverUrl: string | URL, onHop: (hop: Hop) => void): (next: Next) => Next {
  const { origin } = new URL(serverUrl);
  const credentials = new Set<string>();
  const secrets = new Set<string>();
  /** A server can echo a credential in anything that it sends. */
  const redact = (text: string): string =>
    [...secrets].reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text);

  return (next) => async (url, init) => {
    const { origin: target, searchParams } = new URL(url);
    const headers = new Headers(init?.headers);
    const own = [...headers].filter(([name]) => !PLAIN_HEADERS.test(name));
    if (target === origin) {
      for (const [name] of own) credentials.add(name);
      const words = [...own.flatMap(([, value]) => value.split(/[\s;,]+/)), ...searchParams.values()];
      for (const word of words) if (word.length >= SHORTEST_SECRET) secrets.add(word);
    }
    const hop: Hop = {
      method: init?.method ?? 'GET',
      url: redact(displayUrl(url)),
      message: messageOf(init?.body),
      sent: [...headers.keys()],
      withheld: target === origin ? [] : [...credentials].filter((name) => !headers.has(name)),
    };
    try {
      const response = await next(url, init);
      const location = response.headers.get('location');
      const challenge = response.headers.get('www-authenticate');
      hop.status = response.status;
      if (location && URL.canParse(location, url)) hop.location = redact(displayUrl(new URL(location, url)));
      if (challenge) hop.challenge = redact(challenge.replace(/\?[^\s"]*|(?<=\/\/)[^\s/"]*@/g, ''));
      return response;
    } finally {
      onHop(hop);
    }
  };
}

function messageOf(body: unknown): string | undefined {
  return typeof body === 'string' ? Object(parseJson(body)).method : undefined;
}
