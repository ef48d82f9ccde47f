import { readFile } from 'node:fs/promises';
import { memoryStore, type OAuthOptions, type OAuthTokenProvider, oauth, sdkAuthProvider } from '@hopwise/oauth';
import { fileStore, loopbackLogin } from '@hopwise/oauth/node';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { type OidcOptions, startOidcProvider } from '@hopwise/testkit/oidc';
import { failureOf, fakeClock, printed, temporaryFile, times } from '@hopwise/testkit/test-utils';
import * as v2 from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { challenge, fakeInternet, MCP, STALE, TOKEN } from './fake-internet.ts';
import { client } from './support.ts';

const info = { name: 'test', version: '0' };
const hosts = {
  'oauth() on SDK 1': (url: URL, provider: OAuthTokenProvider) =>
    open(new Client(info), new StreamableHTTPClientTransport(url, { fetch: oauth(provider)(fetch) })),
  'sdkAuthProvider() on SDK 1': (url: URL, provider: OAuthTokenProvider) =>
    open(new Client(info), new StreamableHTTPClientTransport(url, { authProvider: sdkAuthProvider(provider) })),
  'the provider itself on SDK 2': (url: URL, authProvider: OAuthTokenProvider) =>
    open(new v2.Client(info), new v2.StreamableHTTPClientTransport(url, { authProvider })),
};

async function open(sdk: any, transport: unknown) {
  onTestFinished(() => sdk.close());
  await sdk.connect(transport);
  return async () => (await sdk.listTools()).tools.map(({ name }: any) => name);
}

async function setUp(options?: OidcOptions) {
  const oidc = await startOidcProvider(options);
  const server = await startMcpServer({
    sessions: false,
    replies: 'json',
    // The SDK's GET runs beside the test's own calls, and would make the count of refreshes a matter of timing.
    guard: (request, response) =>
      request.method === 'GET' && request.path === '/mcp'
        ? response.writeHead(405).end()
        : oidc.guard(request, response),
  });
  for (const started of [oidc, server]) onTestFinished(() => started.close());
  const path = await temporaryFile();
  const provider = (more?: Partial<OAuthOptions>) =>
    client({ url: server.url, store: fileStore(path), ...more }).provider;
  const person = loopbackLogin({ openUrl: async (url) => (await fetch(await oidc.approve(url))).text() });
  const onDisk = async () => JSON.parse(await readFile(path, 'utf8')).work;

  /** Lists tools, expires the token, and lists them again. */
  async function survivesExpiry(through: OAuthTokenProvider, calls = 1, host = hosts['oauth() on SDK 1']) {
    const listTools = await host(new URL(server.url), through);
    expect(await listTools()).toContain('echo');
    await oidc.expireAccessTokens();
    for (const tools of await times(calls, listTools)) expect(tools).toContain('echo');
  }
  return { oidc, url: new URL(server.url), provider, person, onDisk, survivesExpiry };
}

describe.each(Object.entries(hosts))('oidc-provider through %s', (_, host) => {
  test('a stored login survives two forced 401s, and the rotated token is on disk', async () => {
    const { oidc, provider, person, onDisk, survivesExpiry } = await setUp({ path: '/auth/v1' });
    await provider({ authorizationServerUrl: oidc.issuer, scope: 'mcp' }).login(person);
    const restarted = provider();
    for (const count of [1, 2]) {
      const before = await onDisk();
      await survivesExpiry(restarted, 1, host);
      expect(oidc.refreshes).toHaveLength(count);
      expect((await onDisk()).refresh_token).not.toBe(before.refresh_token);
    }
  });

  test('50 calls that meet one expiry are all answered, after one refresh', async () => {
    const { oidc, provider, person, survivesExpiry } = await setUp();
    const inMemory = provider({ store: memoryStore() });
    await inMemory.login(person);
    await survivesExpiry(inMemory, 50, host);
    expect(oidc.refreshes).toEqual(['ada']);
  });

  test('with no login, the error is LOGIN_REQUIRED, and with `login` there is none', async () => {
    const { url, provider, person } = await setUp();
    const error = await failureOf(host(url, provider()));
    expect([error.code, error.message]).toEqual([
      'LOGIN_REQUIRED',
      expect.stringContaining(`hopwise login ${url.href}`),
    ]);
    expect(await (await host(url, provider({ login: person })))()).toContain('echo');
  });
});

