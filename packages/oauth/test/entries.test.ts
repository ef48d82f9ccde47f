import { execFileSync } from 'node:child_process';
import { listLogins, type OAuthOptions } from '@hopwise/oauth';
import { failureOf, printed, times } from '@hopwise/testkit/test-utils';
import { describe, expect, test } from 'vitest';
import { challenge, fakeInternet, ISSUER, MCP, STALE, TOKEN } from './fake-internet.ts';
import { stopClock } from './support.ts';

const OTHER = 'https://other.example/mcp';
const GOOD = { ...STALE, access_token: 'at-0' };

describe("another tool's entry", () => {
  test('is refreshed, bound to its server, and keeps the fields that we do not know', async () => {
    const net = fakeInternet();
    const { call, provider } = await net.seed({ ...STALE, note: { by: 'them' } });
    expect(await call()).toBe('Bearer at-1');
    expect(net.to(TOKEN)[0]?.form).toEqual({ grant_type: 'refresh_token', refresh_token: 'rt-0', client_id: 'app' });
    const kept = { version: 1, server_url: MCP, note: { by: 'them' } };
    expect(await net.store.read('work')).toMatchObject({ ...kept, access_token: 'at-1', refresh_token: 'rt-1' });
    await provider.login(net.person);
    expect(await net.store.read('work')).toMatchObject({ ...kept, client_id: 'client-1' });
  });

  test('goes to one server only, though two with its name start at once', async () => {
    const net = fakeInternet({ [OTHER]: challenge() });
    await net.store.write('work', { ...GOOD, refresh_token: undefined });
    await Promise.allSettled([MCP, OTHER].map((url) => net.connect({ url }).call()));
    expect(new Set(net.sent.filter(({ headers }) => headers.authorization).map(({ url }) => url)).size).toBe(1);
  });

  test.each<[string, object, Partial<OAuthOptions>]>([
    ['no access token', { access_token: undefined }, {}],
    ['fields of other types', { expires_at: 'soon', scope: ['a'], version: '2.0', issuer: null }, {}],
    ['no endpoint, given tokenEndpoint', { token_endpoint: undefined }, { tokenEndpoint: TOKEN }],
    ['no endpoint, given the issuer', { token_endpoint: undefined }, { authorizationServerUrl: ISSUER }],
  ])('works with %s', async (_, fields, options) => {
    expect(await (await fakeInternet().seed({ ...STALE, ...fields }, options)).call()).toBe('Bearer at-1');
  });

  test.each<[string, object, Partial<OAuthOptions>]>([
    ['no endpoint, whatever the MCP server names', { token_endpoint: undefined }, {}],
    ['an endpoint in the clear', { token_endpoint: 'http://as.example/token' }, {}],
    ['another endpoint than the configured one', {}, { tokenEndpoint: 'https://new.example/token' }],
    ['another issuer than the configured one', { issuer: ISSUER }, { authorizationServerUrl: 'https://new.example' }],
  ])('sends its refresh token nowhere with %s', async (_, fields, options) => {
    const net = fakeInternet();
    const { call } = await net.seed({ ...STALE, ...fields }, options);
    expect(await failureOf(call())).toMatchObject({ code: 'LOGIN_REQUIRED' });
    expect(net.sent.map(({ url }) => url)).toEqual([MCP]);
  });

  test.each([1_700_000_000, 1_700_000_000_000, '1700000000000', '2023-11-14T22:13:20Z', '2023-11-14T23:13:20+01:00'])(
    'is known to have expired at %j',
    async (expires_at) => {
      const { call, provider } = await fakeInternet().seed({ ...GOOD, expires_at });
      expect((await provider.status()).expiresAt).toEqual(new Date(1_700_000_000_000));
      expect(await call()).toBe('Bearer at-1');
    },
  );

  test('is refreshed with values that were pasted with spaces, or with no quotes', async () => {
    const net = fakeInternet();
    await (await net.seed({ ...STALE, refresh_token: ' rt-0\n', client_id: 12_345 })).call();
    expect(net.to(TOKEN)[0]?.form).toMatchObject({ refresh_token: 'rt-0', client_id: '12345' });
  });

  test('may spell its server another way, and a query there is not shown', async () => {
    const net = fakeInternet();
    const entry = { ...GOOD, server_url: 'https://MCP.example:443/mcp/?key=hush' };
    expect(await (await net.seed(entry, { url: `${MCP}?key=hush` })).call()).toBe('Bearer at-0');
    expect(printed(await listLogins(net.store))).not.toContain('hush');
  });

  test("does not get another client's secret", async () => {
    const net = fakeInternet();
    await (await net.seed(STALE, { clientId: 'other', clientSecret: 'secret' })).call();
    expect(net.to(TOKEN)).toMatchObject([{ form: { client_id: 'app' } }]);
    expect(net.to(TOKEN)[0]?.headers.authorization).toBeUndefined();
  });
});

test('an entry from a later release is left alone, until a login replaces it', async () => {
  const net = fakeInternet();
  const later = { ...GOOD, version: 2, server_url: MCP };
  const { call, provider } = await net.seed(later);
  expect([(await failureOf(call())).code, await net.store.read('work')]).toEqual(['STORE_UNREADABLE', later]);
  await provider.login(net.person);
  expect(await call()).toBe('Bearer at-1');
});

