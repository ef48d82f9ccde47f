// Local servers, behind the launchers that config files name. None of these servers exits when its input ends.
import assert from 'node:assert/strict';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LINGERING_SERVER, type RollCall, startRollCall } from '@hopwise/testkit/roll-call';
import { type Case, inProcesses, type ProcessRuntime } from '../runtime.ts';
import { newFolder, refuses } from './features.ts';

export type Launcher = 'node' | 'npx' | 'sh' | 'shim';

export interface LocalServer extends RollCall {
  /** A config file that has it as "local". */
  config: string;
  script: string;
}

export function launchersOf({ kind }: ProcessRuntime): Launcher[] {
  return kind === 'windows' ? ['shim'] : ['npx', 'sh'];
}

/** Installs the server in a folder that has a space in its name. */
export async function installServer(
  runtime: ProcessRuntime,
  launcher: Launcher,
  more: { args?: string[]; env?: object } = {},
): Promise<LocalServer> {
  const folder = await newFolder(runtime);
  const script = runtime.path(join(folder, 'server.mjs'));
  await copyFile(LINGERING_SERVER, join(folder, 'server.mjs'));
  await writeFile(join(folder, 'server.cmd'), '@node "%~dp0server.mjs" %*\r\n');
  await writeFile(join(folder, 'package.json'), '{}');
  await mkdir(join(folder, 'node_modules/.bin'), { recursive: true });
  await writeFile(join(folder, 'node_modules/.bin/server'), `#!/bin/sh\nexec node server.mjs "$@"\n`, { mode: 0o755 });

  const rollCall = await startRollCall();
  const [command, ...args] = {
    node: ['node', script],
    npx: ['npx', '--offline', '--no-update-notifier', '--yes=false', 'server'],
    // With a command after it, the server cannot take the shell's place.
    sh: ['sh', '-c', 'node server.mjs "$@"; exit', 'sh'],
    shim: [runtime.path(join(folder, 'server.cmd'))],
  }[launcher];
  const local = {
    command,
    args: [...args, rollCall.port, ...(more.args ?? [])],
    env: more.env,
    cwd: runtime.path(folder),
  };
  await writeFile(join(folder, 'servers.json'), JSON.stringify({ mcpServers: { local } }));
  return { ...rollCall, script, config: runtime.path(join(folder, 'servers.json')) };
}

async function afterClose(runtime: ProcessRuntime, launcher: Launcher): Promise<void> {
  await using server = await installServer(runtime, launcher);
  const [about] = await runtime.run('callLocal', { config: server.config, tools: ['about'] });
  assert.match(String(about), /"pid":/);
  assert.equal(await server.allGone(), 1);
}

async function afterCtrlC(runtime: ProcessRuntime, launcher: Launcher): Promise<void> {
  await using server = await installServer(runtime, launcher, { args: ['--stubborn'] });
  const SCENARIO = JSON.stringify({ name: 'callLocal', input: { config: server.config, tools: ['hang'] } });
  const program = runtime.start('program.js', [], { SCENARIO });
  await Promise.race([server.busy, program.output().then(assert.fail)]);
  await program.interrupt();
  assert.equal(await server.allGone(), 1);
}

async function nothingIsLeft(runtime: ProcessRuntime): Promise<void> {
  await Promise.all(launchersOf(runtime).flatMap((each) => [afterClose(runtime, each), afterCtrlC(runtime, each)]));
}

async function restart(runtime: ProcessRuntime): Promise<void> {
  await using server = await installServer(runtime, 'node');
  const [crash, about] = await runtime.run('callLocal', { config: server.config, tools: ['crash', 'about'] });
  assert.equal(crash, 'OUTCOME_UNKNOWN');
  assert.match(String(about), /"pid":/);
  // Windows keeps no link to the child of a process that has exited.
  if (runtime.kind !== 'windows') assert.equal(await server.allGone(), 3);
}

export const LOCAL_SERVERS: Case[] = [
  {
    title: "A config file's local server ends with `close()` or Ctrl-C",
    checks: { ...inProcesses(nothingIsLeft), workerd: refuses('loadConfig') },
  },
  { title: 'One that dies is restarted, though its child holds stdout', checks: inProcesses(restart) },
];
