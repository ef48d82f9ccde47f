import { findHopwiseError, HopwiseError } from '@hopwise/core';
import { assertConfig, formatDuration, withTimeout } from '@hopwise/core/internal';
import { displayUrl } from '@hopwise/core/internal/http';
import type { LoginHandler } from '../config/options.ts';
import type { LoginAttempt, ProviderConfig } from '../config/provider-config.ts';
import { type Discovery, discover } from '../protocol/discovery.ts';
import { OFFLINE_ACCESS, union } from '../protocol/fields.ts';
import { contains, displayUntrusted, printableIssuer } from '../protocol/metadata.ts';
import type { Challenge } from '../protocol/protected-resource.ts';
import type { Entry } from '../store/entry.ts';
import type { TokenManager } from '../tokens/token-manager.ts';
import { LoginClients } from './login-clients.ts';

/** A login that is run from start to end in this process. */
export interface LoginRequest extends LoginTerms {
  handler?: LoginHandler;
  /** Saves the login. Default: as a new login, unless it has been given up by then. */
  save?: LoginAttempt['save'];
}

/** Runs the configured grant from discovery to a saved login. A login that fails leaves the stored one as it is. */
export async function logIn(
  config: ProviderConfig,
  tokens: TokenManager,
  { handler, save: customSave, ...request }: LoginRequest,
): Promise<void> {
  const { url, loginTimeoutMs: ms, grant } = config;
  const method = grant.handlerMethod;
  assertConfig(
    !method || handler?.[method],
    `This login needs a handler with ${method}(), such as loopbackLogin({ openUrl }).`,
  );
  const onTimeout = (): Error =>
    new HopwiseError('LOGIN_FAILED', `The login to ${displayUrl(url)} was not finished in ${formatDuration(ms)}.`, {
      reason: 'expired',
      advice: 'Try again.',
    });

  await withTimeout({ ms, onTimeout, signals: [request.signal, tokens.closing] }, async (signal) => {
    const save = customSave ?? saveUnlessAborted(tokens, signal);
    let { found, stored } = await prepareLogin(config, tokens, { ...request, signal });
    const clients = new LoginClients(config, found, stored, signal);
    // Each of the two reasons to start over applies at most once.
    for (;;) {
      const hadFallback = clients.hasFallback;
      try {
        return await grant.logIn({ config, handler, found, signal, save, clients });
      } catch (error) {
        // A server may list `offline_access` and still deny it to this client or user.
        const blamesOfflineAccess = findHopwiseError(error)?.option === 'offlineAccess';
        if (blamesOfflineAccess && found.scopes.includes(OFFLINE_ACCESS)) found = withoutOfflineAccess(config, found);
        else if (clients.hasFallback === hadFallback) throw error;
      }
    }
  });
}

/** A caller that was told that its login failed must not find the account switched a moment later. */
function saveUnlessAborted(tokens: TokenManager, signal: AbortSignal): LoginAttempt['save'] {
  return (obtain) =>
    tokens.establish(async () => {
      signal.throwIfAborted();
      const login = await obtain();
      signal.throwIfAborted();
      return login;
    });
}

/** What a login is asked for, beside what the options say. */
export interface LoginTerms {
  /** The challenge that led to it, if one did. */
  challenge?: Challenge;
  /** Scopes to ask for, beside those that the options or the server call for. */
  scopes?: string[];
  signal?: AbortSignal;
}

/**
 * The first step of every login: finds where to log in and which scopes to ask for.
 * @throws `CONFIG_INVALID` if a configured credential would go to an issuer that the user never named.
 */
export async function prepareLogin(
  config: ProviderConfig,
  tokens: TokenManager,
  { challenge, scopes = [], signal }: LoginTerms,
): Promise<{ found: Discovery; stored: Entry | undefined }> {
  // Reading first also reports a damaged store before the user is asked to do anything.
  const stored = await tokens.storedLogin.peek({ isReplacing: true });
  const found = guardCredentials(config, await discover(config, challenge, signal), stored);

  const wanted = union(scopes, found.scopes, config.bearer === 'id_token' ? ['openid'] : []);
  const canAddOffline = config.grant.needsUser && found.server.scopes_supported?.includes(OFFLINE_ACCESS);
  const prepared = { ...found, scopes: union(wanted, canAddOffline ? [OFFLINE_ACCESS] : []) };
  // Alone, it would take the place of the server's default scope.
  const isAlone = prepared.scopes.length === 1;
  const isUnwanted = isAlone || config.offlineAccess === false;
  return { found: isUnwanted ? withoutOfflineAccess(config, prepared) : prepared, stored };
}

/** Leaves out `offline_access`, unless the `scope` option has it. */
export function withoutOfflineAccess(config: ProviderConfig, found: Discovery): Discovery {
  if (config.scopes.includes(OFFLINE_ACCESS)) return found;
  return { ...found, scopes: found.scopes.filter((scope) => scope !== OFFLINE_ACCESS) };
}

/**
 * The MCP server names its issuer, so without this it could collect a secret that belongs to another. Returns `found`
 * with only the endpoints that a configured credential may go to.
 */
function guardCredentials(config: ProviderConfig, found: Discovery, stored: Entry = {}): Discovery {
  const { server, issuerUrl } = found;
  const hasCredential = config.clientSecret || config.privateKey || !config.grant.needsUser;
  if (!hasCredential || config.authorizationServerUrl) return found;
  if (new URL(server.token_endpoint).origin === config.url.origin) return found;

  // Metadata can claim any issuer, so only the endpoint itself and the URL that was looked up count.
  const isSameClient = stored.client_id === (config.clientId ?? config.clientMetadataUrl);
  if (isSameClient && issuerUrl && stored.issuer === issuerUrl) return found;
  const isKnownEndpoint = config.tokenEndpoint || (isSameClient && stored.token_endpoint === server.token_endpoint);
  if (!isKnownEndpoint) throw issuerNotConfigured(config, issuerUrl);
  if (issuerUrl && contains(issuerUrl, server.token_endpoint)) return found;

  // Any issuer can name a token endpoint that we trust, and put its other endpoints in another realm on that host.
  const device_authorization_endpoint = config.deviceAuthorizationEndpoint;
  const revocation_endpoint = stored.token_endpoint === server.token_endpoint ? stored.revocation_endpoint : undefined;
  return { ...found, server: { ...server, device_authorization_endpoint, revocation_endpoint } };
}

function issuerNotConfigured(config: ProviderConfig, issuerUrl: string | undefined): HopwiseError {
  const issuer = printableIssuer(issuerUrl ?? '');
  const problem =
    `${displayUrl(config.url)} names the authorization server ${issuer ?? displayUntrusted(issuerUrl)}, and nothing says ` +
    "that the client's credentials belong there. They were not sent.";
  return new HopwiseError('CONFIG_INVALID', problem, {
    issuer,
    option: 'authorizationServerUrl',
    advice: `If they do, add this to the OAuth options: authorizationServerUrl: "${issuer ?? '<the issuer>'}"`,
  });
}
