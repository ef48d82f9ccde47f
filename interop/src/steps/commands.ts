// The commands that need no login. Our FastMCP server names its tools, prompt and resource as server-everything does.
import assert from 'node:assert/strict';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Server } from '../support/server.ts';
import { openTerminal } from '../support/terminal.ts';
import { User } from '../support/user.ts';
import type { Step } from './step.ts';

const SUM = /The sum of 2 and 3 is 5/;

function step(name: string, run: (user: User, server: Server) => Promise<void>): Step {
  return { name, run: (server) => run(new User(), server) };
}

export const COMMAND_STEPS: Step[] = [
  step('list', async (user, { url }) => {
    await writeFile(join(user.home, '.claude.json'), JSON.stringify({ mcpServers: { work: { type: 'http', url } } }));
    assert.match(await user.hopwise('list'), /^work +http +no login/m);
    assert.match(await user.hopwise('list', '--check'), /^work +http +ok, \d+ tools/m);
  }),

  step('info', async (user, { url, definition }) => {
    const info = await user.hopwise('info', url);
    assert.match(info, new RegExp(`^name .*${definition.name}$`, 'm'));
    assert.match(info, /^protocol .*2025-11-25/m);
    assert.match(info, /^capabilities .*tools/m);
  }),

  step('tools', async (user, { url }) => {
    assert.match(await user.hopwise('tools', url), /^get-sum\b/m);
    assert.match(await user.hopwise('tools', url, 'get-sum'), /hopwise call .*get-sum.* a=.* b=/s);
  }),

  step('call', async (user, { url }) => {
    assert.match(await user.hopwise('call', url, 'get-sum', 'a=2', 'b=3'), SUM);

    const mistyped = await user.run('call', url, 'get-summ', 'a=2', 'b=3');
    assert.equal(mistyped.code, 1);
    assert.match(mistyped.stderr, /get-sum\b/);

    await user.hopwise('call', url, 'get-tiny-image', '--save', 'pictures');
    assert.equal((await readFile(join(user.home, 'pictures/image-1.png'))).toString('ascii', 1, 4), 'PNG');
  }),

  step('resources', async (user, { url }) => {
    assert.match(await user.hopwise('resources', url), /demo:\/\/resource\/dynamic\/text\/\{/);
    assert.match(await user.hopwise('read', url, 'demo://resource/dynamic/text/7'), /^Resource 7:/);
  }),

  step('prompts', async (user, { url }) => {
    assert.match(await user.hopwise('prompts', url), /^args-prompt +city/m);
    assert.match(await user.hopwise('prompt', url, 'args-prompt', 'city=Oslo'), /What's weather in Oslo\?/);
  }),

  step('request', async (user, { url }) => {
    const result = await user.hopwise('request', url, 'tools/call', 'name=get-sum', 'arguments:={"a": 2, "b": 3}');
    assert.match(JSON.parse(result).content[0].text, SUM);
  }),

  step('doctor', async (user, { url }) => {
    assert.equal(JSON.parse(await user.hopwise('doctor', url, '--json')).ok, true);

    const withoutPath = await user.run('doctor', new URL(url).origin);
    assert.notEqual(withoutPath.code, 0);
    assert.match(withoutPath.stdout, new RegExp(`^fix .*${url}`, 'ms'));
  }),

  step('stdio', async (user, { definition }) => {
    const { stdout, stderr } = await user.run(
      'call',
      '--stdio',
      String(definition.stdioCommand),
      'get-sum',
      'a=2',
      'b=3',
    );
    assert.match(stdout + stderr, SUM);
    assert.equal(stderr, '');
  }),

  step('terminal', async (user, { url }) => {
    const fieldPrompt = /^(\[.*\] )?>$/m;
    const lastPrompt = /^Send these answers\?/m;
    await using terminal = await openTerminal(user, 'call', url, 'trigger-elicitation-request');

    // The first field is a name. Enter skips each of the others, or keeps its default.
    await terminal.shows(fieldPrompt);
    await terminal.type('Ada Lovelace');
    const eitherPrompt = new RegExp(`${fieldPrompt.source}|${lastPrompt.source}`, 'm');
    while (fieldPrompt.test(await terminal.shows(eitherPrompt))) await terminal.type('');
    await terminal.type('y');

    await terminal.shows(/Name: Ada Lovelace/);
    assert.equal(await terminal.shows(/^exit \d+/m), 'exit 0');
  }),
];

/** The command follows a task to its end. FastMCP needs a task queue for that, which is not installed. */
export const callTask: Step = step('task', async (user, { url }) => {
  assert.match(await user.hopwise('call', url, 'simulate-research-query', 'topic=hops'), /Research Report: hops/);
});
