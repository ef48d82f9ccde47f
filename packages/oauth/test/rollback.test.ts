import { HopwiseError } from '@hopwise/core';
import type { TokenStore } from '@hopwise/oauth';
import { failureOf } from '@hopwise/testkit/test-utils';
import { describe, expect, test, vi } from 'vitest';
import { fakeInternet, STALE, TOKEN } from './fake-internet.ts';
import { stopClock } from './support.ts';

/** A provider that has refreshed `rt-1` to `rt-2`, and a function that puts the entry with `rt-1` back. */
async function refreshedOnce() {
  const advance = stopClock();
  const net = fakeInternet();
  const client = await net.logIn();
  const snapshot = await net.store.read('work');
  advance(3600);
  expect(await client.call()).toBe('Bearer at-2');
  return { ...client, net, advance, rollBack: () => net.store.write('work', snapshot!) };
}

describe('when the store goes back to an older state', () => {
  test('a provider that holds the newer token keeps it, and writes it back', async () => {
    const { net, call, advance, rollBack, events } = await refreshedOnce();
    await rollBack();
    advance(5);
    expect(await call()).toBe('Bearer at-2');
    expect(await net.store.read('work')).toMatchObject({ refresh_token: 'rt-2', generation: 1 });
    expect(events.map(({ type }) => type)).toEqual(['login', 'refresh']);
  });

  test('its next refresh sends the newer token', async () => {
    const { net, call, advance, rollBack } = await refreshedOnce();
    await rollBack();
    advance(3600);
    expect(await call()).toBe('Bearer at-3');
    expect(net.to(TOKEN).map(({ form }) => form.refresh_token)).toEqual([undefined, 'rt-1', 'rt-2']);
  });

  test('a logout by another process wins over both', async () => {
    const { net, call, advance, rollBack } = await refreshedOnce();
    await rollBack();
    await net.connect().provider.logout();
    advance(5);
    expect([(await failureOf(call())).code, await net.store.list()]).toEqual(['LOGIN_REQUIRED', []]);
  });

  test('a login that this provider logged out does not come back', async () => {
    const { net, call, provider, rollBack } = await refreshedOnce();
    await provider.logout();
    await rollBack();
    expect(await provider.status()).toMatchObject({ loggedIn: false });
    expect([(await failureOf(call())).code, await net.store.list()]).toEqual(['LOGIN_REQUIRED', []]);
  });

  test('a login that this provider replaced does not come back', async () => {
    const { net, call, provider, advance, rollBack } = await refreshedOnce();
    await provider.login(net.person);
    await rollBack();
    advance(5);
    expect([await call(), await net.connect().call()]).toEqual(['Bearer at-3', 'Bearer at-3']);
  });
});

test('a token that is pasted again after its logout is a new login', async () => {
  const net = fakeInternet();
  const { call, provider } = await net.seed({ access_token: 'at-pasted' });
  await call();
  await provider.logout();
  await net.store.write('work', { access_token: 'at-pasted' });
  expect(await call()).toBe('Bearer at-pasted');
});

test("a login by release 0.1.0, which keeps the old login's id and generation, is a new login", async () => {
  const { net, call, advance, events } = await refreshedOnce();
  const before = await net.store.read('work');
  await net.store.write('work', { ...before, access_token: 'at-bob', refresh_token: 'rt-bob', generation: 0 });
  advance(5);
  expect(await call()).toBe('Bearer at-bob');
  expect(events.at(-1)).toMatchObject({ type: 'login-changed', loggedIn: true });
});

describe('a holder whose lock lapsed during the exchange', () => {
  /** Makes a call that refreshes. Before its save, someone else applies `theirs` to the entry. */
  async function overtaken(seeded: boolean, theirs: object) {
    const advance = stopClock();
    const net = fakeInternet();
    if (seeded) await net.store.write('work', { ...STALE, server_url: 'https://mcp.example/mcp' });
    else await net.logIn();
    const write = vi.fn<TokenStore['write']>((...args) => net.store.write(...args));
    net.routes[TOKEN] = async () => {
      await net.store.write('work', { ...(await net.store.read('work')), ...theirs });
      write.mockRejectedValueOnce(new HopwiseError('STORE_CONFLICT', 'Changed meanwhile.'));
      return { ...net.issue(), access_token: 'at-ours' };
    };
    advance(3600);
    const answer = await net.connect({ store: { ...net.store, write } }).call();
    return [answer, (await net.store.read('work'))?.access_token];
  }

  test('adopts the login that its successor saved', async () => {
    const theirs = { access_token: 'at-theirs', expires_at: 1e10 };
    expect(await overtaken(false, theirs)).toEqual(['Bearer at-theirs', 'at-theirs']);
  });

  test.each([false, true])('revives the login that its successor ended (entry of 0.1.0: %s)', async (seeded) => {
    const ended = { access_token: undefined, refresh_token: undefined };
    expect(await overtaken(seeded, ended)).toEqual(['Bearer at-ours', 'at-ours']);
  });
});

test('a holder whose lock lapsed before the exchange sends nothing, and uses what its successor saved', async () => {
  const advance = stopClock();
  const net = fakeInternet();
  await net.logIn();
  async function write() {
    await net.store.write('work', { ...(await net.store.read('work')), access_token: 'at-theirs', expires_at: 1e10 });
    throw new HopwiseError('STORE_CONFLICT', 'Changed meanwhile.');
  }
  advance(3600);
  expect(await net.connect({ store: { ...net.store, write } }).call()).toBe('Bearer at-theirs');
  expect(net.to(TOKEN)).toHaveLength(1);
});
