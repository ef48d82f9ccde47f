import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { toAiTools } from '@hopwise/frameworks/ai';
import { McpClient } from '@hopwise/mcp-client';
import { generateText, type LanguageModel, stepCountIs } from 'ai';
import { assertSaid } from '../support/server.ts';
import { openTerminal } from '../support/terminal.ts';
import { User } from '../support/user.ts';
import type { Step } from './step.ts';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==';

/** Has a scripted model call a tool under the AI SDK, and returns the JSON of the prompt that it then gets. */
async function promptAfter(client: McpClient, toolName: string, args: object = {}): Promise<string> {
  const prompts: unknown[] = [];
  async function doGenerate({ prompt }: { prompt: unknown }): Promise<object> {
    const call = { type: 'tool-call', toolCallId: 'call_0', toolName, input: JSON.stringify(args) };
    const content = prompts.push(prompt) === 1 ? [call] : [];
    return { content, finishReason: { unified: 'stop' }, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
  }
  const model = { specificationVersion: 'v3', supportedUrls: {}, doGenerate } as unknown as LanguageModel;
  // Each result is also held to its tool's own output schema.
  const tools = toAiTools(await client.tools(), { callOptions: ({ tool }) => ({ outputSchema: tool.outputSchema }) });
  await generateText({ model, tools, prompt: 'Go', stopWhen: stepCountIs(2) });
  return JSON.stringify(prompts[1]);
}

function assertOnce(prompt: string, text: string): void {
  assert.equal(prompt.split(text).length - 1, 1, `Expected ${text.slice(0, 50)} once in ${prompt.slice(0, 1000)}`);
}

export const pythonResults: Step = {
  name: 'results',
  async run({ url }) {
    await using client = new McpClient({ url });
    for (const tool of ['text', 'names', 'model', 'models', 'mapping'])
      assertOnce(await promptAfter(client, tool), 'Cascade');
  },
};

export const fileResults: Step = {
  name: 'results',
  async run({ url }) {
    await using client = new McpClient({ url });
    const { structuredContent } = await client.callTool('list_allowed_directories');
    const folder = String(structuredContent?.content).split('\n')[1] ?? assert.fail('The server has no folder.');
    const image = Buffer.concat([Buffer.from(PNG, 'base64'), Buffer.alloc(300_000)]);
    // The server labels a file by its name.
    await writeFile(join(folder, 'hop.jpg'), image);
    await writeFile(join(folder, 'hop.txt'), 'Cascade');

    assertOnce(await promptAfter(client, 'read_text_file', { path: join(folder, 'hop.txt') }), 'Cascade');
    const prompt = await promptAfter(client, 'read_media_file', { path: join(folder, 'hop.jpg') });
    assertOnce(prompt, image.toString('base64'));
    assert.deepEqual(prompt.match(/image\/\w+/g), ['image/png']);
  },
};

export const optionalField: Step = {
  name: 'optional-field',
  async run({ url }) {
    await using client = new McpClient({
      url,
      onElicit: () => ({ action: 'accept', content: { name: 'Ada', note: 'late' } }),
    });
    assertSaid(await client.callTool('book'), 'Booked Ada, late, None');

    await using terminal = await openTerminal(new User(), 'call', url, 'book');
    for (const line of ['Ada', '', '2']) {
      await terminal.shows(/^>$/m);
      await terminal.type(line);
    }
    await terminal.shows(/^Send these answers\?/m);
    await terminal.type('y');
    await terminal.shows(/Booked Ada, None, 2/);
  },
};
