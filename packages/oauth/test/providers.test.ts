// Mocks of how well-known authorization servers depart from the standards.
import { createHash, X509Certificate } from 'node:crypto';
import type { OAuthOptions } from '@hopwise/oauth';
import { selfSignedCertificate } from '@hopwise/testkit/proxies';
import { failureOf } from '@hopwise/testkit/test-utils';
import { describe, expect, test } from 'vitest';
import {
  advertising,
  challenge,
  fakeInternet,
  ISSUER,
  json,
  MCP,
  REGISTER,
  RESOURCE_METADATA,
  resourceMetadata,
  STALE,
  TOKEN,
} from './fake-internet.ts';
import { browser, decodeJwt, stopClock } from './support.ts';

const registered = (net: ReturnType<typeof fakeInternet>) => JSON.parse(String(net.to(REGISTER).at(-1)?.body));

describe('registration', () => {
  test.each([
    [['client_secret_post', 'client_secret_basic'], 'client_secret_post'],
    [['client_secret_basic', 'client_secret_post'], 'client_secret_post'],
    [['client_secret_basic'], 'client_secret_basic'],
  ])('where %j is listed asks for %s, and names the client in one place only', async (methods, method) => {
    const net = fakeInternet({
      ...advertising({ token_endpoint_auth_methods_supported: methods }),
      [REGISTER]: { client_id: 'c', client_secret: 'hush' },
    });
    await net.logIn();
    const { headers, form } = net.to(TOKEN)[0]!;
    expect(registered(net).token_endpoint_auth_method).toBe(method);
    expect([headers.authorization, form.client_id, form.client_secret]).toEqual(
      method === 'client_secret_post' ? [undefined, 'c', 'hush'] : [`Basic ${btoa('c:hush')}`, undefined, undefined],
    );
  });

  const asked = (net: ReturnType<typeof fakeInternet>) =>
    net.to(REGISTER).map(({ body }) => [JSON.parse(body).scope, JSON.parse(body).grant_types.join(' ')]);
  const BOTH = 'authorization_code refresh_token';

  test('asks for refresh tokens and for every scope, though the metadata lists neither, as at Glewlwyd', async () => {
    const net = fakeInternet(advertising({ grant_types_supported: ['authorization_code'], scopes_supported: ['a'] }));
    await net.logIn({ scope: 'a b' });
    expect(asked(net)).toEqual([['a b', BOTH]]);
  });

  test.each([
    ['a scope, as at Keycloak', 'openid', 403, BOTH],
    ['a grant that is not listed', 'refresh_token', 400, 'authorization_code'],
  ])('that is refused for %s is made with the least', async (_, refused, status, listed) => {
    const net = fakeInternet({
      ...advertising({ grant_types_supported: listed.split(' ') }),
      [REGISTER]: ({ body }) => (body.includes(refused) ? json(status, { error: 'not_this' }) : { client_id: 'c' }),
    });
    await net.logIn({ scope: 'openid' });
    for (const serverName of ['ada', 'grace']) {
      await net.connect({ serverName, scope: 'openid', redirectUri: 'https://app.example/cb' }).provider.beginLogin();
    }
    const tries = [
      ['openid', BOTH],
      [undefined, listed],
    ];
    // The second pair is the one registration that the web logins share.
    expect([asked(net), net.opened[0]?.scope]).toEqual([[...tries, ...tries], 'openid']);
  });

  test.each([
    ['has nothing to leave out', 400, {}, 1],
    ["has only the user's own scope to leave out", 400, { scope: 'a', clientMetadata: { scope: 'a' } }, 1],
    ['meets an outage', 503, { scope: 'a' }, 1],
    ['is refused whatever it asks for', 400, { scope: 'a' }, 2],
  ])('that %s fails', async (_, status, options, requests) => {
    const net = fakeInternet({ [REGISTER]: json(status, { error_description: 'No' }) });
    expect([(await failureOf(net.logIn(options))).serverText, asked(net).length]).toEqual(['No', requests]);
  });
});