describe('oidc-provider', () => {
  test('revokes at logout', async () => {
    const { provider, person, onDisk } = await setUp();
    await provider().login(person);
    const { token_endpoint, client_id, refresh_token } = await onDisk();
    expect(await provider().logout()).toEqual({ wasLoggedIn: true, revoked: true });
    const body = new URLSearchParams({ grant_type: 'refresh_token', client_id, refresh_token });
    expect(await (await fetch(token_endpoint, { method: 'POST', body })).json()).toMatchObject({
      error: 'invalid_grant',
    });
  });

  test('takes DPoP proofs with its nonce, from a key that outlives the process', async () => {
    const { oidc, provider, person, onDisk, survivesExpiry } = await setUp({ requireDpopNonce: true });
    await provider({ dpop: true }).login(person);
    await survivesExpiry(provider());
    expect([(await onDisk()).token_type, oidc.refreshes]).toEqual(['DPoP', ['ada']]);
  });

  test('does a web login', async () => {
    const { oidc, provider, survivesExpiry } = await setUp();
    const { url } = await provider({ redirectUri: 'https://app.example/callback' }).beginLogin();
    await provider().completeLogin(await oidc.approve(url, 'grace'));
    await survivesExpiry(provider());
    expect(oidc.refreshes).toEqual(['grace']);
  });

  test('does the device grant', async () => {
    const { oidc, provider, survivesExpiry } = await setUp();
    // It names no interval, and the default of 5 s is too long to wait.
    const hurried = async (url: string | URL, init?: RequestInit) => {
      const response = await fetch(url, init);
      return String(url).endsWith('/device/auth')
        ? Response.json({ ...(await response.json()), interval: 0 })
        : response;
    };
    const openUrl = vi.fn((url: string, _details) => oidc.approve(url));
    await provider({ grant: 'device_code', fetch: hurried }).login(loopbackLogin({ openUrl }));
    expect(openUrl.mock.calls[0]?.[1].userCode).toMatch(/^\w{4}-\w{4}$/);
    await survivesExpiry(provider());
    expect(oidc.refreshes).toEqual(['ada']);
  });

  test.each(['client_secret_basic', 'client_secret_post', 'private_key_jwt'] as const)(
    'does client credentials with %s',
    async (token_endpoint_auth_method) => {
      const keys = await crypto.subtle.generateKey({ name: 'ECDSA', namedCurve: 'P-256' }, true, ['sign', 'verify']);
      const jwks = { keys: [await crypto.subtle.exportKey('jwk', keys.publicKey)] };
      const clientSecret = 'a b+c:d%e-._~';
      const job = { client_id: 'job', client_secret: clientSecret, jwks, token_endpoint_auth_method };
      const { provider, survivesExpiry, oidc } = await setUp({
        clients: [{ ...job, grant_types: ['client_credentials'], response_types: [], redirect_uris: [] }],
      });
      const credential =
        token_endpoint_auth_method === 'private_key_jwt' ? { privateKey: keys.privateKey } : { clientSecret };
      const clientMetadata = { token_endpoint_auth_method };
      await survivesExpiry(
        provider({
          grant: 'client_credentials',
          clientId: 'job',
          authorizationServerUrl: oidc.issuer,
          clientMetadata,
          ...credential,
        }),
      );
    },
  );
});

describe('sdkAuthProvider', () => {
  test('never shows the SDK the refresh token', async () => {
    const { provider } = await fakeInternet().seed();
    expect(printed(await sdkAuthProvider(provider).tokens())).not.toContain(STALE.refresh_token);
  });

  test("ends the SDK's endless retry of a GET that is always refused", async () => {
    // The clocks stand still, so the pause between refreshes cannot pass however slow the machine is.
    fakeClock({ toFake: ['Date', 'performance'] });
    const net = fakeInternet();
    const transport = new StreamableHTTPClientTransport(new URL(MCP), {
      authProvider: sdkAuthProvider((await net.seed()).provider),
      fetch: async (url, init) => (String(url).startsWith('data:') ? fetch(url, init) : challenge()),
    });
    await expect(transport.resumeStream('0')).rejects.toMatchObject({ code: 'TOKEN_REJECTED' });
    expect(net.to(TOKEN)).toHaveLength(10);
  });
});
