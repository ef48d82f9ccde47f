import { displayUrl } from '@hopwise/core/internal';
import { toFailure } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import type { Server } from './find-server.ts';
import type { ServerOptions } from './remote-options.ts';
import { withClient } from './with-client.ts';

const PROBE_TIMEOUT_MS = 5000;

/** Tries the usual paths on the origin of a URL that was not found, and gives the advice that follows. */
export async function suggestEndpoint(server: Server, run: Invocation): Promise<string> {
  const given = new URL(String(server.options.url));
  const base = given.pathname.replace(/(\/(mcp|sse))?\/?$/, '');
  const paths = new Set([`${base}/mcp`, `${base}/sse`, '/mcp', '/sse']);
  // With a pinned protocol, the path may be right and the protocol wrong.
  if (!server.options.protocol) paths.delete(given.pathname);

  for (const path of paths) {
    const url = new URL(given);
    url.pathname = path;
    if (!(await answers(url, server, run))) continue;
    if (path === given.pathname) return 'It speaks another protocol. Use --protocol auto.';
    return `A server answers at this URL. Use it instead:\n  ${displayUrl(url)}`;
  }
  return "Nothing answers at /mcp or /sse either. Check the URL in the server's documentation.";
}

async function answers(url: URL, server: Server, run: Invocation): Promise<boolean> {
  // Without OAuth: a login belongs to the URL that it was made for.
  const options = { ...server.options, url, oauth: undefined, protocol: undefined, timeoutMs: PROBE_TIMEOUT_MS };
  try {
    await withClient({ ...server, options: options as ServerOptions }, run, (client) =>
      client.connect({ signal: run.signal }),
    );
    return true;
  } catch (error) {
    run.signal.throwIfAborted();
    return toFailure(error).status === 401;
  }
}
