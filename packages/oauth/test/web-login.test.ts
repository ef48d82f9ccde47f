import { failureOf, printed, times } from '@hopwise/testkit/test-utils';
import { describe, expect, test } from 'vitest';
import { fakeInternet, ISSUER, json, REGISTER, TOKEN } from './fake-internet.ts';
import { realServers, stopClock } from './support.ts';

const redirectUri = 'https://app.example/callback';

/** Every call of `replica` gives a provider that shares nothing with the others but the store. */
async function service() {
  const servers = await realServers();
  const replica = (user: string) => servers.connect({ serverName: user, redirectUri });
  const callbackFor = async (user: string, data?: unknown) =>
    servers.auth.approve((await replica(user).provider.beginLogin({ data })).url, user);
  return { ...servers, replica, callbackFor };
}

test('a login begun on one replica is completed on another, from the path that its route sees', async () => {
  const { replica, callbackFor, store } = await service();
  const path = (await callbackFor('ada', { next: '/inbox' })).replace('https://app.example', '');
  expect(await replica('ada').provider.completeLogin(path)).toEqual({ data: { next: '/inbox' } });
  expect(await replica('ada').call()).toBe('ada');
  expect(await store.list()).toEqual([expect.stringMatching(/^hopwise:client:/), 'ada']);
});

test('users who all begin at once share one registration', async () => {
  const { replica, callbackFor, auth } = await service();
  const answers = await times(20, async (index) => {
    await replica(`user-${index}`).provider.completeLogin(await callbackFor(`user-${index}`));
    return replica(`user-${index}`).call();
  });
  expect(answers).toEqual(Array.from({ length: 20 }, (_, index) => `user-${index}`));
  expect(auth.registrations).toHaveLength(1);
});

test('a callback that two replicas get at once works once', async () => {
  const { replica, callbackFor, auth } = await service();
  const callback = await callbackFor('ada');
  const outcomes = await Promise.allSettled([1, 2].map(() => replica('ada').provider.completeLogin(callback)));
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect(auth.received.filter(({ path }) => path.endsWith('/token'))).toHaveLength(1);
});

describe('the existing login stays after a callback that is', () => {
  test.each(['replayed', 'expired', 'foreign', 'denied', 'empty'])('%s', async (kind) => {
    const advance = stopClock();
    const { replica, callbackFor, store, auth } = await service();
    const used = await callbackFor('ada');
    await replica('ada').provider.completeLogin(used);
    const before = await store.read('ada');
    const fresh = await callbackFor(kind === 'foreign' ? 'mallory' : 'ada', '/inbox');
    if (kind === 'expired') advance(601);
    const callback =
      { replayed: used, denied: fresh.replace('code=', 'error=access_denied&x='), empty: '' }[kind] ?? fresh;

    const error = await failureOf(replica('ada').provider.completeLogin(callback));
    const isOwnLogin = kind === 'expired' || kind === 'denied';
    expect([error.code, error.reason, error.data]).toEqual(
      isOwnLogin ? ['LOGIN_FAILED', kind, '/inbox'] : ['LOGIN_FAILED', 'invalid', undefined],
    );
    expect([await store.read('ada'), auth.issued.length]).toEqual([before, 2]);
    if (kind === 'foreign') await replica('mallory').provider.completeLogin(fresh);
  });
});

test('a pending login expires even in a store that keeps it', async () => {
  const advance = stopClock();
  const net = fakeInternet();
  const store = { ...net.store, write: (key: string, entry: any) => net.store.write(key, entry) };
  const { provider } = net.connect({ store, redirectUri });
  const callback = net.consent((await provider.beginLogin()).url);
  advance(601);
  expect(await failureOf(provider.completeLogin(callback))).toMatchObject({ code: 'LOGIN_FAILED' });
});

test("a configured secret is used, and stays out of the service's store", async () => {
  const net = fakeInternet();
  const { provider } = net.connect({
    redirectUri,
    clientId: 'app',
    clientSecret: 'hush',
    authorizationServerUrl: ISSUER,
  });
  const everything = async () => printed(await Promise.all((await net.store.list()).map((key) => net.store.read(key))));
  const { url } = await provider.beginLogin();
  expect(await everything()).not.toContain('hush');
  await provider.completeLogin(net.consent(url));
  expect(await everything()).not.toContain('hush');
  expect(net.to(TOKEN)[0]?.headers.authorization).toBe(`Basic ${btoa('app:hush')}`);
});

