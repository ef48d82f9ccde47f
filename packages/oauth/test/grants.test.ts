import { generateKeyPairSync } from 'node:crypto';
import { enterpriseAssertion, memoryStore, type OAuthOptions } from '@hopwise/oauth';
import { failureOf, fakeClock, printed, times } from '@hopwise/testkit/test-utils';
import { describe, expect, test, vi } from 'vitest';
import { advertising, challenge, fakeInternet, ISSUER, json, MCP, type Route, TOKEN } from './fake-internet.ts';
import { decodeJwt, realServers, stopClock } from './support.ts';

const PINNED = { authorizationServerUrl: ISSUER };
const MACHINE = {
  ...PINNED,
  grant: 'client_credentials',
  clientId: 'job',
  clientSecret: 'hush',
  store: undefined,
} as const;

describe('client credentials', () => {
  test('get one token for many calls, and another after a 401, with no store and no person', async () => {
    const { auth, connect } = await realServers({ clients: { job: 'hush' } });
    const { call } = connect({ ...MACHINE, authorizationServerUrl: auth.issuer });
    for (const round of [1, 2]) {
      expect(await times(20, () => call())).toEqual(Array(20).fill('job'));
      expect(auth.issued).toHaveLength(round);
      auth.expireAccessTokens();
    }
  });

  test('renew before expiry, with no discovery', async () => {
    const advance = stopClock();
    const net = fakeInternet({ [MCP]: challenge('Bearer scope="read"') });
    const { provider } = net.connect(MACHINE);
    expect(await provider.token()).toBe('at-1');
    advance(3590);
    net.sent.length = 0;
    expect(await provider.token()).toBe('at-2');
    expect(net.sent.map(({ form }) => form)).toEqual([
      { grant_type: 'client_credentials', scope: 'read', resource: MCP },
    ]);
  });

  test('need no metadata with tokenEndpoint', async () => {
    const net = fakeInternet();
    await net.connect({ ...MACHINE, authorizationServerUrl: undefined, tokenEndpoint: TOKEN }).call();
    expect(net.sent.map(({ url }) => url)).toEqual([TOKEN, MCP]);
  });

  test('step up to the scope that a 403 names', async () => {
    const needsWrite = challenge('Bearer error="insufficient_scope", scope="write"', 403);
    const net = fakeInternet({ [MCP]: ({ headers }) => (headers.authorization === 'Bearer at-1' ? needsWrite : {}) });
    await net.connect({ ...MACHINE, scope: 'read' }).call();
    expect(net.to(TOKEN).map(({ form }) => form.scope)).toEqual(['read', 'read write']);
  });

  test('step up again after an outage, and an hour after two refusals', async () => {
    const advance = stopClock();
    const needsWrite = challenge('Bearer error="insufficient_scope", scope="write"', 403);
    const net = fakeInternet({
      [MCP]: ({ headers }) => (headers.authorization === 'Bearer at-1' ? needsWrite.clone() : {}),
    });
    const { call, provider } = net.connect({ ...MACHINE, scope: 'read' });
    net.routes[TOKEN] = () => ({ ...net.issue(), expires_in: 86_400 });
    await provider.token();
    const codes: string[] = [];
    for (const status of [503, 503, 503, 400, 400, 400]) {
      net.routes[TOKEN] = json(status, status === 400 ? { error: 'invalid_scope' } : {});
      codes.push((await failureOf(call())).code);
    }
    expect(codes).toEqual([...Array(3).fill('AUTH_UNAVAILABLE'), 'LOGIN_FAILED', 'LOGIN_FAILED', 'LOGIN_REQUIRED']);
    net.routes[TOKEN] = net.issue;
    advance(3600);
    expect(await call()).toBe('{}');
  });

  test('renew with the scopes of their own step-ups, and not with those of older options', async () => {
    const advance = stopClock();
    const needsWrite = challenge('Bearer error="insufficient_scope", scope="write"', 403);
    const net = fakeInternet({ [MCP]: ({ headers }) => (headers.authorization === 'Bearer at-2' ? needsWrite : {}) });
    await net.connect({ ...MACHINE, store: net.store, scope: 'read admin' }).provider.token();
    const { call } = net.connect({ ...MACHINE, store: net.store, scope: 'read' });
    for (const _ of [1, 2]) {
      advance(3600);
      await call();
    }
    expect(net.to(TOKEN).map(({ form }) => form.scope)).toEqual(['read admin', 'read', 'read write', 'read write']);
  });

  test('keep a good token when its early renewal is refused', async () => {
    const advance = stopClock();
    const net = fakeInternet();
    const { call } = net.connect(MACHINE);
    await call();
    advance(3590);
    net.routes[TOKEN] = undefined;
    expect([await call(), net.to(TOKEN).length]).toEqual(['Bearer at-1', 2]);
  });

  test('do not use a stored token that lacks a configured scope, and store no secret', async () => {
    const net = fakeInternet();
    const token = (scope: string) => net.connect({ ...MACHINE, store: net.store, scope }).provider.token();
    expect([await token('a'), await token('a'), await token('a b')]).toEqual(['at-1', 'at-1', 'at-2']);
    expect(printed(await net.store.read('work'))).not.toMatch(/hush|rt-\d/);
  });

  test('that are refused fail once a request', async () => {
    const advance = stopClock();
    const net = fakeInternet();
    const { call } = net.connect(MACHINE);
    await call();
    advance(3600);
    net.routes[TOKEN] = json(401, { error: 'invalid_client' });
    expect(await failureOf(call())).toMatchObject({ code: 'LOGIN_FAILED' });
    expect(net.to(TOKEN)).toHaveLength(2);
  });

  const pem = (type: any, options?: any) =>
    String(generateKeyPairSync(type, options).privateKey.export({ type: 'pkcs8', format: 'pem' }));

  test.each([
    ['ES256', pem('ec', { namedCurve: 'P-256' })],
    ['ES384', `\uFEFF${pem('ec', { namedCurve: 'P-384' }).replaceAll('\n', '\r\n')}`],
    ['RS256', pem('rsa', { modulusLength: 2048 }).replaceAll('\n', '\\n')],
    ['Ed25519', pem('ed25519')],
  ])('sign with %s for a PEM key, however its lines end', async (alg, key) => {
    const net = fakeInternet();
    await net.connect({ ...MACHINE, clientSecret: undefined, privateKey: { key, kid: 'k1' } }).call();
    const assertion = net.to(TOKEN)[0]?.form.client_assertion;
    expect(decodeJwt(assertion, 0)).toEqual({ alg, kid: 'k1' });
    expect(decodeJwt(assertion)).toMatchObject({ iss: 'job', sub: 'job', aud: ISSUER });
  });

  test('say how to convert a key in another form', async () => {
    const privateKey = '-----BEGIN RSA PRIVATE KEY-----\nhush';
    const error = await failureOf(
      fakeInternet()
        .connect({ ...MACHINE, clientSecret: undefined, privateKey })
        .call(),
    );
    expect([error.code, printed(error)]).toEqual(['CONFIG_INVALID', expect.stringMatching(/^(?!.*hush).*openssl/s)]);
  });
});

