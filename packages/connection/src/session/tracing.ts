import { findHopwiseError } from '@hopwise/core';
import { parseExactJson, stringifyExactJson } from '@hopwise/core/internal';
import { McpError } from '@modelcontextprotocol/sdk/types.js';
import type * as Api from '@opentelemetry/api';
import { type Attempt, unwrapError } from '../call/attempt.ts';
import type { Params } from '../protocol.ts';

type OpenTelemetry = typeof Api;

/** Every copy of version 1 of the API keeps what is registered under this key. */
const REGISTRY = Symbol.for('opentelemetry.js.api.1');

let loading: Promise<OpenTelemetry> | undefined;

/**
 * Returns the OpenTelemetry API, or `undefined` while the program has registered nothing with it. No span would be
 * recorded then, and the API's fifty modules would only slow the program's start.
 */
export function loadOpenTelemetry(): Promise<OpenTelemetry> | undefined {
  return REGISTRY in globalThis ? (loading ??= import('@opentelemetry/api')) : undefined;
}

/** A caller can put these in `_meta` too, to pass on another program's trace. */
const W3C_FIELDS = ['traceparent', 'tracestate', 'baggage'];

/** Returns a message, as JSON, without the trace context in its `_meta`. */
export function withoutTraceMeta(json: string, { traceContext = {} }: Attempt): string {
  const fields = [...W3C_FIELDS, ...Object.keys(traceContext)];
  if (!fields.some((name) => json.includes(name))) return json;
  const message = parseExactJson(json) as { params?: { _meta?: Params } };
  for (const name of fields) delete message.params?._meta?.[name];
  return stringifyExactJson(message);
}

interface Operation {
  params?: Params;
  protocolVersion?: string;
}

/**
 * Runs one MCP request in a client span: https://opentelemetry.io/docs/specs/semconv/gen-ai/mcp/
 * Arguments, results, error texts and the session id are left out, since any of them can be a secret.
 */
export function traced<T>(attempt: Attempt, operation: Operation, work: () => Promise<T>): Promise<T> {
  return loadOpenTelemetry()?.then((api) => inSpan(api, attempt, operation, work)) ?? work();
}

function inSpan<T>(api: OpenTelemetry, attempt: Attempt, operation: Operation, work: () => Promise<T>): Promise<T> {
  const { context, isSpanContextValid, propagation, SpanKind, SpanStatusCode, trace } = api;
  const { method } = attempt;
  const target = method === 'tools/call' || method === 'prompts/get' ? String(operation.params?.name) : undefined;
  const name = target ? `${method} ${target}` : method;
  // A tracer that is kept misses a provider that is registered later through another copy of the API.
  const span = trace.getTracer('@hopwise/connection').startSpan(name, { kind: SpanKind.CLIENT });
  if (!isSpanContextValid(span.spanContext())) return work();

  span.setAttributes(attributesOf(attempt, operation, target));
  const active = trace.setSpan(context.active(), span);
  const traceContext = {};
  propagation.inject(active, traceContext);
  attempt.traceContext = traceContext;

  const end = (errorType?: string): void => {
    if (attempt.requestId !== undefined) span.setAttribute('jsonrpc.request.id', String(attempt.requestId));
    if (errorType) span.setAttribute('error.type', errorType).setStatus({ code: SpanStatusCode.ERROR });
    span.end();
  };
  return context.with(active, work).then(
    (result) => {
      end(isToolError(method, result) ? 'tool_error' : undefined);
      return result;
    },
    (thrown: unknown) => {
      const error = unwrapError(thrown);
      if (error instanceof McpError) span.setAttribute('rpc.response.status_code', String(error.code));
      end(errorCodeOf(error) ?? (attempt.call.signal.aborted ? 'cancelled' : '_OTHER'));
      throw thrown;
    },
  );
}

export function isToolError(method: string, result: unknown): boolean {
  return method === 'tools/call' && (result as Params | undefined)?.isError === true;
}

export function errorCodeOf(error: unknown): string | undefined {
  return error instanceof McpError ? String(error.code) : findHopwiseError(error)?.code;
}

function attributesOf({ method, call }: Attempt, operation: Operation, target?: string): Api.Attributes {
  const { params, protocolVersion } = operation;
  const url = call.settings.url ? new URL(call.settings.url) : undefined;
  return {
    'mcp.method.name': method,
    ...(protocolVersion && { 'mcp.protocol.version': protocolVersion }),
    ...(method === 'tools/call' && { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': target }),
    ...(method === 'prompts/get' && { 'gen_ai.prompt.name': target }),
    ...(typeof params?.uri === 'string' && { 'mcp.resource.uri': params.uri.replace(/(?<=\/\/)[^/]*@|[?#].*/gs, '') }),
    ...(url && {
      'network.transport': 'tcp',
      'network.protocol.name': 'http',
      'server.address': url.hostname,
      'server.port': Number(url.port) || (url.protocol === 'https:' ? 443 : 80),
    }),
  };
}
