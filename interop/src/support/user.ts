import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { McpClient } from '@hopwise/mcp-client';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { logInOnLoopback } from './browser.ts';
import type { RegisteredClient } from './server.ts';
import { npmFile } from './software.ts';
import { KILLED_AT_EXIT, PATH, temporaryFolder, waitForOutput } from './system.ts';

export const HOPWISE: string = npmFile('@hopwise/cli/bin/hopwise.js');

export interface CommandResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** A new user, with an empty home folder and token file. Their programs and the `hopwise` command share that file. */
export class User {
  readonly home: string = temporaryFolder();
  readonly tokenFile: string = join(this.home, 'tokens.json');
  readonly env: Record<string, string> = { PATH, HOME: this.home, HOPWISE_TOKEN_STORE: this.tokenFile };
  readonly #clientFlags: string[];

  /** @param client The one that they log in with, if it was registered for them. */
  constructor(client?: RegisteredClient) {
    this.#clientFlags = client ? ['--client-id', client.clientId] : [];
    if (client?.clientSecret) this.env.HOPWISE_CLIENT_SECRET = client.clientSecret;
  }

  /** A client in one of their programs. */
  client(url: string): McpClient {
    return new McpClient({ url, oauth: { tokenStorePath: this.tokenFile } });
  }

  /** The transport by which their editor starts `hopwise proxy`. */
  proxy(url: string): StdioClientTransport {
    const args = [HOPWISE, 'proxy', url, ...this.#clientFlags];
    return new StdioClientTransport({
      command: process.execPath,
      args,
      env: this.env,
      cwd: this.home,
      stderr: 'ignore',
    });
  }

  /** Runs the command to its end, whatever its exit code. */
  run(...args: string[]): Promise<CommandResult> {
    return this.#start(args).result;
  }

  /** Runs the command, checks that it succeeds, and gives its stdout. */
  async hopwise(...args: string[]): Promise<string> {
    return assertSucceeded(await this.run(...args));
  }

  /** Like `hopwise`, with `input` on its stdin. */
  async pipe(input: string, ...args: string[]): Promise<string> {
    const { child, result } = this.#start(args);
    child.stdin.end(input);
    return assertSucceeded(await result);
  }

  /** Runs `hopwise login`, and opens the URL that it prints. */
  async login(url: string): Promise<void> {
    const { child, output, result } = this.#start(['login', url, '--no-browser', ...this.#clientFlags]);
    try {
      const [link] = await waitForOutput(
        /^http\S+(?=\n)/m,
        () => output.stderr,
        () => child.stderr.closed,
      );
      await logInOnLoopback(link);
      assertSucceeded(await result);
    } finally {
      child.kill();
    }
  }

  #start(args: string[]) {
    const child = spawn(process.execPath, [HOPWISE, ...args], { cwd: this.home, env: this.env, ...KILLED_AT_EXIT });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    }
    const result = once(child, 'close').then(([code]): CommandResult => ({ code, ...output }));
    return { child, output, result };
  }
}

function assertSucceeded({ code, stdout, stderr }: CommandResult): string {
  assert.ok(code === 0, `hopwise exited with code ${code}:\n${stdout}${stderr}`);
  return stdout;
}
