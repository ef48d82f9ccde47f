import type * as connection from '@hopwise/connection';
import { McpConnection, McpError } from '@hopwise/connection';
import { CONNECTION_OPTIONS, checkToolAllowed, listThatForbids } from '@hopwise/connection/internal';
import { HopwiseError, isHopwiseError } from '@hopwise/core';
import {
  abortable,
  checkOptions,
  followingController,
  invalidConfig,
  type OptionTable,
  POSITIVE,
  parseExactJson,
  stringifyExactJson,
  withOutcome,
} from '@hopwise/core/internal';
import { type CallToolResult, ErrorCode, type Result, type Tool } from '@modelcontextprotocol/sdk/types.js';
import { type EndpointOptions, toolboxEndpoint } from './endpoint.ts';
import { EntraToken, type TokenCredential } from './entra-token.ts';
import { inboundTrace, platformHeaders } from './platform-headers.ts';
import { readSkill, readSkillIndex, type Skill, type SkillSummary } from './skills.ts';
import { classifySourceError } from './source-errors.ts';
import { CALL_TOOL, configurationOf, realCall, reviewHits, SEARCH_TOOL, type ToolCall, ToolSettings } from './tools.ts';

/** A call that waits for approval. Behind `call_tool`, the name and arguments are those of its target. */
export interface ApprovalRequest extends ToolCall {
  /** Aborts when the answer is no longer wanted. */
  signal: AbortSignal;
}

/** Options of `FoundryToolbox`, beside those of a connection. Its `timeoutMs` is 120,000 by default. */
export interface FoundryToolboxOptions extends EndpointOptions, Omit<connection.UrlOptions, 'url'> {
  /** Any Azure `TokenCredential`. */
  credential: TokenCredential;
  /**
   * Asked before a tool that requires approval runs. Only `true` lets it. No deadline runs meanwhile. Default: no such
   * tool runs unapproved.
   */
  approve?: (call: ApprovalRequest) => boolean | Promise<boolean>;
  /** The most that a skill's archive may unpack to. Default: 16 MiB. */
  maxSkillBytes?: number;
}

const TOOLBOX_OPTIONS: OptionTable = {
  ...CONNECTION_OPTIONS,
  credential: 'any',
  projectEndpoint: 'any',
  name: 'any',
  version: 'any',
  approve: 'function',
  maxSkillBytes: POSITIVE,
};

/** Options of one call to a toolbox. */
export interface ToolboxCallOptions<Schema extends connection.OutputSchema | undefined = undefined>
  extends connection.CallToolOptions<Schema> {
  /** Says that the user has approved this very call, so that `approve` is not asked. */
  approved?: boolean;
}

type Params = Record<string, unknown>;

/**
 * A Microsoft Foundry toolbox, as one connection that all of an agent's users share. Make its calls inside
 * `withFoundryRequest`. Beside a connection's errors, they may fail with `CONSENT_REQUIRED`, `APPROVAL_REQUIRED`,
 * `TOOL_NOT_ALLOWED`, `TOOL_SOURCE_FAILED` or `AUTH_UNAVAILABLE`.
 *
 * @example
 * const toolbox = new FoundryToolbox({ credential: new DefaultAzureCredential(), name: 'support' });
 * await withFoundryRequest(request.headers, () => toolbox.callTool('web_search', { search_query: 'hops' }));
 */
export class FoundryToolbox extends McpConnection {
  readonly #options: FoundryToolboxOptions;
  readonly #settings = new ToolSettings();
  /** Ends each wait for an approval. */
  readonly #closing = new AbortController();

  /** Sends nothing. @throws `CONFIG_INVALID`, naming the option or variable at fault. */
  constructor(options: FoundryToolboxOptions) {
    checkOptions(options ?? {}, TOOLBOX_OPTIONS);
    const token = new EntraToken(options?.credential);
    const url = toolboxEndpoint(options);
    const passedOn = Object.entries(options).filter(([name]) => name in CONNECTION_OPTIONS);
    super({
      ...(Object.fromEntries(passedOn) as connection.UrlOptions),
      url,
      // The lists apply here, to the target of `call_tool`.
      allowedTools: undefined,
      excludedTools: undefined,
      timeoutMs: options.timeoutMs ?? 120_000,
      // The platform tells users apart by each request's call id, and all have the agent's token.
      identity: options.identity ?? (() => undefined),
      headers: platformHeaders(token, options.headers),
      middleware: [...(options.middleware ?? []), inboundTrace(url), token.forgetWhenRejectedBy(url.origin)],
    });
    this.#options = options;
  }

