import { HopwiseError, type Next } from '@hopwise/core';
import { invalidConfig, singleFlight, withTimeout } from '@hopwise/core/internal';

/** A token as Azure's credentials return it. Times are in milliseconds since the epoch. */
export interface AccessToken {
  token: string;
  expiresOnTimestamp: number;
  refreshAfterTimestamp?: number;
}

/** The part of Azure's `TokenCredential` that we use, so that any credential of `@azure/identity` fits. */
export interface TokenCredential {
  getToken(scopes: string | string[], options?: { abortSignal?: AbortSignal }): Promise<AccessToken | null>;
}

const SCOPE = 'https://ai.azure.com/.default';
const EXPIRY_MARGIN_MS = 120_000;
const FETCH_TIMEOUT_MS = 60_000;

/** The agent's Entra token, which all callers share. */
export class EntraToken {
  readonly #credential: TokenCredential;
  readonly #sharedFetch = singleFlight(() => this.#fetch());
  #cached: AccessToken | undefined;
  #rejections = 0;

  constructor(credential: TokenCredential) {
    if (typeof credential?.getToken !== 'function') {
      throw invalidConfig('"credential" must be a TokenCredential, such as DefaultAzureCredential.');
    }
    this.#credential = credential;
  }

  /** @throws `AUTH_UNAVAILABLE` when the credential returns no token and the last one has expired. */
  async get(): Promise<string> {
    const cached = this.#cached;
    if (cached && Date.now() < refreshTime(cached)) return cached.token;

    try {
      return (await this.#sharedFetch()).token;
    } catch (error) {
      // An outage of Entra need not stop calls while the last token is still good.
      if (this.#cached && Date.now() < this.#cached.expiresOnTimestamp) return this.#cached.token;
      throw error;
    }
  }

  /** Middleware that forgets the token when `origin` rejects it, once for all the requests that carried it. */
  forgetWhenRejectedBy(origin: string): (next: Next) => Next {
    return (next) => async (url, init) => {
      const rejectionsBefore = this.#rejections;
      const response = await next(url, init);
      if (response.status === 401 && this.#rejections === rejectionsBefore && new URL(url).origin === origin) {
        this.#rejections++;
        this.#cached = undefined;
      }
      return response;
    };
  }

  async #fetch(): Promise<AccessToken> {
    // Its own deadline: one caller's abort must not fail the others, nor a stuck credential hold them for good.
    const limit = { ms: FETCH_TIMEOUT_MS, onTimeout: () => new DOMException('It took too long.', 'TimeoutError') };
    try {
      const fetched = await withTimeout(limit, (abortSignal) => this.#credential.getToken([SCOPE], { abortSignal }));
      if (fetched?.token) return (this.#cached = fetched);
    } catch (error) {
      // Azure's errors can hold the request that failed, secret and all, so only the name and message go on.
      throw unavailable(error instanceof Error ? new Error(`${error.name}: ${error.message}`) : undefined);
    }
    throw unavailable();
  }
}

function refreshTime({ expiresOnTimestamp, refreshAfterTimestamp }: AccessToken): number {
  return Math.min(expiresOnTimestamp - EXPIRY_MARGIN_MS, refreshAfterTimestamp || Infinity);
}

function unavailable(cause?: Error): HopwiseError {
  const advice = "Sign in to Azure, or check the agent's identity.";
  return new HopwiseError('AUTH_UNAVAILABLE', `The Azure credential gave no token for ${SCOPE}.`, { advice, cause });
}
