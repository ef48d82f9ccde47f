// No test here can reach beyond loopback, even if the check is broken. Real requests name only loopback addresses.
// Other addresses go to the check alone, with a fake in place of what would connect.
import { listen } from '@hopwise/testkit/http';
import { startProxy } from '@hopwise/testkit/proxies';
import { failureOf } from '@hopwise/testkit/test-utils';
import { undiciFetch } from '@hopwise/undici-fetch';
import { Agent } from 'undici';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { publicConnector, publicLookup } from '../src/addresses.ts';
import { listenRaw } from './servers.ts';

const NOT_PUBLIC = { sent: false, cause: { code: 'ERR_ADDRESS_NOT_PUBLIC' } };

const resolvingTo = (...addresses: string[]) =>
  vi.fn((_name, { all }, callback) => {
    const found = addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
    return all ? callback(null, found) : callback(null, found[0]?.address, found[0]?.family);
  });

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/^(https?|no)_proxy$/i.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

describe('a request for public addresses only', () => {
  test.for(['127.0.0.1', '127.1', '0x7f000001', '2130706433', '[::1]', '[::ffff:127.0.0.1]', 'name.test'])(
    'opens no connection to %s',
    async (host) => {
      await using server = await listenRaw((socket) => socket.destroy());
      const send = undiciFetch({ addresses: 'public', lookup: resolvingTo('127.0.0.1') });
      for (const scheme of ['http', 'https']) {
        expect(await failureOf(send(`${scheme}://${host}:${server.port}`))).toMatchObject(NOT_PUBLIC);
      }
      expect(server.sockets).toEqual([]);
    },
  );

  test('looks a name up once, and does not tell its address', async () => {
    await using server = await listen((_, response) => response.end());
    const lookup = resolvingTo('127.0.0.1');
    const url = `http://name.test:${server.port}`;
    const { cause } = await failureOf(undiciFetch({ addresses: 'public', lookup })(url));
    expect(cause.message).toMatch(/^name\.test resolves to an address that is not public\D+$/);
    expect(lookup).toHaveBeenCalledOnce();
    expect((await undiciFetch({ lookup })(url)).status).toBe(200);
  });

  test('is checked again after a redirect', async () => {
    await using target = await listenRaw((socket) => socket.destroy());
    const location = `http://inner.test:${target.port}`;
    await using server = await listen((_, response) => response.writeHead(307, { location }).end());
    // The first hop is on loopback too, and gets past the check by going through a proxy.
    await using proxy = await startProxy();
    vi.stubEnv('HTTP_PROXY', proxy.origin).stubEnv('NO_PROXY', 'inner.test');
    const send = undiciFetch({ addresses: 'public', proxyEnforcesAddresses: true, lookup: resolvingTo('127.0.0.1') });
    expect(await failureOf(send(`http://outer.test:${server.port}`))).toMatchObject({ ...NOT_PUBLIC, sent: true });
    expect(target.sockets).toEqual([]);
  });

  test('cannot be given another dispatcher', async () => {
    await using server = await listen((_, response) => response.end());
    const init = { dispatcher: new Agent() } as RequestInit;
    expect(await failureOf(undiciFetch({ addresses: 'public' })(server.origin, init))).toMatchObject(NOT_PUBLIC);
  });
});

describe('the check, with nothing behind it that connects', () => {
  /** Whether `address` passes as the host of a URL, as a name's only address, and as one of several. */
  function verdicts(address: string) {
    const connect = vi.fn();
    publicConnector(connect)({ hostname: address, protocol: 'https:', port: '443' }, () => {});
    const passed = [connect.mock.calls.length > 0];
    publicLookup(resolvingTo(address))('name.test', {}, (error) => passed.push(!error));
    publicLookup(resolvingTo('1.2.3.4', address))('name.test', { all: true }, (error) => passed.push(!error));
    return passed;
  }

  const notPublic = `0.0.0.0 10.0.0.1 100.64.0.1 127.0.0.2 169.254.0.1 172.31.0.1 192.0.0.1 192.168.0.1
    198.18.0.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 fc00::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1 2001:db8::1 2001::1
    ::a00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::102:304 2002:a00:1::1`;

  test.for(notPublic.split(/\s+/))('stops %s', (address) => {
    expect(verdicts(address)).toEqual([false, false, false]);
  });

  test.for(['1.2.3.4', '172.32.0.1', '2a00::1', '::ffff:1.2.3.4', '64:ff9b::102:304'])('passes %s', (address) => {
    expect(verdicts(address)).toEqual([true, true, true]);
  });

  test('hands on the addresses that it checked, or the error of the lookup', () => {
    const callback = vi.fn();
    publicLookup(resolvingTo('1.2.3.4'))('name.test', {}, callback);
    const error = new Error('no such name');
    publicLookup((_name, _options, done) => done(error, ''))('name.test', {}, callback);
    expect(callback.mock.calls).toEqual([
      [null, '1.2.3.4', 4],
      [error, '', undefined],
    ]);
  });
});

test.for<[string, object]>([
  ['address', { address: 'public' }],
  ['addresses', { addresses: 'Public' }],
  ['lookup', { lookup: 'dns' }],
  ['dispatcher', { dispatcher: {} }],
  ['tls', { dispatcher: new Agent(), tls: {} }],
  ['proxyEnforcesAddresses', { dispatcher: new Agent(), addresses: 'public' }],
])('an option that would have no effect is an error that names %s', ([option, options]) => {
  expect(() => undiciFetch(options)).toThrow(expect.objectContaining({ code: 'CONFIG_INVALID', option }));
});
