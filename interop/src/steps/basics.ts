import assert from 'node:assert/strict';
import { McpClient } from '@hopwise/mcp-client';
import type { Server } from '../support/server.ts';
import { User } from '../support/user.ts';
import type { Step } from './step.ts';

export async function listByCommand(server: Server, user: User): Promise<void> {
  const listing = await user.hopwise('tools', server.url, ...headerFlags(server));
  assert.match(listing, new RegExp(`^${server.echo.tool}\\b`, 'm'));
}

export async function callByCommand(server: Server, user: User): Promise<void> {
  const { tool, argument } = server.echo;
  const result = await user.hopwise('call', server.url, tool, `${argument}=Grüße, 世界`, ...headerFlags(server));
  assert.match(result, /Grüße, 世界/);
}

function headerFlags(server: Server): string[] {
  return Object.entries(server.definition.headers ?? {}).flatMap(([name, value]) => ['-H', `${name}: ${value}`]);
}

export const tools: Step = { name: 'tools', run: (server) => listByCommand(server, new User()) };

export const call: Step = { name: 'call', run: (server) => callByCommand(server, new User()) };

export const restart: Step = {
  name: 'restart',
  async run(server) {
    await using client = new McpClient({ url: server.url, headers: server.definition.headers });
    await server.checkEcho(client);
    await server.restart();
    await server.checkEcho(client);
  },
};

export const wrongApiKey: Step = {
  name: 'wrong-key',
  async run(server) {
    const wrongKey = 'a-key-that-was-revoked';
    for (const command of ['tools', 'doctor']) {
      const { code, stdout, stderr } = await new User().run(command, server.url, '-H', `X-API-Key: ${wrongKey}`);
      // Lines are wrapped, so a phrase may span two.
      const output = (stdout + stderr).replaceAll(/\s+/g, ' ');
      assert.notEqual(code, 0);
      assert.match(output, /Invalid or missing API key/);
      assert.doesNotMatch(output, /needs a login|hopwise login/i);
      assert.ok(!output.includes(wrongKey), `hopwise ${command} printed the key.`);
    }
  },
};
