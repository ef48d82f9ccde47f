import { McpClient, memoryStore } from '@hopwise/mcp-client';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { context, SpanStatusCode, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { expect, test } from 'vitest';

test('a refresh is a span under the call that needed it, and a failed one has its error code', async () => {
  const exporter = new InMemorySpanExporter();
  trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  await using auth = await startAuthServer();
  await using server = await startMcpServer({ guard: auth.guard, sessions: false });
  const store = memoryStore();
  await store.write('work', auth.seed());
  await using client = new McpClient({ url: server.url, serverName: 'work', oauth: { store } });
  await client.connect();

  auth.expireAccessTokens();
  await client.listTools();
  auth.revokeGrants();
  await expect(client.listTools()).rejects.toMatchObject({ code: 'LOGIN_REQUIRED' });

  const named = (name) => exporter.getFinishedSpans().filter((span) => span.name === name);
  const [done, failed] = named('oauth refresh');
  expect(done?.parentSpanContext?.spanId).toBe(named('tools/list')[0]?.spanContext().spanId);
  expect([done?.status.code, failed?.status.code]).toEqual([SpanStatusCode.UNSET, SpanStatusCode.ERROR]);
  expect(failed?.attributes).toEqual({ 'server.address': '127.0.0.1', 'error.type': 'LOGIN_REQUIRED' });
});
