import type { CallOptions, ExecutableTool } from '@hopwise/connection';

/** An entry of any `tools()`: a client's, a pool's or a Foundry toolbox's. */
export type ToolEntry = ExecutableTool<CallOptions & { approved?: boolean }>;

/** A tool's arguments, as the model gave them. */
export type ToolArgs = Record<string, unknown>;

/** Options of every adapter. */
export interface AdapterOptions<Entry extends ToolEntry = ToolEntry> {
  /** Tells whether the framework must ask a person before this call runs. Default: it never asks. */
  needsApproval?: (tool: Entry, args: ToolArgs) => boolean | Promise<boolean>;
  /** Sees each error that is reported to the model, and so never reaches you. What it throws is ignored. */
  onError?: (error: unknown, tool: Entry) => unknown;
}
