// One client, in a process of its own.
import { Session } from 'node:inspector/promises';
import { answerParent } from '@hopwise/testkit/worker';
import { CLIENTS } from './clients.ts';
import { JOBS, type JobName, workOf } from './jobs.ts';
import { type Cost, costOf, heapBytes } from './measure.ts';

const [name = '', target = ''] = process.argv.slice(2);
const client = await CLIENTS[name]!(JSON.parse(target));

function run(job: JobName, calls = JOBS[job].calls, atOnce = JOBS[job].atOnce): Promise<Cost> {
  return costOf(calls, atOnce, workOf(job, client));
}

async function profile(job: JobName, calls: number): Promise<unknown> {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.setSamplingInterval', { interval: 250 });
  await session.post('Profiler.start');
  await run(job, calls);
  return (await session.post('Profiler.stop')).profile;
}

answerParent({ run, profile, heapBytes });
