import type {
  CallToolOptions,
  ExecutableTool,
  OutputSchema,
  ResumeHandle,
  ResumeOptions,
  ToolArguments,
  ToolResult,
} from '@hopwise/connection';
import { toServerArguments } from '@hopwise/connection/internal';
import { HopwiseError, isHopwiseError } from '@hopwise/core';
import { abortable, amendError, invalidConfig, withOutcome } from '@hopwise/core/internal';
import type { McpClient } from '../mcp-client.ts';
import type { Clients } from './clients.ts';
import type { PoolProblem, PoolTool, PoolTools } from './options.ts';
import type { PoolServer, ServerEntry, Servers } from './servers.ts';
import type { PoolSettings } from './settings.ts';

/** The parts of a pool, which all its users share. */
export interface PoolParts {
  settings: PoolSettings;
  servers: Servers;
  clients: Clients;
}

/** Lists and calls the tools of one user, who has no id in a program with one user. It holds no state of its own. */
export class UserTools {
  /** Private, since the parts hold every server's credentials, which a log of a pool must not show. */
  readonly #parts: PoolParts;
  readonly #userId: string | undefined;

  constructor(parts: PoolParts, userId: string | undefined) {
    this.#parts = parts;
    this.#userId = userId;
  }

  /** @internal */
  protected get parts(): PoolParts {
    return this.#parts;
  }

  /**
   * Lists the tools of all servers, side by side. A server that fails, needs a login or takes longer than
   * `listTimeoutMs` is an entry in `problems`. A server's list is cached for up to a minute.
   *
   * @throws `CLOSED`, the signal's reason, or what `userServers` throws.
   */
  async tools({ signal }: { signal?: AbortSignal } = {}): Promise<PoolTools> {
    this.parts.clients.assertOpen();
    signal?.throwIfAborted();
    const entries = await this.parts.servers.list(this.#userId, signal);
    // An abort ends only this wait, since other callers may share the listings.
    const lists = await abortable(Promise.all(entries.map((entry) => this.#toolsOf(entry))), signal);
    return { tools: lists.flatMap(({ tools }) => tools), problems: lists.flatMap(({ problems }) => problems) };
  }

  /**
   * Runs a tool, at most once, by the name that its server knows it by.
   *
   * @throws As `McpClient.callTool` does, with `server` on the error. `CONFIG_INVALID` if there is no such server.
   */
  callTool<Schema extends OutputSchema | undefined = undefined>(
    server: string,
    name: string,
    args?: ToolArguments,
    options?: CallToolOptions<Schema>,
  ): Promise<ToolResult<Schema>> {
    return this.#call({ name: server }, options?.signal, (client) => client.callTool(name, args, options));
  }

  /** Continues a task or a question, as `McpClient.resume` does. An error that has a `handle` has its `server` too. */
  resume<Schema extends OutputSchema | undefined = undefined>(
    server: string,
    handle: Readonly<Partial<ResumeHandle>> | undefined,
    options?: ResumeOptions<Schema>,
  ): Promise<ToolResult<Schema>> {
    return this.#call({ name: server }, options?.signal, (client) => client.resume(handle, options));
  }

  async #toolsOf({ name, resolve }: ServerEntry): Promise<PoolTools> {
    const { clients, settings } = this.parts;
    try {
      const server = await resolve();
      const tools = await clients.use(server, (pooled) => pooled.tools(settings.listTimeoutMs));
      return { tools: tools.map((tool) => this.#toPoolTool(tool, server)), problems: [] };
    } catch (error) {
      return { tools: [], problems: [toProblem(name, error)] };
    }
  }

  /** The tool finds its client anew for each call, since the one that listed it may have been closed. */
  #toPoolTool(entry: ExecutableTool, listedBy: PoolServer): PoolTool {
    return {
      ...entry,
      server: listedBy.name,
      execute: (args, options) =>
        this.#call(listedBy, options?.signal, (client) =>
          client.callTool(entry.tool.name, toServerArguments(entry, args), options),
        ),
    };
  }

  /** `target` has `options` if it is the server as it was when a tool was listed. */
  async #call<T>(
    target: Pick<PoolServer, 'name'> & Partial<PoolServer>,
    signal: AbortSignal | undefined,
    send: (client: McpClient) => Promise<T>,
  ): Promise<T> {
    const { servers, clients } = this.parts;
    let hasStarted = false;
    try {
      const server = await servers.find(this.#userId, target.name, signal);
      if (target.options && target.options.url !== server.options.url) throw movedSinceListing();
      return await clients.use(server, (pooled) => {
        hasStarted = true;
        return send(pooled.client).catch((error: unknown) => {
          if (isHopwiseError(error, 'LOGIN_REQUIRED')) pooled.forgetTools();
          throw error;
        });
      });
    } catch (error) {
      if (error === signal?.reason) throw error;
      throw withServer(hasStarted ? error : withOutcome(error, false), target.name);
    }
  }
}

/** Says which server one of our errors is about, so that whoever catches it knows what to reconnect. */
export function withServer(error: unknown, server: string): unknown {
  return error instanceof HopwiseError ? amendError(error, { server }) : error;
}

export function toProblem(server: string, thrown: unknown): PoolProblem {
  const error = withServer(thrown, server);
  return { server, error: error instanceof Error ? error : new Error(String(error), { cause: error }) };
}

/** The call was chosen, and perhaps approved, for the server that listed the tool. */
function movedSinceListing(): HopwiseError {
  return invalidConfig("The server's URL was changed after this tool was listed.", 'List the tools again.');
}
