import type { Profiler } from 'node:inspector';
import type { SeededLogin } from '@hopwise/testkit/auth-server';
import { startWorker, type Worker } from '@hopwise/testkit/worker';
import type { Cost } from './measure.ts';

export type Replies = 'JSON' | 'SSE';

/** One of `CLIENTS`, in its own process. */
export interface ClientProcess extends AsyncDisposable {
  /** Calls the tool, which answers with `bytes` of text. Default: 100. */
  run(calls: number, atOnce: number, bytes?: number): Promise<Cost>;
  /** Does the same under the CPU profiler. */
  profile(calls: number, atOnce: number): Promise<Profiler.Profile>;
  heapBytes(): Promise<number>;
}

/** Starts one of the programs in this folder. */
export function start(program: string, ...args: string[]): Promise<Worker> {
  // The SDKs set off Node's warning about abort listeners, thousands of times.
  return startWorker(new URL(program, import.meta.url), args, ['--expose-gc', '--no-warnings']);
}

export function startServer(tokenLifetimeSeconds = 3600): Promise<Worker> {
  return start('server-process.js', String(tokenLifetimeSeconds));
}

export async function urlOf(server: Worker, replies: Replies): Promise<string> {
  return `${await server.call<string>('origin')}/${replies}`;
}

export async function startClient(name: string, server: Worker, replies: Replies): Promise<ClientProcess> {
  const [login] = await server.call<SeededLogin[]>('seed', 1);
  const worker = await start('client-process.js', name, await urlOf(server, replies), JSON.stringify(login));
  return {
    run: (calls, atOnce, bytes) => worker.call('run', calls, atOnce, bytes),
    profile: (calls, atOnce) => worker.call('profile', calls, atOnce),
    heapBytes: () => worker.call('heapBytes'),
    [Symbol.asyncDispose]: () => worker.kill(),
  };
}
