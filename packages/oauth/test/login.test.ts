import { USER_INTERACTION } from '@hopwise/core/internal/http';
import type { CodeFlow } from '@hopwise/oauth';
import { deferred, failureOf, never, printed, times } from '@hopwise/testkit/test-utils';
import { describe, expect, test, vi } from 'vitest';
import {
  advertising,
  challenge,
  fakeInternet,
  ISSUER,
  MCP,
  REGISTER,
  RESOURCE_METADATA,
  resourceMetadata,
  STALE,
  serverMetadata,
  TOKEN,
} from './fake-internet.ts';
import { browser, CALLBACK, loggedIn, stopClock } from './support.ts';

describe('what is asked for', () => {
  test.each([
    [['mine'], 'theirs', ['listed'], 'mine'],
    [undefined, 'theirs', ['listed'], 'theirs'],
    [undefined, '', ['a', 'b'], 'a b'],
    [undefined, '', [], undefined],
  ])('with scope %j, challenge "%s" and metadata %j is %s', async (scope, challenged, scopes_supported, asked) => {
    const net = fakeInternet({
      [MCP]: challenge(`Bearer scope="${challenged}"`),
      [RESOURCE_METADATA]: resourceMetadata({ scopes_supported }),
      ...advertising({ scopes_supported: ['openid', 'email'] }),
    });
    await net.logIn({ scope });
    expect([net.opened[0]?.scope, net.opened[0]?.prompt]).toEqual([asked, undefined]);
  });

  test.each([
    [ISSUER, undefined, 'consent'],
    [ISSUER, { prompt: 'login' }, 'login'],
    [ISSUER, { prompt: '' }, undefined],
    ['https://login.microsoftonline.com', undefined, undefined],
  ])('at %s with %j is offline_access with prompt %s', async (host, authorizationParams, prompt) => {
    const net = fakeInternet(
      advertising({ scopes_supported: ['offline_access'], authorization_endpoint: `${host}/a` }),
    );
    await net.logIn({ scope: 'read', authorizationParams });
    expect([net.opened[0]?.scope, net.opened[0]?.prompt]).toEqual(['read offline_access', prompt]);
  });

  test('includes extra parameters', async () => {
    const net = fakeInternet();
    await net.logIn({ authorizationParams: { audience: 'api' }, tokenParams: { tenant: 't' } });
    expect([net.opened[0]?.audience, net.to(TOKEN)[0]?.form.tenant]).toEqual(['api', 't']);
  });

  test('may not bring a refresh token, which the event tells', async () => {
    const { events } = await fakeInternet({ [TOKEN]: { access_token: 'at-1' } }).logIn();
    expect(events).toEqual([{ type: 'login', canRefresh: false, url: MCP, serverName: 'work' }]);
  });
});

