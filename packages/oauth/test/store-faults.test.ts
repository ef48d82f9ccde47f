import { readFile, writeFile } from 'node:fs/promises';
import { HopwiseError, isHopwiseError } from '@hopwise/core';
import type { TokenStore } from '@hopwise/oauth';
import { fileStore } from '@hopwise/oauth/node';
import { failureOf, fakeClock, printed, temporaryFile } from '@hopwise/testkit/test-utils';
import { expect, test, vi } from 'vitest';
import { fakeInternet, STALE, TOKEN } from './fake-internet.ts';
import { loggedIn, stopClock } from './support.ts';

const down = () => Promise.reject(new HopwiseError('STORE_UNAVAILABLE', 'The store is down.'));

/** A handle on `store` whose writes fail as `fault` does, but for the first, which only proves the store writable. */
function failingAfterProbe(store: TokenStore, fault: TokenStore['write'] = down): TokenStore {
  return { ...store, write: vi.fn(fault).mockImplementationOnce((...args) => store.write(...args)) };
}

test('a warm call touches no store, and a refresh lists none', async () => {
  stopClock();
  const { auth, connect, store } = await loggedIn();
  const { call } = connect();
  await call();
  const [read, list] = [vi.spyOn(store, 'read'), vi.spyOn(store, 'list')];
  await call();
  expect(read).not.toHaveBeenCalled();
  auth.expireAccessTokens();
  await call();
  expect(list).not.toHaveBeenCalled();
});

test('after a failed save the new token is used, and others wait until it is saved', async () => {
  const { auth, connect, store } = await loggedIn();
  const flaky = failingAfterProbe(store);
  const { call, events } = connect({ store: flaky });
  for (const _ of [1, 2]) {
    auth.expireAccessTokens();
    expect(await call()).toBe('ada');
  }
  expect(events).toContainEqual(expect.objectContaining({ type: 'save-failed' }));

  const lock = vi.spyOn(store, 'lock');
  const other = connect().call();
  await vi.waitFor(() => expect(lock).toHaveBeenCalled(), 10_000);
  flaky.write = (...args) => store.write(...args);
  expect(await other).toBe('ada');
  expect([auth.refreshes.length, auth.reuses]).toEqual([2, []]);
});

test('close() tries a failed save once more', async () => {
  const net = fakeInternet();
  await net.logIn();
  const advance = stopClock();
  const flaky = failingAfterProbe(net.store);
  const { call, provider } = net.connect({ store: flaky });
  advance(3600);
  await call();
  flaky.write = (...args) => net.store.write(...args);
  await provider.close();
  expect(await net.store.read('work')).toMatchObject({ refresh_token: 'rt-2' });
});

test.each([
  ['fails', down],
  ['hangs', () => new Promise<void>(() => {})],
])('close() says so when the last save %s, and frees the lock', async (_, write) => {
  const net = fakeInternet();
  await net.logIn();
  const advance = stopClock();
  const { call, provider } = net.connect({ store: failingAfterProbe(net.store, write), timeoutMs: 250 });
  advance(3600);
  expect(await call()).toBe('Bearer at-2');
  const error = await failureOf(provider.close());
  expect([error.code, error.message]).toEqual(['STORE_UNAVAILABLE', expect.stringContaining('could not be saved')]);
  await (await net.store.lock('work')).release();
});

test.each(['read', 'lock', 'write'])('while %s is down a good token works, and nothing refreshes', async (method) => {
  const advance = stopClock();
  const net = fakeInternet();
  const store = { ...net.store };
  const { call } = await net.logIn({ store });
  Object.assign(store, { [method]: down });
  advance(3570);
  expect(await call()).toBe('Bearer at-1');
  advance(60);
  const error = await failureOf(call());
  expect([error.code, isHopwiseError(error, 'STORE_UNAVAILABLE')]).toEqual(['AUTH_UNAVAILABLE', true]);
  expect(net.to(TOKEN)).toHaveLength(1);
  Object.assign(store, net.store);
  expect(await call()).toBe('Bearer at-2');
});

