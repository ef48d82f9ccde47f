// Refusals that call for a login, and do not prove that the refresh token is dead.
import { listLogins } from '@hopwise/oauth';
import type { Reply } from '@hopwise/testkit/auth-server';
import { failureOf, times } from '@hopwise/testkit/test-utils';
import { expect, test } from 'vitest';
import { browser, loggedIn, stopClock } from './support.ts';

const DEX: Reply = [400, { error: 'invalid_request', error_description: 'Refresh token expired.' }];

/** A login whose refreshes get `answer`. Without one they get a 400 with no body, as at Glewlwyd. */
async function refusing(answer?: Reply) {
  const advance = stopClock();
  const servers = await loggedIn();
  const { auth } = servers;
  auth.onToken = ({ form, response }) => {
    if (!form.has('refresh_token')) return undefined;
    return answer ?? void response.writeHead(400).end();
  };
  const sent = () => auth.received.filter(({ body }) => body.includes('grant_type=refresh_token')).length;
  return { ...servers, advance, sent };
}

test.each<[string, Reply | undefined]>([
  ["Dex's invalid_request", DEX],
  ['a 400 with no body', undefined],
  ['a 400 with an unknown code', [400, { error: 'admin_policy_enforced' }]],
  ['invalid_scope', [400, { error: 'invalid_scope' }]],
  ['a 403 with access_denied', [403, { error: 'access_denied' }]],
])('%s asks for a login in every process, and the token is kept', async (_, answer) => {
  const { auth, connect, store, sent } = await refusing(answer);
  const before = await store.read('work');
  auth.expireAccessTokens();
  const errors = [...(await times(5, () => failureOf(connect().call()))), await failureOf(connect().call())];
  expect([new Set(errors.map(({ code }) => code)), sent()]).toEqual([new Set(['LOGIN_REQUIRED']), 1]);
  const loggedOut = { loggedIn: false, canRefresh: false };
  expect([await connect().provider.status(), ...(await listLogins(store))]).toMatchObject([loggedOut, loggedOut]);
  expect(await store.read('work')).toMatchObject({ ...before });
});

test('the token is tried once a minute, also through an outage, and the login comes back if it works', async () => {
  const { auth, connect, store, advance, sent } = await refusing(DEX);
  const { call, provider } = connect();
  advance(3600);
  const sentAfter = async (seconds: number) => {
    advance(seconds);
    for (const each of [call, connect().call]) await failureOf(each());
    return sent();
  };
  expect([await sentAfter(0), await sentAfter(59), await sentAfter(1), await sentAfter(59)]).toEqual([1, 1, 2, 2]);
  auth.onToken = () => [429, {}];
  expect([await sentAfter(1), await sentAfter(59)]).toEqual([3, 3]);

  auth.onToken = undefined;
  advance(1);
  expect([await call(), (await provider.status()).loggedIn]).toEqual(['ada', true]);
  expect(await store.read('work')).not.toHaveProperty('refused_at');
});

test('an access token that is still good serves until it expires', async () => {
  const { connect, advance, sent } = await refusing(DEX);
  const { call } = connect();
  advance(3545);
  for (const _ of [1, 2, 3]) {
    expect(await call()).toBe('ada');
    advance(10);
  }
  expect(sent()).toBe(1);
});

test('a request may start a login, also while the token waits for its next try', async () => {
  const { auth, connect, sent } = await refusing(DEX);
  auth.expireAccessTokens();
  await failureOf(connect().call());
  const { call, provider } = connect({ login: browser((url) => auth.approve(url, 'grace')) });
  expect([await call(), (await provider.status()).loggedIn, sent()]).toEqual(['grace', true, 1]);
});

test('the mark does not pass to the tokens of an earlier release, which keeps fields that it does not know', async () => {
  const { auth, connect, store } = await refusing(DEX);
  auth.expireAccessTokens();
  await failureOf(connect().call());
  auth.onToken = undefined;
  await store.write('work', { ...(await store.read('work')), ...auth.seed('grace') });
  expect(await listLogins(store)).toMatchObject([{ loggedIn: true }]);
  auth.expireAccessTokens();
  expect(await connect().call()).toBe('grace');
});

test('a refusal that a clock far ahead has dated does not stop the tries', async () => {
  const { auth, connect, advance } = await refusing(DEX);
  auth.expireAccessTokens();
  await failureOf(connect().call());
  auth.onToken = undefined;
  advance(-3600);
  expect(await connect().call()).toBe('ada');
});

test.each([
  [401, 'access_denied', 'AUTH_UNAVAILABLE'],
  [401, 'invalid_credentials', 'LOGIN_REQUIRED'],
  [401, 'unauthorized_client', 'LOGIN_REQUIRED'],
  [400, 'unauthorized_client', 'LOGIN_REQUIRED'],
])("%i %s, as for one process's wrong secret, is %s there, and stops no other process", async (status, error, code) => {
  const { auth, connect, store } = await refusing([status, { error }]);
  await store.write('work', { ...(await store.read('work')), client_id_issued_at: undefined });
  auth.expireAccessTokens();
  expect(await failureOf(connect().call())).toMatchObject({ code });
  auth.onToken = undefined;
  const { provider, call } = connect();
  expect([(await provider.status()).loggedIn, await call()]).toEqual([true, 'ada']);
});
