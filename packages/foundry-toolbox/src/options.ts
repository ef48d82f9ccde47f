import type { CallToolOptions, OutputSchema, UrlOptions } from '@hopwise/connection';
import { CONNECTION_OPTIONS } from '@hopwise/connection/internal';
import { type OptionTable, POSITIVE } from '@hopwise/core/internal';
import type { EndpointOptions } from './endpoint.ts';
import type { TokenCredential } from './entra-token.ts';
import type { ToolCall } from './tools.ts';

/** A call that waits for approval. Behind `call_tool`, the name and arguments are those of its target. */
export interface ApprovalRequest extends ToolCall {
  /** Aborts when the answer is no longer wanted. */
  signal: AbortSignal;
}

/** Options of `FoundryToolbox`, beside those of a connection. Its `timeoutMs` is 120,000 by default. */
export interface FoundryToolboxOptions extends EndpointOptions, Omit<UrlOptions, 'url'> {
  /** Any Azure `TokenCredential`. */
  credential: TokenCredential;
  /** Asked before a tool that requires approval runs. Only `true` lets it. Default: no such tool runs unapproved. */
  approve?: (call: ApprovalRequest) => boolean | Promise<boolean>;
  /** The most that a skill's archive may unpack to. Default: 16 MiB. */
  maxSkillBytes?: number;
}

export const TOOLBOX_OPTIONS: OptionTable = {
  ...CONNECTION_OPTIONS,
  credential: 'any',
  projectEndpoint: 'any',
  name: 'any',
  version: 'any',
  approve: 'function',
  maxSkillBytes: POSITIVE,
};

/** Options of one call to a toolbox. */
export interface ToolboxCallOptions<Schema extends OutputSchema | undefined = undefined>
  extends CallToolOptions<Schema> {
  /** Says that the user has approved this very call, so that `approve` is not asked. */
  approved?: boolean;
}
