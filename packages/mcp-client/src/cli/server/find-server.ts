import { checkHeaders, displayUrl, parseHttpUrl } from '@hopwise/core/internal';
import type { OAuthEvent } from '@hopwise/oauth';
import { fileStore } from '@hopwise/oauth/node';
import { Expander } from '../../config/placeholders.ts';
import { type RemoteServer, readHeaders } from '../../config/remote-entry.ts';
import type { ClientOAuthOptions, McpClientOptions } from '../../options.ts';
import { usage } from '../failure.ts';
import type { Flags, Invocation } from '../flags.ts';
import { warn } from '../terminal/output.ts';
import { answer, findEntry } from './find-entry.ts';
import { createFetch } from './network.ts';

/** What a `<server>` operand stands for, with the command line's options applied. */
export interface Server {
  /** How messages name it: its name, or its URL without the query. */
  label: string;
  /** The config file that it is from, if it was given by name. */
  configPath?: string;
  options: McpClientOptions & { oauth?: ClientOAuthOptions };
}

/** Reads a URL or finds a name. Nothing is started or sent. */
export async function findServer(target: string, run: Invocation): Promise<Server> {
  const { flags } = run;
  const timeoutMs = flags.timeout && flags.timeout * 1000;
  // Some editors leave the placeholders in a proxy's arguments as they are.
  const expand = new Expander({ input: (_, input) => answer(input, run) }, process.cwd());
  const headers = await readHeaders(Object.fromEntries(flags.header ?? []), expand);

  if (/:\/\/|^\$\{/.test(target)) {
    const { href: url } = parseHttpUrl(await expand.text(target, 'url'));
    return {
      label: displayUrl(url),
      options: { ...(await remoteOptions({ url, oauth: {} }, headers, flags)), timeoutMs },
    };
  }
  const { config, path } = await findEntry(target, run);
  if (!('url' in config) && flags.header) throw usage(`"${target}" is a local program, and takes no headers. Drop -H.`);
  const options =
    'url' in config ? await remoteOptions(config, headers, flags) : { ...config, protocol: flags.protocol };
  return { label: target, configPath: path, options: { ...options, timeoutMs } };
}

/** Gives the server's OAuth options. @throws A usage error if it has no login to deal with. */
export function oauthOf({ label, options }: Server): ClientOAuthOptions {
  if (options.oauth) return options.oauth;
  if (options.transport) throw usage(`"${label}" is a local program, and needs no login.`);
  throw usage(`${label} has no login: it has an Authorization header, or "oauth": false. Remove that to use OAuth.`);
}

async function remoteOptions(
  entry: Partial<RemoteServer> & { url: string },
  added: Record<string, string>,
  flags: Flags,
): Promise<Server['options']> {
  const headers = { ...checkHeaders(entry.headers), ...checkHeaders(added) };
  return {
    url: entry.url,
    headers,
    fetch: await createFetch(),
    protocol: flags.protocol ?? entry.protocol,
    serverName: flags.serverName ?? entry.serverName,
    oauth: entry.oauth && !('authorization' in headers) ? oauthOptions(entry.oauth, flags) : undefined,
  };
}

function oauthOptions(entry: ClientOAuthOptions, flags: Flags): ClientOAuthOptions {
  const { clientId, device, resource = entry.resource } = flags;
  return {
    ...entry,
    // A machine's token is kept too, or each run would fetch a new one.
    tokenStorePath: fileStore(flags.tokenStore ?? entry.tokenStorePath).path,
    authorizationServerUrl: flags.authorizationServerUrl ?? entry.authorizationServerUrl,
    redirectUri: flags.redirectUri ?? entry.redirectUri,
    scope: flags.scope ?? entry.scope,
    resource: resource === 'false' ? false : resource,
    grant: device ? 'device_code' : entry.grant,
    clientId: clientId ?? entry.clientId,
    clientSecret: clientSecretOf(entry, clientId),
    onEvent: reportEvent,
  };
}

/** It comes from a variable, since a command line shows in the process list, and goes only with `--client-id`. */
function clientSecretOf(entry: ClientOAuthOptions, clientId: string | undefined): string | undefined {
  if (clientId === undefined) return entry.clientSecret;
  return process.env.HOPWISE_CLIENT_SECRET || (clientId === entry.clientId ? entry.clientSecret : undefined);
}

function reportEvent(event: OAuthEvent): void {
  if (event.type === 'save-failed') warn(event.error.message);
}
