import { abortable, followingController, isRecord } from '@hopwise/core/internal';
import { ErrorCode, McpError, type ServerCapabilities } from '@modelcontextprotocol/sdk/types.js';
import { Attempt } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import { type Caller, currentCaller } from '../call/call.ts';
import type { Params } from '../protocol.ts';
import { keepListening } from './keep-listening.ts';
import type { Revision, RevisionContext } from './revision.ts';

interface ResourceWatch {
  controller: AbortController;
  /** Resolves once the server has acknowledged the subscription. */
  opened: Promise<void>;
  subscribers: number;
}

/**
 * The `subscriptions/listen` streams of revision 2026-07-28: one for changes to lists, and one for each resource. A
 * stream's filter cannot change, and each resource is watched as its own subscriber, so they do not share one.
 * https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/subscriptions
 */
export class ModernSubscriptions {
  readonly #revision: Revision;
  readonly #context: RevisionContext;
  readonly #resources = new Map<string, ResourceWatch>();

  constructor(revision: Revision, context: RevisionContext) {
    this.#revision = revision;
    this.#context = context;
  }

  watchLists({ tools, prompts, resources }: ServerCapabilities): Promise<unknown> | undefined {
    const { settings, signal } = this.#context;
    const filter = {
      ...(tools?.listChanged && { toolsListChanged: true }),
      ...(prompts?.listChanged && { promptsListChanged: true }),
      ...(resources?.listChanged && { resourcesListChanged: true }),
    };
    if (!settings.listen || !settings.onNotification || Object.keys(filter).length === 0) return undefined;
    return this.#listen(filter, signal).catch(() => {});
  }

  /** Resolves once the server has acknowledged it. @throws `McpError` if the server has no subscriptions. */
  async watchResource(uri: string, call: Call): Promise<void> {
    const watch = this.#resources.get(uri) ?? this.#startWatching(uri, call);
    watch.subscribers++;
    try {
      await abortable(watch.opened, call.signal);
    } catch (error) {
      if (--watch.subscribers === 0 && this.#resources.get(uri) === watch) this.stopWatching(uri);
      throw error;
    }
  }

  stopWatching(uri: string): void {
    this.#resources.get(uri)?.controller.abort();
    this.#resources.delete(uri);
  }

  #startWatching(uri: string, { headers }: Call): ResourceWatch {
    const controller = followingController(this.#context.signal);
    const filter = { resourceSubscriptions: [uri] };
    const opened = this.#listen(filter, controller.signal, currentCaller(headers)).then((acknowledged) => {
      if (isRecord(acknowledged?.notifications) && acknowledged.notifications.resourceSubscriptions) return;
      throw new McpError(ErrorCode.MethodNotFound, 'The server does not offer subscriptions to resources');
    });
    const watch = { controller, opened, subscribers: 0 };
    this.#resources.set(uri, watch);
    return watch;
  }

  #listen(notifications: Params, signal: AbortSignal, caller?: Caller): Promise<Params | undefined> {
    const { settings, explainFailure } = this.#context;
    const open = async (call: Call): Promise<void> => {
      const attempt = new Attempt(call, 'subscriptions/listen');
      try {
        await this.#revision.request(attempt, { notifications });
      } catch (error) {
        throw await explainFailure(attempt, error);
      }
    };
    return keepListening({ settings, signal, caller, open });
  }
}
