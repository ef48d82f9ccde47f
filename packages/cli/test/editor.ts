import { autoClose } from '@hopwise/testkit/test-utils';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished } from 'vitest';
import { BIN } from './sandbox.ts';

/**
 * An editor's window: a real SDK client that starts the proxy. Anything but protocol on stdout fails the test.
 * `changes` has the name of each list that was said to have changed.
 */
export async function openWindow({ env, cwd }, server: string, capabilities = {}) {
  const client = autoClose(new Client({ name: 'editor', version: '1' }, { capabilities }));
  const errors: Error[] = [];
  const changes: string[] = [];
  client.onerror = (error) => errors.push(error);
  client.fallbackNotificationHandler = async ({ method }) => {
    if (method.endsWith('/list_changed')) changes.push(method.split('/')[1]);
  };
  onTestFinished(() => expect(errors).toEqual([]));
  const args = [BIN, 'proxy', server];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, cwd, stderr: 'ignore' }));
  return Object.assign(client, { changes });
}

export const toolNames = async (editor) => (await editor.listTools()).tools.map(({ name }) => name);
