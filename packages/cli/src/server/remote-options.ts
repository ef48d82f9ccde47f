import type { HelperServer, RemoteServer, Variables } from '@hopwise/config/editors';
import { checkHeaders } from '@hopwise/core/internal/http';
import type { ClientOAuthOptions, McpClientOptions, OAuthEvent } from '@hopwise/mcp-client';
import { fileStore } from '@hopwise/oauth/node';
import type { Flags } from '../flags.ts';
import { warn } from '../terminal/output.ts';
import { commandFetch } from './fetch.ts';

/** The client's options as the command sets them: `oauth` is an object, or absent. */
export type ServerOptions = McpClientOptions & { oauth?: ClientOAuthOptions };

/** Applies the command line to a remote server's options. `added` are the headers of `-H`, filled in. */
export async function remoteOptions(
  entry: Partial<Omit<HelperServer, 'headers'>> & { url: string; headers?: (RemoteServer | HelperServer)['headers'] },
  added: Record<string, string>,
  flags: Flags,
  env: Variables,
): Promise<ServerOptions> {
  const { headers, protocol, oauth } = entry;
  const serverName = flags.serverName ?? entry.serverName;
  const overrides = checkHeaders(added);
  return {
    ...entry,
    headers:
      typeof headers === 'function'
        ? async () => ({ ...(await headers()), ...overrides })
        : { ...checkHeaders(headers), ...overrides },
    fetch: await commandFetch(),
    protocol: flags.protocol ?? protocol,
    ...(serverName !== undefined && { serverName }),
    oauth: oauth && !('authorization' in overrides) ? oauthOptions(oauth, flags, env) : undefined,
  };
}

function oauthOptions(entry: ClientOAuthOptions, flags: Flags, env: Variables): ClientOAuthOptions {
  const { authorizationServerUrl, bearer, clientId, deviceAuthorizationEndpoint, redirectUri, scope, trustedIssuer } =
    flags;
  const fromFlags = {
    authorizationServerUrl,
    bearer,
    clientId,
    deviceAuthorizationEndpoint,
    redirectUri,
    scope,
    trustedIssuer,
    resource: flags.resource === 'false' ? false : flags.resource,
    grant: flags.device ? 'device_code' : undefined,
    // Commander gives true for a --no-... option that is absent.
    offlineAccess: flags.offlineAccess === false ? false : undefined,
  };
  return {
    ...entry,
    ...Object.fromEntries(Object.entries(fromFlags).filter(([, value]) => value !== undefined)),
    // A machine's token is stored too, or each run would fetch a new one.
    tokenStorePath: fileStore(flags.tokenStore ?? entry.tokenStorePath ?? (env.HOPWISE_TOKEN_STORE || undefined)).path,
    clientSecret: clientSecretOf(entry, clientId, env),
    onEvent: reportEvent,
  };
}

/** The secret comes from a variable, since a command line shows in the process list. It goes only with `--client-id`. */
function clientSecretOf(entry: ClientOAuthOptions, clientId: string | undefined, env: Variables): string | undefined {
  if (clientId === undefined) return entry.clientSecret;
  return env.HOPWISE_CLIENT_SECRET || (clientId === entry.clientId ? entry.clientSecret : undefined);
}

function reportEvent(event: OAuthEvent): void {
  if (event.type === 'save-failed') warn(event.error.message);
}
