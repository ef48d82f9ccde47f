import { readFileSync } from 'node:fs';
import { listLogins, type OAuthOptions, OAuthTokenProvider, oauth, type TokenStore } from '@hopwise/oauth';
import { fakeClock } from '@hopwise/testkit/test-utils';
import { expect, onTestFinished, test, vi } from 'vitest';
import { approve, fakeFetch, ISSUER, LOGINS, PENDING_LOGINS } from './fixtures/0.1.0/servers.mjs';

export const RELEASES = ['0.1.0', '0.2.0'];

export const readFixture = (release: string, name: string) =>
  readFileSync(new URL(`fixtures/${release}/${name}`, import.meta.url), 'utf8');

const REFRESHED_FIELDS = ['access_token', 'refresh_token', 'issued_at', 'expires_at', 'generation', 'token_hash'];

/** Tests a store that `open` has filled with what a release wrote. */
export function testReleasedData(release: string, open: (writtenAt: number) => Promise<TokenStore>): void {
  const { writtenAt, callbacks, entries } = JSON.parse(readFixture(release, 'expected.json'));

  async function setUp() {
    fakeClock({ toFake: ['Date'], now: writtenAt + 1000 });
    const store = await open(writtenAt);
    const posts: string[] = [];
    const fetch = (url, init) => {
      if (String(url).startsWith(ISSUER) && init?.method === 'POST') posts.push(new URL(url).pathname);
      return fakeFetch(url, init);
    };
    function connect(options: object) {
      const { url } = options as OAuthOptions;
      const provider = new OAuthTokenProvider({ url, ...options, store, fetch });
      onTestFinished(() => provider.close());
      return { provider, whoAmI: async () => (await oauth(provider)(fetch)(url)).text() };
    }
    return { store, posts, connect };
  }

  const expireTokens = () => vi.setSystemTime(Date.now() + 2 * 3_600_000);

  test('every entry opens whole', async () => {
    const { store } = await setUp();
    const keys = await store.list();
    expect(keys.toSorted()).toEqual(Object.keys(entries).toSorted());
    for (const key of keys) expect(await store.read(key)).toStrictEqual(entries[key]);
  });

  test('every login is listed', async () => {
    const logins = await listLogins((await setUp()).store);
    expect(logins.map(({ loggedIn }) => loggedIn)).toEqual(Object.keys(LOGINS).map(() => true));
    expect(logins.filter(({ serverName }) => serverName === 'work')).toHaveLength(3);
  });

  test.each(Object.entries(LOGINS))('the %s login works, refreshes and keeps its fields', async (user, options) => {
    const { store, posts, connect } = await setUp();
    expect([await connect(options).whoAmI(), posts]).toEqual([user, []]);
    // The second provider refreshes with what the first one saved.
    for (let refreshes = 0; refreshes < 2; refreshes++) {
      expireTokens();
      expect([await connect(options).whoAmI(), posts.splice(0)]).toEqual([user, ['/token']]);
    }
    for (const key of Object.keys(entries).filter((key) => !key.startsWith('hopwise:pending:'))) {
      const lasting = Object.entries(entries[key]).filter(([field]) => !REFRESHED_FIELDS.includes(field));
      expect(await store.read(key)).toMatchObject(Object.fromEntries(lasting));
    }
  });

  test.each(Object.entries(PENDING_LOGINS))('the %s web login in progress completes', async (user, options) => {
    const { posts, connect } = await setUp();
    expect(await connect(options).provider.completeLogin(callbacks[user])).toEqual({ data: { next: `/${user}` } });
    expireTokens();
    expect([await connect(options).whoAmI(), posts]).toEqual([user, ['/token', '/token']]);
  });

  test('a new web login uses the shared registration', async () => {
    const { posts, connect } = await setUp();
    const { provider, whoAmI } = connect({ ...PENDING_LOGINS.shared, serverName: 'user:new' });
    await provider.completeLogin(approve((await provider.beginLogin()).url, 'new'));
    expect([await whoAmI(), posts]).toEqual(['new', ['/token']]);
  });
}
