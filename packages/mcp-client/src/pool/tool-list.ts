import type { ExecutableTool } from '@hopwise/connection';
import { findHopwiseError, HopwiseError, isHopwiseError } from '@hopwise/core';
import { amendError, stringifyExactJson, waitAtMost, withTimeout } from '@hopwise/core/internal';
import { hashCodeUnits, toolPrefix } from './names.ts';
import type { PooledClient } from './pooled-client.ts';

/** Many servers never say that their list has changed. */
const LIST_LIFETIME_MS = 60_000;
const PROBLEM_LIFETIME_MS = 5000;
const RETRY_WAIT_MS = 300;
/** Enough for a handshake with a distant server, so that a user who returns after an outage is not told of it. */
const LATE_RETRY_WAIT_MS = 2000;

export type ListedTool = Omit<ExecutableTool, 'execute'>;

/** What a server has listed. It holds nothing of a client's, so users whose lists are equal share one. */
export interface Listing {
  tools: ListedTool[];
  instructions: string | undefined;
}

/** Caches one client's list, or the reason why it has none. */
export class ToolList {
  readonly #pooled: PooledClient;
  /** Concurrent callers share a listing that is still under way. */
  #latest: Promise<Listing> | undefined;
  #expiresAt = 0;
  #problem: { error: unknown; retryAt: number; retry?: AbortController } | undefined;

  constructor(pooled: PooledClient) {
    this.#pooled = pooled;
  }

  /** Returns the cached list, or reads it within `timeoutMs`. A known problem is thrown without that wait. */
  async get(): Promise<Listing> {
    if (needsLogin(this.#problem?.error) && (await this.#isLoggedIn())) this.reset();
    const problem = this.#problem;
    if (problem && !problem.retry && performance.now() >= problem.retryAt) {
      problem.retry = new AbortController();
      const isLate = performance.now() - problem.retryAt > LIST_LIFETIME_MS;
      await waitAtMost(this.#read(problem.retry.signal), isLate ? LATE_RETRY_WAIT_MS : RETRY_WAIT_MS);
    }
    if (this.#problem) throw this.#problem.error;
    return this.#latest && performance.now() < this.#expiresAt ? this.#latest : this.#read();
  }

  expire(): void {
    this.#expiresAt = 0;
  }

  /** Forgets a problem, and stops its retry, which nobody waits for. */
  reset(): void {
    if (!this.#problem) return;
    this.#problem.retry?.abort();
    this.#problem = this.#latest = undefined;
  }

  #read(signal?: AbortSignal): Promise<Listing> {
    const reading = this.#list(signal).catch(throwWithPoolAdvice);
    this.#latest = reading;
    this.#expiresAt = performance.now() + LIST_LIFETIME_MS;
    void reading.then(
      () => this.#latest === reading && (this.#problem = undefined),
      (error: unknown) => this.#latest === reading && this.#fail(error),
    );
    return reading;
  }

  async #list(signal: AbortSignal | undefined): Promise<Listing> {
    const { server, client, clients } = this.#pooled;
    const timeoutMs = clients.settings.listTimeoutMs;
    const endsAt = performance.now() + timeoutMs;
    // The second limit keeps a server from extending the first with progress reports.
    const options = { signal, timeoutMs, maxTotalTimeoutMs: timeoutMs };
    const entries = await client.tools({ ...options, prefix: toolPrefix(server.name) });
    const { instructions } = await client.connect({ signal, timeoutMs: Math.max(endsAt - performance.now(), 1) });
    const key = hashCodeUnits(stringifyExactJson([server.name, instructions, entries.map(({ tool }) => tool)]));
    const tools = entries.map((entry) => {
      // `execute` holds one user's client, and the listing is shared.
      const { execute: _, ...listed } = entry;
      return listed;
    });
    return clients.listings.get(key) ?? clients.listings.add(key, { tools, instructions });
  }

  #fail(error: unknown): void {
    const { oauth, headers, middleware } = this.#pooled.server.options;
    // A new login on another replica, or a new key in a closure, would go unnoticed.
    const mayEndUnseen = (oauth || middleware || typeof headers === 'function') && isAboutCredential(error);
    const retryAt = performance.now() + (needsLogin(error) ? LIST_LIFETIME_MS : PROBLEM_LIFETIME_MS);
    this.#problem = mayEndUnseen ? undefined : { error, retryAt };
    this.#latest = undefined;
  }

  /** Asks the store, where a login on any replica shows at once. If that fails, the next listing reports why. */
  async #isLoggedIn(): Promise<boolean> {
    const { client, clients } = this.#pooled;
    const status = client.status().catch(() => ({ loggedIn: true }));
    return withTimeout({ ms: clients.settings.listTimeoutMs }, async () => (await status).loggedIn).catch(() => false);
  }
}

/** Copies a part of a listing, several times as fast as `structuredClone`. */
export function copyOf<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (value instanceof Map) return new Map(value) as T;
  const copy = { ...value };
  for (const key in copy) copy[key] = copyOf(copy[key]);
  return copy;
}

function needsLogin(error: unknown): boolean {
  return isHopwiseError(error, 'LOGIN_REQUIRED');
}

function isAboutCredential(error: unknown): boolean {
  const { code, status } = findHopwiseError(error) ?? {};
  return code === 'TOKEN_REJECTED' || status === 401 || status === 403;
}

function throwWithPoolAdvice(error: unknown): never {
  if (!(error instanceof HopwiseError) || error.code !== 'TIMEOUT') throw error;
  throw amendError(error, { advice: 'Check the server, or raise "listTimeoutMs".', option: 'listTimeoutMs' });
}
