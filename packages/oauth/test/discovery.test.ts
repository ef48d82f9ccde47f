import type { OAuthOptions } from '@hopwise/oauth';
import { failureOf } from '@hopwise/testkit/test-utils';
import { describe, expect, test } from 'vitest';
import {
  challenge,
  fakeInternet,
  ISSUER,
  json,
  MCP,
  REGISTER,
  RESOURCE_METADATA,
  type Route,
  redirect,
  resourceMetadata,
  SERVER_METADATA,
  serverMetadata,
  TOKEN,
} from './fake-internet.ts';

const TENANT = `${ISSUER}/realms/r`;
const ROOT_RESOURCE_METADATA = 'https://mcp.example/.well-known/oauth-protected-resource';
const TENANT_METADATA = [
  `${ISSUER}/.well-known/oauth-authorization-server/realms/r`,
  `${ISSUER}/.well-known/openid-configuration/realms/r`,
  `${TENANT}/.well-known/openid-configuration`,
  `${TENANT}/.well-known/oauth-authorization-server`,
  SERVER_METADATA,
];
const OPENID_METADATA = `${ISSUER}/.well-known/openid-configuration`;
const naming = (issuer: string) => ({ [RESOURCE_METADATA]: resourceMetadata({ authorization_servers: [issuer] }) });

async function refusal(routes: Record<string, Route>, options?: Partial<OAuthOptions>) {
  const net = fakeInternet(routes);
  const { code, message } = await failureOf(net.logIn(options));
  expect([net.opened, net.to(TOKEN)]).toEqual([[], []]);
  return { text: `${code}: ${message}`, urls: net.sent.map(({ url }) => url) };
}

describe('finding the metadata', () => {
  test.each(TENANT_METADATA)('of an issuer with a path, at %s', async (url) => {
    const net = fakeInternet({ ...naming(TENANT), [url]: serverMetadata({ issuer: TENANT }) });
    await net.logIn();
    const tried = net.sent.map((request) => request.url).slice(2, -2);
    expect(tried).toEqual(TENANT_METADATA.slice(0, TENANT_METADATA.indexOf(url) + 1));
  });

  test('fails with every URL that was tried', async () => {
    const { text } = await refusal({ ...naming(TENANT), [SERVER_METADATA]: undefined });
    for (const url of TENANT_METADATA) expect(text).toContain(`${url} (HTTP 404)`);
  });

  test('with authorizationServerUrl pins the issuer, and still takes the published resource and scopes', async () => {
    const issuer = `${ISSUER}/auth/v1`;
    const published = { resource: 'https://mcp.example', scopes_supported: ['read'] };
    const net = fakeInternet({
      [RESOURCE_METADATA]: { ...published, authorization_servers: ['https://other.example'] },
      [`${SERVER_METADATA}/auth/v1`]: serverMetadata({ issuer }),
    });
    const { provider } = await net.logIn({ authorizationServerUrl: issuer });
    expect(net.sent.filter(({ url }) => url.includes('other.example'))).toEqual([]);
    expect((await provider.status()).issuer).toBe(issuer);
    expect(net.opened).toMatchObject([{ resource: 'https://mcp.example', scope: 'read' }]);
  });

  test.each<[string, Route]>([
    ['is missing', undefined],
    ['is a 500', json(500, {})],
    ['claims another resource', resourceMetadata({ resource: 'https://other.example/mcp' })],
  ])("with authorizationServerUrl goes on when the MCP server's %s", async (_, answer) => {
    const net = fakeInternet({ [RESOURCE_METADATA]: answer });
    await net.logIn({ authorizationServerUrl: ISSUER });
    expect(net.opened).toMatchObject([{ resource: MCP }]);
  });

  test('reads the challenge that AWS API Gateway has renamed', async () => {
    const elsewhere = 'https://mcp.example/prod/metadata';
    const header = { 'x-amzn-remapped-www-authenticate': `Bearer resource_metadata="${elsewhere}", scope="read"` };
    const net = fakeInternet({
      [MCP]: json(401, { message: 'Unauthorized' }, header),
      [RESOURCE_METADATA]: undefined,
      [elsewhere]: resourceMetadata(),
    });
    await net.logIn();
    expect(net.opened).toMatchObject([{ scope: 'read' }]);
  });

  test('is not needed when both endpoints are given', async () => {
    const net = fakeInternet();
    await net.logIn({ authorizationEndpoint: `${ISSUER}/authorize?p=1`, tokenEndpoint: TOKEN, clientId: 'app' });
    expect(net.sent.map(({ url }) => url)).toEqual([TOKEN]);
    expect(net.opened).toMatchObject([{ p: '1', client_id: 'app' }]);
  });

  test.each<[string, Route]>([
    ['401', challenge()],
    ['403', json(403, {})],
    ['503', json(503, {})],
    ['a redirect to a page that is missing', redirect(302, '/login')],
    ['a redirect that is refused', redirect(302, 'http://sso.example/')],
    ['a page', new Response('<!doctype html>')],
    ['a huge page', () => new Response('x'.repeat(2 ** 21))],
    ['{}', {}],
  ])('goes on past a candidate that answers %s', async (_, answer) => {
    const net = fakeInternet({
      [RESOURCE_METADATA]: answer,
      [ROOT_RESOURCE_METADATA]: resourceMetadata(),
      [SERVER_METADATA]: answer,
      [OPENID_METADATA]: serverMetadata(),
    });
    expect(await (await net.logIn()).call()).toBe('Bearer at-1');
  });

  test.each([RESOURCE_METADATA, SERVER_METADATA])(
    'reports an outage at %s as one, and guesses nothing',
    async (url) => {
      for (const answer of [json(502, {}), () => Promise.reject(new TypeError('fetch failed'))]) {
        const { text, urls } = await refusal({ [url]: answer });
        expect(text).toMatch(/^AUTH_UNAVAILABLE/);
        expect(urls.join()).not.toContain('register');
      }
    },
  );

  test('takes null as absent', async () => {
    const net = fakeInternet({
      [RESOURCE_METADATA]: resourceMetadata({ scopes_supported: null, resource_signing_alg_values_supported: null }),
      [SERVER_METADATA]: serverMetadata({
        introspection_endpoint: null,
        revocation_endpoint: null,
        scopes_supported: null,
      }),
      [REGISTER]: { client_id: 'c', logo_uri: null, client_secret: null, client_secret_expires_at: null },
    });
    expect(await (await net.logIn()).call()).toBe('Bearer at-1');
  });

  test("falls back to the MCP server's origin, and then to the endpoints of 2025-03-26", async () => {
    const origin = 'https://mcp.example';
    const withMetadata = fakeInternet({
      [RESOURCE_METADATA]: undefined,
      [`${origin}/.well-known/oauth-authorization-server`]: serverMetadata({ issuer: origin }),
    });
    expect(await (await withMetadata.logIn()).call()).toBe('Bearer at-1');
    const without = fakeInternet({
      [RESOURCE_METADATA]: undefined,
      [`${origin}/register`]: { client_id: 'c' },
      [`${origin}/token`]: { access_token: 'at-old' },
    });
    expect(await (await without.logIn()).call()).toBe('Bearer at-old');
  });

  test('says that a server with no OAuth may want an API key', async () => {
    const { text } = await refusal({ [RESOURCE_METADATA]: undefined });
    expect(text).toMatch(/^LOGIN_FAILED: .* does not seem to offer OAuth.*API key/);
  });
});

