import type { HeaderValues } from '@hopwise/origin-headers';
import type { CallToolResult, Progress, Result } from '@modelcontextprotocol/sdk/types.js';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { ElicitHandler } from './options.ts';
import type { Params } from './protocol.ts';

/** Options of one call. */
export interface CallOptions {
  /** Aborting rejects the call with the signal's reason, frees its socket and tells the server. */
  signal?: AbortSignal;
  /** Default: the connection's `timeoutMs`. */
  timeoutMs?: number;
  /** Default: the connection's `maxTotalTimeoutMs`. */
  maxTotalTimeoutMs?: number;
  /** Gets the server's progress reports. Each one renews the deadline. What it throws is ignored. */
  onProgress?: (progress: Progress) => unknown;
  /** Headers for this call, over HTTP. They win over the connection's, and lose to the protocol's own. */
  headers?: HeaderValues;
  /** Whether running it twice does no harm, so that it may be replayed. Default: true for lists and reads only. */
  idempotent?: boolean;
  /** Fields for the request's `_meta`. Progress for a `progressToken` of your own goes to `onNotification`. */
  meta?: Params;
  /** Answers this call's elicitations, in place of the connection's `onElicit`. */
  onElicit?: ElicitHandler;
}

/** Options of `request`. The two that it adds apply to `tools/call`. */
export interface RequestOptions extends CallOptions {
  /**
   * With `true`, a tool that can run as a task does. With `false`, no task is asked for or followed, and a result is
   * given as it came. Under revision 2025-11-25, a `task` in the params of `request` leaves it to you too. Default: a
   * task is followed to its end if the tool requires one or the server starts one.
   */
  task?: boolean;
  /** Gets the handle of the task that the call has started, to keep for `resume`. What it throws is ignored. */
  onTask?: (handle: ResumeHandle) => unknown;
}

/** What `resume` needs: plain JSON with no credential in it. That of a question holds the request's arguments. */
export type ResumeHandle = {
  /** The server's URL, without its query. */
  server: string;
  taskId?: string;
  state: string;
  checksum: string;
};

/** The answers to a server's questions, by their keys. One to an elicitation is `{ action, content }`. */
export type Answers = Record<string, Result>;

/**
 * A Standard Schema, such as zod's or valibot's, or a JSON Schema. That is read as 2020-12, so `format` is not checked,
 * and a large integer is checked as a number.
 */
export type OutputSchema = StandardSchemaV1 | Record<string, unknown>;

/** A tool's arguments: any object. */
// oxlint-disable-next-line typescript/no-explicit-any -- With `unknown`, a value whose type is an interface would not fit.
export type ToolArguments = Record<string, any>;

/** A map from tool names to the types of their arguments and structured content. Nothing checks it at run time. */
export type ToolTypes<Tools = Record<string, unknown>> = Record<
  keyof Tools,
  { input: ToolArguments; output?: unknown }
>;

/** What follows the name in `callTool`. The arguments can be left out if none is required. */
export type CallToolParameters<Input, Options> =
  Record<never, never> extends Input ? [args?: Input, options?: Options] : [args: Input, options?: Options];

/** Options of one tool call. */
export interface CallToolOptions<Schema extends OutputSchema | undefined = undefined> extends RequestOptions {
  /**
   * Checks and types `structuredContent`, unless the tool failed. A mismatch is `OUTPUT_INVALID`, with the `result` on
   * the error.
   */
  outputSchema?: Schema;
}

/** Options of `resume`. A handle keeps none of the first call's options, so give `headers` and `meta` again. */
export interface ResumeOptions<Schema extends OutputSchema | undefined = undefined> extends CallToolOptions<Schema> {
  /** A question that has no answer here goes to the handlers. */
  answers?: Answers;
}

/** A tool's result. Unless the tool failed, `structuredContent` has a Standard Schema's type, or else `Output`. */
export type ToolResult<Schema = undefined, Output = unknown> = [Schema] extends [StandardSchemaV1]
  ? TypedResult<StandardSchemaV1.InferOutput<Schema>>
  : unknown extends Output
    ? CallToolResult
    : TypedResult<Output>;

type TypedResult<Output> = Pick<CallToolResult, 'content' | '_meta'> &
  ({ isError?: false; structuredContent: Output } | { isError: true; structuredContent?: undefined });
