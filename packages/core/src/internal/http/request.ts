import type { Fetch, Next } from '../../compose.ts';

const REQUEST_FIELDS = [
  'cache',
  'credentials',
  'headers',
  'integrity',
  'keepalive',
  'method',
  'mode',
  'redirect',
  'referrer',
  'referrerPolicy',
  'signal',
] as const;

/** Lets `next` take a `Request` too. This is the one place where a `Request` is unpacked. */
export function acceptRequest(next: Next): Fetch {
  return (input, init) => (typeof input === 'object' && 'url' in input ? unpack(input, init, next) : next(input, init));
}

async function unpack(request: Request, overrides: RequestInit = {}, next: Next): Promise<Response> {
  const init: RequestInit & { duplex?: 'half' } = { ...overrides };
  for (const field of REQUEST_FIELDS) {
    if (init[field] === undefined) Object.assign(init, { [field]: request[field] });
  }
  if (init.body == null && request.body !== null) {
    init.body = await bodyOf(request);
    init.duplex = 'half';
  }
  return next(request.url, init);
}

/**
 * Returns bytes where fetch could send the body again after a redirect, and otherwise the stream, unbuffered.
 * The Fetch standard shows the difference in one place only: a stream body is illegal in "no-cors" mode.
 */
function bodyOf(request: Request): Promise<ArrayBuffer> | Request['body'] {
  try {
    return new (request.constructor as typeof Request)(request, { method: 'POST', mode: 'no-cors' }).arrayBuffer();
  } catch {
    return request.body;
  }
}
