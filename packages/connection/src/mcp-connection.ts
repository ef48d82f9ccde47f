import { HopwiseError } from '@hopwise/core';
import { checkHeaders } from '@hopwise/core/internal';
import {
  type CallToolResult,
  type CompleteRequestParams,
  type CompleteResult,
  type GetPromptResult,
  type ListPromptsResult,
  type ListResourcesResult,
  type ListResourceTemplatesResult,
  type ListToolsResult,
  McpError,
  type ReadResourceResult,
  type Result,
} from '@modelcontextprotocol/sdk/types.js';
import { Call } from './call/call.ts';
import { MAX_TIMER_MS } from './call/deadline.ts';
import { allPages, type ListMethod } from './lists.ts';
import type {
  CallOptions,
  CallToolOptions,
  CloseOptions,
  McpConnectionOptions,
  OutputSchema,
  Params,
  ServerInfo,
  ToolResult,
} from './options.ts';
import { isIdempotentMethod } from './protocol.ts';
import { withInputRounds } from './requests/input-rounds.ts';
import { withReplays } from './requests/replay.ts';
import { withMeta } from './rpc/rpc.ts';
import { Sessions } from './session/sessions.ts';
import { checkCallOptions, checkRequest, type Settings, toSettings, toTimeLimits } from './settings.ts';
import { type ExecutableTool, type ToolsOptions, toExecutableTools } from './tools/executable-tools.ts';
import { outputChecker } from './tools/output-schema.ts';

/** Lets the pages of a list share one deadline, though each goes through the public `request`. */
const PARENT_CALL = Symbol('parentCall');
type PageOptions = CallOptions & { [PARENT_CALL]?: Call };

/**
 * A connection to one MCP server, which many users can share. It connects on first use, replaces a lost session, and
 * sends a request again only when that cannot run a tool twice.
 *
 * A call rejects with the SDK's `McpError` when the server answers with a JSON-RPC error, with the signal's reason when
 * it is aborted, and with whatever a header function or middleware throws. Every other failure is a `HopwiseError`:
 * `UNREACHABLE`, `HTTP_ERROR`, `REDIRECT_REFUSED`, `PROTOCOL_ERROR`, `TIMEOUT`, `OUTCOME_UNKNOWN`, `LIMIT_EXCEEDED` or
 * `CLOSED`.
 *
 * @example
 * await using connection = new McpConnection({ url, headers: async () => ({ 'x-api-key': await currentKey() }) });
 * const result = await connection.callTool('search', { query: 'hops' });
 */
export class McpConnection implements AsyncDisposable {
  readonly #settings: Settings;
  readonly #sessions: Sessions;
  readonly #calls = new Set<Call>();
  #draining: Promise<void> | undefined;
  #onDrained: (() => void) | undefined;
  #closing: Promise<void> | undefined;

  /** Sends nothing. @throws `CONFIG_INVALID` for a bad option, `HEADER_INVALID` for an illegal fixed header. */
  constructor(options: McpConnectionOptions) {
    this.#settings = toSettings(options);
    this.#sessions = new Sessions(options, this.#settings);
  }

  /** Makes the handshake, unless there is a session already, and tells what it found. Other methods do not need it. */
  connect(options?: CallOptions): Promise<ServerInfo> {
    return this.#asCall('connect', options, (call) => withReplays(this.#sessions, call, ({ info }) => info));
  }

