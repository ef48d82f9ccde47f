import assert from 'node:assert/strict';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { root, run } from '../shell.ts';

/** A user's project, in a temporary folder outside the repository. */
export interface Project extends AsyncDisposable {
  folder: string;
  install(packages: string[]): Promise<unknown>;
  write(file: string, text: string): Promise<void>;
  /** Runs a program in the project, and gives what it printed. */
  run(command: string[], env?: NodeJS.ProcessEnv): Promise<string>;
}

/** The repository's TypeScript, with strict settings and Node's types. */
export const TSC: string[] = [
  join(root, 'node_modules/.bin/tsc'),
  ...'--strict --module nodenext --target es2023 --lib esnext,dom --types node --typeRoots'.split(' '),
  join(root, 'node_modules/@types'),
];

export async function createProject(packages: string[] = []): Promise<Project> {
  const folder = await mkdtemp(join(tmpdir(), 'hopwise-install-'));
  const project: Project = {
    folder,
    install: (added) => run(folder, ['npm', 'install', '--no-audit', '--prefer-offline', ...added]),
    write: (file, text) => writeFile(join(folder, file), text),
    run: (command, env) => run(folder, command, env),
    [Symbol.asyncDispose]: () => rm(folder, { recursive: true }),
  };
  try {
    await project.write('package.json', '{ "private": true, "type": "module" }');
    if (packages.length > 0) await project.install(packages);
  } catch (error) {
    await project[Symbol.asyncDispose]();
    throw error;
  }
  return project;
}

export function readProgram(): Promise<string> {
  return readFile(join(root, 'tools/src/install/program.ts'), 'utf8');
}

/**
 * Runs a program whose login, in a token file, has expired. It must refresh that once, save the new refresh token, and
 * print the answer of a tool. The server's URL is in `MCP_URL`, and takes the place of an argument `<url>`.
 */
export async function assertRefreshesAndCalls(project: Project, command: string[]): Promise<void> {
  await using auth = await startAuthServer();
  await using server = await startMcpServer({ guard: auth.guard });
  const env = { MCP_URL: server.url, HOPWISE_TOKEN_STORE: join(project.folder, 'tokens.json') };
  const login = auth.seed();
  await project.write('tokens.json', JSON.stringify({ [server.url]: login }));
  auth.expireAccessTokens();

  const args = command.map((arg) => arg.replace('<url>', server.url));
  assert.match(await project.run(args, env), /from the (library|command)/);
  assert.deepEqual([auth.refreshes.length, auth.reuses.length], [1, 0]);
  const saved = JSON.parse(await readFile(env.HOPWISE_TOKEN_STORE, 'utf8'))[server.url];
  assert.ok(saved.refresh_token && saved.refresh_token !== login.refresh_token, 'The new login was not saved.');
}
