import { compose } from '@hopwise/core';
import { oauth } from '@hopwise/oauth';
import { originHeaders } from '@hopwise/origin-headers';
import { failureOf, printed } from '@hopwise/testkit/test-utils';
import { describe, expect, test } from 'vitest';
import {
  advertising,
  challenge,
  fakeInternet,
  ISSUER,
  json,
  MCP,
  RESOURCE_METADATA,
  STALE,
  TOKEN,
} from './fake-internet.ts';

const BEARER = { 'www-authenticate': 'Bearer' };
const RESULT = { result: { content: [] }, jsonrpc: '2.0', id: 7 };
const rpcError = (id: unknown, message = 'Upstream said no') => ({ jsonrpc: '2.0', id, error: { code: 1, message } });
const post = (method: string, headers = {}) => ({
  method: 'POST',
  headers,
  body: JSON.stringify({ jsonrpc: '2.0', id: 7, method }),
});
const IN_SESSION = post('tools/call', { 'mcp-session-id': 's1' });

/** Answers each request that has the first token with a 401, and gives what the caller got and what was sent in all. */
async function after401(body: object | string, headers: HeadersInit, init: RequestInit) {
  const content = typeof body === 'string' ? body : JSON.stringify(body);
  const net = fakeInternet({
    [MCP]: () => (net.sent.some(({ url }) => url === TOKEN) ? {} : new Response(content, { status: 401, headers })),
  });
  const response = await (await net.seed()).send(MCP, init);
  return { isUntouched: (await response.text()) === content, sent: net.sent.map(({ url }) => url) };
}

describe('a 401', () => {
  test.each<[string, object | string, HeadersInit]>([
    ["a tool's own error", rpcError(7), {}],
    ["a tool's own error and a Basic challenge", rpcError(7), { 'www-authenticate': 'Basic realm="upstream"' }],
    ['a result', RESULT, {}],
    ['a result and a challenge', RESULT, BEARER],
    ['a result as an event', `event: message\r\ndata: ${JSON.stringify(RESULT)}\r\n\r\n`, BEARER],
    [
      'a large result whose envelope comes last',
      { result: { text: 'x'.repeat(500_000) }, jsonrpc: '2.0', id: 7 },
      BEARER,
    ],
    ['a large result', { ...RESULT, result: { text: 'x'.repeat(500_000) } }, BEARER],
  ])('with %s goes to the caller, and costs no replay or refresh', async (_, body, headers) => {
    expect(await after401(body, headers, IN_SESSION)).toEqual({ isUntouched: true, sent: [MCP] });
  });

  test('with a lost session goes to the caller, and costs no refresh', async () => {
    const outcome = await after401(rpcError(null, 'Session not found'), {}, IN_SESSION);
    expect(outcome).toEqual({ isUntouched: true, sent: [MCP, MCP] });
  });

  test.each<[string, object | string, HeadersInit, RequestInit]>([
    ['an error and a challenge', rpcError(7), BEARER, IN_SESSION],
    ['an error for a request that runs no tool', rpcError(7), {}, post('initialize')],
    ['no challenge, to a request that only reads', '', {}, post('resources/read')],
  ])('with %s is met with a refresh and a replay', async (_, body, headers, init) => {
    expect((await after401(body, headers, init)).sent).toEqual([MCP, TOKEN, MCP]);
  });

  test.each<[string, object | string, RequestInit]>([
    ['no body', '', IN_SESSION],
    ['an error with no id', rpcError(null, 'Unauthorized'), IN_SESSION],
    ["another request's error", rpcError(8), IN_SESSION],
    ['a result field outside JSON-RPC', { result: 'unauthorized' }, IN_SESSION],
    ['talk of a session, to a request that has none', 'Invalid session', post('tools/call')],
    ["talk of the user's session", 'Your session has expired', IN_SESSION],
  ])('with no challenge and %s is replayed once a ping has been refused too', async (_, body, init) => {
    expect((await after401(body, {}, init)).sent).toEqual([MCP, MCP, TOKEN, MCP]);
  });

  test('with no challenge, that a ping does not get, goes to the caller, whose next request has a new token', async () => {
    const net = fakeInternet();
    const working = net.routes[MCP];
    net.routes[MCP] = () => {
      net.routes[MCP] = working;
      return new Response('', { status: 401 });
    };
    const { send, call } = await net.seed();
    expect((await send(MCP, IN_SESSION)).status).toBe(401);
    expect(net.sent.map(({ url }) => url)).toEqual([MCP, MCP, TOKEN]);
    expect(await call()).toBe('Bearer at-1');
  });

  test('whose body never ends is met all the same', async () => {
    const net = fakeInternet();
    const working = net.routes[MCP];
    net.routes[MCP] = () => {
      net.routes[MCP] = working;
      return new Response(new ReadableStream(), { status: 401, headers: BEARER });
    };
    expect(await (await net.seed()).call()).toBe('Bearer at-1');
  });

  test('with no challenge that a new token does not cure, in a session, goes to the caller', async () => {
    const net = fakeInternet({ [MCP]: () => new Response('Conversation expired', { status: 401 }) });
    expect(await (await net.seed()).call(IN_SESSION)).toBe('Conversation expired');
  });
});