describe('metadata that is incomplete or odd', () => {
  const OWN_METADATA = 'https://mcp.example/.well-known/oauth-authorization-server';

  test.each<[string, Record<string, Route>]>([
    ['has one issuer in place of a list', { [RESOURCE_METADATA]: resourceMetadata({ authorization_servers: ISSUER }) }],
    ['has no issuer', { [SERVER_METADATA]: serverMetadata({ issuer: undefined }) }],
    ['has paths for endpoints', { [SERVER_METADATA]: serverMetadata({ token_endpoint: '/token' }) }],
    ['begins with a byte order mark', { [SERVER_METADATA]: new Response(`\ufeff${JSON.stringify(serverMetadata())}`) }],
  ])('is used where it %s', async (_, routes) => {
    const { provider, call } = await fakeInternet(routes).logIn();
    expect([await call(), (await provider.status()).issuer]).toEqual(['Bearer at-1', ISSUER]);
  });

  test("gives its scopes though it names no issuer, where the MCP server's origin is one", async () => {
    const net = fakeInternet({
      [RESOURCE_METADATA]: { resource: MCP, scopes_supported: ['read'] },
      [OWN_METADATA]: serverMetadata({ issuer: 'https://mcp.example' }),
    });
    await net.logIn();
    expect(net.opened).toMatchObject([{ scope: 'read' }]);
  });

  test.each<[string, Route, string]>([
    [RESOURCE_METADATA, { resource: MCP }, 'it has no "authorization_servers"'],
    [RESOURCE_METADATA, new Response('{"resource": 1,}'), 'not valid JSON'],
    [OWN_METADATA, { issuer: 'https://mcp.example' }, 'it has no "token_endpoint"'],
  ])('at %s is named with its fault, and no endpoint is guessed', async (url, answer, fault) => {
    const guessed = 'https://mcp.example/register';
    const { text, urls } = await refusal({
      [RESOURCE_METADATA]: undefined,
      [guessed]: { client_id: 'c' },
      [url]: answer,
    });
    expect(text).toContain(`${url} (${fault})`);
    expect(urls).not.toContain(guessed);
  });

  test.each<[string, Route]>([
    ['has no metadata', undefined],
    ['is down', json(503, {})],
    ['names another issuer', serverMetadata({ issuer: 'https://third.example' })],
    ['registers no clients', serverMetadata({ issuer: 'https://first.example', registration_endpoint: undefined })],
    [
      'takes only a client metadata URL, and there is none',
      serverMetadata({
        issuer: 'https://first.example',
        registration_endpoint: undefined,
        client_id_metadata_document_supported: true,
      }),
    ],
    [
      'has only the device grant',
      serverMetadata({
        issuer: 'https://first.example',
        authorization_endpoint: undefined,
        device_authorization_endpoint: `${ISSUER}/device`,
      }),
    ],
  ])('leads to the second issuer where the first %s', async (_, answer) => {
    const net = fakeInternet({
      [RESOURCE_METADATA]: resourceMetadata({ authorization_servers: ['https://first.example', ISSUER] }),
      'https://first.example/.well-known/oauth-authorization-server': answer,
    });
    expect((await (await net.logIn()).provider.status()).issuer).toBe(ISSUER);
  });
});

