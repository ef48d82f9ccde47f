// Whether the heap stays flat as calls go on.
import { OURS, OURS_ON_UNDICI } from './clients.ts';
import { type Figure, MIB, whole } from './figure.ts';
import type { Plan } from './plan.ts';
import { startClient, startServer } from './processes.ts';

export async function measureMemory({ isQuick }: Plan): Promise<Figure[]> {
  return [await heap(OURS_ON_UNDICI, isQuick ? 6000 : 25_000), await heap(OURS, isQuick ? 4000 : 12_500)];
}

/** Measures the heap after each of four batches. The first batch also pays for compiling the code. */
async function heap(name: string, batch: number): Promise<Figure> {
  await using server = await startServer();
  await using client = await startClient(name, server, 'SSE');
  const sizes: number[] = [];
  while (sizes.length < 4) {
    await client.run(batch, 16);
    sizes.push((await client.heapBytes()) / MIB);
  }
  return {
    what: `Heap of ${name}, after each ${whole(batch)} calls`,
    target: 'flat, within 1 MiB',
    measured: `${sizes.map((size) => size.toFixed(1)).join(', ')} MiB`,
    met: Math.max(...sizes) - sizes[0]! < 1,
  };
}
