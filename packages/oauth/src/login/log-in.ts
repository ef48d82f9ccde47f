import { findHopwiseError, HopwiseError } from '@hopwise/core';
import { assertConfig, withTimeout } from '@hopwise/core/internal';
import { displayUrl } from '@hopwise/core/internal/http';
import type { LoginHandler } from '../config/options.ts';
import type { LoginAttempt, ProviderConfig } from '../config/provider-config.ts';
import type { Challenge } from '../protocol/challenge.ts';
import { type Discovery, discover } from '../protocol/discovery.ts';
import { OFFLINE_ACCESS, union } from '../protocol/fields.ts';
import { contains, displayUntrusted, printableIssuer } from '../protocol/metadata.ts';
import { configuredClient, isLive, type Registration, register, wasNotRegistered } from '../protocol/registration.ts';
import type { Entry } from '../store/entry.ts';
import type { TokenManager } from '../tokens/token-manager.ts';

/** What a login is asked for, beside what the options say. */
export interface LoginRequest {
  /** The challenge that led to it, if one did. */
  challenge?: Challenge;
  /** Scopes to ask for, beside those that the options or the server call for. */
  scopes?: string[];
  signal?: AbortSignal;
  handler?: LoginHandler;
  /** Saves the login. Default: as a new login, unless it has been given up by then. */
  save?: LoginAttempt['save'];
}

/** Runs the configured grant from discovery to a saved login. A login that fails leaves the stored one as it is. */
export async function logIn(tokens: TokenManager, { handler, ...request }: LoginRequest): Promise<void> {
  const { config } = tokens;
  const { url, loginTimeoutMs: ms, grant } = config;
  const method = grant.handlerMethod;
  const canHandle = !method || handler?.[method];
  assertConfig(canHandle, `This login needs a handler with ${method}(), such as loopbackLogin({ openUrl }).`);
  const onTimeout = (duration: string): Error =>
    new HopwiseError('LOGIN_FAILED', `The login to ${displayUrl(url)} was not finished in ${duration}.`, {
      reason: 'expired',
      advice: 'Try again.',
    });

  await withTimeout({ ms, onTimeout, signals: [request.signal, tokens.closing] }, async (signal) => {
    const save = request.save ?? saveUnlessAborted(tokens, signal);
    let { found, stored } = await prepareLogin(tokens, { ...request, signal });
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

/**
 * The first step of every login: finds where to log in and which scopes to ask for.
 * @throws `CONFIG_INVALID` if a configured credential would go to an issuer that the user never named.
 */
export async function prepareLogin(
  { config, storedLogin }: TokenManager,
  { challenge, scopes = [], signal }: LoginRequest,
): Promise<{ found: Discovery; stored: Entry | undefined }> {
  // Reading first also reports a damaged store before the user is asked to do anything.
  const stored = await storedLogin.peek({ isReplacing: true });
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

/**
 * Finds the client for each try of one `login()`. It registers a new one where it can: a server that has forgotten the
 * last one would say so only in the browser, and no callback would come.
 */
class LoginClients {
  redirectUri: string | undefined;
  readonly #config: ProviderConfig;
  readonly #signal: AbortSignal;
  /** The client that was last registered at this server, for this login or for the stored one. */
  #last: Registration | undefined;
  #fallback: Registration | undefined;

  constructor(config: ProviderConfig, { server }: Discovery, stored: Entry | undefined, signal: AbortSignal) {
    this.#config = config;
    this.#signal = signal;
    this.redirectUri = config.redirectUri;
    const isSameServer = stored?.token_endpoint === server.token_endpoint && stored.issuer === server.issuer;
    if (isSameServer && stored.client_id_issued_at !== undefined) this.#last = registrationIn(stored);
  }

  /** Whether the server has refused to register a client, and the next try can use an earlier one. */
  get hasFallback(): boolean {
    return this.#fallback !== undefined;
  }

  async get(found: Discovery, redirectUri: string | undefined): Promise<Registration> {
    const configured = configuredClient(this.#config, found.server);
    // The secret is stored, so that a program that was not given it can refresh too.
    if (configured) return { ...configured, client_secret: this.#config.clientSecret };
    if (this.#fallback) return this.#fallback;
    try {
      this.#last = await register(this.#config, found, redirectUri, this.#signal);
      return this.#last;
    } catch (error) {
      if (wasNotRegistered(error) && this.#last) this.#fallBackTo(this.#last, redirectUri);
      throw error;
    }
  }

  /** Many servers compare the port of a loopback URI too, so a port that was picked at random has to be had again. */
  #fallBackTo(client: Registration, redirectUri: string | undefined): void {
    const isPortFree = !this.redirectUri || new URL(this.redirectUri).port === '0';
    const comparable = (uri?: string): string | undefined => (isPortFree ? uri?.replace(/:\d+(?=[/?]|$)/, '') : uri);
    if (!isLive(client) || comparable(client.redirect_uri) !== comparable(redirectUri)) return;
    this.#fallback = client;
    this.redirectUri = client.redirect_uri;
  }
}

/** Leaves out the login's tokens, which the next login must not inherit. */
function registrationIn(login: Entry): Registration {
  return Object.fromEntries(
    Object.entries(login).filter(([name]) => /^(client_.+|redirect_uri|token_endpoint_auth_method)$/.test(name)),
  );
}
