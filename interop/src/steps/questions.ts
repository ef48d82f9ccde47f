import assert from 'node:assert/strict';
import { McpClient } from '@hopwise/mcp-client';
import { assertSaid } from '../support/server.ts';
import type { Step } from './step.ts';

export const formQuestion: Step = {
  name: 'form-question',
  async run({ url }) {
    await using client = new McpClient({ url, onElicit: () => ({ action: 'accept', content: { name: 'Ada' } }) });
    assertSaid(await client.callTool('ask-name'), 'Hello, Ada');
  },
};

export const urlQuestion: Step = {
  name: 'url-question',
  async run({ url }) {
    const links: string[] = [];
    await using client = new McpClient({
      url,
      capabilities: { elicitation: { url: {} } },
      onElicit(question) {
        if (question.mode === 'url') links.push(question.url);
        return { action: 'accept' };
      },
    });
    assertSaid(await client.callTool('link-account'), 'accept');
    assert.deepEqual(links, [new URL('/link', url).href]);
  },
};
