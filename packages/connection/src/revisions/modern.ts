import { abortable, followingController, isRecord } from '@hopwise/core/internal';
import * as mcp from '@modelcontextprotocol/sdk/types.js';
import { Attempt, AttemptError } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import { type Caller, currentCaller } from '../call/caller.ts';
import { HEADER_MISMATCH, MODERN_VERSION, type Params, UNSUPPORTED_VERSION, withMeta } from '../protocol.ts';
import { normalizeServerInfo } from '../quirks/results.ts';
import { checkResult } from './check-result.ts';
import { keepListening } from './keep-listening.ts';
import { findHeaderParams, type HeaderParams, requestHeaders } from './request-headers.ts';
import { type Handshake, listToolsFor, type Revision, type RevisionContext } from './revision.ts';

const LOG_LEVEL = 'io.modelcontextprotocol/logLevel';
/** What this revision does in other ways. They still work here, so that a caller need not know the revision. */
const REPLACED_METHODS = ['logging/setLevel', 'resources/subscribe', 'resources/unsubscribe'];

/**
 * Revision 2026-07-28: there is no session, and each request says in its `_meta` who the client is.
 * https://modelcontextprotocol.io/specification/2026-07-28/basic/versioning
 */
export class ModernRevision implements Revision {
  readonly era = 'modern';
  readonly handshakeMethod = 'server/discover';
  readonly probeMethod = 'server/discover';
  readonly #subscriptions: ModernSubscriptions;
  readonly #context: RevisionContext;
  /** For each tool that has been listed with any, the arguments that are repeated as headers. */
  readonly #headerParams = new Map<unknown, HeaderParams>();
  #logLevel: unknown;

  constructor(context: RevisionContext) {
    this.#subscriptions = new ModernSubscriptions(this, context);
    this.#context = context;
  }

  async handshake(attempt: Attempt): Promise<Handshake> {
    const discovered = await this.request(attempt, undefined).catch((error: unknown) => {
      // The specification has a client try again with a version from this list. Replicas can differ during a deploy.
      if (!listsModernVersion(error)) throw error;
      return this.request(new Attempt(attempt.call, attempt.method), undefined);
    });
    const { supportedVersions, capabilities, instructions, _meta } = discovered;
    if (!Array.isArray(supportedVersions) || !supportedVersions.includes(MODERN_VERSION)) {
      throw new mcp.McpError(UNSUPPORTED_VERSION, `The server does not offer revision ${MODERN_VERSION}`);
    }
    return {
      protocolVersion: MODERN_VERSION,
      serverInfo: normalizeServerInfo(_meta?.['io.modelcontextprotocol/serverInfo']),
      capabilities: capabilities as mcp.ServerCapabilities,
      instructions: instructions as string | undefined,
    };
  }

  async request(attempt: Attempt, params: Params | undefined): Promise<mcp.Result> {
    const { method, call } = attempt;
    if (REPLACED_METHODS.includes(method)) return this.#emulate(attempt, params);
    const headers = this.#headers(method, params);
    try {
      const answer = await this.#context.rpc.request(attempt, this.#withEnvelope(params, attempt), headers);
      const result = checkResult(answer, attempt, 'modern');
      if (method === 'tools/list' && call.settings.url) result.tools = this.#learnTools(result.tools as mcp.Tool[]);
      return result;
    } catch (error) {
      const isMismatch = error instanceof mcp.McpError && error.code === HEADER_MISMATCH && method === 'tools/call';
      if (!isMismatch || attempt.errorResponse?.status !== 400) throw error;

      // Only a tool's schema says which headers it needs. If the list shows no others, the error was the tool's own.
      await listToolsFor(call, this);
      const isStale = JSON.stringify(this.#headers(method, params)) !== JSON.stringify(headers);
      if (!isStale) throw error;
      attempt.recordRejection();
      throw new AttemptError(error, 'stale-schema');
    }
  }

  notify(attempt: Attempt, params: Params | undefined): Promise<void> {
    const { rpc } = this.#context;
    return rpc.notify(attempt, this.#withEnvelope(params, attempt), this.#headers(attempt.method, params));
  }

  listen(offered: mcp.ServerCapabilities): Promise<unknown> | undefined {
    return this.#subscriptions.watchLists(offered);
  }

  async #emulate({ method, call }: Attempt, params: Params | undefined): Promise<mcp.Result> {
    if (method === 'resources/subscribe') await this.#subscriptions.watchResource(String(params?.uri), call);
    else if (method === 'resources/unsubscribe') this.#subscriptions.stopWatching(String(params?.uri));
    else if (mcp.LoggingLevelSchema.safeParse(params?.level).success) this.#logLevel = params?.level;
    else throw new mcp.McpError(mcp.ErrorCode.InvalidParams, 'The log level is unknown');
    return {};
  }

  #withEnvelope(params: Params | undefined, { call }: Attempt): Params {
    return withMeta(params, {
      // A level in one call's own `_meta` wins.
      [LOG_LEVEL]: (params?._meta as Params | undefined)?.[LOG_LEVEL] ?? this.#logLevel,
      'io.modelcontextprotocol/protocolVersion': MODERN_VERSION,
      'io.modelcontextprotocol/clientInfo': call.settings.clientInfo,
      'io.modelcontextprotocol/clientCapabilities': this.#capabilities(call),
    });
  }

  /** The connection itself can follow a task, and can hand a question to its caller as `INPUT_REQUIRED`. */
  #capabilities({ task }: Call): mcp.ClientCapabilities {
    const { capabilities, hasCapabilitiesOption } = this.#context.settings;
    const declared = hasCapabilitiesOption ? capabilities : { elicitation: {} };
    if (task === false) return declared;
    return { ...declared, extensions: { 'io.modelcontextprotocol/tasks': {}, ...capabilities.extensions } };
  }

  #headers(method: string, params: Params | undefined): Record<string, string> {
    return requestHeaders(method, params, method === 'tools/call' ? this.#headerParams.get(params?.name) : undefined);
  }

  /** Notes each tool's header arguments. As the specification requires, a tool with illegal ones is left out. */
  #learnTools(tools: mcp.Tool[]): mcp.Tool[] {
    return tools.filter(({ name, inputSchema }) => {
      const headerParams = findHeaderParams(inputSchema);
      if (headerParams?.size) this.#headerParams.set(name, headerParams);
      else this.#headerParams.delete(name);
      const reason = 'Its input schema has an illegal "x-mcp-header".';
      if (!headerParams) this.#context.settings.emit({ type: 'tool-left-out', tool: name, reason });
      return headerParams !== undefined;
    });
  }
}

function listsModernVersion(error: unknown): boolean {
  if (!(error instanceof mcp.McpError) || error.code !== UNSUPPORTED_VERSION || !isRecord(error.data)) return false;
  return Array.isArray(error.data.supported) && error.data.supported.includes(MODERN_VERSION);
}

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
class ModernSubscriptions {
  readonly #revision: Revision;
  readonly #context: RevisionContext;
  readonly #resources = new Map<string, ResourceWatch>();

  constructor(revision: Revision, context: RevisionContext) {
    this.#revision = revision;
    this.#context = context;
  }

  watchLists({ tools, prompts, resources }: mcp.ServerCapabilities): Promise<unknown> | undefined {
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
      throw new mcp.McpError(mcp.ErrorCode.MethodNotFound, 'The server does not offer subscriptions to resources');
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
