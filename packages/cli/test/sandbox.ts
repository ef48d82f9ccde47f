import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type AuthServerOptions, startAuthServer } from '@hopwise/testkit/auth-server';
import { type McpServerOptions, startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose, temporaryFolder } from '@hopwise/testkit/test-utils';
import { onTestFinished, vi } from 'vitest';
import { writeConfig } from '../../config/test/config-file.ts';

// A test starts up to twenty processes, which takes long on a busy machine.
vi.setConfig({ testTimeout: 120_000 });

export const BIN = fileURLToPath(new URL('../bin/hopwise.js', import.meta.url));

/** A terminal is lent by util-linux's `script`, and a stand-in browser by xdg-open's `BROWSER`. */
export const isLinux = process.platform === 'linux';

export const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

/** An MCP server behind an authorization server that revokes a login on any reuse of its refresh token. */
export async function protectedServer(options: McpServerOptions = {}, authOptions?: AuthServerOptions) {
  const auth = autoClose(await startAuthServer(authOptions));
  const guard = async (request, response) =>
    (await options.guard?.(request, response)) || auth.guard(request, response);
  return { auth, remote: autoClose(await startMcpServer({ ...options, guard })) };
}

/** A guard that has the server give `results[method]` for every request of that method. */
export const answering = (results: Record<string, unknown>) => ({
  guard({ message }, response) {
    if (!results[message?.method]) return;
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ jsonrpc: '2.0', id: message.id, result: results[message.method] }));
  },
});

/** A user of their own for the built command: an empty home, working folder and token store, and no browser. */
export async function sandbox() {
  const root = await temporaryFolder();
  const [home, cwd, store] = ['home', 'project', 'tokens.json'].map((name) => join(root, name));
  await Promise.all([mkdir(home), mkdir(cwd)]);
  const settings = process.platform === 'darwin' ? join(home, 'Library/Application Support') : join(home, 'settings');
  const env = {
    PATH: String(process.env.PATH),
    HOME: home,
    USERPROFILE: home,
    APPDATA: settings,
    LOCALAPPDATA: settings,
    XDG_CONFIG_HOME: settings,
    XDG_DATA_HOME: settings,
    HOPWISE_TOKEN_STORE: store,
    BROWSER: 'true',
    TERM: 'xterm-256color',
    // Where a compile cache is set, as in CI, it spares each of these processes the compiling of its modules.
    ...(process.env.NODE_COMPILE_CACHE && { NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE }),
  };

  function launch(command: string, args: string[], moreEnv = {}) {
    const child = spawn(command, args, { cwd, env: { ...env, ...moreEnv } });
    onTestFinished(() => void child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
        child.emit('output');
      });
    }
    const done = once(child, 'close').then(([code]) => ({ code, ...output }));
    /** Waits until the command has written this, and gives the match. */
    async function shows(pattern: RegExp) {
      const ended = done.then(() => 'ended');
      for (let hasEnded = false; ; hasEnded = (await Promise.race([once(child, 'output'), ended])) === 'ended') {
        const match = pattern.exec(output.stdout + output.stderr);
        if (match) return match[0];
        if (hasEnded) throw new Error(`The command ended without ${pattern}:\n${output.stdout}${output.stderr}`);
      }
    }
    return { child, done, shows, loginUrl: () => shows(/^http\S+(?=\r?\n)/m) };
  }

  const start = (args: string[], moreEnv = {}) => launch(process.execPath, [BIN, ...args], moreEnv);
  const commandLine = (args: string[]) => [process.execPath, BIN, ...args].map(quote).join(' ');
  return {
    root,
    home,
    cwd,
    settings,
    store,
    env,
    start,
    run: (args: string[], moreEnv = {}, stdin = '') => {
      const { child, done } = start(args, moreEnv);
      child.stdin.end(stdin);
      return done;
    },
    /** Runs a shell's command line, in which `hopwise` is the built command. */
    shell: (line: string, moreEnv = {}) =>
      launch('sh', ['-c', `hopwise() { ${commandLine([])} "$@"; }; ${line}`], moreEnv),
    /** Starts it on a terminal of 80 columns, whose screen is the `stdout` of the result. */
    onTerminal: (args: string[], moreEnv = {}) =>
      launch('script', ['-qec', `stty cols 80; exec ${commandLine(args)}`, '/dev/null'], moreEnv),
    /** Lists servers in the user's own config file. */
    configure: (mcpServers: object) => writeConfig(join(home, '.claude.json'), { mcpServers }),
  };
}

/** Plays the person at the browser for a login that is running, and gives the command's result. */
export async function finishLogin(login, auth: { approve(url: string): Promise<string> }) {
  await (await fetch(await auth.approve(await login.loginUrl()))).text();
  return login.done;
}
