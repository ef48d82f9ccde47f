import type { ProviderConfig } from '../config/provider-config.ts';
import type { Discovery } from '../protocol/discovery.ts';
import { configuredClient, isLive, type Registration, register, wasNotRegistered } from '../protocol/registration.ts';
import type { Entry } from '../store/entry.ts';

/**
 * Finds the client for each try of one `login()`. It registers a new one where it can: a server that has forgotten the
 * last one would say so only in the browser, and no callback would come.
 */
export class LoginClients {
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
