// How cost grows with the size of a result, and with the number of calls at once.
import { BASELINE, OURS, OURS_ON_UNDICI } from './clients.ts';
import { type Figure, MIB, times } from './figure.ts';
import { inTurn, medianRatio } from './measure.ts';
import type { Plan } from './plan.ts';
import { type Replies, startClient, startServer } from './processes.ts';

export async function measureScaling({ isQuick }: Plan): Promise<Figure[]> {
  const rounds = isQuick ? 1 : 5;
  return [
    await resultSize('JSON', rounds),
    await resultSize('SSE', rounds),
    await burst(OURS),
    await burst(OURS_ON_UNDICI),
  ];
}

async function resultSize(replies: Replies, rounds: number): Promise<Figure> {
  const ratio = async (name: string): Promise<number> => {
    await using server = await startServer();
    await using client = await startClient(name, server, replies);
    await client.run(10, 1, MIB);
    // The same bytes in each round, so that both sizes meet as many garbage collections.
    const costs = await inTurn(rounds, [1, 10], (size) => client.run(30 / size, 1, size * MIB));
    const [small = [], large = []] = costs.map((all) => all.map(({ cpuUs }) => cpuUs));
    return medianRatio(large, small);
  };
  const [ours, onUndici, baseline] = [await ratio(OURS), await ratio(OURS_ON_UNDICI), await ratio(BASELINE)];
  return {
    what: `CPU for a 10 MiB result over a 1 MiB one, ${replies}`,
    target: 'about 10×',
    measured: `${times(ours)} (with undiciFetch: ${times(onUndici)}; ${BASELINE}: ${times(baseline)})`,
    met: Math.max(ours, onUndici) < 13,
  };
}

async function burst(name: string): Promise<Figure> {
  await using server = await startServer();
  await using client = await startClient(name, server, 'SSE');
  const failure = await client.run(1000, 1000).then(() => undefined, String);
  return {
    what: `1,000 calls at once, ${name}`,
    target: 'all succeed',
    measured: failure ?? 'all succeed',
    met: !failure,
  };
}
