import type { Next } from '@hopwise/core';
import { checkHeaders, invalidConfig, parseHttpUrl } from '@hopwise/core/internal';
import type { RemoteEntry } from './entry.ts';
import { headersFromHelper } from './headers-helper.ts';
import { type EntryOAuthOptions, readOAuthBlock } from './oauth-block.ts';
import { Expander, type PlaceholderContext } from './placeholders.ts';

/** The `McpClient` options of an entry that names a URL. */
export interface RemoteServer {
  url: string;
  /** The entry's name. The login is stored under it. */
  serverName: string;
  /** The entry's fixed headers. */
  headers: Record<string, string>;
  /** Absent if the entry has an `Authorization` header or a `headersHelper`, or says `"oauth": false`. */
  oauth?: EntryOAuthOptions;
  protocol?: 'sse';
}

/** The `McpClient` options of an entry with a `headersHelper`. */
export interface HelperServer extends Omit<RemoteServer, 'headers'> {
  /** Gives the fixed headers and the helper's. */
  headers: () => Promise<Record<string, string>>;
  /** Has the helper run again after a 401. */
  middleware: ((next: Next) => Next)[];
}

/** Fills in an entry that names a URL. */
export async function readRemoteEntry(
  serverName: string,
  entry: RemoteEntry,
  expand: Expander,
  context: PlaceholderContext,
): Promise<RemoteServer | HelperServer> {
  const url = parseHttpUrl(await expand.text(entry.url, 'url')).href;
  const headers = {
    ...(await expand.record(entry.headers, 'headers')),
    ...(await expand.optionalRecord(entry.optionalHeaders, 'env_http_headers')),
  };
  const server: RemoteServer = { url, serverName, headers };
  if (entry.kind === 'sse') server.protocol = 'sse';

  const hasAuthorization = 'authorization' in checkHeaders(headers);
  if (entry.oauth && hasAuthorization) {
    throw invalidConfig('It has both an Authorization header and "oauth".', 'Remove one of them.');
  }
  // A helper most often prints an Authorization header, so beside one OAuth must be asked for.
  if (entry.oauth ?? !(hasAuthorization || entry.headersHelper)) {
    server.oauth = await readOAuthBlock(entry.oauth || {}, expand, context.folder);
  }
  return entry.headersHelper ? { ...server, ...headersFromHelper(entry.headersHelper, server, context) } : server;
}
