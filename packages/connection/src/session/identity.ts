import { checkHeaders } from '@hopwise/core/internal/http';
import { Call } from '../call/call.ts';
import type { McpConnectionOptions } from '../options.ts';

/** The headers whose names suggest a credential or a user. Others, such as a request's id, say nothing of who calls. */
const IDENTIFYING_HEADER = /auth|token|key|secret|credential|cookie|jwt|(?<![a-z])user(?!-agent)|account|tenant/;

/** Names a call's caller by those headers. Run it in the caller's async context. It cannot see what middleware adds. */
export async function identityOf(call: Call, options: McpConnectionOptions, signal?: AbortSignal): Promise<string> {
  const { url, headers: source } = options;
  const isFunction = url && typeof source === 'function';
  const fromFunction = isFunction ? checkHeaders(await source({ url: new URL(url), method: 'POST', signal })) : {};
  const all = Object.entries({ ...fromFunction, ...call.headers });
  return JSON.stringify(all.filter(([name]) => IDENTIFYING_HEADER.test(name)));
}
