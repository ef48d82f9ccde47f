import { inspect } from 'node:util';
import { compose, isHopwiseError } from '@hopwise/core';
import { followRedirects } from '@hopwise/redirects';
import { failureOf } from '@hopwise/testkit/test-utils';
import { describe, expect, test, vi } from 'vitest';

/** A fetch that redirects to each location in turn, and then answers. */
function redirecting(...locations) {
  return vi.fn(async (_url, _init) => {
    const location = locations.shift();
    return new Response(null, location ? { status: 307, headers: { location } } : {});
  });
}

async function refusalOf(request) {
  const error = await failureOf(request);
  expect(error).toBeInstanceOf(TypeError);
  expect(error.code).toBe('REDIRECT_REFUSED');
  expect(isHopwiseError(error, 'REDIRECT_REFUSED')).toBe(true);
  return error;
}

describe('https never drops to http', () => {
  test.for(['http://h.example/mcp/', 'http://h.example:80/mcp/'])('%s stays on https, whole', async (location) => {
    const next = redirecting(location);
    const init = { method: 'POST', body: '{}', headers: { authorization: 'Bearer t' } };
    await followRedirects()(next)('https://h.example/mcp', init);
    const [url, sent] = next.mock.calls[1];
    expect([url, sent.method, sent.body]).toEqual(['https://h.example/mcp/', 'POST', '{}']);
    expect(sent.headers.get('authorization')).toBe('Bearer t');
  });

  test.for([
    ['https://h.example/mcp', 'http://other.example/mcp'],
    ['https://h.example/mcp', 'http://h.example:8080/mcp'],
    ['https://h.example:8443/mcp', 'http://h.example/mcp'],
    ['https://h.example:8443/mcp', 'http://h.example:8443/mcp'],
  ])('%s to %s is refused', async ([from, to]) => {
    const next = redirecting(to);
    expect((await refusalOf(followRedirects()(next)(from))).message).toContain(to);
    expect(next).toHaveBeenCalledOnce();
  });

  test('an upgrade is followed', async () => {
    const response = await followRedirects()(redirecting('https://h.example/mcp'))('http://h.example/mcp');
    expect(response.url).toBe('https://h.example/mcp');
  });
});

test('only the headers that describe the message leave the origin, more or fewer as the lists say', async () => {
  const next = redirecting('/same', 'https://other.example/', 'https://h.example/back');
  const leaving = ['accept', 'accept-language', 'content-type', 'mcp-protocol-version', 'range', 'x-kept'];
  const all = [...leaving, 'authorization', 'cookie', 'host', 'user-agent', 'x-api-key', 'x-both'].sort();
  const send = compose(
    followRedirects({ keepHeaders: ['X-Kept'], sensitiveHeaders: ['X-Both'], crossOrigin: true }),
    followRedirects({ keepHeaders: ['x-both'], sensitiveHeaders: ['User-Agent'] }),
  )(next);
  await send('https://h.example/', { headers: all.map((name): [string, string] => [name, '1']) });
  expect(next.mock.calls.map(([, init]) => [...new Headers(init.headers).keys()])).toEqual([
    all,
    all,
    leaving,
    leaving,
  ]);
});

describe("through a fetch of the user's", () => {
  test('the origin is not left, and the error names both origins and the fixes in order', async () => {
    const next = redirecting('https://other.example/');
    const { message } = await refusalOf(followRedirects()(next)('https://h.example/'));
    expect(message).toMatch(/h\.example.*other\.example.*compose\(wrapper\)\(fetch\).*crossOrigin: true/);
    expect(next).toHaveBeenCalledOnce();
  });

  test.for([
    ['http://h.example/', 'https://h.example:8443/'],
    ['https://h.example/', 'https://h.example:8443/'],
    ['http://h.example/', 'https://api.h.example/'],
  ])('%s to %s is no upgrade', async ([from, to]) => {
    await refusalOf(followRedirects()(redirecting(to))(from));
  });

  test('crossOrigin: false beats true, also for an upgrade', async () => {
    const send = compose(followRedirects({ crossOrigin: true }), followRedirects({ crossOrigin: false }));
    await refusalOf(send(redirecting('https://h.example/'))('http://h.example/'));
  });
});

test('onHop sees each hop, and refuses one by throwing', async () => {
  const next = redirecting('/b', 'https://other.example/c');
  const hops: string[] = [];
  const notAllowed = new Error('not allowed');
  const onHop = async ({ from, to, status, method }) => {
    hops.push(`${from.pathname} ${status} ${method} ${to.pathname}`);
    if (to.origin !== from.origin) throw notAllowed;
  };
  await expect(followRedirects({ onHop, crossOrigin: true })(next)('https://h.example/a')).rejects.toBe(notAllowed);
  expect(hops).toEqual(['/a 307 GET /b', '/b 307 GET /c']);
  expect(next).toHaveBeenCalledTimes(2);
});

test('maxHops sets the ceiling, and must be a whole number', async () => {
  const next = redirecting('/1', '/2');
  await refusalOf(followRedirects({ maxHops: 1 })(next)('https://h.example/'));
  expect(next).toHaveBeenCalledTimes(2);
  for (const maxHops of [-1, 1.5, Number.NaN]) {
    expect(() => followRedirects({ maxHops })).toThrow(expect.objectContaining({ code: 'CONFIG_INVALID' }));
  }
});

test.for(['sensitiveHeaders', 'keepHeaders'])('%s must be a list, so that a lone name is not passed over', (name) => {
  const options: any = { [name]: 'x-api-key' };
  expect(() => followRedirects(options)).toThrow(expect.objectContaining({ code: 'CONFIG_INVALID' }));
});

test('among nested followers each sees each redirect once', async () => {
  const [outer, inner] = [vi.fn(), vi.fn()];
  await compose(followRedirects({ onHop: outer }), followRedirects({ onHop: inner }))(redirecting('/b'))('http://h/');
  expect([outer.mock.calls.length, inner.mock.calls.length]).toEqual([1, 1]);
});

test.for(['manual', 'error'] as const)('redirect: %s passes through with the very same arguments', async (redirect) => {
  const next = redirecting('/b');
  const init = { redirect };
  expect((await followRedirects()(next)('https://h.example/', init)).status).toBe(307);
  expect(next.mock.calls[0][1]).toBe(init);
});

test('the arguments are not changed', async () => {
  const url = new URL('https://h.example/');
  const init = Object.freeze({ headers: new Headers({ authorization: 'Bearer t' }) });
  await followRedirects({ crossOrigin: true })(redirecting('https://other.example/'))(url, init);
  expect([url.href, init.headers.get('authorization')]).toEqual(['https://h.example/', 'Bearer t']);
});

test('a runtime that hides redirects is refused, with the reason', async () => {
  const opaque = async () => Object.defineProperty(new Response(), 'type', { value: 'opaqueredirect' });
  expect((await refusalOf(followRedirects()(opaque)('https://h.example/'))).message).toContain('hides');
});

test.for(['http://other.example/?key=SECRET', 'https://me:SECRET@other.example/', 'https://[SECRET'])(
  'the refusal of %s shows no query or userinfo',
  async (location) => {
    const error = await refusalOf(followRedirects()(redirecting(location))('https://h.example/?key=SECRET'));
    expect(inspect(error)).not.toContain('SECRET');
  },
);
