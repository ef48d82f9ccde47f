// A subscription keeps its client open, moves to the client that an edit makes, and ends with the user's access.
import { AsyncResource } from 'node:async_hooks';
import type { CallOptions, UpdateHandler } from '@hopwise/connection';
import type { PooledClient } from './pooled-client.ts';

type Unsubscribe = () => Promise<void>;

interface SubscribeRequest {
  uri: string | URL;
  onUpdate: UpdateHandler;
  options: CallOptions | undefined;
  /** Asks the application for the server, which closes its client if the user has lost it. */
  lookUp: () => Promise<void>;
}

export interface Subscription extends Omit<SubscribeRequest, 'lookUp'> {
  opened: Promise<Unsubscribe>;
}

export async function subscribe(pooled: PooledClient, request: SubscribeRequest): Promise<Unsubscribe> {
  const { uri, onUpdate, options, lookUp } = request;
  const { subscriptions, clients, server } = pooled;
  const deliver: UpdateHandler = async (update) => {
    // A lookup may fail because the user has been deleted, so the update is dropped then too.
    await lookUp();
    return subscriptions.has(subscription) && onUpdate(update);
  };
  // What is no function goes as it is, for the client to reject.
  const handler = typeof onUpdate === 'function' ? AsyncResource.bind(deliver) : onUpdate;
  const subscription = { uri, onUpdate: handler, options, opened: pooled.client.subscribe(uri, handler, options) };
  subscriptions.add(subscription);

  await subscription.opened.catch((error: unknown) => {
    subscriptions.delete(subscription);
    throw error;
  });
  return async () => {
    subscriptions.delete(subscription);
    await subscription.opened.then((stop) => stop()).catch(() => {});
    clients.touch(server);
  };
}

export function moveSubscriptions(from: PooledClient, to: PooledClient): void {
  [to.subscriptions, from.subscriptions] = [from.subscriptions, to.subscriptions];
  for (const subscription of to.subscriptions) {
    // The call's own headers may hold a credential for the old URL.
    if (from.server.options.url !== to.server.options.url) subscription.options = undefined;
    const { uri, onUpdate, options } = subscription;
    subscription.opened = to.client.subscribe(uri, onUpdate, { ...options, signal: undefined });
    subscription.opened.catch(() => to.onEvent({ type: 'restore-failed', method: 'resources/subscribe' }));
  }
}
