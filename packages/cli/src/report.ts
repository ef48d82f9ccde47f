import { CommanderError } from 'commander';
import { describeFailure, exitCodeOf, type Failure, toFailure } from './failure.ts';
import { holdMessages, red, say, sayJson } from './terminal/output.ts';

/** With `--json`, what waits for the next line of stderr. */
let held: { messages: string[]; failures: Failure[] } | undefined;

/** Keeps later errors and messages until `flushReport`. */
export function reportAsJson(): void {
  held = { messages: holdMessages(), failures: [] };
}

/** Reports what a command threw, and sets the exit code. That `signal` stopped it needs no words. */
export function report(error: unknown, signal: AbortSignal): void {
  if (error instanceof CommanderError) process.exitCode = error.exitCode;
  if (error instanceof CommanderError || (signal.aborted && error === signal.reason)) return;
  const failure = toFailure(error);
  process.exitCode = exitCodeOf(failure);
  if (held) held.failures.push(failure);
  else say(describeFailure(failure), red('error: '));
}

/** Writes what has been kept as one line of JSON. `line` is the number of the shell's line that it belongs to. */
export function flushReport(line?: number): void {
  if (!held) return;
  const error = held.failures.pop();
  const messages = [...held.messages, ...held.failures.map(({ message }) => `error: ${message}`)];
  if (error || messages.length) sayJson({ line, error, messages: messages.length ? messages : undefined });
  reportAsJson();
}
