import { abortable } from '@hopwise/core/internal';
import { checkHeaders } from '@hopwise/core/internal/http';
import { Call } from '../call/call.ts';
import type { UrlOptions } from '../options.ts';

/** The headers whose names suggest a credential or a user. Others, such as a request's id, say nothing of who calls. */
const IDENTIFYING_HEADER = /auth|token|key|secret|credential|cookie|jwt|(?<![a-z])user(?!-agent)|account|tenant/;

/** Names a call's caller by those headers. Run it in the caller's async context. It cannot see what middleware adds. */
export async function identityOf(
  { headers, signal }: Call,
  source: UrlOptions['headers'],
  url: string,
): Promise<string> {
  const context = { url: new URL(url), method: 'POST', signal };
  const fromFunction = typeof source === 'function' ? checkHeaders(await abortable(source(context), signal)) : {};
  const all = Object.entries({ ...fromFunction, ...headers });
  return JSON.stringify(all.filter(([name]) => IDENTIFYING_HEADER.test(name)));
}
