import { fstatSync } from 'node:fs';
import { clearScreenDown, type Interface, moveCursor } from 'node:readline';
import { styleText } from 'node:util';
import { stringifyExactJson } from '@hopwise/core/internal';
import type { Progress } from '@modelcontextprotocol/sdk/types.js';
import type { Invocation } from '../flags.ts';
import { printable, truncate, wrapMessage } from './text.ts';

type Style = 'bold' | 'dim' | 'green' | 'red' | 'yellow';

/** A piece of a line. Styles are kept apart from text, so that all text can be escaped as it is written. */
export type Part = string | { style: Style; text: string };

export const bold = (text: string): Part => ({ style: 'bold', text });
export const dim = (text: string): Part => ({ style: 'dim', text });
export const green = (text: string): Part => ({ style: 'green', text });
export const red = (text: string): Part => ({ style: 'red', text });
export const yellow = (text: string): Part => ({ style: 'yellow', text });

const MAX_HELD_MESSAGES = 100;
const PROGRESS_TICK_MS = 1000;

/** With `--json`, the messages that wait for the one line that stderr gets at the end. */
let heldMessages: string[] | undefined;
let hasStatusLine = false;
/** The question that is being answered on the terminal. */
let openQuestion: Interface | undefined;

export function textOf(part: Part): string {
  return typeof part === 'string' ? part : part.text;
}

/** The width to wrap at. Output to a pipe or a file is not wrapped. */
export function columnsOf(stream: NodeJS.WriteStream): number {
  return stream.isTTY ? stream.columns || 80 : Infinity;
}

/** Writes a line of the result to stdout. */
export function print(...parts: Part[]): void {
  write(process.stdout, [...parts, '\n']);
}

/** Writes a server's text to stdout, with one line end after it. In a file, a text that `isAlone` gets none added. */
export function printText(text: string, isAlone: boolean): void {
  // A pipe often ends in a terminal, so only a file gets a text's control characters.
  if (fstatSync(process.stdout.fd).isFile()) process.stdout.write(isAlone || text.endsWith('\n') ? text : `${text}\n`);
  else print(text.replace(/\r?\n$/, ''));
}

/** Writes a result as JSON. In a shell with `--json`, a line tells one result from the next. */
export function printJson(value: unknown, { shell, flags }: Invocation): void {
  print(stringifyExactJson(value, shell && flags.json ? undefined : 2));
}

/** Writes to stderr at once, even with `--json`. It is for what a person must see to go on, such as a login URL. */
export function say(message: Part, label?: Part): void {
  const prefix = label ? textOf(label) : '';
  const text = wrapMessage(prefix + textOf(message), columnsOf(process.stderr)).join('\n');
  const rest = text.slice(prefix.length);
  write(process.stderr, [label ?? '', typeof message === 'string' ? rest : { ...message, text: rest }, '\n']);
}

/** Writes a message to stderr, unless messages are being held. */
export function note(message: Part, label: Part = ''): void {
  if (!heldMessages) return say(message, label);
  if (heldMessages.push(textOf(label) + textOf(message)) > MAX_HELD_MESSAGES) heldMessages.shift();
}

export function warn(message: string): void {
  note(message, yellow('warning: '));
}

/** Collects later messages in the list that it returns, in place of writing them. */
export function holdMessages(): string[] {
  heldMessages = [];
  return heldMessages;
}

/** Writes one line of JSON to stderr, unwrapped. */
export function sayJson(value: unknown): void {
  write(process.stderr, [stringifyExactJson(value), '\n']);
}

/** Shows a temporary status on a terminal, in a line that the next output replaces. Elsewhere it shows nothing. */
export function showStatus(text: string): void {
  // While a question is asked, the line belongs to its answer.
  if (!process.stderr.isTTY || process.env.TERM === 'dumb' || openQuestion) return;
  write(process.stderr, [dim(truncate(text, columnsOf(process.stderr) - 1))]);
  hasStatusLine = true;
}

export function clearStatus(): void {
  if (hasStatusLine) process.stderr.write('\r\x1b[K');
  hasStatusLine = false;
}

/** Has output appear above a question until that is closed, and not in the middle of its answer. */
export function writeAbove(question: Interface): void {
  openQuestion = question.once('close', () => {
    if (openQuestion === question) openQuestion = undefined;
  });
}

function write(stream: NodeJS.WriteStream, parts: Part[]): void {
  // hasColors() follows NO_COLOR and TERM.
  const hasColors = stream.isTTY && stream.hasColors();
  const pieces = parts.map((part) => {
    const text = printable(textOf(part));
    return hasColors && typeof part !== 'string' ? styleText(part.style, text, { stream }) : text;
  });
  clearStatus();
  if (!openQuestion || !stream.isTTY) return void stream.write(pieces.join(''));

  const { rows, cols } = openQuestion.getCursorPos();
  moveCursor(stream, -cols, -rows);
  clearScreenDown(stream);
  // Readline goes back up by as many rows before it draws the question again.
  stream.write(pieces.join('') + '\n'.repeat(rows));
  openQuestion.prompt(true);
}

/** Runs `work`, and shows the time so far and the server's last report, from the first report or second on. */
export async function withProgress<T>(
  subject: string,
  work: (onProgress: (progress: Progress) => void) => Promise<T>,
): Promise<T> {
  const start = performance.now();
  let report = '';
  const show = (): void => showStatus(`${subject} ${Math.floor((performance.now() - start) / 1000)}s ${report}`);
  const timer = setInterval(show, PROGRESS_TICK_MS);
  try {
    return await work(({ progress, total, message = '' }) => {
      report = `${total ? `${Math.floor((100 * progress) / total)}%` : `step ${progress}`} ${message}`;
      show();
    });
  } finally {
    clearInterval(timer);
  }
}
