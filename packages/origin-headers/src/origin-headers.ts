import type { Middleware } from '@hopwise/core';
import {
  ADDED_HEADERS,
  abortable,
  checkHeaders,
  copyHeaders,
  type HeaderValues,
  parseHttpUrl,
  type RecordingInit,
} from '@hopwise/core/internal';
import { followRedirects } from '@hopwise/redirects';

/** The request, or redirect hop, that headers are wanted for. */
export interface HeaderContext {
  url: URL;
  method: string;
  signal: AbortSignal | undefined;
}

/** Gives the headers for one request or hop. It runs in the caller's async context. If it throws, nothing is sent. */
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
 * @throws `CONFIG_INVALID` for a bad `url`. `HEADER_INVALID` for an illegal header: at once for fixed headers, and at
 * the request for a function.
 * @example
 * const send = originHeaders({ url, headers: async () => ({ 'x-api-key': await currentKey() }) })(fetch);
 */
export function originHeaders({ url, headers }: OriginHeadersOptions): Middleware {
  const { origin } = parseHttpUrl(url);
  const source = typeof headers === 'function' ? headers : checkHeaders(headers);

  return (next) =>
    followRedirects()(async (target, init: RecordingInit = {}) => {
      const hop = new URL(target);
      if (hop.origin !== origin) return next(target, init);

      const signal = init.signal ?? undefined;
      signal?.throwIfAborted();
      const context = { url: hop, method: init.method?.toUpperCase() ?? 'GET', signal };
      const added = typeof source === 'function' ? checkHeaders(await abortable(source(context), signal)) : source;
      init[ADDED_HEADERS]?.push(added);
      return next(target, { ...init, headers: Object.assign({}, added, copyHeaders(init)) });
    });
}
