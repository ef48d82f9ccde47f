import { loadOpenTelemetry } from '@hopwise/connection/internal';
import type { OAuthEvent } from '@hopwise/oauth';

/**
 * Records a finished refresh as a span. The event fires in the async context of the call that started the refresh, so
 * that call's span is the parent. The login's name is left out, since it often holds a user's id.
 */
export async function traceRefresh(event: OAuthEvent): Promise<void> {
  if (event.type !== 'refresh' && event.type !== 'refresh-failed') return;
  const endedAt = Date.now();
  const api = await loadOpenTelemetry();
  if (!api) return;
  const span = api.trace.getTracer('@hopwise/mcp-client').startSpan('oauth refresh', {
    startTime: new Date(endedAt - event.durationMs),
    attributes: { 'server.address': new URL(event.url).hostname },
  });
  if (event.type === 'refresh-failed') {
    span.setAttribute('error.type', event.error.code).setStatus({ code: api.SpanStatusCode.ERROR });
  }
  span.end(new Date(endedAt));
}
