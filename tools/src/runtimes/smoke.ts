// The web-standard packages at work, with no Node API. Each runtime loads this file, bundled.
import { compose, isHopwiseError } from '@hopwise/core';
import { memoryStore, OAuthTokenProvider, oauth } from '@hopwise/oauth';
import { originHeaders } from '@hopwise/origin-headers';

/** Logs in, then posts a `Request` to `url`, which rejects the first token and redirects the second to another origin. */
export async function smoke(url: string): Promise<string> {
  const redirectUri = 'https://app.example/callback';
  const provider = new OAuthTokenProvider({ url, serverName: 'user', store: memoryStore(), redirectUri });
  const send = compose(oauth(provider), originHeaders({ url, headers: () => ({ 'x-api-key': 'key' }) }))(fetch);

  const before = await send(url).catch((error: unknown) => error);
  if (!isHopwiseError(before, 'LOGIN_REQUIRED')) throw new Error('A request went through with no login.');
  const approval = await fetch((await provider.beginLogin()).url, { redirect: 'manual' });
  await provider.completeLogin(String(approval.headers.get('location')));

  const response = await send(new Request(url, { method: 'POST', body: 'hello' }));
  await provider.close();
  return `${await response.text()}, redirected: ${response.redirected}`;
}

/** The entry point on workerd. */
const worker: { fetch(request: Request): Promise<Response> } = {
  fetch: async (request) => new Response(await smoke(await request.text())),
};
export default worker;