describe('a refresh that gets', () => {
  const REGISTERED = { ...STALE, client_id_issued_at: 1 };

  test.each([
    [401, 'unauthorized_client', REGISTERED, 'LOGIN_REQUIRED', 'dropped'],
    [400, 'invalid_credentials', STALE, 'LOGIN_REQUIRED', 'dropped'],
    [400, 'user_banned', STALE, 'LOGIN_REQUIRED', 'dropped'],
    [403, 'mfa_required', STALE, 'LOGIN_REQUIRED', 'dropped'],
    [401, 'unauthorized_client', STALE, 'LOGIN_REQUIRED', 'kept'],
    [401, 'invalid_credentials', STALE, 'LOGIN_REQUIRED', 'kept'],
    [503, 'user_banned', STALE, 'AUTH_UNAVAILABLE', 'kept'],
    [401, 'unauthorized', REGISTERED, 'AUTH_UNAVAILABLE', 'kept'],
    [403, 'forbidden', REGISTERED, 'AUTH_UNAVAILABLE', 'kept'],
  ])('%i %s, for %j, is %s, and its token is %s', async (status, error, entry, code, fate) => {
    const net = fakeInternet({ [TOKEN]: json(status, { error, error_description: 'Ask the admin.' }) });
    expect(await failureOf((await net.seed(entry)).call())).toMatchObject({ code, serverText: 'Ask the admin' });
    expect((await net.store.read('work'))?.refresh_token).toBe(fate === 'kept' ? 'rt-0' : undefined);
  });
});

describe('offline_access', () => {
  const offering = (scopes_supported: string[]) => ({
    ...advertising({ scopes_supported: ['read', 'offline_access'] }),
    [RESOURCE_METADATA]: resourceMetadata({ scopes_supported }),
  });
  const denying = (net: ReturnType<typeof fakeInternet>) => (url: string) =>
    net.consent(url, url.includes('offline_access') ? { code: '', error: 'invalid_scope' } : {});

  test.each<[string[], Partial<OAuthOptions>, string | undefined]>([
    [['read'], {}, 'read offline_access'],
    [[], {}, undefined],
    [['offline_access'], {}, undefined],
    [['read', 'offline_access'], { offlineAccess: false }, 'read'],
    [[], { scope: 'offline_access' }, 'offline_access'],
  ])('with the published scopes %j and %j gives the scope %s', async (published, options, scope) => {
    const net = fakeInternet(offering(published));
    await net.logIn(options);
    expect(net.opened[0]?.scope).toBe(scope);
  });

  test('that is denied is left out, and the login goes on', async () => {
    const net = fakeInternet(offering(['read']));
    const { provider, call } = net.connect();
    await provider.login(browser(denying(net)));
    expect([net.opened.map(({ scope }) => scope), await call()]).toEqual([
      ['read offline_access', 'read'],
      'Bearer at-1',
    ]);
  });

  test("that is denied is left out of a web user's next try", async () => {
    const net = fakeInternet(offering(['read']));
    const { provider } = net.connect({ redirectUri: 'https://app.example/callback' });
    const logIn = async () => provider.completeLogin(denying(net)((await provider.beginLogin()).url));
    expect(await failureOf(logIn())).toMatchObject({ code: 'LOGIN_FAILED', option: 'offlineAccess' });
    await logIn();
    expect([net.opened[1]?.scope, net.to(REGISTER).length]).toEqual(['read', 1]);
  });

  test("that Keycloak refuses only at the code exchange is left out, also of a web user's next try", async () => {
    const refusal = { error: 'not_allowed', error_description: 'Offline tokens not allowed for the user or client' };
    const net = fakeInternet({
      ...offering(['read']),
      [TOKEN]: () => (net.opened.at(-1)?.scope?.includes('offline_access') ? json(400, refusal) : net.issue()),
    });
    expect(await (await net.logIn()).call()).toBe('Bearer at-1');

    const { provider } = net.connect({ redirectUri: 'https://app.example/callback' });
    const logIn = async () => provider.completeLogin(net.consent((await provider.beginLogin()).url));
    expect(await failureOf(logIn())).toMatchObject({ code: 'LOGIN_FAILED', option: 'offlineAccess' });
    await logIn();
    expect(net.opened.map(({ scope }) => scope)).toEqual([
      'read offline_access',
      'read',
      'read offline_access',
      'read',
    ]);
  });

  test('that is refused to a device is left out', async () => {
    const deviceAuthorizationEndpoint = `${ISSUER}/device`;
    const codes = { device_code: 'd', user_code: 'U', verification_uri: `${ISSUER}/verify`, interval: 0 };
    const net = fakeInternet({
      ...offering(['read']),
      [deviceAuthorizationEndpoint]: ({ form }) => (form.scope === 'read' ? codes : json(400, {})),
    });
    const { provider } = net.connect({ grant: 'device_code', deviceAuthorizationEndpoint });
    await provider.login({ showCode() {} });
    expect((await provider.status()).scopes).toEqual(['read']);
  });

  test.each([
    ['invalid_request', 'Unsupported prompt', 2, undefined],
    ['consent_required', '', 2, undefined],
    ['unauthorized_client', '', 2, undefined],
    [
      'access_denied',
      'Policy evaluation failed for this request, please check the policy configurations.',
      2,
      undefined,
    ],
    ['access_denied', 'The user said no', 1, undefined],
    ['server_error', '', 1, undefined],
    ['invalid_target', '', 1, 'resource'],
    ['invalid_request', 'custom scopes requested for resource-binding must be assigned to the resource', 1, 'resource'],
  ])('after a callback with %s "%s", the login has had %i tries', async (error, error_description, tries, option) => {
    const net = fakeInternet(offering(['read']));
    const login = net.connect().provider.login(browser((url) => net.consent(url, { error, error_description })));
    expect([(await failureOf(login)).option, net.opened.length]).toEqual([option, tries]);
  });

  test.each<[string, string, Partial<OAuthOptions>]>([
    ['the code is at fault', 'invalid_grant', {}],
    ['the scope option has it', 'not_allowed', { scope: 'read offline_access' }],
  ])('stays when %s', async (_, error, options) => {
    const net = fakeInternet({ ...offering(['read']), [TOKEN]: json(400, { error }) });
    expect([(await failureOf(net.logIn(options))).code, net.opened.length]).toEqual(['LOGIN_FAILED', 1]);
  });

  test('is not blamed twice when another scope is at fault', async () => {
    const net = fakeInternet(offering(['read']));
    const login = net.connect().provider.login(browser((url) => net.consent(url, { error: 'invalid_scope' })));
    expect([(await failureOf(login)).option, net.opened.length]).toEqual(['scope', 2]);
  });
});

