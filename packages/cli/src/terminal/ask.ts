import { createInterface, type ReadLineOptions } from 'node:readline';
import { Writable } from 'node:stream';
import type { Invocation } from '../flags.ts';
import { keyboard } from './keyboard.ts';
import { clearStatus, writeAbove } from './output.ts';
import { printable } from './text.ts';

type AskOptions = Pick<ReadLineOptions, 'completer' | 'history' | 'historySize'> & { hidden?: boolean };

/** Tells whether a person can be asked. */
export function canAsk({ neverAsks }: Invocation): boolean {
  return isTerminal() && !neverAsks;
}

function isTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/**
 * Asks on stderr and reads one line, which is not shown if `hidden`. Returns `undefined` if stdin ends first, and rejects
 * when the signal aborts.
 */
export async function ask(
  question: string,
  signal: AbortSignal,
  options: AskOptions = {},
): Promise<string | undefined> {
  const { hidden, ...editing } = options;
  const prompt = printable(question);
  clearStatus();
  const output = hidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const lines = createInterface({ ...editing, input: keyboard(), output, prompt, signal, terminal: isTerminal() });
  // While readline has the terminal, Ctrl-C is a key like any other.
  lines.on('SIGINT', () => process.emit('SIGINT', 'SIGINT'));
  // Only now that readline has turned the terminal's echo off.
  if (hidden) process.stderr.write(prompt);
  else lines.prompt();
  if (isTerminal()) writeAbove(lines);
  const value = await new Promise<string | undefined>((resolve) => {
    lines.once('close', () => resolve(undefined));
    lines.once('line', (line) => {
      resolve(line);
      // The next line of a paste is the next question's. A pipe that is paused this early would keep us alive.
      if (isTerminal()) keyboard().pause();
    });
  });
  lines.close();
  if (hidden || value === undefined || !isTerminal()) process.stderr.write('\n');
  signal.throwIfAborted();
  return value;
}

/** Asks a question whose answer is yes or no. Anything but a yes is a no. */
export async function confirm(question: string, signal: AbortSignal): Promise<boolean> {
  const answer = await ask(`${question} [y/N] `, signal);
  return /^y(es)?$/i.test(answer?.trim() ?? '');
}
