import { setTimeout } from 'node:timers/promises';

/** What a batch of work cost, for each item in it. */
export interface Cost {
  wallUs: number;
  cpuUs: number;
}

/** Does `work` for each index below `count`, with `atOnce` in flight. */
export async function costOf(count: number, atOnce: number, work: (index: number) => Promise<unknown>): Promise<Cost> {
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < count) await work(next++);
  };
  const [startMs, startCpu] = [performance.now(), process.cpuUsage()];
  await Promise.all(Array.from({ length: atOnce }, lane));
  const { user, system } = process.cpuUsage(startCpu);
  return { wallUs: ((performance.now() - startMs) * 1000) / count, cpuUs: (user + system) / count };
}

/** The heap in use, once finalizers have run. It needs `--expose-gc`. */
export async function heapBytes(): Promise<number> {
  for (let pass = 0; pass < 4; pass++) {
    gc?.();
    await setTimeout(100);
  }
  return process.memoryUsage().heapUsed;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** Compares round with round, since a shared machine changes speed from one second to the next. */
export function medianRatio(above: readonly number[], below: readonly number[]): number {
  return median(above.map((value, round) => value / below[round]!));
}

/** Runs each of `subjects` once a round, starting with another each time, so that drift in the machine hits all alike. */
export async function inTurn<T, R>(
  rounds: number,
  subjects: readonly T[],
  run: (subject: T) => Promise<R>,
): Promise<R[][]> {
  const results = subjects.map((): R[] => []);
  for (let turn = 0; turn < rounds * subjects.length; turn++) {
    const index = (turn + Math.floor(turn / subjects.length)) % subjects.length;
    results[index]?.push(await run(subjects[index] as T));
  }
  return results;
}
