import { setTimeout as sleep } from 'node:timers/promises';

const PAUSE_MS = 100;
const GIVE_UP_MS = 60_000;

/** Repeats a step of the run's own, such as a login, that a fault may interrupt. @throws Its last error, after a minute. */
export async function retry<T>(step: () => Promise<T>): Promise<T> {
  const giveUpAt = performance.now() + GIVE_UP_MS;
  for (;;) {
    try {
      return await step();
    } catch (error) {
      if (performance.now() > giveUpAt) throw error;
      await sleep(PAUSE_MS);
    }
  }
}
