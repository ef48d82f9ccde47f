// Several users, and one user's changing credential, on one connection.
import assert from 'node:assert/strict';
import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import { McpClient } from '@hopwise/mcp-client';
import type { Server } from '../support/server.ts';
import type { Step } from './step.ts';

const CALLS_EACH = 10;

/** Makes a client that sends `token()`, and counts its handshakes. */
function clientWith({ url }: Server, token: () => string | undefined): { client: McpClient; handshakes: () => number } {
  let handshakes = 0;
  const client = new McpClient({
    url,
    headers: () => ({ authorization: token() && `Bearer ${token()}` }),
    onEvent: ({ type }) => type === 'connected' && handshakes++,
  });
  return { client, handshakes: () => handshakes };
}

/** Calls several times at once, and returns the different answers: each is a user and a session. */
async function whoAmI(client: McpClient): Promise<string[]> {
  const results = await Promise.all(Array.from({ length: CALLS_EACH }, () => client.callTool('whoami')));
  return [...new Set(results.map(({ structuredContent }) => String(structuredContent?.result)))];
}

export const manyUsers: Step = {
  name: 'many-users',
  async run(server) {
    const user = new AsyncLocalStorage<string>();
    const { client, handshakes } = clientWith(server, () => user.getStore());
    await using _ = client;
    const names = Array.from({ length: 8 }, (_, index) => `user-${index}`);
    const answers = await Promise.all(names.map((name) => user.run(`${name}.token`, () => whoAmI(client))));
    assert.deepEqual(
      answers.map((ofUser) => ofUser.map((answer) => answer.split(' ')[0])),
      names.map((name) => [name]),
    );
    assert.equal(handshakes(), names.length);
  },
};

function keepsSession(name: string, tokenIn: (round: number) => string): Step {
  return {
    name,
    async run(server) {
      let round = 0;
      const { client, handshakes } = clientWith(server, () => tokenIn(round));
      await using _ = client;
      const answers = new Set<string>();
      for (; round < 3; round++) for (const answer of await whoAmI(client)) answers.add(answer);
      assert.match([...answers].join(), /^user \w+$/);
      assert.equal(handshakes(), 1);
    },
  };
}

export const renewedToken: Step = keepsSession('renewed-token', (round) => `user.${round}`);
export const oneTimeKeys: Step = keepsSession('one-time-keys', () => `user.${randomUUID()}`);