  override connect(options?: connection.CallOptions): ReturnType<McpConnection['connect']> {
    return withSourceErrors(super.connect(options));
  }

  /** Runs a tool, if it is allowed and, where it requires that, approved. */
  override callTool<Schema extends connection.OutputSchema | undefined = undefined>(
    name: string,
    args?: connection.ToolArguments,
    options?: ToolboxCallOptions<Schema>,
  ): Promise<connection.ToolResult<Schema>> {
    return super.callTool(name, args, options);
  }

  /** Resuming an elicitation sends its tool call again, so that call is checked and approved like any other. */
  override resume<Schema extends connection.OutputSchema | undefined = undefined>(
    handle: Readonly<Partial<connection.ResumeHandle>> | undefined,
    options?: connection.ResumeOptions<Schema> & ToolboxCallOptions<Schema>,
  ): Promise<connection.ToolResult<Schema>> {
    return withSourceErrors(super.resume(handle, options));
  }

  /** Lists the allowed tools for a model. Each `execute` takes `approved`, as `callTool` does. */
  override tools(
    options?: connection.ToolsOptions,
  ): Promise<connection.ExecutableTool<ToolboxCallOptions<connection.OutputSchema | undefined>>[]> {
    return super.tools(options);
  }

  /**
   * Every call passes here, so that no other method can bypass the lists of tools or approval. The lists also filter
   * the hits of `tool_search`. Neither it nor `call_tool` needs naming in `allowedTools`.
   */
  override async request(method: string, params?: Params, options?: ToolboxCallOptions): Promise<Result> {
    // A toolbox answers these two with HTTP 500.
    if (method === 'prompts/list') return { prompts: [] };
    if (method === 'ping') {
      throw new McpError(ErrorCode.MethodNotFound, 'A toolbox has no ping. List its tools instead.');
    }
    if (method === 'tools/call') return this.#runTool(params, options);

    const result = await withSourceErrors(super.request(method, params, options));
    if (method !== 'tools/list') return result;
    this.#settings.learn(result.tools as Tool[]);
    return { ...result, tools: this.#toListedTools(result.tools as Tool[]) };
  }

  /** A server may run a call that has no id, and it would not have been checked. @throws `CONFIG_INVALID` for one. */
  override async notify(method: string, params?: Params, options?: connection.CallOptions): Promise<void> {
    if (method !== 'tools/call') return super.notify(method, params, options);
    throw new HopwiseError('CONFIG_INVALID', 'A tool cannot be called by a notification.', {
      advice: 'Use callTool().',
      mayHaveRun: false,
    });
  }

  /**
   * Tells whether this call needs approval, so that a host can ask its user and come back with `approved: true`.
   * It lists, or searches for, a tool that it has not seen in the last minute. One that it cannot find needs approval.
   */
  async needsApproval(
    name: string,
    args?: connection.ToolArguments,
    options: connection.CallOptions = {},
  ): Promise<boolean> {
    const target = realCall(name, args).name;
    if (target === CALL_TOOL) return true;
    const { signal, timeoutMs, maxTotalTimeoutMs, headers } = options;
    const lookup = { signal, timeoutMs, maxTotalTimeoutMs, headers, idempotent: true };
    try {
      if (!this.#settings.get(target)) await this.listTools(lookup);
      if (!this.#settings.get(target) && this.#settings.get(SEARCH_TOOL)) {
        await this.callTool(SEARCH_TOOL, { query: target, limit: 10 }, { ...lookup, approved: true });
      }
    } catch (error) {
      // One broken source fails the whole list, which must not keep an approved call of another from running.
      if (!isHopwiseError(error, 'TOOL_SOURCE_FAILED')) throw error;
    }
    return this.#settings.get(target)?.needsApproval ?? true;
  }

  /** Lists the skills in the toolbox's index. A toolbox with no index has none. */
  override listSkills(options?: connection.CallOptions): Promise<SkillSummary[]> {
    return readSkillIndex((uri) => this.readResource(uri, options));
  }

  /** Reads a skill. @throws `CONFIG_INVALID` for a name that the index lacks, `LIMIT_EXCEEDED` for a huge archive. */
  override readSkill(name: string, options?: connection.CallOptions): Promise<Skill> {
    return readSkill((uri) => this.readResource(uri, options), name, this.#options.maxSkillBytes ?? 16 * 2 ** 20);
  }

  override close(options?: connection.CloseOptions): Promise<void> {
    const problem = 'The toolbox was closed before the call was approved, so it did not run.';
    this.#closing.abort(new HopwiseError('CLOSED', problem));
    return super.close(options);
  }

  async #runTool(given: Params = {}, options: ToolboxCallOptions = {}): Promise<CallToolResult> {
    const { params, call } = await this.#admit(given, options).catch((error: unknown) => {
      throw error === options.signal?.reason ? error : withOutcome(error, false);
    });
    const source = this.#settings.get(call.name)?.source ?? call.name;
    const result = (await withSourceErrors(super.request('tools/call', params, options), source)) as CallToolResult;
    if (call.name !== SEARCH_TOOL || !result.content) return result;
    return reviewHits(result, (hits) => {
      this.#settings.learn(hits.filter(configurationOf));
      return this.#toListedTools(hits);
    });
  }

