import type { OAuthEvent } from '@hopwise/oauth';
import { SpanStatusCode, trace } from '@opentelemetry/api';

/**
 * Records a finished refresh as a span. The event fires in the async context of the call that started the refresh, so
 * that call's span is the parent. The login's name is left out, since it often holds a user's id.
 */
export function traceRefresh(event: OAuthEvent): void {
  if (event.type !== 'refresh' && event.type !== 'refresh-failed') return;
  const span = trace.getTracer('@hopwise/mcp-client').startSpan('oauth refresh', {
    startTime: new Date(Date.now() - event.durationMs),
    attributes: { 'server.address': new URL(event.url).hostname },
  });
  if (event.type === 'refresh-failed') {
    span.setAttribute('error.type', event.error.code).setStatus({ code: SpanStatusCode.ERROR });
  }
  span.end(new Date());
}
