// Where the CPU time of a tool call goes.
import { mkdir, writeFile } from 'node:fs/promises';
import type { Profiler, Runtime } from 'node:inspector';
import { basename, join } from 'node:path';
import { root } from '../shell.ts';
import { table } from './figure.ts';
import { JOBS, type JobName } from './jobs.ts';
import { prepare, type Replies, startClient, startServer, targetOf } from './processes.ts';

const FUNCTIONS_SHOWN = 40;

/** Profiles one client, saves the profile for a viewer such as Chrome's, and gives a summary. */
export async function profileClient(name: string, job: JobName, replies: Replies): Promise<string> {
  await using server = await startServer();
  await using client = await startClient(name, await targetOf(server, replies));
  await prepare(server, job);
  await client.run(job, 12 * JOBS[job].calls);
  const profile = await client.profile(job, 25 * JOBS[job].calls);

  const file = join('.cache', `${replies}.cpuprofile`);
  await mkdir(join(root, '.cache'), { recursive: true });
  await writeFile(join(root, file), JSON.stringify(profile));

  const functionOf = ({ functionName, url, lineNumber }: Runtime.CallFrame): string =>
    `${functionName || '(anonymous)'} ${url && `${basename(url)}:${lineNumber + 1}`}`;
  return [
    `${name}, with ${replies} replies. ${JOBS[job].title}. The whole profile is in ${file}.`,
    table(['Share', 'Package'], shares(profile, packageOf)),
    table(['Share', 'Function'], shares(profile, functionOf).slice(0, FUNCTIONS_SHOWN)),
  ].join('\n\n');
}

/** Adds up the samples of each group, less the idle ones, and gives the largest group first. */
function shares({ nodes }: Profiler.Profile, groupOf: (frame: Runtime.CallFrame) => string): string[][] {
  const samples = new Map<string, number>();
  let total = 0;
  for (const { callFrame, hitCount = 0 } of nodes) {
    if (callFrame.functionName === '(idle)' || hitCount === 0) continue;
    const group = groupOf(callFrame);
    samples.set(group, (samples.get(group) ?? 0) + hitCount);
    total += hitCount;
  }
  return [...samples]
    .sort(([, a], [, b]) => b - a)
    .map(([group, count]) => [`${((100 * count) / total).toFixed(1)}%`, group]);
}

function packageOf({ url, functionName }: Runtime.CallFrame): string {
  const library = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(url)?.[1];
  const ours = /([^/]+)\/dist\//.exec(url)?.[1];
  if (library ?? ours) return library ?? `@hopwise/${ours}`;
  if (functionName === '(garbage collector)') return 'Garbage collection';
  if (url.includes('/undici/')) return "Node's fetch, Response and Headers";
  return url.includes('/webstreams/') ? "Node's web streams" : 'The rest of Node';
}
