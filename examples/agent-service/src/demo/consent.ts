import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { AuthServer } from '@hopwise/testkit/auth-server';
import { html } from 'hono/html';
import { page } from '../pages.ts';

/** The page of the notes service that asks for consent. It believes the `login_hint`, in place of a password. */
export async function serveConsent(
  auth: AuthServer,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { search, searchParams } = new URL(request.url ?? '/', auth.issuer);
  if (request.method !== 'POST') {
    const body = html`
      <p>Let the agent service use the notes of ${searchParams.get('login_hint')}?</p>
      <form method="post" class="row"><button name="choice" value="yes">Allow</button><button>Refuse</button></form>`;
    return void response.setHeader('content-type', 'text/html').end(String(await page('Notes', body)));
  }
  const callback = new URL(await auth.approve(`${auth.issuer}/oauth/authorize${search}`));
  if ((await text(request)) !== 'choice=yes') {
    callback.searchParams.delete('code');
    callback.searchParams.set('error', 'access_denied');
  }
  response.writeHead(303, { location: callback.href }).end();
}
