// One client, in a process of its own.
import assert from 'node:assert/strict';
import { Session } from 'node:inspector/promises';
import { answerParent } from '@hopwise/testkit/worker';
import { CLIENTS } from './clients.ts';
import { type Cost, costOf, heapBytes } from './measure.ts';

const [name = '', url = '', login = ''] = process.argv.slice(2);
const callTool = await CLIENTS[name]!(url, JSON.parse(login));

function run(calls: number, atOnce: number, bytes = 100): Promise<Cost> {
  return costOf(calls, atOnce, async () => {
    const { content } = (await callTool(bytes)) as { content: { text: string }[] };
    assert.equal(content[0]?.text.length, bytes);
  });
}

async function profile(calls: number, atOnce: number): Promise<unknown> {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.setSamplingInterval', { interval: 250 });
  await session.post('Profiler.start');
  await run(calls, atOnce);
  return (await session.post('Profiler.stop')).profile;
}

answerParent({ run, profile, heapBytes });