describe('Entra', () => {
  const scope = 'api://app/access offline_access';
  const NO_SCOPE = {
    error: 'invalid_grant',
    error_description: 'AADSTS90009: Application is requesting a token for itself.',
  };

  test.each([
    ['https://login.microsoftonline.com/t/oauth2/v2.0', 1],
    ['https://login.microsoftonline.us/t/oauth2/v2.0', 1],
    ['https://login.partner.microsoftonline.cn/t/oauth2/v2.0', 1],
    ['https://login.chinacloudapi.cn/t/oauth2/v2.0', 1],
    ['https://contoso.ciamlogin.com/t/oauth2/v2.0', 1],
    ['https://id.contoso.example/t/oauth2/v2.0', 1],
    ['https://facade.example', 2],
  ])('at %s gets the scope in a refresh, in %i request(s)', async (base, requests) => {
    const advance = stopClock();
    const tokenEndpoint = `${base}/token`;
    const net = fakeInternet({
      [tokenEndpoint]: ({ form }) => (form.refresh_token && form.scope !== scope ? json(400, NO_SCOPE) : net.issue()),
    });
    const { call } = await net.logIn({
      clientId: 'app',
      scope,
      tokenEndpoint,
      authorizationEndpoint: `${base}/authorize`,
    });
    advance(3600);
    expect([await call(), net.to(tokenEndpoint).length]).toEqual(['Bearer at-2', 1 + requests]);
    expect(net.opened[0]?.prompt).toBe(requests === 1 ? undefined : 'consent');
  });
});

