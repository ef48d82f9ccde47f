import type { Middleware } from '@hopwise/core';
import { abortable, checkOptions, isPromise } from '@hopwise/core/internal';
import type { HeaderContext, HeaderValues } from '@hopwise/core/internal/http';
import { checkHeaders, describeHop, handOn, parseHttpUrl, withHeaders } from '@hopwise/core/internal/http';
import { followRedirects } from '@hopwise/redirects';

/** Returns the headers for one request or hop. It runs in the caller's async context. If it throws, nothing is sent. */
export type HeaderProvider = (context: HeaderContext) => HeaderValues | undefined | Promise<HeaderValues | undefined>;

/** Options of {@link originHeaders}. */
export interface OriginHeadersOptions {
  /** Only this URL's origin (scheme, host and port) gets the headers. */
  url: string | URL;
  /** Fixed headers, or a function that is called for each request and each hop on the origin. */
  headers: HeaderValues | HeaderProvider | undefined;
}

/**
 * Adds headers to requests for one origin, and to no others. A header that the request already has is never replaced.
 * It follows redirects itself, so it is safe alone and in any order.
 *
 * @throws `CONFIG_INVALID` for a bad option. `HEADER_INVALID` for an illegal header, or for `Content-Length` or
 * `Transfer-Encoding`, which fetch sets: at once for fixed headers, and at the request for a function.
 * @example
 * const send = originHeaders({ url, headers: async () => ({ 'x-api-key': await currentKey() }) })(fetch);
 */
export function originHeaders(options: OriginHeadersOptions): Middleware {
  checkOptions(options, { url: 'any', headers: 'any' });
  const { url, headers } = options;
  const { href, origin } = parseHttpUrl(url);
  const source = typeof headers === 'function' ? headers : checkHeaders(headers);

  return (inner) => {
    const next = handOn(inner);
    return followRedirects()(async (target, init = {}) => {
      // Parsing a URL and awaiting are the costliest steps on a request's path, so each is done only when needed.
      if (String(target) !== href && new URL(target).origin !== origin) return next(target, init);

      init.signal?.throwIfAborted();
      let added = source;
      if (typeof added === 'function') {
        const values = added(describeHop(target, init));
        added = checkHeaders(isPromise(values) ? await abortable(values, init.signal) : values);
      }
      return next(target, withHeaders(init, added));
    });
  };
}
