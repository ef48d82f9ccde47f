// The hopwise command, as npm installs it.
import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { AuthServer } from '@hopwise/testkit/auth-server';
import { sendJson } from '@hopwise/testkit/guard';
import type { Case, ProcessRuntime, Variables } from '../runtime.ts';
import { newFolder, newTokenFile } from './features.ts';
import { installServer, type Launcher, launchersOf } from './local-servers.ts';
import { startProtectedServer, startServer } from './servers.ts';

const BIN = 'node_modules/@hopwise/cli/bin/hopwise.js';

/** Logs in with a new token file, and returns the variable that names it. */
async function logIn(runtime: ProcessRuntime, { url, auth }: { url: string; auth: AuthServer }): Promise<Variables> {
  const env = await newTokenFile(runtime);
  const login = runtime.start(BIN, ['login', url, '--no-browser'], env);
  await (await fetch(await auth.approve(await login.shows(/^http\S+(?=\r?\n)/m)))).text();
  await login.output();
  return env;
}

async function logInAndCall(runtime: ProcessRuntime): Promise<void> {
  await using server = await startProtectedServer();
  const env = await logIn(runtime, server);
  server.auth.expireAccessTokens();
  assert.equal(await runtime.start(BIN, ['call', server.url, 'work'], env).output(), 'done');
  assert.deepEqual([server.auth.refreshes.length, server.auth.reuses], [1, []]);
}

async function endsServer(runtime: ProcessRuntime, launcher: Launcher): Promise<void> {
  await using server = await installServer(runtime, launcher);
  const call = (tool: string) => runtime.start(BIN, ['call', '--config', server.config, 'local', tool]);
  const [finished, hanging] = [call('about'), call('hang')];
  await Promise.race([server.busy, hanging.output().then(assert.fail)]);
  await hanging.interrupt();
  assert.match(await finished.output(), /"pid":/);
  assert.equal(await server.allGone(), 2);
}

async function command(runtime: ProcessRuntime): Promise<void> {
  await Promise.all([logInAndCall(runtime), ...launchersOf(runtime).map((each) => endsServer(runtime, each))]);
}

async function stdioLine(runtime: ProcessRuntime): Promise<void> {
  await using server = await installServer(runtime, 'node');
  const line = `node "${server.script}" ${server.port} "a b"`;
  assert.deepEqual(JSON.parse(await runtime.start(BIN, ['call', '--stdio', line, 'about']).output()).args, ['a b']);
  assert.equal(await server.allGone(), 1);
}

async function letterCase(runtime: ProcessRuntime): Promise<void> {
  const more = { args: ['${env:PROGRAMFILES}', 'a&b'], env: { Path: 'C:\\windows;C:\\tools' } };
  await using server = await installServer(runtime, 'shim', more);
  const [about] = await runtime.run('callLocal', { config: server.config, tools: ['about'] });
  const { args, path } = JSON.parse(String(about));
  assert.deepEqual([args, path], [['C:\\Program Files', 'a&b'], more.env.Path]);
}

/** Puts `hopwise` on the path as a .cmd file, as npm does. npm's own prints nothing under Wine. */
async function onPath(runtime: ProcessRuntime): Promise<Variables> {
  const folder = await newFolder(runtime);
  const bin = runtime.path(join(runtime.setup.project.folder, BIN));
  await writeFile(join(folder, 'hopwise.cmd'), `@node "${bin}" %*\r\n`);
  return { WINEPATH: runtime.path(folder) };
}

/** Runs a line as cmd.exe does when it is pasted. */
async function paste(runtime: ProcessRuntime, line: string, env: Variables): Promise<string> {
  const script = "require('node:child_process').execSync(process.env.LINE, { stdio: 'inherit' })";
  return runtime.start('--eval', [script], { ...env, LINE: line }).output();
}

/** Has the command suggest a call with these arguments, and runs that in cmd.exe and in the command's own shell. */
async function followSuggestion(runtime: ProcessRuntime, program: string, args: Variables): Promise<void> {
  const properties = Object.fromEntries(Object.entries(args).map(([key, text]) => [key, { enum: [text] }]));
  const tools = [{ name: 'work', inputSchema: { type: 'object', properties, required: Object.keys(args) } }];
  await using server = await startServer({
    guard: ({ message }, response) =>
      message?.method === 'tools/list' &&
      sendJson(response, 200, { jsonrpc: '2.0', id: message.id, result: { tools } }),
  });
  const suggested = /(?<=hopwise) call .*/.exec(await runtime.start(BIN, ['tools', server.url, 'work']).output());
  await paste(runtime, program + String(suggested), await onPath(runtime));

  const inShell = (STDIN: string): Promise<string> => runtime.start(BIN, ['shell', server.url], { STDIN }).output();
  await inShell(String(/call work .*/.exec(await inShell('tools work'))));
  assert.deepEqual(
    server.executions.map((execution) => execution.args),
    [args, args],
  );
}

async function suggestions(runtime: ProcessRuntime): Promise<void> {
  const args = { words: "it's a & b | c", json: '{"a": "b & c"}', path: 'C:\\My Tools\\', powerShell: '$(x)' };
  await followSuggestion(runtime, 'hopwise', args);
  // Wine's cmd.exe expands the arguments of a .cmd file a second time.
  await followSuggestion(runtime, `node ${BIN}`, { variable: '%OS%', url: 'a%20b%20c' });
}

/** A command that begins with `hopwise` is for cmd.exe, even if the command's own shell suggests it. */
async function loginFromShell(runtime: ProcessRuntime): Promise<void> {
  const challenge = { 'www-authenticate': 'Bearer error="insufficient_scope", scope="a&ver&b"' };
  await using server = await startProtectedServer({
    guard: ({ message }, response) => message?.method === 'tools/call' && response.writeHead(403, challenge).end(),
  });
  const shell = runtime.start(BIN, ['shell', server.url], { ...(await logIn(runtime, server)), STDIN: 'call work' });
  assert.match(await shell.shows(/hopwise login .*(?=\r?\n)/), /--scope "[^"]*a&ver&b"/);
}

/** An editor starts its entry with no shell, so the manual has it name `cmd /c`. */
async function editorEntry(runtime: ProcessRuntime): Promise<void> {
  await using server = await startServer();
  const clientInfo = { name: 'editor', version: '1' };
  const messages = [
    { id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } },
    { id: 2, method: 'tools/call', params: { name: 'work' } },
  ];
  const input = messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('');
  const editor = `const { ARGS, INPUT: input } = process.env;
    process.stdout.write(require('node:child_process').execFileSync('cmd', JSON.parse(ARGS), { input }))`;
  const env = {
    ...(await onPath(runtime)),
    INPUT: input,
    ARGS: JSON.stringify(['/c', 'hopwise', 'proxy', server.url]),
  };
  assert.match(await runtime.start('--eval', [editor], env).output(), /"text":"done"/);
}

async function windowsHabits(runtime: ProcessRuntime): Promise<void> {
  const checks = [stdioLine, letterCase, suggestions, loginFromShell, editorEntry];
  await Promise.all(checks.map((check) => check(runtime)));
}

export const COMMAND: Case[] = [
  { title: 'The command logs in, calls, and leaves no process', checks: { node: command, windows: command } },
  { title: 'Quoting for cmd.exe, and variables in any letter case', checks: { windows: windowsHabits } },
];
