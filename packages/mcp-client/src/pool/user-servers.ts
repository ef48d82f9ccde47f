// The servers that users type in. Nothing in them is trusted.
import { HopwiseError, type Next } from '@hopwise/core';
import { invalidConfig, invalidOption, isPlainObject, refuseOnWorkerd } from '@hopwise/core/internal';
import { checkHeaders, parseHttpUrl } from '@hopwise/core/internal/http';
import type { McpClientOptions } from '../options.ts';
import { hashCodeUnits } from './names.ts';
import type { PoolSettings } from './settings.ts';

const MAX_USER_SERVERS = 100;
/** Stands for an entry past that limit. */
const PAST_LIMIT = Symbol('pastLimit');
const MAX_MESSAGE_BYTES = 8 * 2 ** 20;

/** The query parameter that gives each added server a redirect URI of its own. */
export const CALLBACK_PARAM = 'mcp_server';

/**
 * Makes the function that turns a server which a user has added into client options that are safe to use. That function
 * rejects with `CONFIG_INVALID`, `HEADER_INVALID` or `LIMIT_EXCEEDED`.
 *
 * @throws `CONFIG_INVALID` where the addresses of such servers cannot be checked.
 */
export function userServerReader(settings: PoolSettings): (entry: unknown) => Promise<McpClientOptions> {
  if (settings.userServers) {
    const advice = 'List the servers that you trust in "servers".';
    refuseOnWorkerd('"userServers"', 'whose fetch cannot be limited to public addresses', advice);
  }
  const { redirectUri, userServerOptions: { network, clientMetadata, ...common } = {} } = settings;
  let publicFetch: Promise<Next> | undefined;

  return async (entry) => {
    const { url, headers } = checkEntry(entry);
    // Imported on first use, so that a program without `userServers` never loads undici.
    publicFetch ??= import('@hopwise/undici-fetch').then(({ undiciFetch }) =>
      undiciFetch({ ...network, addresses: 'public' }),
    );
    const oauth = { clientMetadata, redirectUri: redirectUri && redirectUriFor(redirectUri, url) };
    return {
      ...common,
      maxMessageBytes: common.maxMessageBytes ?? MAX_MESSAGE_BYTES,
      url: url.href,
      headers,
      // OAuth requests use it too, and their URLs are of the server's choosing.
      fetch: await publicFetch,
      oauth: !('authorization' in headers) && oauth,
    };
  };
}

/** Returns the value of {@link CALLBACK_PARAM} for a server. */
export function callbackId(url: string | URL): string {
  return hashCodeUnits(new URL(url).origin).slice(0, 16);
}

/**
 * A hostile server could send the user on to an honest authorization server, and be handed that server's code. A
 * distinct redirect URI detects this mix-up attack, also where no `iss` is sent:
 * https://www.rfc-editor.org/rfc/rfc9700#section-4.4.2.2
 */
function redirectUriFor(redirectUri: string, url: URL): string {
  return `${redirectUri}${redirectUri.includes('?') ? '&' : '?'}${CALLBACK_PARAM}=${callbackId(url)}`;
}

/** Without a limit, one user could push everyone else's clients out of the pool. */
export function markPastLimit([name, entry]: [string, unknown], index: number): [string, unknown] {
  return [name, index < MAX_USER_SERVERS ? entry : PAST_LIMIT];
}

function checkEntry(entry: unknown): { url: URL; headers: Record<string, string> } {
  if (entry === PAST_LIMIT) {
    const problem = `A user can add at most ${MAX_USER_SERVERS} servers.`;
    throw new HopwiseError('LIMIT_EXCEEDED', problem, { advice: 'Remove some.' });
  }
  if (!isPlainObject(entry) || Object.keys(entry).some((field) => field !== 'url' && field !== 'headers')) {
    throw invalidConfig('A server that a user adds must have "url", "headers" and nothing else.');
  }
  if (typeof entry.url !== 'string' || !/^\s*https:/i.test(entry.url)) {
    throw invalidOption('url', 'of a server that a user adds must be https, such as https://example.com/mcp');
  }
  return { url: parseHttpUrl(entry.url), headers: checkHeaders(entry.headers as Record<string, string>) };
}
