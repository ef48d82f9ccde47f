import { AsyncResource } from 'node:async_hooks';
import type { CloseOptions, ConnectionEvent, ExecutableTool } from '@hopwise/connection';
import { HopwiseError } from '@hopwise/core';
import { amendError, callObserver } from '@hopwise/core/internal';
import type { OAuthEvent } from '@hopwise/oauth';
import { McpClient } from '../mcp-client.ts';
import type { McpClientOptions } from '../options.ts';
import { toolPrefix } from './names.ts';
import { oauthSettings, type Server } from './servers.ts';

type ClientEvent = ConnectionEvent | OAuthEvent;

/** Many servers never say that their list has changed. */
const LIST_LIFETIME_MS = 60_000;
const INVALIDATING_EVENTS = ['session-lost', 'stream-reopened', 'login', 'logout', 'login-changed'];

/** One user's client for one server, with its cached tool list. */
export class PooledClient {
  readonly server: Server;
  readonly client: McpClient;
  /** Another user's call can evict this client. A header function must not take the last request for that user's. */
  readonly #ownContext = new AsyncResource('hopwise.pool');
  /** Concurrent callers share a listing that is still under way. */
  #list: { tools: Promise<ExecutableTool[]>; expiresAt: number } | undefined;

  /** @throws `CONFIG_INVALID` for a bad option. */
  constructor(server: Server, onEvent: (event: ClientEvent) => void) {
    this.server = server;
    this.client = new McpClient(
      withListener(server.options, (event) => {
        if (invalidatesList(event)) this.forgetTools();
        onEvent(event);
      }),
    );
  }

  /** Gives the cached list, or lists within `timeoutMs`. A failure is not cached. */
  tools(timeoutMs: number): Promise<ExecutableTool[]> {
    if (this.#list && performance.now() < this.#list.expiresAt) return this.#list.tools;

    // The second limit keeps a server from extending the first with progress reports.
    const options = { prefix: toolPrefix(this.server.name), timeoutMs, maxTotalTimeoutMs: timeoutMs };
    const tools = this.client.tools(options).catch((error: unknown) => {
      if (this.#list?.tools === tools) this.forgetTools();
      throw withPoolAdvice(error);
    });
    this.#list = { tools, expiresAt: performance.now() + LIST_LIFETIME_MS };
    return tools;
  }

  forgetTools(): void {
    this.#list = undefined;
  }

  /** Ends the session, and never rejects. A refreshed login that is not saved yet is kept. */
  disconnect(options?: CloseOptions): Promise<void> {
    return this.#ownContext.runInAsyncScope(() => this.client.disconnect(options));
  }

  /** @throws `STORE_UNAVAILABLE` if a refreshed login still cannot be saved. */
  async close(options?: CloseOptions): Promise<void> {
    await this.disconnect(options);
    await this.client.close();
  }
}

function invalidatesList(event: ClientEvent): boolean {
  return event.type === 'list-changed' ? event.list === 'tools' : INVALIDATING_EVENTS.includes(event.type);
}

/** Adds `listener` beside the server's own `onEvent` options. */
function withListener(options: McpClientOptions, listener: (event: ClientEvent) => void): McpClientOptions {
  const { oauth, onEvent, onNotification } = options;
  const beside =
    <Event extends ClientEvent>(own?: (event: Event) => unknown) =>
    (event: Event): void => {
      listener(event);
      callObserver(own, event);
    };
  const settings = oauthSettings(options);
  return {
    ...options,
    onEvent: beside(onEvent),
    // Under revision 2026-07-28, only a client with a handler subscribes to list changes.
    onNotification: onNotification ?? ((): void => {}),
    oauth: settings ? { ...settings, onEvent: beside(settings.onEvent) } : oauth,
  };
}

function withPoolAdvice(error: unknown): unknown {
  if (!(error instanceof HopwiseError) || error.code !== 'TIMEOUT') return error;
  return amendError(error, { advice: 'Check the server, or raise "listTimeoutMs".', option: 'listTimeoutMs' });
}
