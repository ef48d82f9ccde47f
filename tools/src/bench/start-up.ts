// The CPU time up to a first answer. Each sample is from a new process.
import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { run } from '../shell.ts';
import type { Target } from './clients.ts';
import { type Comparison, compare } from './comparison.ts';
import { inTurn } from './measure.ts';
import type { Plan } from './plan.ts';
import { startServer, targetOf } from './processes.ts';
import { connectToProxy, type Launch, launch, prepareLaunch } from './programs.ts';

export async function measureStartUp({ isQuick }: Plan): Promise<Comparison[]> {
  await using server = await startServer();
  const target = await targetOf(server, 'JSON');

  /** The first round only fills the caches of the disk and of Node. */
  async function sample(names: string[], cpuUs: (name: string) => Promise<number>): Promise<Record<string, number[]>> {
    const samples = await inTurn(isQuick ? 6 : 16, names, cpuUs);
    return Object.fromEntries(names.map((name, index) => [name, samples[index]!.slice(1)]));
  }

  async function program(
    row: Pick<Comparison, 'ours' | 'job' | 'atLeast'>,
    peer: string,
    cpuUs: (program: Launch) => Promise<number>,
  ): Promise<Comparison> {
    await using ours = await prepareLaunch(row.ours, target);
    await using theirs = await prepareLaunch(peer, target);
    return compare(row, [peer], await sample([row.ours, peer], (name) => cpuUs(name === peer ? theirs : ours)));
  }

  const imports = await sample(['McpClient', 'SDK 1.x', 'SDK v2', 'AI SDK'], (name) => firstAnswer(name, target));
  const fromImport = { ours: 'McpClient', job: 'From import to the first answer' };
  return [
    compare({ ...fromImport, atLeast: 0.7 }, ['AI SDK'], imports),
    compare({ ...fromImport, atLeast: 1 }, ['SDK 1.x', 'SDK v2'], imports),
    await program({ ours: 'hopwise call', job: 'One call, from start to exit', atLeast: 1.5 }, 'mcporter', wholeRun),
    await program(
      { ours: 'hopwise proxy', job: 'From start to the list of tools', atLeast: 2 },
      'mcp-remote',
      proxyStart,
    ),
  ];
}

async function firstAnswer(name: string, target: Target): Promise<number> {
  const code = `const { CLIENTS } = await import('./clients.js');
    const before = process.cpuUsage();
    await (await CLIENTS['${name}'](${JSON.stringify(target)})).callTool('small', {});
    const { user, system } = process.cpuUsage(before);
    console.log(String(user + system));
    process.exit();`;
  return Number(await run(import.meta.dirname, [process.execPath, '--input-type=module', '--eval', code]));
}

async function wholeRun(program: Launch): Promise<number> {
  const { child, nextCpuUs } = launch(program);
  child.stdin?.end();
  assert.match(await text(child.stdout!), /x{100}/);
  return nextCpuUs();
}

async function proxyStart(program: Launch): Promise<number> {
  await using proxy = await connectToProxy(program);
  return await proxy.cpuUs();
}
