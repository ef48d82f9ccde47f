import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fromNpm, installNode } from '../install.ts';
import type { Kind, ProcessRuntime, Setup, Variables } from '../runtime.ts';

/** Only a program that hangs gets this far. Wine's first start is slow on a busy machine. */
const LIMIT_MS = 180_000;

export interface Running {
  /** Resolves with what it printed, and rejects unless it exits by itself with code 0. */
  output(): Promise<string>;
  /** Waits until it has written this, and returns the match. */
  shows(pattern: RegExp): Promise<string>;
  /** Signals its process group, as a terminal does for Ctrl-C, and waits for the exit. */
  interrupt(): Promise<void>;
}

/** Starts a program in the project, with none of our variables. Its stdio are files, since Wine cannot use a pipe. */
export function startProcess({ project }: Setup, [program = '', ...args]: string[], env: Variables): Running {
  const folder = mkdtempSync(join(project.folder, 'stdio-'));
  const read = (name: string): string => readFileSync(join(folder, name), 'utf8');
  writeFileSync(join(folder, 'in'), env.STDIN ?? '');
  const stdio = ['in', 'out', 'err'].map((name) => openSync(join(folder, name), name === 'in' ? 'r' : 'w'));
  const child = spawn(program, args, {
    cwd: project.folder,
    env: { HOME: project.folder, DO_NOT_TRACK: '1', ...env },
    stdio,
    detached: true,
    timeout: LIMIT_MS,
    killSignal: 'SIGKILL',
  });
  stdio.forEach((file) => closeSync(file));
  const exited = once(child, 'exit');
  const failure = (what: string): string => `${[program, ...args].join(' ')} ${what}:\n${read('out')}${read('err')}`;

  return {
    async output() {
      const [code] = await exited;
      assert.equal(code, 0, failure(child.killed ? 'did not exit' : `exited with code ${code}`));
      return read('out');
    },
    async shows(pattern) {
      for (; ; await sleep(20)) {
        const isRunning = child.exitCode === null && child.signalCode === null;
        const match = pattern.exec(read('out') + read('err'));
        if (match) return match[0];
        assert.ok(isRunning, failure(`ended without ${pattern}`));
      }
    },
    async interrupt() {
      process.kill(-Number(child.pid), 'SIGINT');
      await exited;
      assert.ok(!child.killed, failure('did not exit'));
    },
  };
}

/** Makes a runtime of the command that runs a script. */
export function processRuntime(kind: Kind, setup: Setup, command: string[], variables: Variables): ProcessRuntime {
  const runtime: ProcessRuntime = {
    kind,
    setup,
    path: (own) => own,
    start: (script, args, env) => startProcess(setup, [...command, script, ...args], { ...variables, ...env }),
    run: (async (name, input, env) => {
      const output = await runtime
        .start('program.js', [], { ...env, SCENARIO: JSON.stringify({ name, input }) })
        .output();
      return JSON.parse(output);
    }) as ProcessRuntime['run'],
    async [Symbol.asyncDispose]() {},
  };
  return runtime;
}

/** The local servers run on this Node, and npx comes with it. */
function linuxVariables({ tls }: Setup, node: string = process.execPath): Variables {
  return { PATH: `${dirname(node)}:${process.env.PATH}`, NODE_EXTRA_CA_CERTS: tls.path };
}

export async function openNode(setup: Setup, major: number): Promise<ProcessRuntime> {
  const node = process.version.startsWith(`v${major}.`) ? process.execPath : await installNode(major, 'linux');
  return processRuntime('node', setup, [node], linuxVariables(setup, node));
}

export async function openBun(setup: Setup): Promise<ProcessRuntime> {
  const bun = join(await fromNpm('bun'), 'node_modules/.bin/bun');
  return processRuntime('bun', setup, [bun, '--no-install'], linuxVariables(setup));
}

export async function openDeno(setup: Setup): Promise<ProcessRuntime> {
  // The link in .bin is to a Node script, which starts this program.
  const deno = join(await fromNpm('deno'), 'node_modules/deno/deno');
  const variables = { ...linuxVariables(setup), DENO_CERT: setup.tls.path, DENO_NO_UPDATE_CHECK: '1' };
  return processRuntime('deno', setup, [deno, 'run', '--allow-all', '--no-lock'], variables);
}
