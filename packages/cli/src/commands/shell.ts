import { addAbortSignal } from 'node:stream';
import { isHopwiseError } from '@hopwise/core';
import { quoteForOwnShell } from '@hopwise/core/internal';
import { LineBuffer } from '@hopwise/core/internal/node';
import type { ConnectionEvent, McpClient } from '@hopwise/mcp-client';
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import type { Invocation, Shell } from '../flags.ts';
import { createProgram } from '../program.ts';
import { flushReport, report } from '../report.ts';
import type { Target } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { complete } from '../shell/completion.ts';
import { splitWords } from '../shell/words.ts';
import { ask, canAsk, holdKeyboard } from '../terminal/ask.ts';
import { elicitationHandler } from '../terminal/form.ts';
import { dim, note, say, warn } from '../terminal/output.ts';
import { truncate } from '../terminal/text.ts';

type ShellRun = Invocation & { shell: Shell };

/** What the connection and the prompt know of each other. */
interface PromptState {
  /** Aborts when the running line is cancelled, or has ended. */
  lineSignal: AbortSignal;
  /** What Tab completes from. */
  tools: Tool[];
  areToolsStale: boolean;
}

const MAX_LABEL_COLUMNS = 30;
/** The prompt waits for the list that it completes from, but not for long. */
const LISTING_WAIT_MS = 3000;

/** Runs a server's commands from stdin, one to a line, over one connection. */
export async function shell(run: Invocation, server: Target): Promise<void> {
  quoteForOwnShell();
  const state: PromptState = { lineSignal: AbortSignal.abort(), tools: [], areToolsStale: true };
  let sessions = 0;
  server.options.onEvent = ({ type }: ConnectionEvent): void => {
    if (type === 'connected' || type === 'list-changed') state.areToolsStale = true;
    if (type !== 'connected' || ++sessions === 1) return;
    warn('The session was lost and has been replaced. Whatever the server kept for it is gone.');
  };
  if (canAsk(run)) {
    const answer = elicitationHandler(server.label);
    // An elicitation ends with its line, since the prompt then needs the keyboard.
    server.options.onElicit = async (params, context) => {
      if (state.lineSignal.aborted) return { action: 'cancel' };
      return answer(params, { ...context, signal: AbortSignal.any([context.signal, state.lineSignal]) });
    };
  }
  await withClient(server, run, (client) => {
    const shellRun = { ...run, shell: { server, client } };
    return canAsk(run) ? runPrompt(shellRun, state) : runScript(shellRun);
  });
}

/** Runs one line, and reports its failure. Returns `false` if it asks to leave. */
async function runLine(line: string, run: ShellRun): Promise<boolean> {
  try {
    const words = splitWords(line);
    if (words.length === 1 && (words[0] === 'exit' || words[0] === 'quit')) return false;
    if (words.length) await createProgram(words, run).parseAsync(words, { from: 'user' });
  } catch (error) {
    report(error, run.signal);
  }
  return true;
}

async function runScript(run: ShellRun): Promise<void> {
  let number = 0;
  for await (const line of linesOfStdin(run.signal)) {
    // A Windows editor or shell puts a byte order mark first.
    const goesOn = await runLine(line.replace(/^\ufeff/, ''), run);
    number++;
    if (process.exitCode) note(`Stopped at line ${number}.`);
    flushReport(number);
    if (!goesOn || process.exitCode || run.signal.aborted) return;
  }
}

async function* linesOfStdin(signal: AbortSignal): AsyncGenerator<string> {
  const lines = new LineBuffer(Infinity);
  try {
    for await (const chunk of addAbortSignal(signal, process.stdin)) yield* lines.push(chunk).map(({ text }) => text);
  } finally {
    signal.throwIfAborted();
  }
  yield lines.endLine().text;
}

async function runPrompt(run: ShellRun, state: PromptState): Promise<void> {
  const { server, client } = run.shell;
  // A wrong URL is not worth a prompt. A missing login is, since a line can make it.
  await client.connect({ signal: run.signal }).catch((error: unknown) => {
    if (!isHopwiseError(error, 'LOGIN_REQUIRED')) throw error;
    say(`${server.label} needs a login. Type "login".`);
  });
  say(dim('Type "help" for the commands, Tab to complete, and "exit" or Ctrl-D to leave.'));

  const name = run.flags.stdio ? 'stdio' : server.label.replace(/^https?:\/\//, '');
  const prompt = `${truncate(name, MAX_LABEL_COLUMNS)}> `;
  const commands = [...createProgram([], run).commands.map((command) => command.name()), 'help', 'exit'];
  // Any argument may be a secret, so the history is kept in memory only.
  const editing = {
    history: [],
    historySize: 1000,
    completer: (line: string) => complete(line, commands, state.tools),
  };
  let turn = new AbortController();
  const release = holdKeyboard(() => turn.abort());
  try {
    for (let goesOn = true; goesOn; ) {
      turn = new AbortController();
      const signal = AbortSignal.any([run.signal, turn.signal]);
      if (state.areToolsStale) await listTools(client, state, signal);
      // It rejects on Ctrl-C, which drops what was typed.
      const line = await ask(prompt, signal, editing).catch(() => '');
      state.lineSignal = signal;
      goesOn = line !== undefined && (await runLine(line, { ...run, signal }));
      run.signal.throwIfAborted();
      if (line && signal.aborted) note('Cancelled. What the server had begun may still take effect.');
      turn.abort();
      flushReport();
      process.exitCode = undefined;
    }
  } finally {
    release();
  }
}

/** Completion is an extra, so a failure is left for a line to report. Only a login is worth another try. */
async function listTools(client: McpClient, state: PromptState, signal: AbortSignal): Promise<void> {
  state.areToolsStale = false;
  try {
    state.tools = (await client.listTools({ signal, maxTotalTimeoutMs: LISTING_WAIT_MS })).tools;
  } catch (error) {
    state.areToolsStale ||= isHopwiseError(error, 'LOGIN_REQUIRED');
  }
}