describe('a JWT bearer grant', () => {
  test('asks for a fresh assertion for each token, and registers nothing', async () => {
    const advance = stopClock();
    const net = fakeInternet();
    const assertion = vi.fn((): string => `jwt-${assertion.mock.calls.length}\n`);
    const { call } = net.connect({ ...PINNED, grant: { assertion } });
    await call();
    advance(3600);
    await call();
    const common = { grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer', resource: MCP };
    expect(net.to(TOKEN).map(({ form }) => form)).toEqual(
      ['jwt-1', 'jwt-2'].map((jwt) => ({ ...common, assertion: jwt })),
    );
    expect(assertion).toHaveBeenCalledWith(expect.objectContaining({ issuer: ISSUER, resource: MCP }));
  });

  test('that is refused is not retried, and no other grant is', async () => {
    const net = fakeInternet({ [TOKEN]: json(400, { error: 'invalid_grant' }) });
    const { call } = net.connect({ ...PINNED, grant: { assertion: 'jwt' }, login: net.person });
    expect([(await failureOf(call())).code, net.to(TOKEN).length, net.opened]).toEqual(['LOGIN_FAILED', 1, []]);
  });

  test('does not wait for ever for its assertion', async () => {
    const grant = { assertion: () => new Promise<string>(() => {}) };
    const { call } = fakeInternet().connect({ grant, tokenEndpoint: TOKEN, timeoutMs: 250 });
    expect((await failureOf(call())).message).toContain('assertion function took more than 0.25 seconds');
  });

  const IDP = 'https://idp.example/token';
  const enterprise = {
    ...MACHINE,
    grant: {
      assertion: enterpriseAssertion({ tokenEndpoint: IDP, clientId: 'portal', idToken: async () => 'id_jwt' }),
    },
  };

  test("for an enterprise trades the user's ID token at the identity provider first", async () => {
    const net = fakeInternet({ [IDP]: { access_token: 'id-jag', token_type: 'N_A' } });
    expect(await net.connect({ ...enterprise, scope: 'read' }).call()).toBe('Bearer at-1');
    expect(net.to(IDP)[0]?.form).toEqual({
      grant_type: 'urn:ietf:params:oauth:grant-type:token-exchange',
      requested_token_type: 'urn:ietf:params:oauth:token-type:id-jag',
      subject_token_type: 'urn:ietf:params:oauth:token-type:id_token',
      subject_token: 'id_jwt',
      client_id: 'portal',
      audience: ISSUER,
      resource: MCP,
      scope: 'read',
    });
    expect(net.to(IDP)[0]?.headers.authorization).toBeUndefined();
    expect(net.to(TOKEN)).toMatchObject([
      { form: { assertion: 'id-jag' }, headers: { authorization: `Basic ${btoa('job:hush')}` } },
    ]);
  });

  test.each([
    ['under their own names', (user) => ({ serverName: user }), ['ann', 'bob']],
    ['with no names', () => ({ serverName: undefined }), []],
  ])('for an enterprise gives the users of one store their own tokens, %s', async (_, name, stored) => {
    const net = fakeInternet({ [IDP]: { access_token: 'id-jag', token_type: 'N_A' } });
    const store = memoryStore();
    const callAs = (user) => {
      const assertion = enterpriseAssertion({ tokenEndpoint: IDP, clientId: 'portal', idToken: user });
      return net.connect({ ...MACHINE, grant: { assertion }, store, ...name(user) }).call();
    };
    expect([await callAs('ann'), await callAs('bob')]).toEqual(['Bearer at-1', 'Bearer at-2']);
    expect(net.to(IDP).map(({ form }) => form.subject_token)).toEqual(['ann', 'bob']);
    expect(await store.list()).toEqual(stored);
  });

  test('for an enterprise stops where the identity provider refuses', async () => {
    const net = fakeInternet({ [IDP]: json(400, { error: 'invalid_grant' }) });
    expect((await failureOf(net.connect(enterprise).call())).message).toContain(`${IDP} refused`);
    expect(net.to(TOKEN)).toEqual([]);
  });
});

describe('the device grant', () => {
  const DEVICE = `${ISSUER}/device`;
  const options: Partial<OAuthOptions> = { grant: 'device_code' };
  const device = (token: Route, fields = {}) =>
    fakeInternet({
      ...advertising({ device_authorization_endpoint: DEVICE }),
      [DEVICE]: {
        device_code: 'dc',
        user_code: 'AB-CD',
        verification_uri: `${ISSUER}/activate`,
        interval: 0,
        ...fields,
      },
      [TOKEN]: token,
    });

  test('polls at the pace that the server sets, and through an outage', async () => {
    fakeClock({ toFake: ['Date', 'setTimeout', 'clearTimeout'] });
    const replies = ['authorization_pending', 'slow_down', 'server_error'].map((error) => json(400, { error }));
    const polledAt: number[] = [];
    const net = device(() => (polledAt.push(Date.now()) && replies.shift()) || net.issue(), { interval: '2' });
    const { provider, call } = net.connect(options);
    const showCode = vi.fn();
    const done = provider.login({ showCode });
    await vi.waitFor(() => expect(showCode).toHaveBeenCalled());
    await vi.advanceTimersByTimeAsync(30_000);
    await done;
    expect(showCode).toHaveBeenCalledWith(expect.objectContaining({ url: `${ISSUER}/activate`, userCode: 'AB-CD' }));
    expect(polledAt.slice(1).map((at, index) => at - Number(polledAt[index]))).toEqual([2000, 7000, 12_000]);
    expect(await call()).toBe('Bearer at-1');
  });

  test('polls on after a request that gets no answer', async () => {
    fakeClock({ toFake: ['Date', 'setTimeout', 'clearTimeout'] });
    let polls = 0;
    const net = device(() => (polls++ === 0 ? Promise.reject(new TypeError('fetch failed')) : net.issue()));
    const { provider, call } = net.connect(options);
    const showCode = vi.fn();
    const done = provider.login({ showCode });
    await vi.waitFor(() => expect(showCode).toHaveBeenCalled());
    await vi.advanceTimersByTimeAsync(30_000);
    await done;
    expect([polls, await call()]).toEqual([2, 'Bearer at-1']);
  });

  test.each(['access_denied', 'authorization_declined', 'expired_token'])('ends at %s', async (error) => {
    const net = device(json(400, { error }));
    const metadata = { device_authorization_endpoint: DEVICE, scopes_supported: ['offline_access'] };
    Object.assign(net.routes, advertising(metadata));
    const showCode = vi.fn();
    const { message } = await failureOf(net.connect({ ...options, scope: 'read' }).provider.login({ showCode }));
    expect([message, showCode.mock.calls.length]).toEqual([expect.stringContaining(error), 1]);
  });

  test('stops when the code cannot be shown', async () => {
    const { provider } = device(json(400, { error: 'authorization_pending' })).connect(options);
    expect(await failureOf(provider.login({ showCode: () => Promise.reject('no screen') }))).toBe('no screen');
  });

  test.each([{ verification_uri: 'javascript:alert(1)' }, { user_code: '\x1b[2J' }])(
    'shows nothing of %j',
    async (fields) => {
      const showCode = vi.fn();
      await failureOf(device({}, fields).connect(options).provider.login({ showCode }));
      expect(showCode).not.toHaveBeenCalled();
    },
  );

  test("sends no secret to an endpoint off the token endpoint's origin", async () => {
    const endpoint = 'https://other.example/device';
    const net = fakeInternet(advertising({ device_authorization_endpoint: endpoint }));
    const { provider } = net.connect({ ...options, ...PINNED, clientId: 'app', clientSecret: 'hush' });
    expect([(await failureOf(provider.login({ showCode() {} }))).code, net.to(endpoint)]).toEqual(['LOGIN_FAILED', []]);
  });

  test('says so where it is not offered', async () => {
    const error = await failureOf(
      fakeInternet()
        .connect(options)
        .provider.login({ showCode() {} }),
    );
    expect(error.message).toContain('lists no device endpoint');
  });
});
