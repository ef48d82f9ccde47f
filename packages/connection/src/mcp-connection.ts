import { AsyncResource } from 'node:async_hooks';
import { abortable, withOutcome } from '@hopwise/core/internal';
import type * as mcp from '@modelcontextprotocol/sdk/types.js';
import { ActiveCalls, IDENTITY, PARENT_CALL, type PartOptions } from './call/active-calls.ts';
import { currentCaller, runAs } from './call/caller.ts';
import type {
  Answers,
  CallOptions,
  CallToolOptions,
  CallToolParameters,
  OutputSchema,
  RequestOptions,
  ResumeHandle,
  ResumeOptions,
  ToolResult,
  ToolTypes,
} from './call-options.ts';
import { allPages } from './lists.ts';
import type { CloseOptions, McpConnectionOptions, ServerInfo, UpdateHandler } from './options.ts';
import { type ListMethod, type Params, withMeta } from './protocol.ts';
import { withReplays } from './requests/replay.ts';
import { checkAnswers, type PausedRequest, type RunningTask, readHandle } from './requests/resuming.ts';
import { RESUMPTION, type ResumedOptions, runRequest } from './requests/run-request.ts';
import { TaskPoller } from './requests/tasks.ts';
import { Identities } from './session/identities.ts';
import { createRemote, type Remote } from './session/remote.ts';
import { checkSubscription } from './session/subscriptions.ts';
import { type Settings, toSettings } from './settings.ts';
import { hasSkills, readSkill, type Skill, type SkillSummary, toSkillSummary } from './skills.ts';
import { type ExecutableTool, type ToolsOptions, toExecutableTools } from './tools/executable-tools.ts';
import { withOutputCheck } from './tools/output-schema.ts';
import { checkToolAllowed } from './tools/tool-lists.ts';

/**
 * A connection to one MCP server, which many users can share: each gets a session of their own. It connects on first
 * use, replaces a lost session, and sends a request again only when that cannot run a tool twice.
 *
 * A call rejects with the SDK's `McpError` when the server answers with a JSON-RPC error, with the signal's reason when
 * it is aborted, and with whatever a header function or middleware throws before it is sent. Every other failure is a
 * `HopwiseError`: `UNREACHABLE`, `HTTP_ERROR`, `REDIRECT_REFUSED`, `PROTOCOL_ERROR`, `TIMEOUT`, `OUTCOME_UNKNOWN`,
 * `INPUT_REQUIRED`, `LIMIT_EXCEEDED` or `CLOSED`. Its `mayHaveRun` tells whether the call is safe to repeat.
 *
 * @example
 * await using connection = new McpConnection({ url, headers: async () => ({ 'x-api-key': await currentKey() }) });
 * const result = await connection.callTool('search', { query: 'hops' });
 */
export class McpConnection<Tools extends ToolTypes<Tools> = ToolTypes> implements AsyncDisposable {
  readonly #settings: Settings;
  readonly #remote: Remote;
  readonly #calls: ActiveCalls;

  /** Sends nothing. @throws `CONFIG_INVALID` for a bad option, `HEADER_INVALID` for an illegal fixed header. */
  constructor(options: McpConnectionOptions) {
    this.#settings = toSettings(options);
    this.#remote = createRemote(options, this.#settings);
    this.#calls = new ActiveCalls(this.#settings, new Identities(options, this.#settings, this.#remote));
  }

  /** Makes the handshake, unless there is a session already, and tells what it found. Other methods do not need it. */
  connect(options?: CallOptions): Promise<ServerInfo> {
    return this.#calls.run('connect', options, (call, sessions) => withReplays(sessions, call, ({ info }) => info));
  }

  /**
   * Sends any request, answers its questions, and follows the task that it may start. The methods for tools, resources
   * and prompts all go through this one.
   */
  request(method: string, params?: Params, options: RequestOptions = {}): Promise<mcp.Result> {
    const tool = method === 'tools/call' && typeof params?.name === 'string' ? params.name : undefined;
    return this.#calls.run(method, options, (call, sessions) => runRequest(sessions, call, params, options), tool);
  }

