import { Readable } from 'node:stream';
import { followRedirects } from '@hopwise/redirects';
import { listen, listenAndRecord } from '@hopwise/testkit/http';
import { Request as OtherRequest } from 'undici';
import { afterAll, describe, expect, test } from 'vitest';

/** `/to?status=&location=` redirects, `/hops/N` redirects N times, and any other path answers. */
function route({ path }, response) {
  const { pathname, searchParams } = new URL(path, 'http://any');
  const hopsLeft = Number(pathname.split('/hops/')[1]);
  if (hopsLeft) return response.writeHead(302, { location: `/hops/${hopsLeft - 1}` }).end();
  if (pathname !== '/to') return response.end('arrived');
  const location = searchParams.get('location');
  const rawBytes = location === null ? {} : { location: Buffer.from(location).toString('latin1') };
  response.writeHead(Number(searchParams.get('status')), rawBytes).end('moved');
}

const home = await listenAndRecord(route);
const away = await listenAndRecord(route);
afterAll(() => Promise.all([home.close(), away.close()]));

// Fetch lets any custom header leave the origin.
const ours = followRedirects({ keepHeaders: ['x-plain'] })(fetch);
const redirect = (status, location?, from = home) =>
  `${from.origin}/to?${new URLSearchParams({ status, ...(location !== undefined && { location }) })}`;

/** Everything that a caller or a server can see of one request. */
async function observe(send, args) {
  const outcome = await send(...args).then(
    async (response) => {
      const { status, url, redirected } = response;
      const clone = response.clone();
      return { status, url, redirected, clone: [clone.url, clone.redirected], text: await response.text() };
    },
    (error) => error.name,
  );
  const wire = JSON.stringify([home, away].map((server) => server.received.splice(0)));
  return { outcome, wire: JSON.parse(wire.replace(/formdata-undici-\d+/g, 'boundary')) };
}

async function expectLikeFetch(makeArgs, makeFetchArgs = makeArgs) {
  const expected = await observe(fetch, makeFetchArgs());
  expect(await observe(ours, makeArgs())).toEqual(expected);
  return expected.outcome;
}

const bodies = {
  none: () => undefined,
  string: () => 'héllo',
  bytes: () => new TextEncoder().encode('hello'),
  blob: () => new Blob(['hello'], { type: 'text/x-blob' }),
  params: () => new URLSearchParams({ a: '1' }),
  form: () => {
    const form = new FormData();
    form.set('a', '1');
    return form;
  },
  'web stream': () => new Blob(['hello']).stream(),
  'Node stream': () => Readable.from([Buffer.from('hello')]),
};
const inputs = {
  string: (url, init) => [url, init],
  URL: (url, init) => [new URL(url), init],
  Request: (url, init) => [new Request(url, init)],
};
const headers = {
  authorization: 'Bearer t',
  cookie: 'a=1',
  'proxy-authorization': 'Basic p',
  'content-language': 'en',
  'content-encoding': 'identity',
  'content-location': '/x',
  'x-plain': 'kept',
};

describe.for([301, 302, 303, 307, 308])('%i', (status) => {
  describe.for(['GET', 'HEAD', 'POST', 'post', 'PUT', 'DELETE'])('%s', (method) => {
    const kinds = Object.keys(bodies).filter((kind) => kind === 'none' || !['GET', 'HEAD'].includes(method));
    test.for(kinds)('with body: %s', async (kind) => {
      for (const target of [home, away]) {
        for (const toArgs of Object.values(inputs)) {
          const url = redirect(status, `${target.origin}/end?q=1#part`);
          const argsWith = (makeBody) => () => toArgs(url, { method, headers, body: makeBody(), duplex: 'half' });
          // Node 20's fetch fails to send bytes twice, though the standard says it can. A Blob is the same on the wire.
          const fetchBody = kind === 'bytes' ? () => new Blob([bodies.bytes()]) : bodies[kind];
          await expectLikeFetch(argsWith(bodies[kind]), argsWith(fetchBody));
        }
      }
    });
  });
});

test('credentials that were dropped stay dropped when the chain comes back', async () => {
  const url = redirect(307, redirect(307, `${home.origin}/end`, away));
  expect(await expectLikeFetch(() => [url, { headers }])).toMatchObject({ url: `${home.origin}/end` });
});

test('20 hops are followed and hop 21 fails', async () => {
  expect(await expectLikeFetch(() => [`${home.origin}/hops/20`])).toMatchObject({ status: 200 });
  expect(await expectLikeFetch(() => [`${home.origin}/hops/21`])).toBe('TypeError');
});

test('a consumed stream is not replayed', async () => {
  const init = () => ({ method: 'POST', body: bodies['web stream'](), duplex: 'half' });
  expect(await expectLikeFetch(() => [redirect(307, '/end'), init()])).toBe('TypeError');
});

test.for([
  [302, undefined, { status: 302, text: 'moved' }],
  [300, '/end', { status: 300 }],
  [201, '/end', { status: 201 }],
  [302, 'end', { url: `${home.origin}/end` }],
  [302, `//127.0.0.1:${away.port}/end`, { url: `${away.origin}/end` }],
  [302, '/café', { url: `${home.origin}/caf%C3%A9` }],
  [302, 'http://[', 'TypeError'],
  [302, 'data:text/plain,hi', 'TypeError'],
  [302, `http://user:pass@127.0.0.1:${away.port}/end`, 'TypeError'],
])('status %s with Location %s', async ([status, location, outcome]) => {
  expect({ outcome: await expectLikeFetch(() => [redirect(status, location)]) }).toMatchObject({ outcome });
});

test.for(['manual', 'error'])('redirect: %s is left to fetch', async (mode) => {
  for (const toArgs of Object.values(inputs)) {
    const outcome = await expectLikeFetch(() => toArgs(redirect(302, '/end'), { redirect: mode }));
    expect(outcome.status ?? outcome).toBe(mode === 'manual' ? 302 : 'TypeError');
  }
});

test('a Request from another fetch implementation is followed too', async () => {
  const args = [redirect(307, '/end'), { method: 'POST', body: 'hello', headers }] as const;
  expect(await observe(ours, [new OtherRequest(...args)])).toEqual(await observe(fetch, args));
});

test('the endless body of a redirect is cancelled', async () => {
  let closed = false;
  await using endless = await listen((_request, response) => {
    response.on('close', () => (closed = true));
    response.writeHead(302, { location: `${away.origin}/end` }).write('and more to come');
  });
  expect(await (await ours(endless.origin)).text()).toBe('arrived');
  await expect.poll(() => closed).toBe(true);
});
