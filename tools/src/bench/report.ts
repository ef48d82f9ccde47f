import { readFile, writeFile } from 'node:fs/promises';
import { availableParallelism, cpus, machine, type } from 'node:os';
import { join } from 'node:path';
import { root } from '../shell.ts';
import { drawChart } from './chart.ts';
import { type Figure, table } from './figure.ts';
import { type Scenario, speedTable } from './speed.ts';

export function formatReport(scenarios: Scenario[], figures: Figure[]): string {
  const cores = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}`;
  const rows = figures.map(({ what, target, measured, met }) => [
    what,
    target,
    met ? measured : `**Missed:** ${measured}`,
  ]);
  return [
    `Node ${process.versions.node} on ${type()} ${machine()}, with ${cores}.`,
    ...(scenarios.length > 0 ? [speedTable(scenarios)] : []),
    table(['Figure', 'Target', 'Measured'], rows),
  ].join('\n\n');
}

/** Puts the report and the chart on the measurements page. */
export async function writeReport(report: string, scenarios: Scenario[]): Promise<void> {
  const page = join(root, 'docs/measurements.md');
  const betweenMarkers = /(?<=<!-- bench -->\n).*(?=\n<!-- \/bench -->)/s;
  const text = (await readFile(page, 'utf8')).replace(betweenMarkers, () => `\n${report}\n`);
  await writeFile(page, text);
  await writeFile(join(root, 'docs/speed.svg'), drawChart(scenarios));
}