  /** Checks that a call is allowed and approved, and returns it as it was checked. */
  async #admit(given: Params, options: ToolboxCallOptions): Promise<{ params: Params; call: ToolCall }> {
    // What runs must be what was checked, even if the caller changes its arguments during the wait.
    const params = parseExactJson(stringifyExactJson(given)) as Params;
    if (typeof params.name !== 'string') {
      throw invalidConfig("A tool's name must be a string. Write callTool(name, args).");
    }
    const call = realCall(params.name, params.arguments);
    checkToolAllowed(this.#listsFor(params.name), params.name);
    // A `call_tool` whose target is no string may reach any tool, so it is checked as a name that is no string.
    checkToolAllowed(
      call.name === SEARCH_TOOL ? this.#listsFor(SEARCH_TOOL) : this.#options,
      call.name === CALL_TOOL ? [CALL_TOOL] : call.name,
    );
    if (options.approved === true || (await this.#isApproved(call, options))) return { params, call };

    const cause = this.#settings.get(call.name)
      ? ''
      : 'the toolbox does not list it, or a source has failed the list, so ';
    const problem = `The tool ${JSON.stringify(call.name)} did not run: ${cause}it needs approval.`;
    const advice = 'Ask the user, then call it with "approved: true", or give the toolbox an "approve" function.';
    throw new HopwiseError('APPROVAL_REQUIRED', problem, { advice, option: 'approve' });
  }

  /** Tells whether a call needs no approval, or gets it. No deadline runs while the person is asked. */
  async #isApproved(call: ToolCall, options: connection.CallOptions): Promise<boolean> {
    if (!(await this.needsApproval(call.name, call.args, options))) return true;
    // Nobody is asked about a call that can no longer run.
    options.signal?.throwIfAborted();
    this.#closing.signal.throwIfAborted();
    const approval = followingController(this.#closing.signal);
    const { signal } = approval;
    try {
      const answer = abortable(this.#options.approve?.({ ...call, signal }), signal);
      return (await abortable(answer, options.signal)) === true;
    } finally {
      approval.abort();
    }
  }

  /** The toolbox's own two tools need no naming in `allowedTools`. */
  #listsFor(name: string): Pick<FoundryToolboxOptions, 'allowedTools' | 'excludedTools'> {
    return name === SEARCH_TOOL || name === CALL_TOOL ? { excludedTools: this.#options.excludedTools } : this.#options;
  }

  /** Drops tools that are not allowed, and completes each schema: some model APIs reject one with no `properties`. */
  #toListedTools(tools: Tool[]): Tool[] {
    return tools
      .filter(({ name }) => !listThatForbids(this.#listsFor(name), name))
      .map((tool) => ({
        ...tool,
        inputSchema: { ...tool.inputSchema, type: 'object', properties: tool.inputSchema?.properties ?? {} },
      }));
  }
}

function withSourceErrors<T>(work: Promise<T>, source?: string): Promise<T> {
  return work.catch((error: unknown) => Promise.reject(classifySourceError(error, source)));
}
