import type {
  CallOptions,
  CallToolOptions,
  OutputSchema,
  ResumeHandle,
  ResumeOptions,
  ToolArguments,
  ToolResult,
} from '@hopwise/connection';
import { toServerArguments } from '@hopwise/connection/internal';
import { HopwiseError, isHopwiseError } from '@hopwise/core';
import {
  abortable,
  amendError,
  checkOptions,
  invalidConfig,
  listOf,
  type Rules,
  throwAsNotRun,
  withOutcome,
} from '@hopwise/core/internal';
import type { Clients } from './clients.ts';
import { loginTool } from './login-tool.ts';
import type { PoolClient, PoolProblem, PoolTool, PoolTools, PoolToolsOptions } from './options.ts';
import type { PooledClient } from './pooled-client.ts';
import { type PoolServer, type ServerEntry, type Servers, unknownServer } from './servers.ts';
import { subscribe } from './subscriptions.ts';
import { copyOf, type ListedTool } from './tool-list.ts';

const TOOLS_RULES: Rules<PoolToolsOptions> = { servers: listOf('string'), offerLogins: 'boolean', signal: 'any' };

/** The parts that all users of a pool share, and whose view of them this is. */
export interface Scope<UserId> {
  servers: Servers;
  clients: Clients;
  userId: UserId;
}

/** Lists and calls the tools of one user, who has no id in a program with one user. It holds no state of its own. */
export class UserTools<UserId extends string | undefined> {
  /** Private, since it holds every server's credentials, which a log of a pool must not show. */
  readonly #scope: Scope<UserId>;

  constructor(scope: Scope<UserId>) {
    this.#scope = scope;
  }

  /** @internal */
  protected get scope(): Scope<UserId> {
    return this.#scope;
  }

  /**
   * Lists the tools of all servers, side by side. A server that fails, needs a login or takes longer than
   * `listTimeoutMs` is an entry in `problems`. A server's list is cached for up to a minute.
   *
   * @throws `CLOSED`, the signal's reason, or what `servers` or `userServers` throws.
   */
  async tools(options: PoolToolsOptions = {}): Promise<PoolTools> {
    this.scope.clients.assertOpen();
    checkOptions(options, TOOLS_RULES);
    const { servers: names, offerLogins, signal } = options;
    signal?.throwIfAborted();
    const all = await this.scope.servers.list(this.scope.userId, signal);
    const entries = names ? [...new Set(names)].map((name) => entryNamed(name, all)) : all;
    const lists = await abortable(Promise.all(entries.map((entry) => this.#toolsOf(entry, offerLogins))), signal);
    return {
      tools: lists.flatMap(({ tools }) => tools),
      problems: lists.flatMap(({ problems }) => problems),
      instructions: Object.fromEntries(lists.flatMap(({ instructions }) => Object.entries(instructions))),
    };
  }

  /**
   * Returns a server's resources, prompts and skills. It sends nothing.
   *
   * @throws `CONFIG_INVALID` if there is no such server.
   * @example
   * const { contents } = await (await user.client('crm')).readResource(uri);
   */
  async client(server: string): Promise<PoolClient> {
    const call = <T>(options: CallOptions | undefined, send: (pooled: PooledClient) => Promise<T>): Promise<T> =>
      this.#call({ name: server }, options?.signal, send);
    const lookUp = (): Promise<void> => call({}, async () => {});
    // A client that serves only this call would take the subscription with it, so the server is looked up again.
    const subscribeTo: PoolClient['subscribe'] = (uri, onUpdate, options) =>
      call(options, (pooled) =>
        this.scope.clients.isCurrent(pooled)
          ? subscribe(pooled, { uri, onUpdate, options, lookUp })
          : subscribeTo(uri, onUpdate, options),
      );
    await lookUp();
    return {
      listResources: (options) => call(options, ({ client }) => client.listResources(options)),
      listResourceTemplates: (options) => call(options, ({ client }) => client.listResourceTemplates(options)),
      readResource: (uri, options) => call(options, ({ client }) => client.readResource(uri, options)),
      listPrompts: (options) => call(options, ({ client }) => client.listPrompts(options)),
      getPrompt: (name, args, options) => call(options, ({ client }) => client.getPrompt(name, args, options)),
      listSkills: (options) => call(options, ({ client }) => client.listSkills(options)),
      readSkill: (name, options) => call(options, ({ client }) => client.readSkill(name, options)),
      complete: (params, options) => call(options, ({ client }) => client.complete(params, options)),
      subscribe: subscribeTo,
    };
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
    return this.#call({ name: server }, options?.signal, ({ client }) => client.callTool(name, args, options));
  }

  /** Continues a task or a question, as `McpClient.resume` does. An error that has a `handle` has its `server` too. */
  resume<Schema extends OutputSchema | undefined = undefined>(
    server: string,
    handle: Readonly<Partial<ResumeHandle>> | undefined,
    options?: ResumeOptions<Schema>,
  ): Promise<ToolResult<Schema>> {
    return this.#call({ name: server }, options?.signal, ({ client }) => client.resume(handle, options));
  }

  async #toolsOf({ name, resolve }: ServerEntry, offerLogins = false): Promise<PoolTools> {
    try {
      const server = await resolve();
      const { tools, instructions } = await this.scope.clients.use(server, ({ list }) => list.get());
      return {
        // Other users have the same list, and applications and frameworks change schemas in place.
        tools: copyOf(tools).map((tool) => this.#toPoolTool(tool, server)),
        problems: [],
        instructions: instructions ? { [name]: instructions } : {},
      };
    } catch (error) {
      const isOffered = offerLogins && isHopwiseError(error, 'LOGIN_REQUIRED');
      const tools = isOffered ? [loginTool(name, (signal) => this.#requireList(name, signal))] : [];
      return { tools, problems: [toProblem(name, error)], instructions: {} };
    }
  }

  #requireList(name: string, signal: AbortSignal | undefined): Promise<unknown> {
    return this.#call({ name }, signal, ({ list }) => abortable(list.get().catch(throwAsNotRun), signal));
  }

  /** The tool finds its client anew for each call, since the one that listed it may have been closed. */
  #toPoolTool(entry: ListedTool, listedBy: PoolServer): PoolTool {
    return {
      ...entry,
      server: listedBy.name,
      execute: (args, options) =>
        this.#call(listedBy, options?.signal, ({ client }) =>
          client.callTool(entry.tool.name, toServerArguments(entry, args), options),
        ),
    };
  }

  /** `target` has `options` if it is the server as it was when a tool was listed. */
  async #call<T>(
    target: Pick<PoolServer, 'name'> & Partial<PoolServer>,
    signal: AbortSignal | undefined,
    send: (pooled: PooledClient) => Promise<T>,
  ): Promise<T> {
    const { servers, clients, userId } = this.scope;
    let hasStarted = false;
    try {
      clients.assertOpen();
      const server = await servers.find(userId, target.name, signal);
      if (target.options && target.options.url !== server.options.url) throw movedSinceListing();
      return await clients.use(server, (pooled) => {
        hasStarted = true;
        return send(pooled).catch((error: unknown) => {
          if (isHopwiseError(error, 'LOGIN_REQUIRED')) pooled.list.expire();
          throw error;
        });
      });
    } catch (error) {
      if (error === signal?.reason) throw error;
      throw withServer(hasStarted ? error : withOutcome(error, false), target.name);
    }
  }
}

function entryNamed(name: string, entries: ServerEntry[]): ServerEntry {
  return entries.find((entry) => entry.name === name) ?? { name, resolve: () => Promise.reject(unknownServer(name)) };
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
