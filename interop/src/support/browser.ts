import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { CookieJar } from 'tough-cookie';

/** The callback of a web service. No request goes there. */
export const WEB_CALLBACK = 'https://app.example/callback';

/** The browser stopped at a page of the authorization server, such as "unknown client". */
export class DeadEndError extends Error {}

/**
 * Plays the browser of a person who agrees to everything. It follows redirects, with cookies, until it is sent to the
 * login's redirect URI, and gives that callback URL without visiting it.
 */
export async function authorize(loginUrl: string): Promise<string> {
  const cookies = new CookieJar();
  let url = new URL(loginUrl);
  const redirectUri = String(url.searchParams.get('redirect_uri'));

  while (!url.href.startsWith(redirectUri)) {
    // Not `fetch`, which marks its requests as a script's. better-auth answers those with JSON, and no redirect.
    const request = get(url, { headers: { accept: 'text/html', cookie: await cookies.getCookieString(url) } });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    const page = await text(response);
    const { location, 'set-cookie': newCookies = [] } = response.headers;
    if (!location) throw new DeadEndError(`${url.pathname} answered ${response.statusCode}: ${page}`);

    for (const cookie of newCookies) await cookies.setCookie(cookie, url);
    url = new URL(location, url);
  }
  return url.href;
}

/** Goes through a login whose callback is a listener on this machine, and visits that too. */
export async function logInOnLoopback(loginUrl: string): Promise<void> {
  const response = await fetch(await authorize(loginUrl));
  await response.text();
}
