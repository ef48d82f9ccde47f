import { readFile, writeFile } from 'node:fs/promises';
import { availableParallelism, cpus, machine, type } from 'node:os';
import { join } from 'node:path';
import { root } from '../shell.ts';
import type { Comparison } from './comparison.ts';
import { type Figure, table, times, whole } from './figure.ts';

const marked = (measured: string, met: boolean): string => (met ? measured : `**Missed:** ${measured}`);
const duration = (us: number): string =>
  us < 1000 ? `${whole(us)} µs` : `${(us / 1000).toFixed(us < 1e4 ? 1 : 0)} ms`;

export function formatReport(comparisons: Comparison[], figures: Figure[]): string {
  const cores = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}`;
  const speed = comparisons.map(({ ours, job, oursUs, peer, peerUs, ratio, atLeast }) => [
    ours,
    job,
    duration(oursUs),
    `${peer}, ${duration(peerUs)}`,
    `${atLeast}×`,
    marked(times(ratio), ratio >= atLeast),
  ]);
  const others = figures.map(({ what, target, measured, met }) => [what, target, marked(measured, met)]);
  return [
    `Node ${process.versions.node} on ${type()} ${machine()}, with ${cores}.`,
    speed.length > 0 && table(['Interface', 'Job', 'CPU time', 'Fastest peer', 'Goal', 'Its time over ours'], speed),
    others.length > 0 && table(['Figure', 'Target', 'Measured'], others),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Puts the report on the measurements page. */
export async function writeReport(report: string): Promise<void> {
  const page = join(root, 'docs/measurements.md');
  const betweenMarkers = /(?<=<!-- bench -->\n).*(?=\n<!-- \/bench -->)/s;
  const text = (await readFile(page, 'utf8')).replace(betweenMarkers, () => `\n${report}\n`);
  await writeFile(page, text);
}