test.each<[string, Partial<OAuthOptions>[]]>([
  ['two accounts on one server', [{ serverName: 'ada' }, { serverName: 'grace' }]],
  ['two servers with one name', [{}, { url: OTHER }]],
  ['two queries with one name', [{ url: `${MCP}?project=a` }, { url: `${MCP}?project=b` }]],
  ['two queries with no name', ['a', 'b'].map((project) => ({ url: `${MCP}?p=${project}`, serverName: undefined }))],
  ['a person and a machine with one name', [{}, { grant: 'client_credentials', clientId: 'job', clientSecret: 's' }]],
])('%s both keep their logins', async (_, pair) => {
  const net = fakeInternet();
  const options = pair.map((own) => ({ authorizationServerUrl: ISSUER, ...own }));
  const tokens = () => Promise.all(options.map((own) => net.connect(own).provider.token()));
  await Promise.all(options.map((own) => net.logIn(own)));
  const [first, second] = await tokens();
  expect(new Set([first, second])).toEqual(new Set(['at-1', 'at-2']));
  expect(await listLogins(net.store)).toMatchObject([{ loggedIn: true }, { loggedIn: true }]);

  await net.connect(options[0]).provider.logout();
  expect(await tokens()).toEqual([undefined, second]);
});

test.each([
  [MCP, `${MCP}/`, 'work'],
  [MCP, `${MCP}/`, undefined],
  [`${MCP}/?p=a`, `${MCP}?p=a`, undefined],
])('a login to %s serves %s, under the name %s', async (before, after, serverName) => {
  const net = fakeInternet();
  await net.logIn({ url: before, serverName });
  const { provider } = net.connect({ url: after, serverName });
  expect(await provider.token()).toBe('at-1');
  await provider.logout();
  expect(await net.store.list()).toEqual([]);
});

test('status tells what the store holds, and no secret', async () => {
  const advance = stopClock();
  const net = fakeInternet();
  const options = { url: `${MCP}?key=secret`, scope: 'read', redirectUri: 'https://app.example/cb' };
  const { provider } = net.connect(options);
  expect(await provider.status()).toMatchObject({ serverName: 'work', loggedIn: false, scopes: [] });
  await provider.login(net.person);
  await provider.beginLogin();
  await net.store.write('theirs', { access_token: 'at-theirs' });
  const status = {
    serverName: 'work',
    url: expect.stringMatching(/^https:\/\/mcp\.example\/mcp#query-[\da-f]{16}$/),
    loggedIn: true,
    loginId: expect.any(String),
    issuer: ISSUER,
    scopes: ['read'],
    expiresAt: new Date(Date.now() + 3_600_000),
    canRefresh: true,
  };
  advance(7200);
  expect(await provider.status()).toEqual(status);
  const all = await listLogins(net.store);
  const theirs = { serverName: 'theirs', loggedIn: true, loginId: expect.any(String), scopes: [], canRefresh: false };
  expect(all).toEqual([status, theirs]);
  expect(printed([all, await net.store.list()])).not.toMatch(/secret|\b[ar]t-/);
});

describe('LOGIN_REQUIRED', () => {
  /** The words that a shell makes of the command in the error. */
  async function command(net: ReturnType<typeof fakeInternet>, options: Partial<OAuthOptions>) {
    const store = { ...net.store, path: "/my files/it's.json" };
    const { code, message } = await failureOf(net.connect({ store, ...options }).call());
    expect([code, net.opened]).toEqual(['LOGIN_REQUIRED', []]);
    expect(message).not.toContain('hush');
    const script = message.replace(/.*hopwise login/, "printf '%s\\n'");
    return execFileSync('sh', ['-c', script], { encoding: 'utf8' }).trimEnd().split('\n');
  }

  test.skipIf(process.platform === 'win32')('names a command that survives the shell', async () => {
    const net = fakeInternet({ [MCP]: challenge('Bearer scope="$HOME a;b"') });
    const options = { serverName: 'my $work', clientId: 'app', clientSecret: 'hush', resource: false } as const;
    expect(await command(net, { ...options, authorizationServerUrl: ISSUER, grant: 'device_code' })).toEqual(
      [
        MCP,
        ['--server-name', 'my $work', '--token-store', "/my files/it's.json", '--authorization-server-url', ISSUER],
        ['--client-id', 'app', '--resource', 'false', '--scope', '$HOME a;b', '--device'],
      ].flat(),
    );
  });

  test.skipIf(process.platform === 'win32').each(['work', undefined])(
    'hides the query, and its command still reaches the login named %s',
    async (serverName) => {
      const net = fakeInternet();
      const program = { url: `${MCP}?key=hush`, serverName };
      const [url] = await command(net, program);
      await net.logIn({ url, serverName });
      expect(await times(2, () => net.connect(program).call())).toEqual(['Bearer at-1', 'Bearer at-1']);
    },
  );

  test.each([
    { resource: `${MCP}?key=hush` },
    { redirectUri: 'http://127.0.0.1/cb?key=hush' },
    { tokenEndpoint: TOKEN },
  ])('names no command for %j, which a command cannot take or show', async (options) => {
    const net = fakeInternet();
    const { message } = await failureOf(
      net.connect({ store: { ...net.store, path: '/tokens.json' }, ...options }).call(),
    );
    expect(message).toMatch(/^(?!.*hush).*Call login\(\)/);
  });

  test('says what to call when the command cannot reach the store', async () => {
    const { message } = await failureOf(fakeInternet().connect().call());
    expect(message).toMatch(/^(?!.*hopwise login).*login\(\).*beginLogin\(\)/);
  });
});