describe('the client', () => {
  const DOCUMENT = 'https://app.example/client.json';

  test.each([
    [{ clientId: 'mine', clientMetadataUrl: DOCUMENT }, true, 'mine'],
    [{ clientMetadataUrl: DOCUMENT }, true, DOCUMENT],
    [{ clientMetadataUrl: DOCUMENT }, false, 'client-1'],
  ])('with %j, where documents are taken: %s, is %s', async (options, isTaken, client_id) => {
    const net = fakeInternet(advertising({ client_id_metadata_document_supported: isTaken }));
    await net.logIn(options);
    expect([net.opened[0]?.client_id, net.to(TOKEN)[0]?.form.client_id]).toEqual([client_id, client_id]);
  });

  test.each([
    [CALLBACK, 'native'],
    ['https://app.example/callback', 'web'],
  ])('for %s is registered as %s, with the refresh grant', async (redirectUri, application_type) => {
    const net = fakeInternet();
    await net.logIn({ redirectUri, scope: 'read', clientMetadata: { client_name: 'Mine' } });
    expect(JSON.parse(String(net.to(REGISTER)[0]?.body))).toEqual({
      client_name: 'Mine',
      application_type,
      redirect_uris: [redirectUri],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
      scope: 'read',
    });
  });

  test.each([
    [undefined, `Basic ${btoa('my-app:s.e_c~r%2Bt')}`, undefined],
    [['client_secret_post'], undefined, 's.e_c~r+t'],
  ])('where %j is listed sends its secret that way, then and after a restart', async (methods, basic, posted) => {
    const net = fakeInternet({
      ...advertising({ token_endpoint_auth_methods_supported: methods }),
      [TOKEN]: () => ({ ...net.issue(), expires_in: 0 }),
    });
    await net.logIn({ clientId: 'my-app', clientSecret: 's.e_c~r+t', authorizationServerUrl: ISSUER });
    await net.connect().call();
    const sent = net.to(TOKEN).map(({ headers, form }) => [headers.authorization, form.client_secret]);
    expect(sent).toEqual(Array(2).fill([basic, posted]));
  });

  test.each([
    ['has no registration', advertising({ registration_endpoint: undefined })],
    ['refuses to register it', { [REGISTER]: new Response('Forbidden', { status: 403 }) }],
  ])('must be supplied where the server %s', async (_, routes) => {
    const error = await failureOf(fakeInternet(routes).logIn());
    expect([error.code, error.message]).toEqual(['LOGIN_FAILED', expect.stringContaining('"clientId"')]);
  });

  test('is registered afresh for each login, since the server may have forgotten the last one', async () => {
    const net = fakeInternet();
    await net.logIn();
    await net.logIn({ clientMetadata: { client_name: 'Renamed' } });
    expect(net.opened.map(({ client_id }) => client_id)).toEqual(['client-1', 'client-2']);
    expect(JSON.parse(String(net.to(REGISTER)[1]?.body)).client_name).toBe('Renamed');
  });

  describe('when the MCP server moves to another issuer', () => {
    const NEW = 'https://new.example';
    function move(net: ReturnType<typeof fakeInternet>) {
      Object.assign(net.routes, {
        [MCP]: ({ headers }: any) => (headers.authorization === 'Bearer new' ? new Response('moved') : challenge()),
        [RESOURCE_METADATA]: resourceMetadata({ authorization_servers: [NEW] }),
        [`${NEW}/.well-known/oauth-authorization-server`]: JSON.parse(
          JSON.stringify(serverMetadata()).replaceAll(ISSUER, NEW),
        ),
        [`${NEW}/register`]: { client_id: 'newcomer' },
        [`${NEW}/token`]: { access_token: 'new' },
      });
    }

    test('is registered there, which sees nothing of the old login', async () => {
      const net = fakeInternet();
      const { call } = await net.logIn({ login: net.person });
      move(net);
      expect(await call()).toBe('moved');
      expect(printed(net.sent.filter(({ url }) => url.startsWith(NEW)))).not.toMatch(/client-1|\b[ar]t-\d/);
    });

    test('keeps its configured secret from it', async () => {
      const net = fakeInternet();
      const options = { clientId: 'app', clientSecret: 'secret' };
      await net.logIn({ ...options, authorizationServerUrl: ISSUER });
      move(net);
      expect(await failureOf(net.logIn(options))).toMatchObject({ code: 'CONFIG_INVALID', issuer: NEW });
      expect(net.to(`${NEW}/token`)).toEqual([]);
      expect(await (await net.logIn({ ...options, authorizationServerUrl: NEW })).call()).toBe('moved');
    });
  });
});

