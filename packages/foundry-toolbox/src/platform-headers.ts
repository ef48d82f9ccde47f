import { AsyncLocalStorage } from 'node:async_hooks';
import type { Next } from '@hopwise/core';
import { invalidConfig, isRecord } from '@hopwise/core/internal';
import { checkHeaders, copyHeaders } from '@hopwise/core/internal/http';
import { type HeaderProvider, type HeaderValues, originHeaders } from '@hopwise/origin-headers';
import type { EntraToken } from './entra-token.ts';

/** The headers of a request that a hosted agent received: a `Headers`, or Node's `request.headers`. */
export type InboundHeaders = Headers | Record<string, string | string[] | undefined>;

const CALL_ID = 'x-agent-foundry-call-id';
/** An allow-list: `x-agent-user-id`, for one, identifies the user across agents and must not be forwarded. */
const FORWARDED = [CALL_ID, 'traceparent', 'tracestate'];
const BASE_FEATURE = 'Toolboxes=V1Preview';

const inbound = new AsyncLocalStorage<Record<string, string>>();

/**
 * Runs `fn` on behalf of an inbound request. Each toolbox call made inside it, however deep, forwards that request's
 * `x-agent-foundry-call-id` and trace context, and nothing else.
 *
 * @throws `CONFIG_INVALID` if it is given anything but headers, such as the request itself.
 * @example
 * createServer((request, response) => withFoundryRequest(request.headers, () => answer(request, response)));
 */
export function withFoundryRequest<T>(inboundHeaders: InboundHeaders, fn: () => T): T {
  // Given the request itself, it would find no call id, and the call would run as the agent and not as its user.
  if (!inboundHeaders || typeof inboundHeaders !== 'object' || isRecord(Object(inboundHeaders).headers)) {
    throw invalidConfig('withFoundryRequest takes the headers of a request. Give it request.headers.');
  }
  const all = Symbol.iterator in inboundHeaders ? inboundHeaders : Object.entries(inboundHeaders);
  const forwarded: Record<string, string> = {};
  for (const [name, value] of all) {
    if (value && FORWARDED.includes(name.toLowerCase())) forwarded[name.toLowerCase()] = String(value);
  }
  return inbound.run(forwarded, fn);
}

/** The toolbox's header function: the caller's own headers, and over them the token and the platform's. */
export function platformHeaders(token: EntraToken, own: HeaderValues | HeaderProvider | undefined): HeaderProvider {
  const features = featureFlags();
  const source = typeof own === 'function' ? own : checkHeaders(own);
  return async (context) => {
    const callId = inbound.getStore()?.[CALL_ID];
    return {
      'foundry-features': features,
      ...(typeof source === 'function' ? checkHeaders(await source(context)) : source),
      ...(callId && { [CALL_ID]: callId }),
      authorization: `Bearer ${await token.get()}`,
    };
  };
}

/** Middleware that forwards the inbound trace context, unless a span has set its own: the two must not be mixed. */
export function inboundTrace(url: URL): (next: Next) => Next {
  const headers = (): HeaderValues => {
    const { traceparent, tracestate } = inbound.getStore() ?? {};
    return { traceparent, tracestate };
  };
  return (next) => {
    const traced = originHeaders({ url, headers })(next);
    return (target, init = {}) => (copyHeaders(init).traceparent ? next : traced)(target, init);
  };
}

/** The value of `Foundry-Features`: the toolbox flag, then any that the platform adds for this agent. */
function featureFlags(): string {
  const extra = (process.env.FOUNDRY_AGENT_TOOLSET_FEATURES ?? '').split(',').map((flag) => flag.trim());
  return [BASE_FEATURE, ...extra.filter((flag) => flag && flag.toLowerCase() !== BASE_FEATURE.toLowerCase())].join();
}
