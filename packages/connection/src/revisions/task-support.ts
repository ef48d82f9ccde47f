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
    if (!this.#byTool.has(name)) await abortable(this.#listing, call.signal);
    if (!this.#byTool.has(name)) {
      // If the list fails, the tool is called as an ordinary one, and meets the same trouble or none.
      this.#listing = allPages('tools/list', call.settings, (params) =>
        this.#request(new Attempt(call, 'tools/list'), params),
      ).then(
        () => this.#byTool.set(name, this.#byTool.get(name)),
        () => {},
      );
      await this.#listing;
    }
    const support = this.#byTool.get(name);
    return support === 'required' || (support === 'optional' && call.task === true);
  }
}
