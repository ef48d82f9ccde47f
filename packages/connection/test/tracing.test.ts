import { createRequire } from 'node:module';
import { listenAndRecord } from '@hopwise/testkit/http';
import { createSdkServer } from '@hopwise/testkit/mcp-server';
import { autoClose, failureOf, printed, textOf } from '@hopwise/testkit/test-utils';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { context, propagation, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { connect, intercept, sent, serve } from './support.ts';

test('with no tracer set up, no trace context is sent', async () => {
  const server = await serve();
  await connect({ url: server.url }).callTool('echo');
  expect(printed(server.requests)).not.toContain('traceparent');
});

test('a provider is found that another copy of the API has registered', async () => {
  // The CommonJS build is loaded afresh, so it has its own proxy provider, as a second installed copy has.
  const require = createRequire(import.meta.url);
  for (const file of Object.keys(require.cache)) if (file.includes('opentelemetry+api')) delete require.cache[file];
  const otherCopy = require('@opentelemetry/api');
  const exporter = new InMemorySpanExporter();
  otherCopy.trace.setGlobalTracerProvider(
    new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }),
  );
  await connect({ url: (await serve()).url }).callTool('echo');
  otherCopy.trace.disable();
  expect(exporter.getFinishedSpans().map(({ name }) => name)).toEqual(['initialize', 'tools/call echo']);
});

describe('with a tracer', () => {
  const exporter = new InMemorySpanExporter();
  const spanNamed = (name: string) => exporter.getFinishedSpans().filter((span) => span.name === name);
  const traceparentOf = (name: string) => {
    const { traceId, spanId } = spanNamed(name)[0].spanContext();
    return `00-${traceId}-${spanId}-01`;
  };

  beforeAll(() => {
    trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
    context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
    propagation.setGlobalPropagator(new W3CTraceContextPropagator());
  });
  beforeEach(() => exporter.reset());

  test("each request is a client span under the caller's, and the server gets its context", async () => {
    const server = await serve();
    const parent = trace.getTracer('app').startSpan('turn');
    await context.with(trace.setSpan(context.active(), parent), () => connect({ url: server.url }).callTool('echo'));

    expect(exporter.getFinishedSpans()).toMatchObject(
      ['initialize', 'tools/call echo'].map((name) => ({
        name,
        kind: SpanKind.CLIENT,
        parentSpanContext: { spanId: parent.spanContext().spanId },
      })),
    );
    expect(spanNamed('tools/call echo')[0].attributes).toEqual({
      'mcp.method.name': 'tools/call',
      'mcp.protocol.version': '2025-11-25',
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': 'echo',
      'jsonrpc.request.id': '1',
      'network.transport': 'tcp',
      'network.protocol.name': 'http',
      'server.address': '127.0.0.1',
      'server.port': server.port,
    });
    const [{ headers, message }] = sent(server, 'tools/call');
    const traceparent = traceparentOf('tools/call echo');
    expect([headers, message?.params?._meta]).toMatchObject([{ traceparent }, { traceparent }]);
  });

  test('the context does not follow a redirect to another origin, in a header or in the body', async () => {
    const server = await serve();
    const gateway = autoClose(
      await listenAndRecord((_, response) => response.writeHead(307, { location: server.url }).end()),
    );
    await connect({ url: gateway.origin }).callTool('echo');
    const { traceId } = spanNamed('tools/call echo')[0].spanContext();
    expect(printed(gateway.received)).toContain(traceId);
    expect(printed(server.requests)).not.toContain(traceId);
  });

  test('over a transport, the context goes in _meta', async () => {
    const [near, far] = InMemoryTransport.createLinkedPair();
    await createSdkServer({ meta: (_, { _meta }) => _meta?.traceparent as string }).connect(far);
    expect(textOf(await connect({ transport: () => near }).callTool('meta'))).toBe(traceparentOf('tools/call meta'));
  });

  test("a failure is marked by its type, and no span holds the server's words or a secret", async () => {
    const server = await serve({
      tools: { fails: () => ({ content: [], isError: true }), throws: () => Promise.reject(new Error('hunter2')) },
      guard: intercept('prompts/get', (response) => response.writeHead(403).end('hunter2')),
    });
    const connection = connect({ url: `${server.url}?key=hunter2` });
    await connection.callTool('fails', { password: 'hunter2' });
    await failureOf(connection.callTool('throws'));
    await failureOf(connection.getPrompt('greet'));
    await connection.readResource('test://ann:hunter2@host/file?key=hunter2');

    const spans = exporter.getFinishedSpans().map(({ status, attributes, events }) => ({ status, attributes, events }));
    const status = { code: SpanStatusCode.ERROR };
    expect(spans.slice(1)).toMatchObject([
      { status, attributes: { 'error.type': 'tool_error' } },
      { status, attributes: { 'error.type': '-32603', 'rpc.response.status_code': '-32603' } },
      { status, attributes: { 'error.type': 'HTTP_ERROR', 'gen_ai.prompt.name': 'greet' } },
      { status: { code: SpanStatusCode.UNSET }, attributes: { 'mcp.resource.uri': 'test://host/file' } },
    ]);
    expect(printed(spans)).not.toMatch(new RegExp(`hunter2|${server.sessionIds()[0]}`));
  });
});