  /** Sends a notification, and resolves once the server has taken it. */
  notify(method: string, params?: Params, options?: CallOptions): Promise<void> {
    return this.#calls.run(method, options, (call, sessions) => {
      // A server may run a call that has no id.
      if (method === 'tools/call') checkToolAllowed(this.#settings, params?.name);
      const sent = options?.meta ? withMeta(params, options.meta) : params;
      return withReplays(sessions, call, (session, attempt) => session.notify(attempt, sent));
    });
  }

  /**
   * Runs a tool, at most once. A tool that fails returns a result with `isError`, as the server sent it.
   *
   * @throws `OUTPUT_INVALID` if the result does not match `outputSchema`.
   * @example
   * const result = await connection.callTool('weather', { city }, { outputSchema: z.object({ celsius: z.number() }) });
   * if (!result.isError) console.log(result.structuredContent.celsius);
   */
  callTool<
    Schema extends OutputSchema | undefined = undefined,
    Name extends keyof Tools & string = keyof Tools & string,
  >(
    name: Name,
    ...[args, options]: CallToolParameters<Tools[Name]['input'], CallToolOptions<Schema>>
  ): Promise<ToolResult<Schema, Tools[Name]['output']>> {
    const run = (): Promise<mcp.Result> => this.request('tools/call', { name, arguments: args ?? {} }, options);
    return withOutputCheck(options?.outputSchema, this.#settings.largeIntegers, run) as Promise<never>;
  }

  /**
   * Continues a task, or a request that was rejected with `INPUT_REQUIRED`, and returns its result. Another process can
   * do this if the server needs no session for it. Resume a question only once: each time, its request is sent.
   *
   * @throws `CONFIG_INVALID` for a handle that was changed or is for another server.
   * @example
   * await connection.resume(error.handle, { answers: { confirm: { action: 'accept', content: { sure: true } } } });
   */
  async resume<Schema extends OutputSchema | undefined = undefined>(
    handle: Readonly<Partial<ResumeHandle>> | undefined,
    { answers = {}, ...options }: ResumeOptions<Schema> = {},
  ): Promise<ToolResult<Schema>> {
    const work = await this.#readHandle(handle, answers, options).catch((error: unknown) => {
      throw withOutcome(error, false, this.#settings.url);
    });

    return withOutputCheck(options.outputSchema, this.#settings.largeIntegers, () => {
      if ('taskId' in work) {
        return this.#calls.run('tools/call', options, (call, sessions) => {
          if (work.era === 'modern') sessions.expectServerMessages();
          return new TaskPoller(sessions, call, work).follow({ answers, signal: options.signal });
        });
      }
      const resumed: ResumedOptions = { ...options, [RESUMPTION]: { paused: work, answers } };
      return this.request(work.method, work.params, resumed);
    });
  }

  /** Reads a resource. */
  readResource(uri: string, options?: CallOptions): Promise<mcp.ReadResourceResult> {
    return this.request('resources/read', { uri }, options) as Promise<mcp.ReadResourceResult>;
  }

  /**
   * Calls `onUpdate` whenever a resource changes, on this session and later ones, and keeps the program alive
   * meanwhile. Resolves to the function that unsubscribes, which never rejects.
   *
   * @throws If the server has no subscriptions, or refuses the stream for updates before it answers.
   * @example
   * const unsubscribe = await connection.subscribe('file:///log', ({ uri }) => console.log(`${uri} changed`));
   */
  async subscribe(uri: string | URL, onUpdate: UpdateHandler, options?: CallOptions): Promise<() => Promise<void>> {
    checkSubscription(uri, onUpdate, this.#settings);
    const params = { uri: String(uri) };
    const handler = AsyncResource.bind(onUpdate);
    return this.#calls.run('resources/subscribe', options, async (call, sessions) => {
      const { subscriptions } = sessions;
      const subscriber = currentCaller(call.headers);
      const unsubscribe = async (): Promise<void> => {
        if (!subscriptions.removeHandler(params.uri, handler)) return;
        // By now the caller's credential may have changed, and would name another identity.
        const done = runAs(sessions.settings.owner ?? subscriber, (headers) =>
          this.request('resources/unsubscribe', params, { headers, [IDENTITY]: call.identity.id } as PartOptions),
        ).catch(() => {});
        subscriptions.unsubscribing.set(params.uri, done);
        await done;
        subscriptions.unsubscribing.delete(params.uri);
      };

      subscriptions.addHandler(params.uri, handler);
      try {
        await abortable(subscriptions.unsubscribing.get(params.uri), call.signal);
        await this.request('resources/subscribe', params, { ...options, [PARENT_CALL]: call } as PartOptions);
      } catch (error) {
        subscriptions.removeHandler(params.uri, handler);
        throw error;
      }
      return unsubscribe;
    });
  }

  /** Gets a prompt, filled in with `args`. */
  getPrompt<Args extends { [Name in keyof Args]: string | undefined }>(
    name: string,
    args?: Args,
    options?: CallOptions,
  ): Promise<mcp.GetPromptResult> {
    return this.request('prompts/get', { name, arguments: args ?? {} }, options) as Promise<mcp.GetPromptResult>;
  }

  /** Asks for the values that could complete an argument of a prompt or a resource template. */
  complete(params: mcp.CompleteRequestParams, options?: CallOptions): Promise<mcp.CompleteResult> {
    return this.request('completion/complete', params, options) as Promise<mcp.CompleteResult>;
  }

  /** Lists the tools, from all pages. No list is cached, and a server without a list's method has an empty one. */
  listTools(options?: CallOptions): Promise<mcp.ListToolsResult> {
    return this.#list('tools/list', options);
  }

  /** Lists the resources, from all pages. */
  listResources(options?: CallOptions): Promise<mcp.ListResourcesResult> {
    return this.#list('resources/list', options);
  }

  /** Lists the resource templates, from all pages. */
  listResourceTemplates(options?: CallOptions): Promise<mcp.ListResourceTemplatesResult> {
    return this.#list('resources/templates/list', options);
  }

  /** Lists the prompts, from all pages. */
  listPrompts(options?: CallOptions): Promise<mcp.ListPromptsResult> {
    return this.#list('prompts/list', options);
  }

  /** Lists the tools that are meant for a model, under unique names and with schemas that model APIs accept. */
  async tools({ prefix, ...options }: ToolsOptions = {}): Promise<ExecutableTool[]> {
    const { tools } = await this.listTools(options);
    return toExecutableTools(tools, prefix, this as McpConnection, this.#settings.emit);
  }

  /**
   * Lists the skills, from all pages, and reads none of their files. A server without the extension has none. A
   * malformed entry is left out.
   */
  listSkills(options?: CallOptions): Promise<SkillSummary[]> {
    return this.#inParts('skills/list', options, async (partOptions) => {
      if (!(await hasSkills(this as McpConnection, partOptions))) return [];
      const { skills } = await this.#list<{ skills: unknown[] }>('skills/list', partOptions);
      return skills.flatMap((entry) => toSkillSummary(entry) ?? []);
    });
  }

  /**
   * Reads a skill by its name, or by its URI, which also finds one that is not listed.
   * @throws `CONFIG_INVALID` unless one skill has the name, `PROTOCOL_ERROR` if it is not what its entry says.
   */
  readSkill(name: string, options?: CallOptions): Promise<Skill> {
    return this.#inParts('skills/get', options, (partOptions) => readSkill(this as McpConnection, name, partOptions));
  }

  /**
   * Rejects later calls with `CLOSED`, and after `drainMs` those still in flight. Then it ends the session on the
   * server, for which it waits at most two seconds, or five for a transport. It never rejects. A task that is being
   * cancelled gets two seconds more. A plain `close()` cuts an earlier `drainMs` short.
   */
  close(options?: CloseOptions): Promise<void> {
    return this.#calls.close(options?.drainMs ?? 0);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #readHandle(handle: unknown, answers: Answers, options: CallOptions): Promise<PausedRequest | RunningTask> {
    // A server behind a transport has no address, and is known by the name that it gives.
    if (!this.#settings.url) await this.connect(options);
    const work = readHandle(handle, this.#remote);
    checkAnswers(answers, 'questions' in work ? work.questions : undefined);
    return work;
  }

  #list<T extends mcp.Result>(method: ListMethod, options?: CallOptions): Promise<T> {
    return this.#inParts(method, options, (pageOptions) => {
      return allPages(method, this.#settings, (params) => this.request(method, params, pageOptions)) as Promise<T>;
    });
  }

  /** Runs several requests that only read as one call, with one deadline. */
  #inParts<T>(method: string, given: CallOptions | undefined, work: (options: PartOptions) => Promise<T>): Promise<T> {
    const options = { ...given, idempotent: given?.idempotent ?? true };
    return this.#calls.run(method, options, (call) => work({ ...options, [PARENT_CALL]: call }));
  }
}