describe('with no login, a 401 that names no metadata', () => {
  const wrongKey = (headers = {}) => json(401, { error: 'Invalid API key' }, headers);

  test.each([{}, { 'www-authenticate': 'Bearer error="invalid_token"' }])(
    'goes to the caller if the server has none (%j)',
    async (headers) => {
      const net = fakeInternet({ [MCP]: wrongKey(headers), [RESOURCE_METADATA]: undefined });
      expect(await net.connect().call()).toBe('{"error":"Invalid API key"}');
    },
  );

  test('needs a login if the server has some', async () => {
    const error = await failureOf(
      fakeInternet({ [MCP]: wrongKey() })
        .connect()
        .call(),
    );
    expect(error).toMatchObject({ code: 'LOGIN_REQUIRED', serverText: 'Invalid API key' });
  });
});

describe('TOKEN_REJECTED', () => {
  test.each([
    ['challenge', () => challenge('Bearer error="invalid_token", error_description="Wrong audience"')],
    ['JSON', () => json(401, { message: 'Wrong audience.' }, BEARER)],
    ['JSON-RPC error', () => json(401, rpcError(null, 'Wrong audience'), BEARER)],
    ['text', () => new Response('Wrong audience\n', { status: 401 })],
  ])("gives the reason in the server's %s, and says whose login it is", async (_, answer) => {
    const { call } = await fakeInternet({ [MCP]: answer }).logIn({ url: `${MCP}?key=hush` });
    expect(await failureOf(call())).toMatchObject({
      code: 'TOKEN_REJECTED',
      serverText: 'Wrong audience',
      advice: expect.stringContaining("bearer: 'id_token'"),
      url: MCP,
      serverName: 'work',
      issuer: ISSUER,
    });
  });

  test('does not suggest an ID token to a machine', async () => {
    const machine = { grant: 'client_credentials', clientId: 'job', clientSecret: 's', tokenEndpoint: TOKEN } as const;
    const error = await failureOf(
      fakeInternet({ [MCP]: challenge() })
        .connect(machine)
        .call(),
    );
    expect([error.code, error.advice?.includes('id_token')]).toEqual(['TOKEN_REJECTED', false]);
  });

  test('shows no credential that the server echoes, even one that is added below the middleware', async () => {
    const net = fakeInternet({
      [MCP]: () => json(401, { message: net.sent.flatMap(({ headers }) => Object.values(headers)).join(' ') }, BEARER),
    });
    const { provider } = await net.seed({ ...STALE, access_token: 'hush-token' });
    const send = compose(oauth(provider), originHeaders({ url: MCP, headers: { 'x-key': 'hush-key' } }))(net.fetch);
    const error = await failureOf(send(MCP));
    expect(error.serverText).toContain('[redacted]');
    expect(printed(error)).not.toMatch(/hush|at-1/);
  });
});

describe('logout()', () => {
  const REVOKE = `${ISSUER}/revoke`;
  async function logOut(answer) {
    const net = fakeInternet({ ...advertising({ revocation_endpoint: REVOKE }), [REVOKE]: answer });
    return (await net.logIn()).provider.logout();
  }

  test('says why the server did not revoke the login', async () => {
    const result = await logOut(({ form }) =>
      json(400, { error: 'unsupported_token_type', error_description: `Cannot revoke ${form.token}` }),
    );
    expect(result).toMatchObject({ wasLoggedIn: true, revoked: false, error: { url: MCP, status: 400 } });
    expect(result.error?.serverText).toContain('Cannot revoke [redacted]');
  });

  test('says that the server could not be reached', async () => {
    const result = await logOut(() => Promise.reject(new TypeError('fetch failed')));
    expect(result).toMatchObject({ revoked: false, error: { code: 'AUTH_UNAVAILABLE' } });
  });

  test('gives the Python SDK the empty client_secret that it wants of a public client', async () => {
    const missing = json(400, { error: 'invalid_request', error_description: 'client_secret: Field required' });
    const result = await logOut(({ form }) => (form.client_secret === '' ? {} : missing.clone()));
    expect(result).toEqual({ wasLoggedIn: true, revoked: true });
  });
});
