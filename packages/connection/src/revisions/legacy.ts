import { abortable } from '@hopwise/core/internal';
import * as mcp from '@modelcontextprotocol/sdk/types.js';
import { Attempt, unwrapError } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import { MODERN_VERSION, type Params, UNSUPPORTED_VERSION } from '../protocol.ts';
import { olderVersionAfter } from '../quirks/http.ts';
import { checkResult, protocolError, startedTask } from './check-result.ts';
import { type Handshake, listToolsFor, type Revision, type RevisionContext } from './revision.ts';
import { StandaloneStream } from './standalone-stream.ts';

/**
 * Revisions up to 2025-11-25: `initialize` starts a session, and messages need no envelope.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/lifecycle
 */
export class LegacyRevision implements Revision {
  readonly era = 'legacy';
  readonly handshakeMethod = 'initialize';
  readonly probeMethod = 'ping';
  readonly #context: RevisionContext;
  readonly #stream: StandaloneStream;
  /** Set if the server can run tools as tasks. */
  #taskSupport: TaskSupport | undefined;

  constructor(context: RevisionContext) {
    this.#context = context;
    this.#stream = new StandaloneStream(context);
  }

  async handshake(attempt: Attempt, version: string = mcp.LATEST_PROTOCOL_VERSION): Promise<Handshake> {
    try {
      return await this.#initialize(attempt, version);
    } catch (error) {
      const older = olderVersionAfter(unwrapError(error), version);
      if (!older) throw error;
      return this.handshake(new Attempt(attempt.call, attempt.method), older);
    }
  }

  confirmHandshake(call: Call): Promise<void> {
    return this.notify(new Attempt(call, 'notifications/initialized'), undefined);
  }

  async request(attempt: Attempt, params: Params | undefined): Promise<mcp.Result> {
    const { method, call } = attempt;
    const checkStream = method === 'resources/subscribe' ? await this.#stream.require() : undefined;
    // A caller who asks for a task in `params` follows it too.
    const managesTask = method === 'tools/call' && call.task !== false && !params?.task;
    if (managesTask && this.#taskSupport && (await this.#taskSupport.shouldStartTask(params?.name, call))) {
      params = { ...params, task: {} };
    }

    const result = checkResult(await this.#context.rpc.request(attempt, params), attempt, 'legacy');
    checkStream?.();
    if (method === 'tools/list') this.#taskSupport?.learn(result.tools as mcp.Tool[]);
    const task = managesTask && startedTask(result);
    return task ? { ...task, resultType: 'task' } : result;
  }

  notify(attempt: Attempt, params: Params | undefined): Promise<void> {
    return this.#context.rpc.notify(attempt, params);
  }

  listen(offered: mcp.ServerCapabilities): Promise<unknown> | undefined {
    return this.#stream.open(offered);
  }

  async #initialize(attempt: Attempt, version: string): Promise<Handshake> {
    const { capabilities: declared, clientInfo } = this.#context.settings;
    const params = { protocolVersion: version, capabilities: inOldestForm(declared, version), clientInfo };
    const result = (await this.request(attempt, params)) as mcp.InitializeResult;
    const { protocolVersion, serverInfo, capabilities, instructions } = result;
    if (protocolVersion === MODERN_VERSION) {
      throw new mcp.McpError(UNSUPPORTED_VERSION, `The server speaks ${MODERN_VERSION}. Leave "protocol" unset`);
    }
    if (!mcp.SUPPORTED_PROTOCOL_VERSIONS.includes(protocolVersion)) {
      throw protocolError(attempt, `it chose the unknown revision "${attempt.call.quote(protocolVersion)}"`);
    }
    if (capabilities.tasks?.requests?.tools?.call) this.#taskSupport = new TaskSupport(this);
    return { protocolVersion, serverInfo, capabilities, instructions };
  }
}

/** Modes of elicitation came in 2025-11-25, and older servers reject them. In any revision, `{}` means forms. */
function inOldestForm(capabilities: mcp.ClientCapabilities, version: string): mcp.ClientCapabilities {
  const { form, url, ...others } = capabilities.elicitation ?? {};
  const needsModes = url && version >= '2025-11-25';
  return form && !needsModes ? { ...capabilities, elicitation: others } : capabilities;
}

/**
 * Which tools of a legacy server run as tasks. The client has to ask for a task, and only the list of tools says when.
 * An SDK server's error for a missing request looks like any tool's failure, so it is no ground for a second call.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/utilities/tasks#tool-level-negotiation
 */
class TaskSupport {
  readonly #revision: Revision;
  readonly #byTool = new Map<unknown, string | undefined>();
  #listing: Promise<unknown> | undefined;

  constructor(revision: Revision) {
    this.#revision = revision;
  }

  learn(tools: readonly mcp.Tool[]): void {
    for (const { name, execution } of tools) this.#byTool.set(name, execution?.taskSupport);
  }

  /** Lists the tools first, if this one has not been listed on this session. */
  async shouldStartTask(name: unknown, call: Call): Promise<boolean> {
    if (!this.#byTool.has(name) && this.#listing) await abortable(this.#listing, call.signal);
    if (!this.#byTool.has(name)) {
      this.#listing = this.#list(name, call);
      await this.#listing;
    }
    const support = this.#byTool.get(name);
    return support === 'required' || (support === 'optional' && call.task === true);
  }

  /** Each page comes back through `learn`. */
  async #list(name: unknown, call: Call): Promise<void> {
    try {
      await listToolsFor(call, this.#revision);
      // A tool that the list lacks must not cost a list on each call.
      if (!this.#byTool.has(name)) this.#byTool.set(name, undefined);
    } catch {
      // The tool is then called as an ordinary one. If the failure was not the list's own, that call reports it.
    }
  }
}
