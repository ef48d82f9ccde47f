import { createHash } from 'node:crypto';
import { HopwiseError } from '@hopwise/core';
import { isRecord, parseExactJson, stringifyExactJson } from '@hopwise/core/internal';
import type { Request } from '@modelcontextprotocol/sdk/types.js';
import type { ResumeHandle } from '../call-options.ts';
import type { Params } from '../options.ts';
import type { Era } from '../protocol.ts';
import type { Sessions } from '../session/sessions.ts';
import type { Settings } from '../settings.ts';

/** A request that the server has answered with questions. */
export interface PausedRequest {
  method: string;
  params: Params | undefined;
  questions: Record<string, Request>;
  requestState: unknown;
}

export interface RunningTask {
  taskId: string;
  era: Era;
}

/**
 * The state is JSON text, so that no store can reorder its keys or round its numbers. The checksum is not a signature:
 * it catches a handle that was mixed up or damaged, and the server protects its own state.
 */
export function createHandle(
  work: PausedRequest | RunningTask,
  sessions: Sessions,
  { server }: Settings,
): ResumeHandle {
  const fields = { server, ...('taskId' in work && { taskId: work.taskId }), state: stringifyExactJson(work) };
  return { ...fields, checksum: checksumOf(fields, sessions) };
}

/** @throws `CONFIG_INVALID` for what is no handle, is for another server, or was changed. */
export function readHandle(
  handle: unknown,
  sessions: Sessions,
  { server, url }: Settings,
): PausedRequest | RunningTask {
  const invalid = (problem: string, advice: string): HopwiseError =>
    new HopwiseError('CONFIG_INVALID', problem, { advice, url });
  if (!isRecord(handle) || typeof handle.state !== 'string') {
    throw invalid('This is not a handle.', 'Give the object from "onTask", or the "handle" of an error.');
  }
  if (handle.server !== server) {
    throw invalid(
      `The handle is for another server than ${server}.`,
      'Resume it on a connection to the server that it names.',
    );
  }
  if (handle.checksum !== checksumOf(handle, sessions)) {
    throw invalid(
      'The handle was changed, or is for another server.',
      'Give it as it was, to a connection with the same address.',
    );
  }
  return parseExactJson(handle.state) as PausedRequest | RunningTask;
}

/** The URL's query can choose a tenant, so it counts. It can also hold a key, so it is only in this hash. */
function checksumOf({ taskId, state }: Params, { serverIdentity }: Sessions): string {
  return createHash('sha256')
    .update(stringifyExactJson([serverIdentity, taskId, state]))
    .digest('base64url');
}
