import {
  enterpriseAssertion,
  listLogins,
  memoryStore,
  OAuthTokenProvider,
  oauth,
  reencrypt,
  sdkAuthProvider,
} from '@hopwise/oauth';
import { loopbackLogin } from '@hopwise/oauth/node';
import { expect, test } from 'vitest';
import { fakeInternet, MCP, TOKEN } from './fake-internet.ts';

test('a serverName that is undefined does not fall back to the default account', () => {
  expect(() => new OAuthTokenProvider({ url: MCP, store: memoryStore(), serverName: undefined })).toThrow(
    expect.objectContaining({ code: 'CONFIG_INVALID', option: 'serverName' }),
  );
});

test('a store that cannot encrypt refuses an encryptionKey even while it is unset, and cannot be reencrypted', async () => {
  const invalid = expect.objectContaining({ code: 'CONFIG_INVALID' });
  expect(() => memoryStore(...([{ encryptionKey: undefined }] as never as []))).toThrow(invalid);
  await expect(reencrypt(memoryStore())).rejects.toEqual(invalid);
});

test.each([
  [{ url: 'mcp.example' }, 'url'],
  [{ store: undefined }, 'store'],
  [{ store: 'tokens.json' }, 'store'],
  [{ serverName: '' }, 'serverName'],
  [{ serverName: 'hopwise:client:x' }, 'serverName'],
  [{ authorizationServerUrl: 'http://as.example/?hush' }, 'authorizationServerUrl'],
  [{ tokenEndpoint: 'https://me:hush@as.example' }, 'tokenEndpoint'],
  [{ clientSecret: 'hush' }, 'clientId'],
  [{ clientId: 'app', clientSecret: 'hush\n' }, 'clientSecret'],
  [{ clientId: 'app', clientSecret: 'hush', privateKey: 'hush' }, 'privateKey'],
  [{ clientMetadataUrl: 'https://app.example/' }, 'clientMetadataUrl'],
  [{ redirectUri: 'http://app.example/cb' }, 'redirectUri'],
  [{ grant: 'password' }, 'grant'],
  [{ grant: 'client_credentials', clientId: 'app' }, 'clientSecret'],
  [{ resource: true }, 'resource'],
  [{ login: true }, 'login'],
  [{ authorizationParams: { state: 'hush' } }, 'authorizationParams'],
  [{ timeoutMs: 0 }, 'timeoutMs'],
  [{ store: { lock() {} } }, 'store'],
  [{ grant: { assertion: 5 } }, 'grant'],
  [{ fetch: 'hush' }, 'fetch'],
  [{ onEvent: {} }, 'onEvent'],
  [{ dpop: 'false' }, 'dpop'],
  [{ scope: '"read"' }, 'scope'],
  [{ scope: [{}] }, 'scope'],
  [{ authorizationParams: 'audience=hush' }, 'authorizationParams'],
  [{ tokenParams: new URLSearchParams('audience=hush') }, 'tokenParams'],
  [{ server_name: 'hush' }, 'serverName'],
  [{ authorizationServerURL: 'https://as.example' }, 'authorizationServerUrl'],
])('%j is refused at once, naming "%s"', (options, name) => {
  const message = expect.stringMatching(`^(?!.*hush).*"${name}"`);
  expect(() => new OAuthTokenProvider({ url: MCP, store: memoryStore(), ...(options as object) })).toThrow(
    expect.objectContaining({ code: 'CONFIG_INVALID', message }),
  );
});

const wrong = (value?: unknown): any => value;

test.each<[string, () => unknown]>([
  ['options as an object', () => new OAuthTokenProvider(wrong())],
  ['oauth() takes a provider', () => oauth(wrong({ url: MCP }))],
  ['sdkAuthProvider() takes a provider', () => sdkAuthProvider(wrong({ url: MCP }))],
  ['"openUrl" must be a function', () => loopbackLogin(wrong({}))],
  ['"readCallback" must be a function', () => loopbackLogin({ openUrl() {}, readCallback: wrong(true) })],
  ['"idToken"', () => enterpriseAssertion(wrong({ tokenEndpoint: TOKEN, clientId: 'portal' }))],
  ['"store" must be a token store', () => listLogins(wrong('tokens.json'))],
  [
    'request.url',
    () =>
      fakeInternet()
        .connect()
        .provider.completeLogin(wrong(new Request(MCP))),
  ],
])('a wrong argument is refused with: %s', async (message, misuse) => {
  await expect(async () => misuse()).rejects.toMatchObject({
    code: 'CONFIG_INVALID',
    message: expect.stringContaining(message),
  });
});
