import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import type { Invocation } from '../flags.ts';
import { clearStatus } from './output.ts';
import { printable } from './text.ts';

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
export async function ask(question: string, signal: AbortSignal, hidden = false): Promise<string | undefined> {
  const prompt = printable(question);
  clearStatus();
  const output = hidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const lines = createInterface({ input: process.stdin, output, prompt, signal, terminal: isTerminal() });
  // While readline has the terminal, Ctrl-C is a key like any other.
  lines.on('SIGINT', () => process.emit('SIGINT', 'SIGINT'));
  // Only now that readline has turned the terminal's echo off.
  if (hidden) process.stderr.write(prompt);
  else lines.prompt();
  const { value }: IteratorResult<string, undefined> = await lines[Symbol.asyncIterator]().next();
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
