import { createInterface, type ReadLineOptions } from 'node:readline';
import { PassThrough, type Readable, Writable } from 'node:stream';
import type { Invocation } from '../flags.ts';
import { clearStatus, writeAbove } from './output.ts';
import { printable } from './text.ts';

type AskOptions = Pick<ReadLineOptions, 'completer' | 'history' | 'historySize'> & { hidden?: boolean };

const CTRL_C = '\x03';
const CTRL_Z = '\x1a';

/** What is typed while {@link holdKeyboard} has the terminal. */
let heldKeys: Readable | undefined;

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
  { hidden, ...editing }: AskOptions = {},
): Promise<string | undefined> {
  const prompt = printable(question);
  clearStatus();
  const input = heldKeys ?? process.stdin;
  const output = hidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const lines = createInterface({ ...editing, input, output, prompt, signal, terminal: isTerminal() });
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
      if (isTerminal()) input.pause();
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

/**
 * Keeps the terminal in raw mode, also between questions, until the returned function is called. Otherwise Ctrl-C
 * would be a signal, and end the command along with its call.
 */
export function holdKeyboard(onCtrlC: () => void): () => void {
  const held = new PassThrough();
  function onData(text: string): void {
    if (text.includes(CTRL_C)) {
      // What was typed ahead must not run once its user has changed their mind.
      while (held.read() !== null);
      return onCtrlC();
    }
    // Each line is a chunk of its own, so that a question takes one line of a paste and leaves the rest. Readline
    // would suspend on Ctrl-Z with the terminal still raw.
    for (const line of text.replaceAll(CTRL_Z, '').split(/(?<=\n|\r(?!\n))/)) held.write(line);
  }
  heldKeys = held;
  process.stdin.setRawMode(true).setEncoding('utf8').on('data', onData).resume();
  return () => {
    heldKeys = undefined;
    process.stdin.setRawMode(false).off('data', onData).pause();
  };
}
