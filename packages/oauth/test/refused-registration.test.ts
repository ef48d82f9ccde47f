import type { OAuthOptions } from '@hopwise/oauth';
import { loopbackLogin } from '@hopwise/oauth/node';
import { freePort } from '@hopwise/testkit/http';
import { failureOf } from '@hopwise/testkit/test-utils';
import { expect, test } from 'vitest';
import { advertising, fakeInternet, ISSUER, json, REGISTER, TOKEN } from './fake-internet.ts';
import { browser, realServers } from './support.ts';

test.each([403, 429])(
  'login() uses the stored client, on its own port, when a registration gets %i',
  async (status) => {
    // This server compares redirect URIs exactly.
    const { auth, connect } = await realServers();
    const limited: OAuthOptions['fetch'] = async (url, init) =>
      String(url).endsWith('/register') && auth.registrations.length > 0 ? json(status, {}) : fetch(url, init);
    const { provider, call } = connect({ fetch: limited });
    const opened: string[] = [];
    for (const user of ['ada', 'grace', 'linus']) {
      const openUrl = async (url: string) => fetch(await auth.approve(url, opened.push(url) && user));
      await provider.login(loopbackLogin({ openUrl }));
      expect(await call()).toBe(user);
    }
    expect([opened.length, auth.registrations.length]).toEqual([3, 1]);
  },
);

test('with the stored client, the browser still returns to a port that was asked for', async () => {
  const net = fakeInternet();
  await net.logIn();
  net.routes[REGISTER] = json(403, {});
  await net.store.write('work', { ...(await net.store.read('work')), redirect_uri: 'http://127.0.0.1:2/callback' });
  const port = await freePort();
  const openUrl = (url: string) => fetch(`http://127.0.0.1:${port}/callback${new URL(net.consent(url)).search}`);
  await net.connect().provider.login(loopbackLogin({ openUrl, port }));
  expect(net.opened[1]).toMatchObject({ client_id: 'client-1', redirect_uri: `http://127.0.0.1:${port}/callback` });
});

test("the new login has the stored client's secret, and none of the old login's tokens", async () => {
  const net = fakeInternet({ [REGISTER]: { client_id: 'c', client_secret: 'hush' } });
  await net.logIn();
  Object.assign(net.routes, { [REGISTER]: json(403, {}), [TOKEN]: { access_token: 'at-new' } });
  await net.logIn();
  expect(net.to(TOKEN)[1]?.headers.authorization).toBe(`Basic ${btoa('c:hush')}`);
  expect(await net.store.read('work')).not.toHaveProperty('refresh_token');
});

test('a login that starts over without offline_access uses the client of its first try', async () => {
  const net = fakeInternet({
    ...advertising({ scopes_supported: ['offline_access'] }),
    [REGISTER]: () => (net.to(REGISTER).length === 1 ? { client_id: 'only' } : json(429, {})),
  });
  const person = browser((url) => net.consent(url, url.includes('offline_access') ? { error: 'invalid_scope' } : {}));
  await net.connect({ scope: 'read' }).provider.login(person);
  expect(net.opened.map(({ client_id }) => client_id)).toEqual(['only', 'only']);
});

test.each([
  ['is of another issuer', { issuer: 'https://other.example' }, {}],
  ['is of another token endpoint', { token_endpoint: `${ISSUER}/other` }, {}],
  ['has an expired secret', { client_secret_expires_at: 1 }, {}],
  ['was configured, and not registered', { client_id_issued_at: undefined }, {}],
  ["has a web service's redirect URI", { redirect_uri: 'https://app.example/callback' }, {}],
  ['has another port than the one that is set', {}, { redirectUri: 'http://127.0.0.1:2/callback' }],
])("a stored client that %s is not used, and the server's refusal shows", async (_, fields, options) => {
  const net = fakeInternet();
  await net.logIn();
  await net.store.write('work', { ...(await net.store.read('work')), ...fields });
  net.routes[REGISTER] = json(403, { error_description: 'Too many clients' });
  expect([(await failureOf(net.logIn(options))).serverText, net.opened.length]).toEqual(['Too many clients', 1]);
});
