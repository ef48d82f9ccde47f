import * as hopwise from '@hopwise/mcp-client';
import { printed } from '@hopwise/testkit/test-utils';
import { undiciFetch } from '@hopwise/undici-fetch';
import { expect, test } from 'vitest';

const { McpClient, McpClientTransport, McpConnection, McpPool, OAuthTokenProvider, memoryStore } = hopwise;
const url = 'https://mcp.example.com/mcp';
const errorOf = (make) =>
  Promise.resolve()
    .then(make)
    .then(
      () => undefined,
      (error) => error,
    );

test.for<[string, string, string, (extra: any) => unknown]>([
  ['McpConnection', 'timeout', 'timeoutMs', (extra) => new McpConnection({ url, ...extra })],
  ['McpClient', 'header', 'headers', (extra) => new McpClient({ url, ...extra })],
  ['McpClient', 'server_name', 'serverName', (extra) => new McpClient({ url, ...extra })],
  ['McpClient', 'client_id', 'oauth.clientId', (extra) => new McpClient({ url, oauth: true, ...extra })],
  ['McpClient', 'oauth.scopes', 'oauth.scope', (extra) => new McpClient({ url, oauth: extra })],
  [
    'McpClient.login',
    'prot',
    'port',
    (extra) => new McpClient({ url, oauth: { store: memoryStore() } }).login({ openUrl() {}, ...extra }),
  ],
  [
    'McpClient.beginLogin',
    'scopes',
    'scope',
    (extra) => new McpClient({ url, oauth: { store: memoryStore() } }).beginLogin(extra),
  ],
  ['McpClientTransport', 'oAuth', 'oauth', (extra) => new McpClientTransport({ url, ...extra })],
  ['McpPool', 'idleTime', 'idleMs', (extra) => new McpPool({ servers: {}, ...extra })],
  [
    'McpPool',
    'userServerOptions.timeout',
    'userServerOptions.timeoutMs',
    (extra) => new McpPool({ servers: {}, userServerOptions: extra }),
  ],
  ['OAuthTokenProvider', 'client_secret', 'clientSecret', (extra) => new OAuthTokenProvider({ url, ...extra })],
  [
    'McpPool',
    'userServerOptions.network.tsl',
    'userServerOptions.network.tls',
    (network) => new McpPool({ servers: {}, userServerOptions: { network } }),
  ],
  [
    'OAuthTokenProvider',
    'privateKey.kID',
    'privateKey.kid',
    (privateKey) => new OAuthTokenProvider({ url, privateKey }),
  ],
  ['followRedirects', 'maxRedirects', 'maxHops', (extra) => hopwise.followRedirects(extra)],
  ['originHeaders', 'header', 'headers', (extra) => hopwise.originHeaders({ url, ...extra })],
  ['loopbackLogin', 'openURL', 'openUrl', (extra) => hopwise.loopbackLogin(extra)],
  ['enterpriseAssertion', 'id_token', 'idToken', (extra) => hopwise.enterpriseAssertion(extra)],
  ['loadConfig', 'inputs', 'input', (extra) => hopwise.loadConfig('mcp.json', extra)],
  ['undiciFetch', 'address', 'addresses', (extra) => undiciFetch(extra)],
])('%s refuses "%s", and suggests "%s"', async ([, option, nearest, make]) => {
  const error = await errorOf(() => make({ [option.split('.').at(-1)!]: 'hush-hush' }));
  expect(error).toMatchObject({ code: 'CONFIG_INVALID', option, advice: `Did you mean "${nearest}"?` });
  expect(printed(error)).not.toContain('hush');
});

test.for([
  { serverName: undefined, oauth: true },
  { oauth: { serverName: undefined } },
  { serverName: 'work', oauth: { serverName: undefined } },
])('a serverName that is undefined does not pick the default account (%#)', (options) => {
  expect(() => new McpClient({ url: 'https://mcp.example/mcp', ...options })).toThrow(
    expect.objectContaining({ code: 'CONFIG_INVALID', option: 'serverName' }),
  );
});

test.for([
  ['requestInit', 'Give "headers"'],
  ['authProvider', '"oauth: true"'],
])('for the SDK\'s "%s", the error says what to use', async ([option, advice]) => {
  const error = await errorOf(() => new McpClient({ url, [option!]: {} }));
  expect(error).toMatchObject({ code: 'CONFIG_INVALID', option, advice: expect.stringContaining(advice!) });
});

test('a name that every object inherits is no option either', async () => {
  expect(await errorOf(() => new McpClient({ url, constructor: 1 } as never))).toMatchObject({ option: 'constructor' });
});

test("a call refuses the SDK's names for its options, and lets a framework's context pass", async () => {
  await using client = new McpClient({ url, fetch: () => Promise.reject(new hopwise.HopwiseError('CLOSED', 'Sent.')) });
  const call = (options) => errorOf(() => client.callTool('echo', {}, options));
  expect(await call({ timeout: 5 })).toMatchObject({ option: 'timeout', advice: 'Did you mean "timeoutMs"?' });
  expect(await call({ toolCallId: 'a' })).toMatchObject({ message: 'Sent.' });
});

test.for([
  { idempotent: 'false' },
  { onProgress: true },
  { header: { 'x-user': 'ann' } },
  { requestInit: { headers: { 'x-user': 'ann' } } },
  { identity: 'ann' },
  { serverName: 'ann' },
  { allowedTools: ['read'] },
  { excludedTools: ['pay'] },
])('a call with %j is refused, unsent', async (options: any) => {
  await using client = new McpClient({ url, fetch: () => Promise.reject(new hopwise.HopwiseError('CLOSED', 'Sent.')) });
  expect(await errorOf(() => client.callTool('pay', {}, options))).toMatchObject({
    code: 'CONFIG_INVALID',
    option: Object.keys(options)[0],
  });
});

test('a store that cannot encrypt refuses a key', async () => {
  for (const make of [
    (options) => (memoryStore as any)(options),
    (options) => (hopwise.fileStore as any)('a.json', options),
  ]) {
    expect(await errorOf(() => make({ encryptionKey: 'hush' }))).toMatchObject({ option: 'encryptionKey' });
  }
});

test("a log of a pool, or of one of its users, shows no server's credential", () => {
  const pool = new McpPool({ servers: { work: { url, headers: { 'x-api-key': 'hush' } } } });
  expect(printed(pool) + printed(pool.user('ada'))).not.toContain('hush');
});
