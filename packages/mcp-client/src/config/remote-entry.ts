import { checkHeaders, parseHttpUrl } from '@hopwise/core/internal';
import type { ClientOAuthOptions } from '../options.ts';
import { asObject, field, invalid } from './fields.ts';
import { oauthSettings } from './oauth-block.ts';
import { Expander } from './placeholders.ts';

/** The `McpClient` options of an entry that names a URL. */
export interface RemoteServer {
  url: string;
  /** The entry's name. The login is kept under it. */
  serverName: string;
  headers: Record<string, string>;
  /** Absent if the entry has an `Authorization` header, or says `"oauth": false`. */
  oauth?: ClientOAuthOptions;
  protocol?: 'sse';
}

/** A shell's way to name a variable, which would otherwise be sent as it is written. */
const SHELL_VARIABLE = /^\s*(?:\w+ +)?(?:\$(?:env:)?[A-Z_][A-Z\d_]*|%[A-Z_][A-Z\d_]*%)\s*$/;

/** Reads an entry that names a URL. `folder` holds the file, and relative paths start there. */
export async function remoteOptions(
  entry: unknown,
  expand: Expander,
  folder: string,
): Promise<Pick<RemoteServer, 'url' | 'headers' | 'oauth'>> {
  const url = parseHttpUrl(await expand.text(urlOf(entry), 'url')).href;
  if (field(entry, 'headersHelper')) {
    throw invalid('"headersHelper" is not supported. Put the headers in "headers", with a ${VARIABLE} for each key.');
  }

  const headers = await readHeaders(field(entry, 'headers') ?? {}, expand);
  const hasAuthorization = 'authorization' in checkHeaders(headers);

  // Cursor calls the block "auth".
  const block = field(entry, 'oauth') ?? field(entry, 'auth') ?? !hasAuthorization;
  if (block === false || field(block, 'enabled') === false) return { url, headers };
  if (hasAuthorization) throw invalid('It has both an Authorization header and "oauth". Remove one of them.');
  return { url, headers, oauth: block === true ? {} : await oauthSettings(block, expand, folder) };
}

/** Gives an entry's URL as it is written, under any of its names. */
export function urlOf(entry: unknown): unknown {
  return field(entry, 'httpUrl') ?? field(entry, 'url') ?? field(entry, 'serverUrl');
}

/** Fills in the placeholders of headers. @throws `CONFIG_INVALID` for one that would be sent as it is written. */
export async function readHeaders(value: unknown, expand: Expander): Promise<Record<string, string>> {
  const written = asObject(value, 'headers');
  const unexpanded = Object.keys(written).find(
    (name) => typeof written[name] === 'string' && SHELL_VARIABLE.test(written[name]),
  );
  if (unexpanded) throw invalid(`"headers.${unexpanded}" names a variable as a shell would. Write it as \${NAME}.`);
  return expand.record(written, 'headers');
}
