import { errorDataOf, toConsentError } from '@hopwise/connection/content';
import { type ErrorCode, type ErrorDetails, findHopwiseError } from '@hopwise/core';
import { fieldsOf, invalidConfig, unwrapMcpError } from '@hopwise/core/internal';

export const EXIT = { usage: 1, tool: 2, network: 3, authorization: 4, bug: 70 } as const;

/** An error as the command reports it. `--json` prints these fields. */
export interface Failure extends Omit<ErrorDetails, 'cause'> {
  /** A Hopwise error code, the server's JSON-RPC error code, or `UNEXPECTED`. */
  code: ErrorCode | number | 'UNEXPECTED';
  message: string;
  problem: string;
}

/** Every other code is a failure of the network or of a server. */
const EXIT_BY_CODE: Partial<Record<Failure['code'], number>> = {
  CONFIG_INVALID: EXIT.usage,
  HEADER_INVALID: EXIT.usage,
  INPUT_REQUIRED: EXIT.tool,
  LOGIN_FAILED: EXIT.authorization,
  LOGIN_REQUIRED: EXIT.authorization,
  OUTPUT_INVALID: EXIT.tool,
  STORE_CONFLICT: EXIT.authorization,
  STORE_UNAVAILABLE: EXIT.authorization,
  STORE_UNREADABLE: EXIT.authorization,
  TOKEN_REJECTED: EXIT.authorization,
  TOOL_NOT_ALLOWED: EXIT.usage,
  UNEXPECTED: EXIT.bug,
};

/** Returns the fields of any error. Only a bug keeps its stack trace. */
export function toFailure(error: unknown): Failure {
  const ours = findHopwiseError(error);
  if (ours) return fieldsOf(ours);
  const theirs = unwrapMcpError(error);
  if (theirs) {
    const serverText = [theirs.message, errorDataOf(error)].filter(Boolean).join(': ');
    const links = toConsentError(error)?.consents?.map(({ url }) => `\n  ${new URL(url).href}`);
    const advice = links && `If you trust this server, open this in your browser, and then try again:${links.join('')}`;
    return { ...theirs, problem: `The request failed with JSON-RPC error ${theirs.code}.`, serverText, advice };
  }
  const trace: string = Object(error).stack ?? String(error);
  return { code: 'UNEXPECTED', message: trace, problem: trace };
}

export function exitCodeOf({ code, status }: Failure): number {
  if (typeof code === 'number') return EXIT.tool;
  if (code === 'HTTP_ERROR' && (status === 401 || status === 403)) return EXIT.authorization;
  return EXIT_BY_CODE[code] ?? EXIT.network;
}

/** Says what failed, and on a second line what the server said. */
export function describeProblem({ problem, serverText }: Failure): string {
  return serverText ? `${problem}\nThe server said: "${serverText}"` : problem;
}

/** Says what failed and what to do, each on a line of its own. */
export function describeFailure(failure: Failure): string {
  return [describeProblem(failure), failure.advice].filter(Boolean).join('\n');
}

/** Makes the error for a mistake in what the user typed. */
export const usage: typeof invalidConfig = invalidConfig;