test('a lock that is never freed is waited for longer than an exchange can take, and never bypassed', async () => {
  const net = fakeInternet();
  const { call } = await net.logIn();
  await net.store.lock('work');
  const lock = vi.spyOn(net.store, 'lock');
  fakeClock({ toFake: ['Date', 'setTimeout', 'clearTimeout'], now: Date.now() + 3_600_000 });
  const outcome = failureOf(call());
  await vi.waitFor(() => expect(lock).toHaveBeenCalled());
  await vi.advanceTimersByTimeAsync(76_000);
  expect((await outcome).message).toMatch(/Another process has held this login's lock for 1.25 minutes/);
  expect(net.to(TOKEN)).toHaveLength(1);
  expect(vi.getTimerCount()).toBe(0);
});

test('an early refresh that cannot get the lock is put off, and does not begin after its call has gone on', async () => {
  const advance = stopClock();
  const net = fakeInternet();
  const { call, provider, events } = await net.logIn();
  const theirs = await net.store.lock('work');
  const lock = vi.spyOn(net.store, 'lock');
  advance(3570);
  expect(await call()).toBe('Bearer at-1');
  expect(lock).toHaveBeenCalledWith('work', expect.objectContaining({ takeOver: false }));
  await theirs.release();
  await provider.close();
  expect([net.to(TOKEN).length, events.length]).toEqual([1, 1]);
});

test('a token that expires while an early refresh waits for the lock gets a refresh that may take it over', async () => {
  const advance = stopClock();
  const net = fakeInternet();
  const { call } = await net.logIn();
  const theirs = await net.store.lock('work');
  const lock = vi.spyOn(net.store, 'lock');
  advance(3570);
  const early = call();
  await vi.waitFor(() => expect(lock).toHaveBeenCalled(), 10_000);
  advance(60);
  const late = call();
  await expect.poll(() => lock.mock.calls.map(([, options]) => options?.takeOver)).toEqual([false, true]);
  await theirs.release();
  expect([await early, await late, net.to(TOKEN).length]).toEqual(['Bearer at-2', 'Bearer at-2', 2]);
});

test('close() does not wait for a lock that someone else holds', async () => {
  const net = fakeInternet();
  const { call, provider } = await net.seed();
  await net.store.lock('work');
  const lock = vi.spyOn(net.store, 'lock');
  const outcome = failureOf(call());
  await vi.waitFor(() => expect(lock).toHaveBeenCalled());
  await provider.close();
  expect(await outcome).toMatchObject({ code: 'CLOSED' });
});

test("another tool's entry works from a store that cannot be written", async () => {
  const net = fakeInternet();
  const { call } = await net.seed({ ...STALE, access_token: 'at-0' }, { store: { ...net.store, lock: down } });
  expect(await call()).toBe('Bearer at-0');
});

test('a login that cannot be saved is a failed login', async () => {
  const net = fakeInternet();
  const error = await failureOf(net.logIn({ store: { ...net.store, write: down } }));
  expect(error.code).toBe('STORE_UNAVAILABLE');
});

test("a custom store's own error, which may quote the entry, is not passed on", async () => {
  const net = fakeInternet();
  const write = (_: string, entry: object) =>
    Promise.reject(Object.assign(new Error(`INSERT ${JSON.stringify(entry)}`), { code: 'SQLITE_FULL' }));
  const error = await failureOf(net.logIn({ store: { ...net.store, write } }));
  expect(error.message).toContain('SQLITE_FULL');
  expect(printed(error)).not.toMatch(/[ar]t-1/);
});

test('a damaged file is named, left alone, and found before a person is asked', async () => {
  const net = fakeInternet();
  const [path, damaged] = [await temporaryFile(), '{"work":{"access_token":"at-secret"}}}'];
  await writeFile(path, damaged);
  const { call, provider } = net.connect({ store: fileStore(path) });
  for (const work of [call, () => provider.login(net.person), () => provider.status(), () => provider.logout()]) {
    const error = await failureOf(work());
    expect([error.code, error.message]).toEqual(['STORE_UNREADABLE', expect.stringContaining(path)]);
    expect(printed(error)).not.toContain('at-secret');
  }
  expect([net.sent, await readFile(path, 'utf8')]).toEqual([[], damaged]);
});

test.each(['has timed out', 'is closed'])(
  'a read is told when its provider %s, so that it can leave a queue',
  async (end) => {
    const net = fakeInternet();
    const read = vi.spyOn(net.store, 'read').mockReturnValue(new Promise(() => {}));
    const { provider, call } = net.connect(end === 'is closed' ? {} : { timeoutMs: 50 });
    const failure = failureOf(call());
    await expect.poll(() => read).toHaveBeenCalled();
    if (end === 'is closed') await provider.close();
    expect([(await failure).code, read.mock.calls[0]?.[1]?.signal?.aborted]).toEqual([
      end === 'is closed' ? 'CLOSED' : 'STORE_UNAVAILABLE',
      true,
    ]);
  },
);
