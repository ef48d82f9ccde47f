import { failureOf, printed } from '@hopwise/testkit/test-utils';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fakeInternet, json, MCP, type Route, STALE, TOKEN } from './fake-internet.ts';
import { stopClock } from './support.ts';

const jwt = (claims: object) => `at-x.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.y`;

test.each<[string, Route, string[]]>([
  ['a form', new Response('access_token=at-1&token_type=bearer&scope=repo%2Cgist\n'), ['repo', 'gist']],
  ['a byte order mark', new Response('\uFEFF{"access_token":"at-1"}'), []],
  ['a nested token', { ok: true, authed_user: { access_token: 'at-1', token_type: 'user', scope: 'a,b' } }, ['a', 'b']],
  ['nulls', { access_token: 'at-1', token_type: null, refresh_token: null, expires_in: null, error: null }, []],
  ['a broken id_token', { access_token: 'at-1', token_type: 'bearer', id_token: 'x' }, []],
  ['status 201', json(201, { access_token: 'at-1' }), []],
])('a reply with %s is read, at login and at refresh', async (_, reply, scopes) => {
  for (const start of ['logIn', 'seed'] as const) {
    const net = fakeInternet({ [TOKEN]: reply });
    const { call, provider } = await net[start]();
    expect(await call()).toBe('Bearer at-1');
    expect(await provider.status()).toMatchObject({ scopes });
    expect(net.to(TOKEN)[0]?.headers.accept).toBe('application/json');
  }
});

test.each<[string, Route, string]>([
  ['an error in a 200', { error: 'bad_verification_code', access_token: 'at-1' }, 'LOGIN_FAILED'],
  ['an error in a form', new Response('error=bad_verification_code'), 'LOGIN_FAILED'],
  ['ok: false', { ok: false, error: 'invalid_code' }, 'LOGIN_FAILED'],
  ['an empty token', { access_token: '' }, 'AUTH_UNAVAILABLE'],
  ['a token that is no header', { access_token: 'at-1\r\nx: y' }, 'AUTH_UNAVAILABLE'],
  ['a page', new Response('<html>at-1'), 'AUTH_UNAVAILABLE'],
  ['a 502', json(502, {}), 'AUTH_UNAVAILABLE'],
])('a login answered with %s stores nothing, and shows no body', async (_, reply, code) => {
  const net = fakeInternet({ [TOKEN]: reply });
  const error = await failureOf(net.logIn());
  expect([error.code, await net.store.list()]).toEqual([code, []]);
  expect(printed(error)).not.toContain('at-1');
});

test.each([
  [{ expires_in: '5250' }, 5250],
  [{ expires_in: 0 }, 0],
  [{ expires_in: '60 minutes' }, undefined],
  [{}, undefined],
  [{ access_token: jwt({ iat: 1000, exp: 1900 }) }, 900],
  [{ access_token: jwt({ exp: 1 }) }, undefined],
  [{ access_token: jwt({ iat: 1000, exp: 1900 }), expires_in: 60 }, 60],
])('%j lasts %s s', async (fields, seconds) => {
  stopClock();
  const { provider } = await fakeInternet({ [TOKEN]: { access_token: 'at-1', ...fields } }).logIn();
  const { expiresAt } = await provider.status();
  expect(expiresAt && Math.round((expiresAt.getTime() - Date.now()) / 1000)).toBe(seconds);
});

test('a token that is born expired costs one refresh a request, and is used', async () => {
  const net = fakeInternet({ [TOKEN]: () => ({ ...net.issue(), expires_in: 0 }) });
  const { call } = await net.logIn();
  expect([await call(), await call()]).toEqual(['Bearer at-2', 'Bearer at-3']);
});

test('a token of unknown lifetime is used until it is refused', async () => {
  const advance = stopClock();
  const net = fakeInternet({ [TOKEN]: () => ({ ...net.issue(), expires_in: undefined }) });
  const { call } = await net.logIn();
  advance(1e8);
  expect(await call()).toBe('Bearer at-1');
});

test.each([undefined, null, ''])('a refresh that gives %j for them keeps the refresh token and scope', async (none) => {
  const advance = stopClock();
  const net = fakeInternet();
  const { call } = await net.logIn({ scope: 'read' });
  net.routes[TOKEN] = () => ({ ...net.issue(), refresh_token: none, scope: none });
  for (const token of ['at-2', 'at-3']) {
    advance(3600);
    expect(await call()).toBe(`Bearer ${token}`);
    expect(net.to(TOKEN).at(-1)?.form.refresh_token).toBe('rt-1');
  }
  expect(await net.store.read('work')).toMatchObject({ refresh_token: 'rt-1', scope: 'read' });
});

test('a server that echoes credentials gets none of them into an error or an event', async () => {
  const secrets = { ...STALE, access_token: 'old_access', refresh_token: 'old_refresh' };
  for (const error of ['invalid_grant', 'old_refresh', 'bad_client_pass', 'Bearer old_access']) {
    const net = fakeInternet({
      [TOKEN]: (request) => json(400, { error, error_description: `${JSON.stringify(request)} old_access` }),
    });
    const options = { url: `${MCP}?key=url_key`, clientId: 'app', clientSecret: 'client_pass' };
    const { call, events, provider } = await net.seed(secrets, options);
    expect(printed([await failureOf(call()), events, provider])).not.toMatch(
      /old_(access|refresh)|client_pass|url_key/,
    );
  }
});

test('whatever a refresh is answered with, the newest refresh token is the one that is kept', async () => {
  const field = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.string({ unit: 'binary' }), fc.constant('at-1'));
  const names = ['access_token', 'refresh_token', 'token_type', 'expires_in', 'scope', 'error', 'id_token'];
  const body = fc.record(Object.fromEntries(names.map((name) => [name, field])), { requiredKeys: [] });
  const property = fc.asyncProperty(body, fc.constantFrom(200, 400, 503), async (reply, status) => {
    const net = fakeInternet({ [TOKEN]: json(status, reply) });
    const { call, provider } = await net.seed();
    const outcome = await call().catch((error) => error.code);
    const worked = status === 200 && !reply.error && reply.access_token === 'at-1';
    const rotated = typeof reply.refresh_token === 'string' && reply.refresh_token;
    const isRefused = status === 400 && !rotated;
    const failure = isRefused ? /^LOGIN_REQUIRED$/ : /^(AUTH_UNAVAILABLE|TOKEN_REJECTED)$/;
    expect(outcome).toMatch(worked ? /^Bearer at-1$/ : failure);
    expect((await net.store.read('work'))?.refresh_token).toBe(rotated || 'rt-0');
    expect((await provider.status()).loggedIn).toBe(!isRefused);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('any text in place of a token reply is an outage', async () => {
  const property = fc.asyncProperty(fc.oneof(fc.string({ unit: 'binary' }), fc.json()), async (text) => {
    const net = fakeInternet({ [TOKEN]: new Response(text) });
    expect(await failureOf((await net.seed()).call())).toMatchObject({ code: 'AUTH_UNAVAILABLE' });
    expect(await net.store.read('work')).toMatchObject(STALE);
  });
  await fc.assert(property, { seed: 2, numRuns: 100 });
});
