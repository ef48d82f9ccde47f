import { abortable } from '@hopwise/core/internal';
import type { Result, Tool } from '@modelcontextprotocol/sdk/types.js';
import { Attempt } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import { allPages } from '../lists.ts';
import type { Params } from '../options.ts';

/**
 * Which tools of a legacy server run as tasks. The client has to ask for a task, and only the list of tools says when.
 * An SDK server's error for a missing request looks like any tool's failure, so it is no ground for a second call.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/utilities/tasks#tool-level-negotiation
 */
export class TaskSupport {
  readonly #request: (attempt: Attempt, params: Params | undefined) => Promise<Result>;
  readonly #byTool = new Map<unknown, string | undefined>();
  #listing: Promise<unknown> | undefined;

  constructor(request: (attempt: Attempt, params: Params | undefined) => Promise<Result>) {
    this.#request = request;
  }

  learn(tools: readonly Tool[]): void {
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
      await allPages('tools/list', call.settings, (params) => this.#request(new Attempt(call, 'tools/list'), params));
      // A tool that the list lacks must not cost a list on each call.
      if (!this.#byTool.has(name)) this.#byTool.set(name, undefined);
    } catch {
      // The tool is then called as an ordinary one. If the failure was not the list's own, that call reports it.
    }
  }
}
