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

  test('asks only for the grants that are listed', async () => {
    const net = fakeInternet(advertising({ grant_types_supported: ['authorization_code'] }));
    await net.logIn();
    expect(registered(net).grant_types).toEqual(['authorization_code']);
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
