// `hopwise shell` against server-everything, whose gzip tool makes a resource that only its own session can read.
import assert from 'node:assert/strict';
import { gunzipSync } from 'node:zlib';
import { openTerminal } from '../support/terminal.ts';
import { User } from '../support/user.ts';
import type { Step } from './step.ts';

// The tool's default data is a URL on the internet.
const ARGUMENTS = "name=note.gz 'data=data:text/plain,kept in the session'";
const URI = 'demo://resource/session/note.gz';
const PROMPT = /> ?$/m;

function assertHoldsNote(json: string): void {
  const { blob } = JSON.parse(json).contents[0];
  assert.equal(gunzipSync(Buffer.from(blob, 'base64')).toString(), 'kept in the session');
}

export const shellFromPipe: Step = {
  name: 'shell',
  async run({ url, definition }) {
    const user = new User();
    const script = `# Make it, and read it.\ncall gzip-file-as-resource ${ARGUMENTS}\n\nread ${URI}\n`;
    for (const server of [[url], ['--stdio', String(definition.stdioCommand)]]) {
      const [made = '', read = ''] = (await user.pipe(script, 'shell', ...server, '--json')).split('\n');
      assert.equal(JSON.parse(made).content[0].uri, URI);
      assertHoldsNote(read);
    }
    assert.equal((await user.run('read', url, URI)).code, 2);
  },
};

export const shellOnTerminal: Step = {
  name: 'shell-terminal',
  async run({ definition }) {
    // A local server is the harder case, since a terminal's Ctrl-C would end it too.
    await using terminal = await openTerminal(new User(), 'shell', '--stdio', `exec ${definition.stdioCommand}`);
    async function enter(line: string, shown: RegExp): Promise<void> {
      await terminal.shows(PROMPT);
      await terminal.type(line);
      await terminal.shows(shown);
    }

    await terminal.shows(PROMPT);
    await terminal.press('call gzip-', 'Tab');
    await terminal.type(ARGUMENTS);
    await terminal.shows(/^\[link: demo:/m);
    await enter('call get-summ', /Did you mean "get-sum"/);

    await terminal.type('call trigger-long-running-operation duration=20 steps=100');
    // The line of progress is left unread, since the next message replaces it.
    await terminal.shows(/steps=100(?=\ntrigger-long-running-operation \d+s \d+%)/);
    await terminal.press('C-c');
    await terminal.shows(/^Cancelled/m);

    await enter('resources', /^demo:\/\/resource\/session\/note\.gz/m);
    await enter(`read ${URI} --json`, /"blob":"H4sI/);
    await terminal.shows(PROMPT);
    await terminal.press('Up', 'Enter');
    await terminal.shows(/"blob":"H4sI/);
    await terminal.shows(PROMPT);
    await terminal.press('C-d');
    assert.equal(await terminal.shows(/^exit \d+/m), 'exit 0');
  },
};
