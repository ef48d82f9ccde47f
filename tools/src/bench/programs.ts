// The command and the proxy, and their peers, as programs that are timed from outside.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { fileStore } from '@hopwise/oauth/node';
import { root, run } from '../shell.ts';
import type { Target } from './clients.ts';
import { JOBS, workOf } from './jobs.ts';
import { costOf } from './measure.ts';
import type { Subject } from './processes.ts';

/** They are only needed here, so they are installed apart. */
const PEERS = { mcporter: '0.12.3', 'mcp-remote': '0.18.3' };
const PEERS_FOLDER = join(root, '.cache/bench');
let installing: Promise<unknown> | undefined;

async function installPeers(): Promise<void> {
  await mkdir(PEERS_FOLDER, { recursive: true });
  await writeFile(join(PEERS_FOLDER, 'package.json'), JSON.stringify({ private: true, dependencies: PEERS }));
  await run(PEERS_FOLDER, ['npm', 'install', '--ignore-scripts', '--no-audit']);
}

function argumentsOf(name: string, { url, login }: Target, tokenFile: string): string[] {
  const hopwise = join(root, 'packages/cli/bin/hopwise.js');
  const ours = ['--token-store', tokenFile, '--server-name', 'bench', '-H', 'x-tenant: bench'];
  const peer = (file: string): string => join(PEERS_FOLDER, 'node_modules', name, 'dist', file);
  const headers = (separator: string): string[] =>
    [`authorization${separator}Bearer ${login.access_token}`, `x-tenant${separator}bench`].flatMap((line) => [
      '--header',
      line,
    ]);
  return {
    'hopwise call': [hopwise, 'call', url, 'small', 'query=hops', ...ours],
    'hopwise proxy': [hopwise, 'proxy', url, ...ours],
    mcporter: [
      peer('cli.js'),
      'call',
      '--http-url',
      url,
      '--allow-http',
      '--tool',
      'small',
      'query=hops',
      ...headers('='),
    ],
    'mcp-remote': [peer('proxy.js'), url, ...headers(':')],
  }[name]!;
}

/** A program's arguments, and a home folder of its own that holds our login. */
export interface Launch extends AsyncDisposable {
  args: string[];
  home: string;
}

export async function prepareLaunch(name: string, target: Target): Promise<Launch> {
  await (installing ??= installPeers());
  const home = await mkdtemp(join(tmpdir(), 'hopwise-bench-'));
  const tokenFile = join(home, 'tokens.json');
  await fileStore(tokenFile).write('bench', target.login);
  return {
    args: argumentsOf(name, target, tokenFile),
    home,
    [Symbol.asyncDispose]: () => rm(home, { recursive: true }),
  };
}

/** Starts Node under the probe. `nextCpuUs` gives its next report. */
export function launch({ args, home }: Pick<Launch, 'args' | 'home'>): {
  child: ChildProcess;
  nextCpuUs: () => Promise<number>;
} {
  const child = spawn(process.execPath, ['--import', import.meta.resolve('./cpu-probe.js'), ...args], {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: home, DO_NOT_TRACK: '1' },
    stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
  });
  const reports = createInterface({ input: child.stdio[3] as Readable })[Symbol.asyncIterator]();
  return { child, nextCpuUs: async () => Number((await reports.next()).value) };
}

/** A proxy that has answered the handshake. */
export interface RunningProxy extends Subject {
  cpuUs(): Promise<number>;
}

/** Plays the editor, with as little work of its own as it can. */
export async function connectToProxy(program: Launch): Promise<RunningProxy> {
  const { child, nextCpuUs } = launch(program);
  const exited = once(child, 'exit');
  const died = exited.then(() => Promise.reject(new Error(`${program.args[0]} has ended.`)));
  const waiting = new Map<number, (result: unknown) => void>();
  createInterface({ input: child.stdout! }).on('line', (line) => {
    const { id, result } = JSON.parse(line);
    waiting.get(id)?.(result);
    waiting.delete(id);
  });

  let lastId = 0;
  const send = (message: object): unknown => child.stdin?.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const request = (method: string, params?: object): Promise<unknown> =>
    new Promise((resolve) => {
      waiting.set(++lastId, resolve);
      send({ id: lastId, method, params });
    });
  const editor = {
    callTool: (name: string, args: object) => request('tools/call', { name, arguments: args }),
    listTools: () => request('tools/list'),
  };
  const cpuUs = (): Promise<number> => {
    child.kill('SIGUSR2');
    return nextCpuUs();
  };

  const clientInfo = { name: 'bench', version: '1' };
  await Promise.race([died, request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo })]);
  send({ method: 'notifications/initialized' });
  await Promise.race([died, editor.listTools()]);
  return {
    cpuUs,
    async run(job, calls = JOBS[job].calls) {
      const before = await cpuUs();
      const { wallUs } = await Promise.race([died, costOf(calls, JOBS[job].atOnce, workOf(job, editor))]);
      return { wallUs, cpuUs: ((await cpuUs()) - before) / calls };
    },
    async [Symbol.asyncDispose]() {
      // As an editor does. A program that is killed outright saves no compile cache for its next start.
      child.kill('SIGTERM');
      await exited;
    },
  };
}

export async function startProxy(name: string, target: Target): Promise<Subject> {
  const program = await prepareLaunch(name, target);
  const proxy = await connectToProxy(program);
  return {
    ...proxy,
    async [Symbol.asyncDispose]() {
      await proxy[Symbol.asyncDispose]();
      await program[Symbol.asyncDispose]();
    },
  };
}
