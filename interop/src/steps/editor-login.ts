import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { CallToolResultSchema, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { logInOnLoopback } from '../support/browser.ts';
import { User } from '../support/user.ts';
import type { Step } from './step.ts';

const LOGIN_TOOL = 'hopwise_login';

export const editorLogin: Step = {
  name: 'editor-login',
  async run(server) {
    const editor = new Client({ name: 'editor', version: '1.0.0' });
    const toolNames = async (): Promise<string[]> => (await editor.listTools()).tools.map(({ name }) => name);
    await editor.connect(new User(server.definition.client).proxy(server.url));
    try {
      assert.deepEqual(await toolNames(), [LOGIN_TOOL]);
      const [message] = CallToolResultSchema.parse(await editor.callTool({ name: LOGIN_TOOL })).content;
      const link = message?.type === 'text' && /^http\S+$/m.exec(message.text)?.[0];
      assert.ok(link, `The login tool gave no link: ${JSON.stringify(message)}`);

      const listChanged = new Promise((resolve) => {
        editor.setNotificationHandler(ToolListChangedNotificationSchema, resolve);
      });
      await logInOnLoopback(link);
      await listChanged;

      const names = await toolNames();
      assert.ok(names.includes(server.echo.tool) && !names.includes(LOGIN_TOOL), `The tools are ${names.join(', ')}.`);
      await server.checkEcho({ callTool: (name, args) => editor.callTool({ name, arguments: args }) });
    } finally {
      await editor.close();
    }
  },
};
