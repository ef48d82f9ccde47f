import { createHash } from 'node:crypto';
import { failureOf } from '@hopwise/testkit/test-utils';
import { expect, test } from 'vitest';
import { challenge, fakeInternet, json, MCP, type Sent, STALE, TOKEN } from './fake-internet.ts';
import { decodeJwt } from './support.ts';

const claims = ({ headers }: Sent) => decodeJwt(headers.dpop);

function dpopServers() {
  const net = fakeInternet({ [TOKEN]: () => ({ ...net.issue(), token_type: 'dpop' }) });
  return net;
}

test('each request has a fresh proof, from the key that the entry keeps', async () => {
  const net = dpopServers();
  const url = `${MCP}?key=k`;
  await net.logIn({ dpop: true, url });
  const { call } = net.connect({ url });
  expect([await call(), await call({ method: 'delete' })]).toEqual(['DPoP at-1', 'DPoP at-1']);

  const proven = net.sent.filter(({ headers }) => headers.dpop);
  const ath = createHash('sha256').update('at-1').digest('base64url');
  expect(proven.map(claims).map(({ htm, htu, ath }) => [htm, htu, ath])).toEqual([
    ['POST', TOKEN, undefined],
    ['POST', MCP, ath],
    ['DELETE', MCP, ath],
  ]);
  expect(new Set(proven.map((request) => claims(request).jti)).size).toBe(3);
  const { x } = (await net.store.read('work'))?.dpop_key ?? ({} as any);
  for (const { headers } of proven) {
    expect(decodeJwt(headers.dpop, 0).jwk).toMatchObject({ x });
    expect(decodeJwt(headers.dpop, 0).jwk).not.toHaveProperty('d');
  }
});

test("each server's nonce is learnt once, costs no refresh, and goes to no other", async () => {
  const net = fakeInternet({
    [TOKEN]: (request) =>
      claims(request).nonce === 'as'
        ? { ...net.issue(), token_type: 'DPoP' }
        : json(400, { error: 'use_dpop_nonce' }, { 'dpop-nonce': 'as' }),
    [MCP]: (request) =>
      request.headers.dpop && claims(request).nonce === 'rs'
        ? new Response('done')
        : challenge('DPoP error="use_dpop_nonce"', 401, { 'dpop-nonce': 'rs' }),
  });
  // The challenge offers no Bearer, so the option is not needed.
  const { call } = await net.logIn();
  expect([await call(), await call()]).toEqual(['done', 'done']);
  const nonces = net.sent.filter(({ headers }) => headers.dpop).map((request) => claims(request).nonce);
  expect(nonces).toEqual([undefined, 'as', undefined, 'rs', 'rs']);
});

test('a server that never takes its own nonce is given up on', async () => {
  const net = dpopServers();
  const { call, provider } = await net.logIn({ dpop: true });
  net.routes[MCP] = challenge('DPoP error="use_dpop_nonce"', 401, { 'dpop-nonce': 'n' });
  net.routes[TOKEN] = json(400, { error: 'use_dpop_nonce' }, { 'dpop-nonce': 'n' });
  expect(await failureOf(call())).toMatchObject({ code: 'TOKEN_REJECTED' });
  expect(await failureOf(provider.login(net.person))).toMatchObject({ code: 'LOGIN_FAILED' });
  expect(net.to(TOKEN)).toHaveLength(3);
});

test('a server that issues a bearer token all the same gets it as one', async () => {
  expect(await (await fakeInternet().logIn({ dpop: true })).call()).toBe('Bearer at-1');
});

test('a login made without it is bound at its next refresh', async () => {
  const net = dpopServers();
  expect(await (await net.seed(STALE, { dpop: true })).call()).toBe('DPoP at-1');
  expect(await net.store.read('work')).toHaveProperty('dpop_key.d');
});

test('a login is bound when the server starts to require it', async () => {
  const net = dpopServers();
  net.routes[MCP] = ({ headers }) =>
    headers.dpop ? new Response(headers.authorization) : challenge('DPoP algs="ES256"');
  expect(await (await net.seed()).call()).toBe('DPoP at-1');
});

test('a damaged key is reported as such', async () => {
  const { call } = await dpopServers().seed({ ...STALE, token_type: 'DPoP', dpop_key: { kty: 'EC' } });
  expect(await failureOf(call())).toMatchObject({ code: 'STORE_UNREADABLE' });
});

test('token() refuses to give a token that is of no use without a proof', async () => {
  const { provider } = await dpopServers().logIn({ dpop: true });
  expect(await failureOf(provider.token())).toMatchObject({ code: 'CONFIG_INVALID' });
});
