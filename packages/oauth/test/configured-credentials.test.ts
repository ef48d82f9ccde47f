import { generateKeyPairSync } from 'node:crypto';
import type { OAuthOptions } from '@hopwise/oauth';
import { failureOf } from '@hopwise/testkit/test-utils';
import { describe, expect, test } from 'vitest';
import {
  advertising,
  fakeInternet,
  ISSUER,
  RESOURCE_METADATA,
  resourceMetadata,
  serverMetadata,
  TOKEN,
} from './fake-internet.ts';

const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();

/** The MCP server names `issuer`, whose metadata may claim to be another's. */
function naming(issuer: string, claimed = issuer) {
  const token_endpoint = `${issuer}/token`;
  return {
    [RESOURCE_METADATA]: resourceMetadata({ authorization_servers: [issuer] }),
    [`${issuer}/.well-known/openid-configuration`]: serverMetadata({ issuer: claimed, token_endpoint }),
    [token_endpoint]: { access_token: 'at-1' },
  };
}

describe.each<[string, Partial<OAuthOptions>]>([
  ["a user's client secret", { clientId: 'app', clientSecret: 'hush' }],
  ["a machine's secret", { grant: 'client_credentials', clientId: 'app', clientSecret: 'hush' }],
  ['a private key', { grant: 'client_credentials', clientId: 'app', privateKey: pem }],
  ['an assertion', { grant: { assertion: 'a.b.c' } }],
])('%s', (_, options) => {
  test('is not sent to an issuer that only the server names, and the error has the line to add', async () => {
    const net = fakeInternet();
    const error = await failureOf(net.logIn(options));
    expect(error).toMatchObject({ code: 'CONFIG_INVALID', issuer: ISSUER, option: 'authorizationServerUrl' });
    expect(error.message).toContain(`authorizationServerUrl: "${ISSUER}"`);
    expect([net.opened, net.to(TOKEN)]).toEqual([[], []]);
    expect(await (await net.logIn({ ...options, authorizationServerUrl: error.issuer })).call()).toBe('Bearer at-1');
  });

  test("goes to the MCP server's own origin", async () => {
    expect(await (await fakeInternet(naming('https://mcp.example/auth')).logIn(options)).call()).toBe('Bearer at-1');
  });

  test('goes to the issuer of its stored login', async () => {
    const net = fakeInternet();
    await net.logIn({ ...options, authorizationServerUrl: ISSUER });
    expect(await (await net.logIn(options)).call()).toBe('Bearer at-2');
  });

  test.each([`${ISSUER}/realms/other`, ISSUER])(
    'is kept from another realm on that host that calls itself %s',
    async (claimed) => {
      const realm = `${ISSUER}/realms/other`;
      const net = fakeInternet();
      await net.logIn({ ...options, authorizationServerUrl: ISSUER });
      Object.assign(net.routes, naming(realm, claimed));
      expect(await failureOf(net.logIn(options))).toMatchObject({ code: 'CONFIG_INVALID', issuer: realm });
      expect(net.to(`${realm}/token`)).toEqual([]);
    },
  );
});

test("another client's stored login does not vouch for a secret", async () => {
  const net = fakeInternet();
  await net.logIn();
  expect(await failureOf(net.logIn({ clientId: 'app', clientSecret: 'hush' }))).toMatchObject({
    code: 'CONFIG_INVALID',
  });
});

test('a web login needs the issuer too', async () => {
  const options = { clientId: 'app', clientSecret: 'hush', redirectUri: 'https://app.example/callback' };
  const error = await failureOf(fakeInternet().connect(options).provider.beginLogin());
  expect(error).toMatchObject({ code: 'CONFIG_INVALID', issuer: ISSUER });
});

describe('with only the token endpoint configured, a logout sends the secret', () => {
  const options = { clientId: 'app', clientSecret: 'hush', tokenEndpoint: TOKEN };

  test("to the revocation endpoint of that endpoint's issuer", async () => {
    const revocation_endpoint = `${ISSUER}/revoke`;
    const net = fakeInternet({ ...advertising({ revocation_endpoint }), [revocation_endpoint]: {} });
    expect(await (await net.logIn(options)).provider.logout()).toMatchObject({ revoked: true });
  });

  test('to none that another realm on its host names', async () => {
    const issuer = `${ISSUER}/realms/other`;
    const revocation_endpoint = `${issuer}/revoke`;
    const net = fakeInternet({
      ...naming(issuer),
      [`${issuer}/.well-known/openid-configuration`]: serverMetadata({ issuer, revocation_endpoint }),
    });
    await (await net.logIn(options)).provider.logout();
    expect(net.to(revocation_endpoint)).toEqual([]);
  });
});
