import type { AuthServer } from '@hopwise/testkit/auth-server';
import { startWorker, type Worker } from '@hopwise/testkit/worker';
import { expect, onTestFinished } from 'vitest';

/** Starts a worker for one test. */
export async function startForTest(...args: Parameters<typeof startWorker>): Promise<Worker> {
  const worker = await startWorker(...args);
  onTestFinished(() => worker.kill());
  return worker;
}

/** Has every replica send a request for every user at once, and expects each to be answered as that user. */
export async function expectServed(replicas: Worker[], users: string[]): Promise<void> {
  const answers = await Promise.all(replicas.map((replica) => replica.call('request', users)));
  expect(answers).toEqual(replicas.map(() => users));
}

/** Waits for the next token request and holds it unhandled. It gives the function that lets it on. */
export function holdTokenRequest(auth: AuthServer): Promise<() => void> {
  return new Promise((arrived) => {
    auth.onToken = () => {
      auth.onToken = undefined;
      return new Promise<void>((resume) => arrived(resume));
    };
  });
}