describe('the issuer', () => {
  test.each([
    [ISSUER, `${ISSUER}/`],
    [`${ISSUER}/`, ISSUER],
    [TENANT, ISSUER],
  ])('named %s may call itself %s', async (named, issuer) => {
    const net = fakeInternet({ ...naming(named), [SERVER_METADATA]: serverMetadata({ issuer }) });
    expect((await (await net.logIn()).provider.status()).issuer).toBe(issuer);
  });

  test.each(['https://other.example/', `${ISSUER}/realms/other`])(
    'may call itself %s only if trusted',
    async (issuer) => {
      const routes = { ...naming(TENANT), [String(TENANT_METADATA[0])]: serverMetadata({ issuer }) };
      const { text } = await refusal(routes);
      for (const part of [TENANT, issuer, 'trustedIssuer']) expect(text).toContain(part);
      await fakeInternet(routes).logIn({ trustedIssuer: issuer });
    },
  );

  test('gets S256 though it lists no PKCE methods, and is refused if it lists others', async () => {
    const listing = (methods: unknown) => ({
      [SERVER_METADATA]: serverMetadata({ code_challenge_methods_supported: methods }),
    });
    const net = fakeInternet(listing(undefined));
    await net.logIn();
    expect(net.opened).toMatchObject([{ code_challenge_method: 'S256' }]);
    expect((await refusal(listing(['plain']))).text).toMatch(/^LOGIN_FAILED.*S256/);
  });

  test('is refused if it has no authorization endpoint, with the option that names one', async () => {
    const routes = { [SERVER_METADATA]: serverMetadata({ authorization_endpoint: undefined }) };
    expect((await refusal(routes)).text).toMatch(/^LOGIN_FAILED.*Set "authorizationEndpoint"/);
  });
});

describe('the resource indicator', () => {
  test.each([
    ['https://mcp.example', undefined, 'https://mcp.example'],
    ['https://mcp.example/', undefined, 'https://mcp.example/'],
    ['https://MCP.example/mcp/', undefined, 'https://MCP.example/mcp/'],
    [undefined, undefined, MCP],
    ['api://app', 'api://app', 'api://app'],
    [MCP, false, undefined],
  ] as const)('advertised as %s and configured as %s is %s in every request', async (advertised, resource, sent) => {
    const net = fakeInternet({
      [RESOURCE_METADATA]: resourceMetadata({ resource: advertised }),
      [TOKEN]: () => ({ ...net.issue(), expires_in: 0 }),
    });
    await (await net.logIn({ resource, url: `${MCP}?key=k` })).call();
    const requests = [...net.opened, ...net.to(TOKEN).map(({ form }) => form)];
    expect(requests.map((params) => params.resource)).toEqual([sent, sent, sent]);
  });

  test.each(['https://other.example/mcp', 'https://mcp.example/m', `${MCP}/below`])(
    'may not be %s',
    async (resource) => {
      const { text } = await refusal({ [RESOURCE_METADATA]: resourceMetadata({ resource }) });
      expect(text).toMatch(/^LOGIN_FAILED.*"resource"/);
    },
  );

  test.each([{ error: 'invalid_target' }, { error: 'invalid_request', error_description: 'AADSTS9010010: no match' }])(
    'is the setting that %j points to',
    async (body) => {
      const error = await failureOf(fakeInternet({ [TOKEN]: json(400, body) }).logIn());
      expect(error.message).toContain('Set "resource"');
    },
  );
});

