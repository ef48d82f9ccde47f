import { type LoopbackLoginOptions, loopbackLogin } from '@hopwise/oauth/node';
import { freePort, listen } from '@hopwise/testkit/http';
import { failureOf } from '@hopwise/testkit/test-utils';
import { expect, test, vi } from 'vitest';
import { realServers } from './support.ts';

const redirectUriOf = (url: string) => String(new URL(url).searchParams.get('redirect_uri'));
const isListening = (url: string) => fetch(url).then(Boolean, () => false);

async function setUp() {
  const servers = await realServers();
  const [urls, pages] = [[] as string[], [] as Promise<Response>[]];
  /** Consents, and follows the callback, after `change`. */
  const visiting =
    (change = (callback: string) => callback) =>
    async (url: string) => {
      urls.push(url);
      pages.push(fetch(change(await servers.auth.approve(url))));
    };
  const logIn = (options?: Partial<LoopbackLoginOptions>, redirectUri?: string, signal?: AbortSignal) =>
    servers.connect({ redirectUri }).provider.login(loopbackLogin({ openUrl: visiting(), ...options }), { signal });
  return { ...servers, urls, pages, visiting, logIn };
}

test('logs in, tells the browser so, and stops listening', async () => {
  const { logIn, pages, urls, connect } = await setUp();
  await logIn();
  const page = await pages[0];
  expect([page?.status, page?.headers.get('cache-control')]).toEqual([200, 'no-store']);
  expect(await page?.text()).toMatch(/<h1>You are logged in<\/h1>\s*<p>The login to http:\S+\/mcp is saved/);
  expect(await connect().call()).toBe('ada');
  expect(await isListening(redirectUriOf(String(urls[0])))).toBe(false);
});

test.each(['localhost', '127.0.0.1'])('sends a redirect URI on %s as written', async (host) => {
  const { logIn, urls } = await setUp();
  const written = `http://${host}:${await freePort()}`;
  await logIn({}, written);
  await logIn({}, `http://${host}:0/my/path`);
  expect(urls.map(redirectUriOf)).toEqual([written, expect.stringMatching(`^http://${host}:[1-9]\\d+/my/path$`)]);
});

test('listens on `port` for a public redirect URI that is forwarded there', async () => {
  const { logIn, visiting, connect } = await setUp();
  const [port, redirectUri] = [await freePort(), 'https://tunnel.example/cb'];
  expect(await failureOf(logIn({}, redirectUri))).toMatchObject({ code: 'CONFIG_INVALID' });
  const openUrl = visiting((callback) => callback.replace('https://tunnel.example', `http://127.0.0.1:${port}`));
  await logIn({ port, openUrl }, redirectUri);
  expect(await connect().call()).toBe('ada');
});

test('says plainly that a port is busy', async () => {
  const { logIn } = await setUp();
  await using squatter = await listen(() => {});
  expect((await failureOf(logIn({ port: squatter.port }))).message).toContain(`port ${squatter.port}: it is in use`);
});

test('goes on after a stray request, and after the opener fails', async () => {
  const { logIn, visiting, connect } = await setUp();
  const strays: number[] = [];
  async function openUrl(url: string) {
    for (const path of ['/favicon.ico', '?code=x&state=other', '?error=access_denied']) {
      strays.push((await fetch(new URL(path, redirectUriOf(url)))).status);
    }
    await visiting()(url);
  }
  await logIn({
    openUrl(url) {
      void openUrl(url);
      throw new Error('xdg-open: not found');
    },
  });
  expect([strays, await connect().call()]).toEqual([[400, 400, 400], 'ada']);
});

test('shows a failure on the page, as text', async () => {
  const { logIn, visiting, pages, auth } = await setUp();
  const openUrl = visiting((callback) => callback.replace(/iss=.*/, `iss=https://other.example/'%26amp;`));
  expect(await failureOf(logIn({ openUrl }))).toMatchObject({ code: 'LOGIN_FAILED' });
  expect(await (await pages[0])?.text()).toMatch(/<h1>Login failed<\/h1>\n<p>.*other\.example\/&#39;&#38;amp;/);
  expect(auth.issued).toEqual([]);
});

test('takes a pasted URL, and asks again after a wrong one', async () => {
  const { logIn, auth, connect } = await setUp();
  const openUrl = vi.fn();
  const readCallback = vi.fn(async ({ problem }) =>
    problem ? ` ${await auth.approve(openUrl.mock.calls[0]?.[0])}\r\n` : 'just-the-code',
  );
  await logIn({ openUrl, readCallback });
  expect([readCallback.mock.calls.length, await connect().call()]).toEqual([2, 'ada']);
});

test('gives up after three wrong pastes', async () => {
  const { logIn, auth } = await setUp();
  const readCallback = vi.fn(() => 'http://127.0.0.1/callback?code=x&state=other');
  expect(await failureOf(logIn({ openUrl() {}, readCallback }))).toMatchObject({ code: 'LOGIN_FAILED' });
  expect([readCallback.mock.calls.length, auth.issued]).toEqual([3, []]);
});

test.each([
  ['is still waiting', () => new Promise<string>(() => {})],
  ['has no input', () => undefined],
])('lets the listener win when the prompt %s', async (_, prompt) => {
  const { logIn } = await setUp();
  const readCallback = vi.fn((_details: { signal: AbortSignal }) => prompt());
  await logIn({ readCallback });
  expect(readCallback.mock.calls[0]?.[0].signal.aborted).toBe(true);
});

test('rejects with the reason of an abort, and frees the port', async () => {
  const { logIn } = await setUp();
  const [controller, port] = [new AbortController(), await freePort()];
  const openUrl = () => controller.abort('enough');
  expect(await failureOf(logIn({ port, openUrl }, undefined, controller.signal))).toBe('enough');
  expect(await isListening(`http://127.0.0.1:${port}`)).toBe(false);
});

test.each([{}, { openUrl() {}, port: 70_000 }])('refuses the options %j', (options) => {
  expect(() => loopbackLogin(options as any)).toThrow(expect.objectContaining({ code: 'CONFIG_INVALID' }));
});
