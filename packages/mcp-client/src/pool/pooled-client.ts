import { AsyncResource } from 'node:async_hooks';
import type { CloseOptions, ConnectionEvent } from '@hopwise/connection';
import { watchListsOnly } from '@hopwise/connection/internal';
import { callObserver } from '@hopwise/core/internal';
import type { OAuthEvent } from '@hopwise/oauth';
import { McpClient } from '../mcp-client.ts';
import type { McpClientOptions } from '../options.ts';
import { oauthSettings } from '../wire-oauth.ts';
import type { Clients } from './clients.ts';
import { LiveEntry } from './live-entry.ts';
import type { PoolServer } from './servers.ts';
import type { Subscription } from './subscriptions.ts';
import { ToolList } from './tool-list.ts';

type ClientEvent = ConnectionEvent | OAuthEvent;

const INVALIDATING_EVENTS = ['session-lost', 'stream-reopened', 'login', 'logout', 'login-changed'];

/** One user's client for one server, with its cached tool list. */
export class PooledClient {
  /** As the latest lookup found it. */
  server: PoolServer;
  readonly client: McpClient;
  readonly list: ToolList = new ToolList(this);
  readonly clients: Clients;
  /** How many pieces of work need the client. It is closed only at zero. */
  holds = 0;
  subscriptions: Set<Subscription> = new Set();
  /** Absent for a fixed server, which cannot change. */
  readonly #entry: LiveEntry | undefined;
  /** Another user's call can evict this client. A header function must not take the last request for that user's. */
  readonly #ownContext = new AsyncResource('hopwise.pool');

  /** @throws `CONFIG_INVALID` for a bad option. */
  constructor(server: PoolServer, clients: Clients) {
    const canChange = server.isUserServer || typeof clients.settings.servers === 'function';
    this.server = server;
    this.clients = clients;
    this.#entry = canChange ? new LiveEntry(() => this.server.options) : undefined;
    this.client = new McpClient(withListener((this.#entry ?? server).options, (event) => this.onEvent(event)));
  }

  /** Tells whether it can serve the server as that now is. After an edit, its session and list are the old entry's. */
  accept(server: PoolServer): boolean {
    if (!this.#entry) return true;
    if (!this.#entry.matches(server.options)) return false;
    if (server.order > this.server.order) this.server = server;
    return true;
  }

  runAs<T>({ options }: PoolServer, work: (pooled: this) => T): T {
    return this.#entry ? this.#entry.run(options, () => work(this)) : work(this);
  }

  onEvent(event: ClientEvent): void {
    if (invalidatesList(event)) this.list.expire();
    if (event.type === 'login') this.list.reset();
    if (event.type === 'save-failed') this.clients.holdForSave(this);
    const { onEvent } = this.clients.settings;
    if (onEvent) callObserver(onEvent, { ...event, userId: this.server.userId, server: this.server.name });
  }

  /** Ends the session, and never rejects. A refreshed login that is not saved yet is kept. */
  disconnect(options?: CloseOptions): Promise<void> {
    this.list.reset();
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
  const settings = oauthSettings(options.oauth);
  return {
    ...options,
    onEvent: beside(onEvent),
    onNotification: onNotification ?? watchListsOnly,
    oauth: settings ? { ...settings, onEvent: beside(settings.onEvent) } : oauth,
  };
}
