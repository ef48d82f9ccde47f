// Many users with several servers each, through a pool that has room for few of them. Then what its lists cost.
import type { Worker } from '@hopwise/testkit/worker';
import { type Figure, MIB, times, whole } from './figure.ts';
import { type Cost, inTurn, median, medianRatio } from './measure.ts';
import type { Plan } from './plan.ts';
import type { SecondListing } from './pool-lists-process.ts';
import type { Footprint } from './pool-process.ts';
import { start } from './processes.ts';

const SERVERS = 3;
const STAGES = 5;
const LOGGED_OUT = 20;

export async function measurePool(plan: Plan): Promise<Figure[]> {
  return [...(await measureEviction(plan)), ...(await measureLists(plan))];
}

async function measureLists({ isQuick }: Plan): Promise<Figure[]> {
  const clients = isQuick ? 1000 : 10_000;
  const limit = (512 * clients) / 10_000;
  await using server = await start('pool-server-process.js');
  await using pool = await start('pool-lists-process.js', await server.call<string>('origin'));
  const { requests, ms } = await pool.call<SecondListing>('secondListing', LOGGED_OUT);
  const heap = (await pool.call<number>('heapWithLargeLists', clients)) / MIB;
  return [
    {
      what: `A second \`tools()\`, with one dead server and ${LOGGED_OUT} that need a login`,
      target: 'no request, and under 50 ms',
      measured: `${whole(requests)} requests, ${ms.toFixed(1)} ms`,
      met: requests === 0 && ms < 50,
    },
    {
      what: `Heap of a pool of ${whole(clients)} clients, each with a key, a stream and the same 100 tools`,
      target: `under ${whole(limit)} MiB`,
      measured: `${whole(heap)} MiB`,
      met: heap < limit,
    },
  ];
}

async function measureEviction({ isQuick }: Plan): Promise<Figure[]> {
  const users = isQuick ? 500 : 10_000;
  const fewUsers = users / 10;
  const maxClients = users / 10;
  await using server = await start('pool-server-process.js');
  const origin = await server.call<string>('origin');
  const startPool = (count: number): Promise<Worker> =>
    start('pool-process.js', origin, ...[count, SERVERS, maxClients].map(String));
  await using few = await startPool(fewUsers);
  await using many = await startPool(users);

  const footprints: Footprint[] = [];
  while (footprints.length < STAGES) {
    await many.call('serveNext', users / STAGES);
    footprints.push(await many.call('footprint'));
  }
  const heaps = footprints.map(({ heapBytes }) => heapBytes / MIB);
  const sockets = footprints.map((footprint) => footprint.sockets);
  const warmRequests = await many.call<number>('requestsInWarmList');

  // Neither pool has room for all its users, so in both a user's turn makes new clients, and evicts as many.
  await few.call('serveNext', 2 * fewUsers);
  const [fewUs = [], manyUs = []] = await inTurn(7, [few, many], async (pool) => {
    return (await pool.call<Cost>('serveNext', fewUsers / 5)).cpuUs;
  });
  const ratio = medianRatio(manyUs, fewUs);

  const stages = `after each ${whole(users / STAGES)} users with ${SERVERS} servers`;
  return [
    {
      what: `Heap of a pool of ${whole(maxClients)} clients, ${stages}`,
      target: 'flat, within 10%',
      measured: `${heaps.map((size) => size.toFixed(1)).join(', ')} MiB`,
      met: Math.max(...heaps) <= 1.1 * heaps[0]!,
    },
    {
      what: 'Sockets of that pool',
      target: 'flat: a stream for each client, and under 200 for calls',
      measured: sockets.map(whole).join(', '),
      met: Math.max(...sockets) < maxClients + 200,
    },
    { what: 'Requests in a warm `tools()`', target: '0', measured: whole(warmRequests), met: warmRequests === 0 },
    {
      what: `CPU for a user's \`tools()\` and call, with ${whole(users)} users over ${whole(fewUsers)}`,
      target: 'no more, within 10%',
      measured: `${times(ratio)} (${whole(median(manyUs))} and ${whole(median(fewUs))} µs)`,
      met: ratio <= 1.1,
    },
  ];
}
