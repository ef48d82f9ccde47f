import { chmod, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { inputRequired, startModernServer } from '@hopwise/testkit/modern-server';
import { autoClose } from '@hopwise/testkit/test-utils';
import { ElicitResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, test, vi } from 'vitest';
import { writeConfig } from '../../config/test/config-file.ts';
import { isLinux, sandbox } from './sandbox.ts';

const FORM = {
  message: 'Who are you?',
  requestedSchema: {
    type: 'object',
    properties: {
      name: { type: 'string', title: 'Name' },
      age: { type: 'integer', maximum: 150 },
      agrees: { type: 'boolean', default: false },
      colour: {
        type: 'string',
        oneOf: [
          { const: 'r', title: 'Red' },
          { const: 'g', title: 'Green' },
        ],
      },
      stars: { type: 'string', enum: ['3', '2', '1'] },
      days: { type: 'array', items: { type: 'string', enum: ['mon', 'tue', 'wed'] } },
    },
    required: ['name'],
  },
};

/** Calls a tool that asks `params`. `type` waits for the next prompt, and then types a line. */
async function callAsking(params: object, env = {}) {
  const answers: unknown[] = [];
  async function ask(_, { sendRequest }) {
    answers.push(await sendRequest({ method: 'elicitation/create', params }, ElicitResultSchema));
    return 'done';
  }
  const { url } = autoClose(await startMcpServer({ tools: { ask } }));
  const call = (await sandbox()).onTerminal(['call', url, 'ask'], { NO_COLOR: '1', ...env });
  let prompts = 0;
  async function type(...lines: string[]) {
    for (const line of lines) {
      // readline clears the screen below the cursor before each prompt.
      await call.shows(new RegExp(`(\\[0J[^]*?){${++prompts}}`));
      call.child.stdin.write(line.length === 1 && line < ' ' ? line : `${line}\r`);
    }
    return call.done;
  }
  return { type, answers, url };
}

describe.runIf(isLinux)("on a terminal, a tool's question", () => {
  test('is asked as a form, again where an answer is not valid, and can be edited before it is sent', async () => {
    const { type, answers, url } = await callAsking(FORM);
    const first = ['', 'Ada', '200', '36', '', '2', '1', '1, wed'];
    const { code, stdout } = await type(...first, 'e', '', '', 'y', '', '', '', 'y');
    expect(code).toBe(0);
    expect(answers).toEqual([
      {
        action: 'accept',
        content: { name: 'Ada', age: 36, agrees: true, colour: 'g', stars: '1', days: ['mon', 'wed'] },
      },
    ]);
    for (const text of [`${url} asks: Who are you?`, 'It needs an answer.', 'It must be <= 150.', '2. Green']) {
      expect(stdout).toContain(text);
    }
  });

  test.each([
    ['decline', ['Ada', '', '', '', '', '', 'n']],
    ['cancel', ['Ada', '\x04']],
  ])('can be answered with %s, which sends no field', async (action, lines) => {
    const { type, answers } = await callAsking(FORM);
    await type(...lines);
    expect(answers).toEqual([{ action }]);
  });

  test("asks Python's optional fields by their types, and lets them be skipped", async () => {
    const optional = (field: object) => ({ anyOf: [field, { type: 'null' }], default: null });
    const properties = {
      note: optional({ type: 'string' }),
      age: optional({ type: 'integer' }),
      tags: optional({ type: 'array', items: { type: 'string' } }),
    };
    const { type, answers } = await callAsking({ message: 'Why?', requestedSchema: { type: 'object', properties } });
    await type('', '36', 'a, b', 'y');
    expect(answers).toEqual([{ action: 'accept', content: { age: 36, tags: ['a', 'b'] } }]);
  });

  test('asks a field with a 64-bit bound, or a pattern in another dialect', async () => {
    const properties = { id: { type: 'integer', maximum: 2 ** 63 }, phone: { type: 'string', pattern: '^\\d\\-\\d$' } };
    const { type, answers } = await callAsking({ message: 'Who?', requestedSchema: { type: 'object', properties } });
    await type('12345678901234567890', '1234567890123456768', '1-2', 'y');
    expect(answers).toEqual([{ action: 'accept', content: { id: 1234567890123456768, phone: '1-2' } }]);
  });

  test('ends with the call at Ctrl-C', async () => {
    const { type } = await callAsking(FORM);
    expect(await type('\x03')).toMatchObject({ code: 130 });
  });

  test('that is a link is shown whole, and opened only after a yes', async () => {
    const browser = await writeConfig(
      join((await sandbox()).root, 'browser'),
      '#!/bin/sh\nprintf %s "$1" >> "$0.url"\n',
    );
    await chmod(browser, 0o755);
    const link = { mode: 'url', message: 'Pay here', url: 'https://shop.example/pay?id=1', elicitationId: 'e1' };

    const declined = await callAsking(link, { BROWSER: browser });
    expect((await declined.type('')).stdout).toContain(link.url);
    expect(declined.answers).toEqual([{ action: 'decline' }]);

    const accepted = await callAsking(link, { BROWSER: browser });
    await accepted.type('y', '');
    expect(accepted.answers).toEqual([{ action: 'accept' }]);
    await vi.waitFor(async () => expect(await readFile(`${browser}.url`, 'utf8')).toBe(link.url), 20_000);
  });
});

test('without a terminal, a question ends the call, and the advice is to use one', async () => {
  const who = inputRequired.elicit(FORM as any);
  const setUp = (server) => server.registerTool('ask', {}, () => inputRequired({ inputRequests: { who } }));
  const { url } = autoClose(await startModernServer({ setUp }));
  const { code, stderr } = await (await sandbox()).run(['call', url, 'ask']);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('Run it on a terminal') });
  expect(stderr).not.toContain('onElicit');
});