describe('the callback', () => {
  test.each([
    [true, { iss: ISSUER }],
    [false, { iss: ISSUER }],
    [false, {}],
  ])('where iss is advertised: %s, is taken with %j', async (isAdvertised, params) => {
    const net = fakeInternet(advertising({ authorization_response_iss_parameter_supported: isAdvertised }));
    await net.connect().provider.login(browser((url) => net.consent(url, params)));
    expect(net.to(TOKEN)[0]?.form).toMatchObject({ code: 'the-code', redirect_uri: CALLBACK });
  });

  test.each([
    [true, {}, /names no issuer/],
    [true, { iss: `${ISSUER}/` }, /not exactly/],
    [false, { iss: 'https://other.example' }, /other\.example/],
    [false, { iss: 'https://other.example', error: 'access_denied' }, /^(?!.*access_denied).*other\.example/],
    [false, { state: 'wrong' }, /state is wrong/],
    [false, { code: '' }, /has no code/],
    [false, { error: 'access_denied', error_description: 'the-code' }, /refused the login \(access_denied\)/],
  ])('where iss is advertised: %s, is refused with %j, and the old login stays', async (isAdvertised, params, text) => {
    const net = fakeInternet(advertising({ authorization_response_iss_parameter_supported: isAdvertised }));
    const { provider } = await net.seed();
    const error = await failureOf(provider.login(browser((url) => net.consent(url, params))));
    expect([error.code, error.message]).toEqual(['LOGIN_FAILED', expect.stringMatching(text)]);
    expect(printed(error)).not.toContain('the-code');
    expect([net.to(TOKEN), await net.store.read('work')]).toEqual([[], STALE]);
  });

  test('is waited for until loginTimeoutMs', async () => {
    const { provider } = fakeInternet().connect({ loginTimeoutMs: 20 });
    expect((await failureOf(provider.login(browser(never)))).message).toContain('not finished in 0.02 seconds');
  });

  test('must be completed by the handler', async () => {
    const { provider } = fakeInternet().connect();
    expect(await failureOf(provider.login({ authorize: async () => {} }))).toMatchObject({ code: 'LOGIN_FAILED' });
    expect(await failureOf(provider.login())).toMatchObject({ code: 'CONFIG_INVALID' });
  });
});

test('a server that never challenges can be logged in to, and gets the token from the first request', async () => {
  const net = fakeInternet({ [MCP]: ({ headers }) => new Response(headers.authorization ?? 'nobody') });
  const running = net.connect();
  expect(await running.call()).toBe('nobody');
  await net.logIn();
  expect(await running.call()).toBe('Bearer at-1');
});

test('two logins at once keep their own verifier and state', async () => {
  const { auth, connect } = await loggedIn();
  const [bothBegun, urls] = [deferred(), [] as string[]];
  const { provider, call } = connect();
  const slow = browser(async (url) => {
    if (urls.push(url) === 2) bothBegun.resolve();
    await bothBegun.promise;
    return auth.approve(url, 'grace');
  });
  await times(2, () => provider.login(slow));
  expect(await call()).toBe('grace');
});

describe('a request with the `login` option', () => {
  /** A person who answers when told to. */
  function waiting() {
    const net = fakeInternet();
    const [asked, answer] = [deferred(), deferred()];
    const signals: AbortSignal[] = [];
    const { authorize } = browser(async (url) => {
      asked.resolve();
      await answer.promise;
      return net.consent(url);
    });
    const login = {
      async authorize(flow: CodeFlow) {
        signals.push(flow.signal);
        await authorize?.(flow);
      },
    };
    return { net, asked: asked.promise, answer: answer.resolve, signals, ...net.connect({ login }) };
  }

  test('shares one login with others, each waiting through its own sender', async () => {
    const { net, call, answer } = waiting();
    const attend = vi.fn((done) => done);
    const calls = times(10, () => call({ [USER_INTERACTION]: attend } as RequestInit));
    await vi.waitFor(() => expect(attend).toHaveBeenCalledTimes(10));
    answer();
    expect([await calls, net.opened.length]).toEqual([Array(10).fill('Bearer at-1'), 1]);
  });

  test('starts none when nobody waits for it', async () => {
    const { call, signals } = waiting();
    expect(await failureOf(call({ [USER_INTERACTION]: null } as RequestInit))).toMatchObject({
      code: 'LOGIN_REQUIRED',
    });
    expect(signals).toEqual([]);
  });

  test('gives the login up only when the last caller does', async () => {
    const { call, asked, signals } = waiting();
    const [first, second] = [new AbortController(), new AbortController()];
    const outcomes = [first, second].map(({ signal }) => failureOf(call({ signal })));
    await asked;
    first.abort('first');
    expect([await outcomes[0], signals[0]?.aborted]).toEqual(['first', false]);
    second.abort('second');
    expect([await outcomes[1], signals[0]?.aborted]).toEqual(['second', true]);
  });

  test('is ended by close()', async () => {
    const { call, asked, provider } = waiting();
    const outcome = failureOf(call());
    await asked;
    await provider.close();
    expect(await outcome).toMatchObject({ code: 'CLOSED' });
  });

  test('does not keep asking a person whose every token is refused', async () => {
    stopClock();
    const net = fakeInternet({ [TOKEN]: () => ({ access_token: `refused-${net.opened.length}` }) });
    const { call } = net.connect({ login: net.person });
    for (let count = 0; count < 10; count++) expect(await failureOf(call())).toMatchObject({ code: 'TOKEN_REJECTED' });
    expect(net.opened).toHaveLength(3);
  });
});

