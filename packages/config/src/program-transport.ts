// https://modelcontextprotocol.io/specification/2025-11-25/basic/lifecycle#stdio
import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { isRecord, parseJson, stringifyExactJson, waitAtMost } from '@hopwise/core/internal';
import { CHILD_PROCESS, LineBuffer } from '@hopwise/core/internal/node';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import crossSpawn from 'cross-spawn';
import { GRACE_MS, ownTree, TREE_OPTIONS } from './process-tree.ts';

/** The same as a connection's default limit. */
const MAX_MESSAGE_BYTES = 64 * 2 ** 20;

type Launch = { command: string; args: string[] } & Pick<SpawnOptions, 'cwd' | 'env' | 'shell'>;

/** A stdio transport that, unlike the SDK's, leaves no process of its server behind. */
export class ProgramTransport implements Transport {
  onmessage: Transport['onmessage'];
  onclose: Transport['onclose'];
  readonly #launch: Launch;
  readonly #onStderr: ((line: string) => void) | undefined;
  #running: { child: ChildProcess; closed: Promise<unknown>; endTree: () => Promise<void> } | undefined;

  constructor(launch: Launch, onStderr?: (line: string) => void) {
    this.#launch = launch;
    this.#onStderr = onStderr;
  }

  async start(): Promise<void> {
    const { command, args, ...options } = this.#launch;
    const stdio: SpawnOptions['stdio'] = ['pipe', 'pipe', this.#onStderr ? 'pipe' : 'ignore'];
    // cross-spawn finds and quotes for .cmd files on Windows. It would take a shell's exit code 1 for a missing file.
    const child = (options.shell ? spawn : crossSpawn)(command, args, { ...options, ...TREE_OPTIONS, stdio });
    const closed = new Promise((resolve) => child.once('close', resolve));
    this.#running = { child, closed, endTree: ownTree(child) };
    Object.assign(this, { [CHILD_PROCESS]: child });
    await once(child, 'spawn');

    void closed.then(() => this.onclose?.());
    if (child.stderr && this.#onStderr) createInterface(child.stderr).on('line', this.#onStderr);
    const lines = new LineBuffer(MAX_MESSAGE_BYTES);
    child.stdout?.on('data', (chunk: Buffer) => {
      const messages = lines.push(chunk).map(({ text }) => parseJson(text));
      for (const message of messages.filter(isRecord)) this.onmessage?.(message as JSONRPCMessage);
    });
  }

  /** It waits only while the pipe is full. */
  send(message: JSONRPCMessage): Promise<void> {
    return new Promise((resolve) => {
      const stdin = this.#running?.child.stdin;
      if (!stdin) throw new Error('The transport has not been started.');
      if (stdin.write(`${stringifyExactJson(message)}\n`, () => resolve())) resolve();
    });
  }

  async close(): Promise<void> {
    if (!this.#running) return;
    const { child, closed, endTree } = this.#running;
    child.stdin?.end();
    await waitAtMost(closed, GRACE_MS);
    await endTree();
    await waitAtMost(closed, GRACE_MS);
  }
}
