// Tool calls a second, for each client.
import { BASELINE, CLIENTS, OURS, OURS_ON_UNDICI, PEERS } from './clients.ts';
import { type Figure, table, times, whole } from './figure.ts';
import { type Cost, inTurn, median } from './measure.ts';
import type { Plan } from './plan.ts';
import { type ClientProcess, type Replies, startClient, startServer } from './processes.ts';

/** What a call cost each client, by its name, in one set of processes. */
type Trial = Record<string, Cost>;

/** One kind of reply at one concurrency, with all its trials. */
export interface Scenario {
  title: string;
  atOnce: number;
  trials: Trial[];
}

const NAMES = Object.keys(CLIENTS);
/** Rounds are short and the clients take turns, so that a change in the machine's speed hits all of them alike. */
const WARM_UP = { atOnce: 16, rounds: 8, calls: 320 };
const LOADS = [
  { atOnce: 1, rounds: 6, calls: 80 },
  { atOnce: 16, rounds: 10, calls: 320 },
];

export async function measureSpeed({ isQuick }: Plan): Promise<Scenario[]> {
  const scenarios: Scenario[] = [];
  for (const replies of ['JSON', 'SSE'] as const) {
    const results: Trial[][] = [];
    // Each trial has new processes, since the same code can stay several percent slower in one than in the next.
    while (results.length < (isQuick ? 1 : 5)) results.push(await runTrial(replies));
    for (const [index, { atOnce }] of LOADS.entries()) {
      const trials = results.map((byLoad) => byLoad[index]!);
      scenarios.push({ title: `${replies} replies, ${atOnce} at once`, atOnce, trials });
    }
  }
  return scenarios;
}

/** Gives a result for each of `LOADS`. */
async function runTrial(replies: Replies): Promise<Trial[]> {
  await using server = await startServer();
  const clients = await Promise.all(NAMES.map((name) => startClient(name, server, replies)));
  await runLoad(clients, WARM_UP);
  const results: Trial[] = [];
  for (const load of LOADS) results.push(await runLoad(clients, load));
  for (const client of clients) await client[Symbol.asyncDispose]();
  return results;
}

/** Takes the mean of the rounds: a median would leave out the few in which a full garbage collection falls. */
async function runLoad(clients: ClientProcess[], { atOnce, rounds, calls }: typeof WARM_UP): Promise<Trial> {
  const costs = await inTurn(rounds, clients, (client) => client.run(calls, atOnce));
  const mean = (all: Cost[], kind: keyof Cost): number => all.reduce((sum, cost) => sum + cost[kind], 0) / rounds;
  return Object.fromEntries(
    costs.map((all, index) => [NAMES[index], { wallUs: mean(all, 'wallUs'), cpuUs: mean(all, 'cpuUs') }]),
  );
}

/** The calls a second of the client `name` over those of `other`, in each trial. */
function ratios({ trials }: Scenario, name: string, other: string): number[] {
  return trials.map((trial) => trial[other]!.wallUs / trial[name]!.wallUs);
}

export function ratioToBaseline(scenario: Scenario, name: string): number {
  return median(ratios(scenario, name, BASELINE));
}

export function speedTable(scenarios: Scenario[]): string {
  const cell = (scenario: Scenario, name: string): string => {
    const cost = (kind: keyof Cost): number => median(scenario.trials.map((trial) => trial[name]![kind]));
    return `${whole(1e6 / cost('wallUs'))}/s (${times(ratioToBaseline(scenario, name))}), ${whole(cost('cpuUs'))} µs`;
  };
  const rows = NAMES.map((name) => [name, ...scenarios.map((scenario) => cell(scenario, name))]);
  return table(['Client', ...scenarios.map(({ title }) => title)], rows);
}

export function speedFigures(scenarios: Scenario[]): Figure[] {
  return scenarios
    .filter(({ atOnce }) => atOnce > 1)
    .flatMap((scenario) => {
      const [fastest] = PEERS.toSorted((a, b) => ratioToBaseline(scenario, b) - ratioToBaseline(scenario, a));
      return [
        compare(
          scenario,
          `${OURS_ON_UNDICI} over the fastest peer, ${fastest}`,
          ratios(scenario, OURS_ON_UNDICI, fastest!),
          2,
        ),
        compare(scenario, `${OURS} over ${BASELINE}`, ratios(scenario, OURS, BASELINE), 1),
      ];
    });
}

function compare({ title }: Scenario, what: string, byTrial: number[], atLeast: number): Figure {
  const range = byTrial.length > 1 ? ` (trials: ${times(Math.min(...byTrial))} to ${times(Math.max(...byTrial))})` : '';
  return {
    what: `${what}: ${title}`,
    target: `at least ${atLeast}×`,
    measured: times(median(byTrial)) + range,
    met: median(byTrial) >= atLeast,
  };
}
