import { originHeaders } from '@hopwise/origin-headers';
import { failureOf, printed } from '@hopwise/testkit/test-utils';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fakeInternet, ISSUER, json, MCP, REGISTER, type Route, STALE, TOKEN } from './fake-internet.ts';
import { browser } from './support.ts';

const REASON = 'Tenant acme is suspended';

test.each<[string, Route]>([
  ['error_description', json(400, { error: 'invalid_request', error_description: REASON, trace_id: 'abc' })],
  ['detail', json(400, { detail: REASON })],
  ['a nested message', json(403, { error: { code: 403, message: REASON } })],
  ['a list', json(422, { errors: [{ msg: REASON }], request_id: 'abc' })],
  ['error, as a sentence', json(400, { error: REASON })],
  ['a form', new Response(`error=no&error_description=${encodeURIComponent(REASON)}`, { status: 400 })],
  ['plain text', new Response(`${REASON}.\n`, { status: 400 })],
  ['a page', new Response(`<style>p{}</style><p>\u001b${REASON}</p>`, { status: 403 })],
])('a reason that is given in %s is shown, with the step that failed', async (_, answer) => {
  for (const [url, step] of [
    [REGISTER, 'the registration of a client'],
    [TOKEN, 'the authorization code'],
  ] as const) {
    const error = await failureOf(fakeInternet({ [url]: answer }).logIn());
    expect(error).toMatchObject({ code: 'LOGIN_FAILED', serverText: REASON });
    expect(error.message).toMatch(new RegExp(`refused ${step} .*"${REASON}"`));
  }
});

test("a callback's reason is shown", async () => {
  const net = fakeInternet();
  const denied = browser((url) => net.consent(url, { error: 'access_denied', error_description: REASON }));
  expect(await failureOf(net.connect().provider.login(denied))).toMatchObject({ reason: 'denied', serverText: REASON });
});

test.each([
  [{}, undefined],
  [{ clientId: 'app' }, 'clientId'],
])('a rejected client, with %j, is blamed on the option %s', async (options, option) => {
  const error = await failureOf(fakeInternet({ [TOKEN]: json(401, { error: 'unauthorized_client' }) }).logIn(options));
  expect([error.option, error.message.includes('clientId')]).toEqual([option, Boolean(option)]);
});

test.each<[string, Route]>([
  ['beside an error', json(400, { error: 'odd', refresh_token: 'rt-new-1', message: 'Issued rt-new-1' })],
  ['under a name of its own', json(200, { result: 'rt-new-1' })],
  ['in broken JSON', new Response('{"refresh_token":"rt-new-1"', { status: 400 })],
])('a token that the server issues %s is not shown', async (_, answer) => {
  expect(printed(await failureOf(fakeInternet({ [TOKEN]: answer }).logIn()))).not.toContain('rt-new-1');
});

test('a huge reason is cut short', async () => {
  const answer = new Response('<'.repeat(500_000), { status: 400 });
  expect((await failureOf(fakeInternet({ [TOKEN]: answer }).logIn())).serverText).toHaveLength(303);
});

test.each([
  ['very long', 'a'.repeat(40_000)],
  ['all backslashes', `${'\\'.repeat(50)}x`],
  ['nearly the same as the text', `${'b'.repeat(200_000)}x${'b'.repeat(200_000)}`],
])('a credential in the reply that is %s neither breaks nor stalls the redaction', async (_, id_token) => {
  const description = `Bad secret hush-hush ${'\\'.repeat(100)} ${'b'.repeat(500_000)}`;
  const net = fakeInternet({ [TOKEN]: json(400, { error: 'odd', error_description: description, id_token }) });
  const error = await failureOf(
    net.logIn({ clientId: 'app', clientSecret: 'hush-hush', authorizationServerUrl: ISSUER }),
  );
  expect(error).toMatchObject({ code: 'LOGIN_FAILED', serverText: expect.stringContaining('Bad secret [redacted]') });
  expect(printed(error)).not.toContain('hush');
});

test.each([
  ['cut short', `${'0123456789'.repeat(20)}z`, (secret: string) => secret.slice(0, 100)],
  ['with what looks like a tag', 'front<b>back', (secret: string) => secret],
])('a secret that a page echoes %s is redacted', async (_, clientSecret, echo) => {
  const net = fakeInternet({ [TOKEN]: new Response(`<p>Got ${echo(clientSecret)}</p>`, { status: 400 }) });
  const error = await failureOf(net.logIn({ clientId: 'app', clientSecret, authorizationServerUrl: ISSUER }));
  expect(error.serverText).toBe('Got [redacted]');
});

test("a gateway's key that is added below the provider is redacted", async () => {
  const net = fakeInternet({ [TOKEN]: ({ headers }) => json(403, { message: `Bad key ${headers['x-api-key']}` }) });
  const fetch = originHeaders({ url: ISSUER, headers: { 'x-api-key': 'key-12345' } })(net.fetch);
  expect((await failureOf(net.logIn({ fetch }))).serverText).toBe('Bad key [redacted]');
});

test('no secret that was sent survives in serverText, however it is echoed', async () => {
  const unicodeEscape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const spellings: ((value: string) => string)[] = [
    (value) => value,
    encodeURIComponent,
    (value) => new URLSearchParams({ value }).toString().slice('value='.length),
    (value) => encodeURIComponent(value).replace(/%\w\w/g, (escape) => escape.toLowerCase()),
    (value) => JSON.stringify(value).slice(1, -1),
    (value) => JSON.stringify(value).slice(1, -1).replaceAll('/', '\\/'),
    (value) => value.replace(/[^\w]/g, unicodeEscape),
    (value) => encodeURI(value).replaceAll('/', '\\/'),
    (value) => value.replace(/\W/gu, (character) => `&#x${character.codePointAt(0)!.toString(16)};`),
    (value) => value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&#034;'),
  ];
  const character = fc.constantFrom(...'abXY019-._~+/=&%"\'\\<>!*(): é€😀'.match(/./gu)!);
  const secret = fc.string({ unit: character, minLength: 4, maxLength: 40 }).map((middle) => `k${middle}9`);
  const sent = fc.record({ clientSecret: secret, refresh_token: secret, extra: secret });
  const method = fc.constantFrom('client_secret_basic', 'client_secret_post');

  const property = fc.asyncProperty(sent, method, fc.constantFrom(...spellings), async (values, method, spell) => {
    const { clientSecret, refresh_token, extra } = values;
    const basic = btoa(`app:${encodeURIComponent(clientSecret)}`);
    const echo = [...Object.values(values), basic].map(spell).join(' | ');
    const net = fakeInternet({ [TOKEN]: json(400, { error: 'invalid_request', error_description: `Got ${echo}` }) });
    const { call } = await net.seed(
      { ...STALE, refresh_token, token_endpoint_auth_method: method },
      { url: MCP, clientId: 'app', clientSecret, tokenParams: { extra } },
    );
    expect((await failureOf(call())).serverText).toBe(`Got ${Array(4).fill('[redacted]').join(' | ')}`);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
