// https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#stdio
// The SDK's stdio transport rounds large integers, and leaves a request that it cannot read without an answer.

import { findHopwiseError, HopwiseError } from '@hopwise/core';
import {
  guessEnvelope,
  parseExactJson,
  parseJson,
  type RpcPeer,
  stringifyExactJson,
  toRpcError,
} from '@hopwise/core/internal';
import { corkForTick, type Line, LineBuffer } from '@hopwise/core/internal/node';
import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { toFailure } from '../failure.ts';
import { warn } from '../terminal/output.ts';

/** As large as a message from the server may be. */
const MAX_MESSAGE_MIB = 64;

/** Resolves once the pipe has taken the message, so an editor that stops reading slows the server's stream. */
export function write(message: unknown): Promise<void> {
  corkForTick(process.stdout);
  return new Promise((resolve) => {
    // Joining the two would copy a long message.
    process.stdout.write(stringifyExactJson(message));
    process.stdout.write('\n', () => resolve());
  });
}

/** It waits for nothing but stdin: a cancellation has to be read while stdout is full. */
export async function readInput(editor: RpcPeer): Promise<void> {
  const send = (message: unknown): void =>
    void editor.receive(message).catch((error: unknown) => warn(toFailure(error).message));

  function onLine(line: Line): void {
    try {
      for (const message of parseLine(line)) send(message);
    } catch (failure) {
      const { id, isResponse } = guessEnvelope(line.text.trim());
      const response = { jsonrpc: '2.0', id: parseId(id), error: describeUnreadable(failure) };
      warn(response.error.message);
      // If it was the answer to a request of the server's, it is the server that waits.
      if (isResponse) send(response);
      else void write(response);
    }
  }

  const lines = new LineBuffer(MAX_MESSAGE_MIB * 2 ** 20);
  for await (const chunk of process.stdin) lines.push(chunk).forEach(onLine);
  onLine(lines.endLine());
}

/** @throws `LIMIT_EXCEEDED`, or `SyntaxError` for what is not JSON. */
function parseLine({ text, isTooLong }: Line): unknown[] {
  if (isTooLong) {
    throw new HopwiseError('LIMIT_EXCEEDED', `A message is larger than ${MAX_MESSAGE_MIB} MiB.`, {
      advice: 'Send less.',
    });
  }
  // This also takes off a byte order mark, which a Windows shell puts before what it pipes.
  const json = text.trim();
  if (!json) return [];
  const message = parseExactJson(json);
  // Revision 2025-03-26 allows a batch.
  return Array.isArray(message) && message.length > 0 ? message : [message];
}

function parseId(written: string | undefined): unknown {
  if (written === undefined) return null;
  return written.startsWith('"') ? (parseJson(written) ?? null) : parseExactJson(String(BigInt(written)));
}

/** A `SyntaxError` is not passed on, since it quotes the text, which may hold a secret. */
function describeUnreadable(failure: unknown): { code: number; message: string } {
  const limit = findHopwiseError(failure);
  if (limit) return { ...toRpcError(limit), code: ErrorCode.InvalidRequest };
  const notJson = new HopwiseError('PROTOCOL_ERROR', 'A message from the editor is not JSON.');
  return { ...toRpcError(notJson), code: ErrorCode.ParseError };
}