describe('logout', () => {
  test('revokes the login and removes it, and another provider notices at its next 401', async () => {
    const { auth, connect, store } = await loggedIn();
    const [leaving, other] = [connect(), connect()];
    await other.call();
    expect(await leaving.provider.logout()).toEqual({ wasLoggedIn: true, revoked: true });
    expect([await store.list(), auth.check(auth.issued[0])]).toEqual([[], undefined]);
    for (const { call } of [leaving, other]) expect(await failureOf(call())).toMatchObject({ code: 'LOGIN_REQUIRED' });
    expect(await leaving.provider.logout()).toEqual({ wasLoggedIn: false, revoked: false });
  });

  test.each([undefined, `${ISSUER}/broken`])('works with the revocation endpoint %s', async (revocation_endpoint) => {
    const net = fakeInternet(advertising({ revocation_endpoint }));
    expect(await (await net.logIn()).provider.logout()).toMatchObject({ wasLoggedIn: true, revoked: false });
    expect(await net.store.list()).toEqual([]);
  });

  test("sends nothing to a revocation endpoint off the token endpoint's origin", async () => {
    const revocation_endpoint = 'https://other.example/revoke';
    const net = fakeInternet(advertising({ revocation_endpoint }));
    expect(await (await net.logIn()).provider.logout()).toMatchObject({ wasLoggedIn: true, revoked: false });
    expect(net.to(revocation_endpoint)).toEqual([]);
  });

  test("does not give the new authorization server's secret to the old one", async () => {
    const revocation_endpoint = `${ISSUER}/revoke`;
    const net = fakeInternet(advertising({ revocation_endpoint }));
    await net.logIn({ clientId: 'app' });
    const moved = { clientId: 'app', clientSecret: 'hush', authorizationServerUrl: 'https://new.example' };
    await net.connect(moved).provider.logout();
    expect(net.to(revocation_endpoint).map(({ headers, form }) => headers.authorization ?? form.client_secret)).toEqual(
      [undefined, undefined],
    );
  });

  test('is not undone by a refresh in progress', async () => {
    const [asked, reply] = [deferred(), deferred()];
    const net = fakeInternet({
      [TOKEN]: () => {
        asked.resolve();
        return reply.promise.then(net.issue);
      },
    });
    const { call, provider } = await net.seed();
    const calling = call().catch(() => {});
    await asked.promise;
    const leaving = provider.logout();
    reply.resolve();
    await Promise.all([calling, leaving]);
    expect([await net.store.list(), await provider.token()]).toEqual([[], undefined]);
  });
});

test('a login that is aborted while its code is traded leaves the earlier one in place', async () => {
  const net = fakeInternet();
  const { provider, call } = await net.logIn();
  const controller = new AbortController();
  net.routes[TOKEN] = () => {
    controller.abort('stop');
    return net.issue();
  };
  expect(await failureOf(provider.login(net.person, { signal: controller.signal }))).toBe('stop');
  await (await net.store.lock('work')).release();
  expect(await call()).toBe('Bearer at-1');
});

test.each([
  [{ offlineAccess: false }, '--no-offline-access'],
  [{ bearer: 'id_token' }, '--bearer id_token'],
  [{ trustedIssuer: 'https://id.example' }, '--trusted-issuer https://id.example'],
  [{ clientMetadataUrl: 'https://app.example/client.json' }, 'Call login()'],
  [{ clientMetadata: { token_endpoint_auth_method: 'client_secret_post' } }, 'Call login()'],
] as const)('with %j, the advice to log in has %s', async (options, advice) => {
  const net = fakeInternet();
  const { call } = net.connect({ ...options, store: { ...net.store, path: '/tokens.json' } });
  expect((await failureOf(call())).advice).toContain(advice);
});