test("a facade's callback with the provider's iss is accepted only with trustedIssuer, which the error names", async () => {
  const iss = 'https://provider.example/realms/r';
  const net = fakeInternet();
  const facade = browser((url) => net.consent(url, { iss }));
  const error = await failureOf(net.connect().provider.login(facade));
  expect(error).toMatchObject({ code: 'LOGIN_FAILED', option: 'trustedIssuer', issuer: iss });
  expect(net.to(TOKEN)).toEqual([]);
  await net.connect({ trustedIssuer: error.issuer }).provider.login(facade);
  expect(net.to(TOKEN)).toHaveLength(1);
});

describe("bearer: 'id_token'", () => {
  const idToken = (count: number) => `h.${btoa(JSON.stringify({ iat: 1000, exp: 1300, count })).replaceAll('=', '')}.s`;

  test('sends the ID token, and refreshes it when it expires, also in a program without the option', async () => {
    const advance = stopClock();
    const net = fakeInternet({
      [MCP]: ({ headers }) => (headers.authorization ? new Response(headers.authorization) : challenge()),
      [TOKEN]: () => ({ ...net.issue(), id_token: idToken(net.to(TOKEN).length) }),
    });
    expect(await (await net.logIn({ bearer: 'id_token' })).call()).toBe(`Bearer ${idToken(1)}`);
    expect(net.opened[0]?.scope).toBe('openid');
    advance(300);
    expect(await net.connect().call()).toBe(`Bearer ${idToken(2)}`);
  });

  test('says so when a refresh gives none', async () => {
    const { call } = await fakeInternet().seed({ ...STALE, bearer: 'id_token' });
    expect((await failureOf(call())).problem).toContain('gave no ID token');
  });

  test('says so when the server gives none', async () => {
    const error = await failureOf(fakeInternet().logIn({ bearer: 'id_token' }));
    expect(error).toMatchObject({ code: 'LOGIN_FAILED', option: 'bearer', problem: `${TOKEN} gave no ID token.` });
  });
});

describe('a client assertion', () => {
  async function assertionWith(options: Partial<OAuthOptions>) {
    const net = fakeInternet();
    const machine = { grant: 'client_credentials', clientId: 'job', authorizationServerUrl: ISSUER } as const;
    await net.connect({ ...machine, ...options }).call();
    return net.to(TOKEN)[0]?.form.client_assertion;
  }

  test.each([
    [undefined, ISSUER],
    ['endpoint', TOKEN],
  ] as const)('with the audience %s is for %s', async (assertionAudience, audience) => {
    const { key } = await selfSignedCertificate();
    expect(decodeJwt(await assertionWith({ privateKey: key, assertionAudience })).aud).toBe(audience);
  });

  test("carries its certificate's thumbprint", async () => {
    const { key, cert } = await selfSignedCertificate();
    const header = decodeJwt(await assertionWith({ privateKey: { key, certificate: cert } }), 0);
    expect(header['x5t#S256']).toBe(createHash('sha256').update(new X509Certificate(cert).raw).digest('base64url'));
  });
});

test("GitHub's device endpoint, which no metadata lists, can be configured", async () => {
  const deviceAuthorizationEndpoint = `${ISSUER}/login/device/code`;
  const codes = { device_code: 'd', user_code: 'U', verification_uri: `${ISSUER}/device`, interval: 0 };
  const net = fakeInternet({ [deviceAuthorizationEndpoint]: codes });
  const { provider } = net.connect({
    grant: 'device_code',
    clientId: 'app',
    tokenEndpoint: TOKEN,
    deviceAuthorizationEndpoint,
  });
  await provider.login({ showCode() {} });
  expect(net.sent.map(({ url }) => url)).toEqual([deviceAuthorizationEndpoint, TOKEN]);
});

test("a device endpoint that is configured does not hide the code flow's metadata", async () => {
  const options = { tokenEndpoint: TOKEN, deviceAuthorizationEndpoint: `${ISSUER}/device` };
  expect(await (await fakeInternet().logIn(options)).call()).toBe('Bearer at-1');
});
