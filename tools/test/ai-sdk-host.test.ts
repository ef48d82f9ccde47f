import { createMCPClient } from '@ai-sdk/mcp';
import { McpClientTransport } from '@hopwise/mcp-client';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { expect, onTestFinished, test } from 'vitest';

test('the AI SDK on McpClientTransport outlives a lost session, cancels a call, and repeats none', async () => {
  const stop = new AbortController();
  const hang = () => new Promise<string>(() => stop.abort());
  const guard = ({ message }, response) => message?.params?.arguments?.text === 'cut' && response.destroy();
  await using server = await startMcpServer({ tools: { hang }, guard });
  const host = await createMCPClient({ transport: new McpClientTransport({ url: server.url }), maxRetries: 2 });
  onTestFinished(() => host.close());
  const tools = await host.tools();
  const call = (name, args = {}, abortSignal?) => tools[name].execute(args, { abortSignal } as never);
  const sent = (text) => server.requests.filter(({ body }) => body.includes(text));

  server.loseSessions();
  expect(await call('echo', { text: 'hi' })).toMatchObject({ content: [{ text: 'hi' }] });

  await expect(call('hang', {}, stop.signal)).rejects.toThrow();
  await expect.poll(() => sent('notifications/cancelled')).toHaveLength(1);

  await expect(call('echo', { text: 'cut' })).rejects.toMatchObject({ data: { code: 'OUTCOME_UNKNOWN' } });
  expect(sent('"cut"')).toHaveLength(1);
});