test('more scope widens the shared registration once', async () => {
  const net = fakeInternet();
  const { provider } = net.connect({ redirectUri, scope: 'read' });
  for (const scope of [undefined, 'write', 'admin', 'write']) {
    await provider.completeLogin(net.consent((await provider.beginLogin({ scope })).url));
  }
  expect(net.opened.at(-1)).toMatchObject({ scope: 'read write', client_id: 'client-3' });
});

test.each(['code', 'refresh'])('a shared client that the server forgot, as a %s shows, is replaced', async (step) => {
  const net = fakeInternet({ [TOKEN]: () => ({ ...net.issue(), expires_in: 0 }) });
  const { provider, call } = net.connect({ redirectUri });
  const logIn = async () => provider.completeLogin(net.consent((await provider.beginLogin()).url));
  await logIn();
  net.routes[TOKEN] = json(401, { error: 'invalid_client' });
  await failureOf(step === 'code' ? logIn() : call());
  await provider.beginLogin();
  expect(net.to(REGISTER)).toHaveLength(2);
});

test('beginLogin needs a redirect URI', async () => {
  const error = await failureOf(fakeInternet().connect().provider.beginLogin());
  expect([error.code, error.message]).toEqual(['CONFIG_INVALID', expect.stringContaining('"redirectUri"')]);
});

test("a user's second try works after the server has forgotten the shared client, and shown that only to the browser", async () => {
  const advance = stopClock();
  const net = fakeInternet();
  const begin = async (serverName: string) => {
    const { provider } = net.connect({ serverName, redirectUri });
    const callback = net.consent((await provider.beginLogin()).url);
    return () => provider.completeLogin(callback);
  };
  await (await begin('ada'))();
  await begin('grace');
  advance(3600);
  await (await begin('grace'))();
  await begin('linus');
  expect(net.opened.map(({ client_id }) => client_id)).toEqual(['client-1', 'client-1', 'client-2', 'client-2']);
});

test('a changed clientMetadata gets a registration of its own', async () => {
  const net = fakeInternet();
  for (const [index, client_name] of ['Old', 'Old', 'New', 'Old', 'New'].entries()) {
    await net
      .connect({ serverName: `user-${index}`, redirectUri, clientMetadata: { client_name } })
      .provider.beginLogin();
  }
  expect(net.to(REGISTER).map(({ body }) => JSON.parse(body).client_name)).toEqual(['Old', 'New']);
});

test('a shared client whose secret has expired is replaced', async () => {
  const advance = stopClock();
  const net = fakeInternet({ [REGISTER]: { client_id: 'c', client_secret_expires_at: Date.now() / 1000 + 100 } });
  for (const serverName of ['ada', 'grace', 'linus']) {
    await net.connect({ serverName, redirectUri }).provider.beginLogin();
    advance(60);
  }
  expect(net.to(REGISTER)).toHaveLength(2);
});

test('a missing user id is an error, and not a login that all users share', async () => {
  const net = fakeInternet();
  const { provider } = net.connect({ serverName: undefined, redirectUri });
  for (const half of [provider.beginLogin(), provider.completeLogin(`${redirectUri}?code=c&state=s`)].map(failureOf)) {
    expect(await half).toMatchObject({ code: 'CONFIG_INVALID', option: 'serverName' });
  }
  expect([net.sent, await net.store.list()]).toEqual([[], []]);
});

test.each([403, 429])("a user's second try uses the old client when a new registration gets %i", async (status) => {
  const net = fakeInternet();
  const { provider, call } = net.connect({ redirectUri });
  await provider.beginLogin();
  net.routes[REGISTER] = json(status, { error: 'too_many_clients' });
  await provider.completeLogin(net.consent((await provider.beginLogin()).url));
  expect([net.opened[0]?.client_id, await call()]).toEqual(['client-1', 'Bearer at-1']);
});

test('a user who begins again and again replaces the shared client once in ten minutes', async () => {
  const advance = stopClock();
  const { replica, auth } = await service();
  const clientsAfter = async (seconds: number) => {
    advance(seconds);
    for (let tries = 0; tries < 30; tries++) await replica('ada').provider.beginLogin();
    return auth.registrations.length;
  };
  expect([await clientsAfter(0), await clientsAfter(599), await clientsAfter(1)]).toEqual([2, 2, 3]);
});

test('a login for more scope uses the old client when no new one can be had', async () => {
  const net = fakeInternet();
  await net.connect({ serverName: 'ada', redirectUri, scope: 'read' }).provider.beginLogin();
  net.routes[REGISTER] = json(403, {});
  const { url } = await net.connect({ redirectUri, scope: 'write' }).provider.beginLogin();
  expect(new URL(url).searchParams.get('client_id')).toBe('client-1');
});
