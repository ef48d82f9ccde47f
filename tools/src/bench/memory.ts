// Whether the heap stays flat as calls go on, and a burst of them gets through.
import { type Figure, MIB, whole } from './figure.ts';
import type { Plan } from './plan.ts';
import { startClient, startServer, targetOf } from './processes.ts';

/** Measures the heap after each of four batches. The first batch also pays for compiling the code. */
export async function measureMemory({ isQuick }: Plan): Promise<Figure[]> {
  const batch = isQuick ? 6000 : 25_000;
  await using server = await startServer();
  await using client = await startClient('McpClient', await targetOf(server, 'SSE'));
  const sizes: number[] = [];
  while (sizes.length < 4) {
    await client.run('small', batch);
    sizes.push((await client.heapBytes()) / MIB);
  }
  const failure = await client.run('small', 1000, 1000).then(() => undefined, String);
  return [
    {
      what: `Heap of a client, after each ${whole(batch)} calls`,
      target: 'flat, within 1 MiB',
      measured: `${sizes.map((size) => size.toFixed(1)).join(', ')} MiB`,
      met: Math.max(...sizes) - sizes[0]! < 1,
    },
    { what: '1,000 calls at once', target: 'all succeed', measured: failure ?? 'all succeed', met: !failure },
  ];
}
