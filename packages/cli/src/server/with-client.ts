import { stringifyExactJson } from '@hopwise/core/internal';
import type { McpClient } from '@hopwise/mcp-client';
import type { Notification } from '@modelcontextprotocol/sdk/types.js';
import { EXIT, exitCodeOf, toFailure } from '../failure.ts';
import { callOptions, type Flags, type Invocation } from '../flags.ts';
import { canAsk } from '../terminal/ask.ts';
import { elicitationHandler } from '../terminal/form.ts';
import { dim, note, yellow } from '../terminal/output.ts';
import { oneLine } from '../terminal/text.ts';
import { withCommandAdvice } from './advice.ts';
import type { Target } from './find-server.ts';

const ELICITATION = { elicitation: { form: {}, url: {} } };
const WARNING_LEVELS = ['warning', 'error', 'critical', 'alert', 'emergency'];
/** A connection restores the level by itself, and a shell's user may have set another since. */
const askedForLog = new WeakSet<McpClient>();

/** Runs `work` with a client, and closes that whatever happens, so that a refreshed login is saved. */
export async function withClient<T>(
  server: Target,
  run: Invocation,
  work: (client: McpClient) => Promise<T>,
): Promise<T> {
  // Loaded this late so that a mistake in the command or its config is reported at once.
  const { McpClient } = await import('@hopwise/mcp-client');
  // A shell keeps its client open. It is no use for a copy of the server with other options, such as doctor's.
  const shared = run.shell?.server === server ? run.shell.client : undefined;
  let own: McpClient | undefined;
  try {
    const client =
      shared ??
      (own = new McpClient({
        // Some servers list more tools for a client that can answer, so every command declares the same.
        ...(canAsk(run) && { onElicit: elicitationHandler(server.label), capabilities: ELICITATION }),
        ...server.options,
        largeIntegers: 'bigint',
        onNotification: (notification) => showLogMessage(notification, run.flags),
      }));
    return await work(client);
  } catch (error) {
    if (server.program && !run.signal.aborted && exitCodeOf(toFailure(error)) !== EXIT.usage) {
      // Closing waits for the rest of the program's stderr.
      await own?.close();
      server.program.showLog();
    }
    throw withCommandAdvice(error, server, run);
  } finally {
    // Closing can wait minutes for a late token reply, and the result or the error should show before that.
    if (own) run.beforeExit(own.close());
  }
}

/** Asks the server for the log messages that the command shows. A server may send none until it is asked. */
export async function requestLogMessages(client: McpClient, run: Invocation): Promise<void> {
  const { capabilities } = await client.connect(callOptions(run));
  if (!capabilities.logging || askedForLog.has(client)) return;
  const level = run.flags.verbose ? 'debug' : 'warning';
  await client.request('logging/setLevel', { level }, callOptions(run)).catch((error) => {
    // The log is an extra. A server that declares it and then rejects the request can still be called.
    if (typeof toFailure(error).code !== 'number') throw error;
  });
  askedForLog.add(client);
}

function showLogMessage({ method, params }: Notification, { verbose }: Flags): void {
  if (method !== 'notifications/message') return;
  const { level, data } = Object(params);
  const isWarning = WARNING_LEVELS.includes(level);
  if (!isWarning && !verbose) return;
  // FastMCP wraps the text in an object.
  const text = [data, data?.msg, data?.message].find((candidate) => typeof candidate === 'string');
  const paint = isWarning ? yellow : dim;
  note(oneLine(text ?? stringifyExactJson(data ?? null)), paint(`server ${oneLine(String(level))}: `));
}