describe('the address guard', () => {
  const INSIDE = [
    ['localhost', 'LOCALHOST.', 'app.localhost', '127.0.0.1', '0x7f.1', '2130706433', '0.0.0.0', '[::1]', '[::]'],
    ['10.0.0.1', '172.31.0.1', '192.168.1.1', '169.254.0.9', '100.64.0.1', '[fd00::1]', '[fe80::1]'],
    ['[::ffff:127.0.0.1]', '[::ffff:10.0.0.1]', '[64:ff9b::10.0.0.1]', '[::10.0.0.1]', '[2002:a00:1::]'],
    ['vault', 'vault.', 'x.internal', 'printer.local', '198.18.0.1', '224.0.0.1', 'inside.example', 'both.example'],
  ].flatMap((hosts) => hosts.map((host) => `https://${host}/x`));
  const ADDRESSES = {
    'inside.example': ['10.0.0.1'],
    'corp.example': ['10.0.0.9'],
    'both.example': ['8.8.8.8', '::1'],
  };
  const lookup = async (hostname: string) => {
    if (hostname === 'unknown.example') throw new Error('ENOTFOUND');
    return ADDRESSES[hostname] ?? ['8.8.8.8'];
  };
  const UNSAFE = ['http://as.example/x', 'https://user:pw@as.example/x', 'javascript:alert(1)', 'file:///x'];

  test.each([...INSIDE, ...UNSAFE])('keeps a public server from naming %s anywhere', async (url) => {
    const hidden = { [RESOURCE_METADATA]: undefined };
    const routeSets = [
      naming(url),
      { ...hidden, [MCP]: challenge(`Bearer resource_metadata="${url}"`) },
      { ...hidden, [MCP]: redirect(307, url) },
      ...(url.startsWith('https') ? [{ [SERVER_METADATA]: redirect(302, url) }] : []),
      ...['token_endpoint', 'authorization_endpoint', 'registration_endpoint'].map((name) => ({
        [SERVER_METADATA]: serverMetadata({ [name]: url }),
      })),
    ];
    for (const routes of routeSets) {
      const { text, urls } = await refusal(routes, { lookup });
      expect(text).toMatch(/^LOGIN_FAILED(?!.*pw@)/);
      expect(urls.filter((visited) => !/^https:\/\/(mcp|as)\.example\//.test(visited))).toEqual([]);
    }
  });

  test.each([
    ['http://127.0.0.1:1/mcp', 'http://localhost:2', true],
    ['http://127.0.0.1:1/mcp', 'http://10.0.0.2', false],
    ['https://10.0.0.1/mcp', 'https://10.0.0.2', true],
    ['https://10.0.0.1/mcp', 'https://127.0.0.1', false],
    [MCP, 'https://172.32.0.1', true],
    [MCP, 'https://[64:ff9b::808:808]', true],
    [MCP, 'https://unknown.example', true],
    ['https://corp.example/mcp', 'https://inside.example', true],
    ['https://both.example/mcp', 'https://inside.example', false],
    ['https://mcp:8443/mcp', 'https://vault', true],
  ])('for %s, allows %s: %s', async (url, issuer, isAllowed) => {
    const net = fakeInternet({
      [url.replace(/\/mcp$/, '/.well-known/oauth-protected-resource')]: { authorization_servers: [issuer] },
      [RESOURCE_METADATA]: undefined,
    });
    await failureOf(net.logIn({ url, lookup }));
    expect(net.sent.some((request) => request.url.startsWith(issuer))).toBe(isAllowed);
  });

  test('lets the user choose an inside address', async () => {
    const issuer = 'https://10.0.0.2';
    const net = fakeInternet({ [`${issuer}/.well-known/openid-configuration`]: serverMetadata({ issuer }) });
    expect(await (await net.logIn({ authorizationServerUrl: issuer })).call()).toBe('Bearer at-1');
  });
});

test.each([RESOURCE_METADATA, SERVER_METADATA])('metadata over the size limit at %s is named as such', async (url) => {
  const net = fakeInternet();
  net.routes[url] = { ...resourceMetadata(), ...serverMetadata(), padding: 'x'.repeat(2000) };
  const error = await failureOf(net.logIn({ maxReplyBytes: 1000 }));
  expect(error).toMatchObject({ code: 'LOGIN_FAILED', option: 'maxReplyBytes' });
  expect(error.problem).toContain(`${url} (too large)`);
  expect(net.sent.filter((request) => request.url.endsWith('/register'))).toEqual([]);
});
