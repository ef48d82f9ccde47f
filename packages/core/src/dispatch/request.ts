import { isReplayable } from '../internal/http/body.ts';
import { appendHeader, type HeaderRecord } from '../internal/http/headers.ts';

/** A request, checked and in the form that a dispatcher takes. */
export interface OutgoingRequest {
  /** The URL without its fragment, as in `Response.url`. */
  url: string;
  options: { method: string; headers: HeaderRecord; body: unknown };
  /** Set by {@link sendBodyOnce}, until the dispatcher reads the body. Nothing is written before that. */
  isUnread?: boolean;
}

interface ParsedUrl {
  text: string;
  url: string;
  origin: string;
  path: string;
}

export const DISPATCH_SETTINGS = {
  // These turn off undici's five-minute limits on silence. The caller's signal is the only time limit.
  headersTimeout: 0,
  bodyTimeout: 0,
  maxRedirections: 0,
  // Under HTTP/2 all requests share a socket. When a server retires it, those in flight fail with no proof of not running.
  allowH2: false,
} as const;

/** An MCP client sends every request to one URL, so the last one is kept and not parsed again. */
let lastParsed: ParsedUrl | undefined;

/** Fetch puts only these methods in upper case: https://fetch.spec.whatwg.org/#concept-method-normalize */
const NORMALIZED_METHOD = /^(DELETE|GET|HEAD|OPTIONS|POST|PUT)$/i;
const FORBIDDEN_METHOD = /^(CONNECT|TRACE|TRACK)$/i;

/**
 * Turns the arguments of fetch into a request. It avoids `Request` and `Headers`, which are slow to make.
 *
 * @throws a `TypeError` for what fetch cannot send. Its message quotes no URL and no header value.
 */
export function toOutgoingRequest(input: string | URL, init: RequestInit): OutgoingRequest {
  const { url, origin, path } = parseUrl(String(input));
  const method = normalizeMethod(init.method ?? 'GET');
  if (init.integrity) throw new TypeError('undiciFetch does not check "integrity".');
  if (init.body != null && (method === 'GET' || method === 'HEAD')) {
    throw new TypeError(`A ${method} request cannot have a body.`);
  }

  const headers = toHeaderRecord(init.headers ?? {});
  const { body } = init;
  if (typeof body === 'string') headers['content-type'] ??= 'text/plain;charset=UTF-8';

  const options = { origin, path, method, headers, body, ...DISPATCH_SETTINGS };
  return { url, options };
}

function parseUrl(text: string): ParsedUrl {
  if (text === lastParsed?.text) return lastParsed;
  const parsed = URL.parse(text);
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) {
    throw new TypeError('The URL must be an http(s) URL with no user name or password.');
  }
  const { origin, href } = parsed;
  const url = href.replace(/#.*/, '');
  lastParsed = { text, url, origin, path: url.slice(origin.length) };
  return lastParsed;
}

function normalizeMethod(method: string): string {
  if (NORMALIZED_METHOD.test(method)) return method.toUpperCase();
  if (FORBIDDEN_METHOD.test(method)) throw new TypeError(`fetch cannot send the method ${method}.`);
  return method;
}

/** Copies the headers and adds the defaults. undici checks the names and values. */
function toHeaderRecord(given: HeadersInit): HeaderRecord {
  const headers: HeaderRecord = {};
  for (const [name, value] of Symbol.iterator in given ? given : Object.entries(given)) {
    const key = name.toLowerCase();
    // As with the platform's fetch, the URL alone names the host. undici would check the certificate against this one.
    if (key === 'host') continue;
    appendHeader(headers, key, String(value).trim());
  }
  headers.accept ??= '*/*';
  // A part of a compressed body cannot be decoded.
  headers['accept-encoding'] ??= headers.range ? 'identity' : 'gzip, br';
  headers['user-agent'] ??= 'node';
  return headers;
}

/** Has the platform encode a body that is not a string, and sets the content type that goes with it. */
export async function encodeBody({ options }: OutgoingRequest, body: BodyInit): Promise<void> {
  // undici streams a Blob, and sends its type and length.
  if (body instanceof Blob) return;
  const encoded = new Response(body);
  const type = encoded.headers.get('content-type');
  if (type) options.headers['content-type'] ??= type;
  options.body = isReplayable(body) ? await encoded.arrayBuffer() : encoded.body;
}

/** Makes the body one that can be read only once, as the platform's fetch does. It costs more to send than a string. */
export function sendBodyOnce(request: OutgoingRequest, body: string): void {
  async function* readOnce(): AsyncGenerator<Buffer> {
    request.isUnread = false;
    yield Buffer.from(body);
  }
  request.isUnread = true;
  request.options.headers['content-length'] ??= String(Buffer.byteLength(body));
  request.options.body = readOnce();
}
