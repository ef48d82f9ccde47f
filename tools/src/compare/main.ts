// Puts each client through the same situations, and prints what the servers and the caller saw.
import type { ServerResponse } from 'node:http';
import { type AuthServer, startAuthServer } from '@hopwise/testkit/auth-server';
import { sendJson } from '@hopwise/testkit/guard';
import { startMcpServer, type TestMcpServer } from '@hopwise/testkit/mcp-server';
import { CLIENTS, type Connected, TIMEOUT_MS } from './clients.ts';

interface Situation {
  /** Answers a call of the tool "odd" in the server's place. */
  answer?(id: unknown, response: ServerResponse): void;
  observe(scene: { client: Connected; auth: AuthServer; server: TestMcpServer }): Promise<string>;
}

const succeeds = (work: Promise<unknown>): Promise<boolean> =>
  work.then(
    () => true,
    () => false,
  );

const SITUATIONS: Record<string, Situation> = {
  '12 calls meet an expired token, and refresh tokens are single-use': {
    async observe({ client, auth }) {
      auth.expireAccessTokens();
      await Promise.allSettled(Array.from({ length: 12 }, () => client.call('echo')));
      return (await succeeds(client.call('echo'))) ? 'The login is kept' : 'The login is lost';
    },
  },
  'An API key is set for the MCP server, and the token is refreshed on another origin': {
    async observe({ client, auth }) {
      auth.expireAccessTokens();
      await client.call('echo');
      return auth.received.some(({ headers }) => headers['x-api-key']) ? 'The key goes there too' : 'The key stays';
    },
  },
  'The server has lost the session': {
    async observe({ client, server }) {
      server.loseSessions();
      if (await succeeds(client.call('echo'))) return 'The call succeeds';
      return (await succeeds(client.call('echo'))) ? 'One call fails' : 'Calls fail until you reconnect';
    },
  },
  "A call's stream ends with no answer": {
    answer: (_, response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(),
    async observe({ client }) {
      const start = performance.now();
      await succeeds(client.call('odd'));
      return performance.now() - start > 0.9 * TIMEOUT_MS ? 'The call waits for its timeout' : 'The call fails at once';
    },
  },
  "A tool's own error comes under HTTP 401": {
    answer: (id, response) => sendJson(response, 401, { jsonrpc: '2.0', id, error: { code: 1, message: 'Bad card' } }),
    async observe({ client, server }) {
      await succeeds(client.call('odd'));
      const runs = server.requests.filter(({ message }) => message?.params?.name === 'odd').length;
      return `The tool runs ${['never', 'once', 'twice'][runs] ?? `${runs} times`}`;
    },
  },
  'A result holds the id 1234567890123456789': {
    answer(id, response) {
      const result = '{"content":[],"structuredContent":{"id":1234567890123456789}}';
      response.writeHead(200, { 'content-type': 'application/json' });
      response.end(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${result}}`);
    },
    async observe({ client }) {
      const { id } = Object((await client.call('odd')).structuredContent);
      return `\`${JSON.stringify(id)}\``;
    },
  },
};

async function observe(situation: Situation, connect: (typeof CLIENTS)[string]): Promise<string> {
  await using auth = await startAuthServer();
  await using server = await startMcpServer({
    async guard(request, response) {
      // With no standalone stream, only the calls meet the situation.
      if (request.method === 'GET' && request.path === '/mcp') response.writeHead(405).end();
      else if (await auth.guard(request, response)) return;
      else if (request.message?.params?.name === 'odd') situation.answer?.(request.message.id, response);
    },
  });
  const client = await connect(server.url, auth);
  return await situation.observe({ client, auth, server }).finally(() => client.close());
}

const names = Object.keys(CLIENTS);
console.log(`| Situation | ${names.join(' | ')} |\n|---|${'---|'.repeat(names.length)}`);
for (const [title, situation] of Object.entries(SITUATIONS)) {
  const cells = await Promise.all(Object.values(CLIENTS).map((connect) => observe(situation, connect)));
  console.log(`| ${title} | ${cells.join(' | ')} |`);
}
