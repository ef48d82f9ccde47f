import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import type { LoopbackServer } from './http.ts';

// A package of its own installs it, so that the demo can have the rest of the testkit without it.
const INSTALLER = new URL('../everything/package.json', import.meta.url);
const PROGRAM = createRequire(INSTALLER).resolve('@modelcontextprotocol/server-everything/dist/index.js');
const PATHS = { streamableHttp: '/mcp', sse: '/sse' };

/** How to run server-everything over stdio: `new StdioClientTransport(everythingOverStdio)`. */
export const everythingOverStdio: { command: string; args: string[]; stderr: 'ignore' } = {
  command: process.execPath,
  args: [PROGRAM, 'stdio'],
  stderr: 'ignore',
};

export interface EverythingOptions {
  /** Default: `'streamableHttp'`. */
  mode?: keyof typeof PATHS;
  /** To start again where another one stopped. */
  port?: number;
}

/** Starts `@modelcontextprotocol/server-everything` as a child process, on loopback. `close()` kills it. */
export async function startEverything(options: EverythingOptions = {}): Promise<LoopbackServer & { url: string }> {
  const { mode = 'streamableHttp' } = options;
  const child = fork(PROGRAM, [mode], {
    execArgv: ['--import', new URL('loopback-only.js', import.meta.url).href],
    // Its get-env tool hands out the environment, so it gets none of ours.
    env: { PORT: String(options.port ?? 0) },
    stdio: 'ignore',
  });
  const exited = once(child, 'exit');
  const [port] = await Promise.race([
    once(child, 'message'),
    exited.then(([code]) => Promise.reject(new Error(`server-everything exited with code ${code}`))),
  ]);
  const close = async (): Promise<void> => {
    child.kill('SIGKILL');
    await exited;
  };
  const origin = `http://127.0.0.1:${port}`;
  return { origin, port, url: origin + PATHS[mode], close, [Symbol.asyncDispose]: close };
}
