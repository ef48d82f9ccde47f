// Small functions that the tests of several packages use. Unlike the rest of the testkit, they need vitest.
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { onTestFinished, vi } from 'vitest';

/** Gives what `promise` rejects with, and fails the test if it resolves. */
// oxlint-disable-next-line typescript/no-explicit-any -- Tests read the fields of many kinds of error.
export function failureOf(promise: Promise<unknown>): Promise<any> {
  return promise.then(
    () => Promise.reject(new Error('Expected a rejection, but the promise resolved.')),
    (error: unknown) => error,
  );
}

/** A promise that the test resolves itself. Node 20 has no `Promise.withResolvers`. */
export function deferred<T = void>(): { promise: Promise<T>; resolve: (value: T) => void } {
  let resolve!: (value: T) => void;
  const promise = new Promise<T>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

/** Gives a promise that never settles. */
export function never(): Promise<never> {
  return new Promise(() => {});
}

/** Starts `run` that many times at once, and gives the results. */
export function times<T>(count: number, run: (index: number) => Promise<T>): Promise<T[]> {
  return Promise.all(Array.from({ length: count }, (_, index) => run(index)));
}

/** Gives all that logging a value could show, to search for a secret. */
export function printed(value: unknown): string {
  return inspect(value, { depth: null, showHidden: true }) + JSON.stringify(value);
}

/** Gives the text of the first part of a tool's result. */
export function textOf(result: unknown): string {
  return (result as { content: [{ text: string }] }).content[0].text;
}

/** Closes `resource` when the test ends, after whatever was made later. */
export function autoClose<T extends { close(): Promise<void> }>(resource: T): T {
  onTestFinished(() => resource.close());
  return resource;
}

/** Fakes time until the test ends. By default it fakes only what deadlines use, so that sockets go on working. */
export function fakeClock(options?: Parameters<typeof vi.useFakeTimers>[0]): void {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'], ...options });
  onTestFinished(() => void vi.useRealTimers());
}

/** Makes a folder that is removed when the test ends. Its path has no symbolic link in it. */
export async function temporaryFolder(): Promise<string> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'hopwise-')));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** Gives a path in a new temporary folder. It creates no file. */
export async function temporaryFile(name = 'tokens.json'): Promise<string> {
  return join(await temporaryFolder(), name);
}