  /** Sends any request. The methods for tools, resources and prompts all go through this one. */
  request(method: string, params?: Params, options?: CallOptions): Promise<Result> {
    return this.#asCall(method, options, (call) => {
      checkRequest(method, params);
      if (method === 'resources/subscribe') this.#sessions.expectServerMessages();
      if (method === 'resources/unsubscribe') this.#sessions.subscriptions.forget(String(params?.uri));
      return withInputRounds(call, params, (roundParams) =>
        withReplays(this.#sessions, call, async (session, attempt) => {
          const result = await session.request(
            attempt,
            options?.meta ? withMeta(roundParams, options.meta) : roundParams,
          );
          this.#sessions.subscriptions.remember(call, params);
          return result;
        }),
      );
    });
  }

  /** Sends a notification, and resolves once the server has taken it. */
  notify(method: string, params?: Params, options?: CallOptions): Promise<void> {
    return this.#asCall(method, options, (call) =>
      withReplays(this.#sessions, call, (session, attempt) =>
        session.notify(attempt, options?.meta ? withMeta(params, options.meta) : params),
      ),
    );
  }

  /**
   * Runs a tool, at most once. A tool that fails gives a result with `isError`, as the server sent it.
   *
   * @throws `OUTPUT_INVALID` if the result does not match `outputSchema`.
   * @example
   * const result = await connection.callTool('weather', { city }, { outputSchema: z.object({ celsius: z.number() }) });
   * if (!result.isError) console.log(result.structuredContent.celsius);
   */
  async callTool<Schema extends OutputSchema | undefined = undefined>(
    name: string,
    args?: Params,
    options?: CallToolOptions<Schema>,
  ): Promise<ToolResult<Schema>> {
    const check = options?.outputSchema && (await outputChecker(options.outputSchema, name));
    const result = (await this.request('tools/call', { name, arguments: args ?? {} }, options)) as CallToolResult;
    return (check ? await check(result) : result) as ToolResult<Schema>;
  }

  /** Reads a resource. */
  readResource(uri: string, options?: CallOptions): Promise<ReadResourceResult> {
    return this.request('resources/read', { uri }, options) as Promise<ReadResourceResult>;
  }

  /** Gets a prompt, filled in with `args`. */
  getPrompt(name: string, args?: Record<string, string>, options?: CallOptions): Promise<GetPromptResult> {
    return this.request('prompts/get', { name, arguments: args ?? {} }, options) as Promise<GetPromptResult>;
  }

  /** Asks for the values that could complete an argument of a prompt or a resource template. */
  complete(params: CompleteRequestParams, options?: CallOptions): Promise<CompleteResult> {
    return this.request('completion/complete', params, options) as Promise<CompleteResult>;
  }

  /** Lists the tools, from all pages. */
  listTools(options?: CallOptions): Promise<ListToolsResult> {
    return this.#list('tools/list', options);
  }

  /** Lists the resources, from all pages. */
  listResources(options?: CallOptions): Promise<ListResourcesResult> {
    return this.#list('resources/list', options);
  }

  /** Lists the resource templates, from all pages. */
  listResourceTemplates(options?: CallOptions): Promise<ListResourceTemplatesResult> {
    return this.#list('resources/templates/list', options);
  }

  /** Lists the prompts, from all pages. */
  listPrompts(options?: CallOptions): Promise<ListPromptsResult> {
    return this.#list('prompts/list', options);
  }

  /** Lists the tools in the shape that agent frameworks take, under unique names that model APIs accept. */
  async tools({ prefix, ...options }: ToolsOptions = {}): Promise<ExecutableTool[]> {
    const { tools } = await this.listTools(options);
    return toExecutableTools(tools, prefix, (name, args, callOptions?: CallToolOptions<OutputSchema | undefined>) =>
      this.callTool(name, args, callOptions),
    );
  }

  /**
   * Rejects later calls with `CLOSED`, and after `drainMs` those still in flight. Then it ends the session on the server,
   * for which it waits at most two seconds, or five for a transport. It never rejects.
   */
  close(options?: CloseOptions): Promise<void> {
    const drainMs = Math.min(options?.drainMs ?? 0, MAX_TIMER_MS);
    if (!(drainMs > 0) || this.#calls.size === 0 || this.#closing) return this.#closeNow();
    this.#draining ??= new Promise((resolve) => {
      const timer = setTimeout(() => this.#onDrained?.(), drainMs);
      this.#onDrained = () => {
        clearTimeout(timer);
        resolve(this.#closeNow());
      };
    });
    return this.#draining;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Ends the session on the server, as before a change of login. The next call makes a new one. It never rejects. */
  protected endSession(): Promise<void> {
    return this.#sessions.close();
  }

  #closeNow(): Promise<void> {
    if (this.#closing) return this.#closing;
    this.#sessions.subscriptions.close();
    this.#closing = this.#sessions.close();
    for (const call of this.#calls) {
      call.abort(new HopwiseError('CLOSED', `The connection was closed during ${call.method}. It may have run.`));
    }
    return this.#closing;
  }

  async #asCall<T>(method: string, options: PageOptions = {}, work: (call: Call) => Promise<T>): Promise<T> {
    const settings = this.#settings;
    const { signal, headers, onProgress, onElicit, [PARENT_CALL]: parent } = options;
    if (this.#closing || (this.#draining && !parent)) {
      throw new HopwiseError('CLOSED', 'The connection is closed.', { advice: 'Make a new one.' });
    }
    checkCallOptions(options, settings);
    signal?.throwIfAborted();
    if (onElicit) {
      settings.capabilities.elicitation ??= {};
      this.#sessions.expectServerMessages();
    }
    const { timeoutMs, maxTotalTimeoutMs } = toTimeLimits(options, settings);
    const call = new Call(method, settings, {
      timeoutMs,
      maxTotalTimeoutMs,
      parent,
      signal,
      headers: headers && checkHeaders(headers),
      idempotent: options.idempotent ?? isIdempotentMethod(method),
      isInteractive: true,
      onProgress,
      onElicit,
    });
    this.#calls.add(call);
    try {
      return await work(call);
    } catch (error) {
      // Closes whatever is still open for it. After an answer, nothing is.
      if (!(error instanceof McpError)) call.abort(error);
      throw error;
    } finally {
      this.#calls.delete(call);
      call.end();
      if (this.#calls.size === 0) this.#onDrained?.();
    }
  }

  #list<T extends Result>(method: ListMethod, options?: CallOptions): Promise<T> {
    return this.#asCall(method, options, (call) => {
      const pageOptions: PageOptions = { ...options, [PARENT_CALL]: call };
      return allPages(method, this.#settings, (params) => this.request(method, params, pageOptions)) as Promise<T>;
    });
  }
}
