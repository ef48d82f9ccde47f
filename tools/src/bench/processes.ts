import type { Profiler } from 'node:inspector';
import type { SeededLogin } from '@hopwise/testkit/auth-server';
import { startWorker, type Worker } from '@hopwise/testkit/worker';
import type { Target } from './clients.ts';
import type { JobName } from './jobs.ts';
import type { Cost } from './measure.ts';

export type Replies = 'JSON' | 'SSE';

/** Something whose calls are timed: one of `CLIENTS` in its own process, or a proxy. */
export interface Subject extends AsyncDisposable {
  /** Does a round of a job. Default: with the job's own numbers. */
  run(job: JobName, calls?: number, atOnce?: number): Promise<Cost>;
}

export interface ClientProcess extends Subject {
  /** Does the same under the CPU profiler. */
  profile(job: JobName, calls: number): Promise<Profiler.Profile>;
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

/** Returns the server's URL, and a new login to it. */
export async function targetOf(server: Worker, replies: Replies): Promise<Target> {
  const [login] = await server.call<SeededLogin[]>('seed', 1);
  return { url: await urlOf(server, replies), login: login! };
}

/** Has the server give the list of tools that a job needs. */
export function prepare(server: Worker, job: JobName): Promise<void> {
  return server.call('setList', job.startsWith('list') ? job : undefined);
}

export async function startClient(name: string, target: Target): Promise<ClientProcess> {
  const worker = await start('client-process.js', name, JSON.stringify(target));
  return {
    run: (job, calls, atOnce) => worker.call('run', job, calls, atOnce),
    profile: (job, calls) => worker.call('profile', job, calls),
    heapBytes: () => worker.call('heapBytes'),
    [Symbol.asyncDispose]: () => worker.kill(),
  };
}
