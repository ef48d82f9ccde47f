import { createHash } from 'node:crypto';
import type { Report } from '../report.ts';
import type { Faults, Moment, Scenes, Stage } from './scenes.ts';

/** A shorter run is one round, so that it meets every fault. */
const CALLS_PER_ROUND = 5000;
/** A run lasts until its slowest faults are done. These go on meanwhile, so that the slow ones never come alone. */
const ENDLESS: Moment[] = ['request', 'call', 'sessionCall'];

export type FaultTables = { [M in Moment]: Faults<Scenes[M]> };

interface Due {
  /** The number of the call from which on it may strike. */
  from: number;
  name: string;
}

/** Spreads the faults over a run, by its seed. One that is due strikes the next request that suits it. */
export class Schedule {
  readonly #faults: FaultTables;
  readonly #seed: number;
  readonly #report: Report;
  /** The next fault of each moment is last. */
  readonly #queues = new Map<Moment, Due[]>();
  readonly #unfinished = new Set<Moment>();

  constructor(faults: FaultTables, seed: number, calls: number, report: Report) {
    this.#faults = faults;
    this.#seed = seed;
    this.#report = report;
    for (const moment of Object.keys(faults) as Moment[]) {
      for (const name of Object.keys(faults[moment])) report.count('faults', name, 0);
      this.#deal(moment, 0, calls);
      this.#unfinished.add(moment);
    }
  }

  /** Tells whether all the faults that were scheduled at the start have struck, or all those of one moment. */
  isDone(moment?: Moment): boolean {
    return moment ? !this.#unfinished.has(moment) : this.#unfinished.size === 0;
  }

  /**
   * Injects the next fault for this moment, if one is due after so many calls, and tells whether one was.
   * @param createScene Gets the name of the fault too.
   */
  async strike<M extends Moment>(
    moment: M,
    callsMade: number,
    createScene: (pick: Stage['pick'], name: string) => Scenes[M],
  ): Promise<boolean> {
    const queue = this.#queues.get(moment)!;
    if ((queue.at(-1)?.from ?? Infinity) > callsMade) return false;
    const { name, from } = queue.pop()!;
    const isLast = queue.length === 0;
    if (isLast && ENDLESS.includes(moment)) this.#deal(moment, callsMade, CALLS_PER_ROUND);

    this.#report.count('faults', name);
    let picks = 0;
    const [, inject] = this.#faults[moment][name]!;
    try {
      await inject(createScene((choices) => choices[this.#draw(choices.length, name, from, picks++)]!, name));
    } catch (error) {
      // The servers would take this for a handler's failure, and only cut the connection.
      this.#report.fail('run', `"${name}" could not be injected: ${String(error)}`);
    }
    if (isLast) this.#unfinished.delete(moment);
    return true;
  }

  /** Drops the faults that are still to come. */
  end(): void {
    for (const queue of this.#queues.values()) queue.length = 0;
  }

  #deal(moment: Moment, firstCall: number, calls: number): void {
    const rounds = Math.ceil(calls / CALLS_PER_ROUND);
    const queue = Object.entries(this.#faults[moment]).flatMap(([name, [perRound]]) =>
      Array.from({ length: Math.ceil(perRound * rounds) }, (_, nth) => ({
        from: firstCall + this.#draw(calls, name, firstCall, nth),
        name,
      })),
    );
    this.#queues.set(
      moment,
      queue.sort((a, b) => b.from - a.from),
    );
  }

  /** A whole number below `limit`, which depends on nothing but the seed and `labels`. */
  #draw(limit: number, ...labels: (string | number)[]): number {
    const digest = createHash('sha256')
      .update([this.#seed, ...labels].join())
      .digest();
    return digest.readUInt32BE() % limit;
  }
}
