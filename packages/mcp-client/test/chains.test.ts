import { compose, followRedirects, memoryStore, OAuthTokenProvider, oauth, originHeaders } from '@hopwise/mcp-client';
import { applyMiddlewares, withLogging, withOAuth } from '@modelcontextprotocol/client';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';

const HOME = 'https://mcp.example';
const PARTNER = 'https://partner.example';
const ORIGINS = [HOME, PARTNER, 'https://mcp.example:8443', 'https://api.mcp.example', 'http://mcp.example:8080'];

afterEach(() => vi.unstubAllGlobals());

async function loggedIn() {
  const store = memoryStore();
  const token_endpoint = 'https://as.example/token';
  await store.write('work', { access_token: 'token', refresh_token: 'refresh', client_id: 'c', token_endpoint });
  return new OAuthTokenProvider({ url: `${HOME}/mcp`, serverName: 'work', store });
}

test('on any chain, in any order of any middleware, a credential is on its own origin, fresh, and on no other', async () => {
  const provider = await loggedIn();
  const origin = fc.constantFrom(...ORIGINS);
  const chain = fc.array(fc.record({ status: fc.constantFrom(301, 302, 303, 307, 308), to: origin }), { maxLength: 8 });
  const order = fc.shuffledSubarray(['follow', 'home', 'partner', 'oauth'], { minLength: 1 });

  const property = fc.asyncProperty(origin, chain, order, fc.boolean(), async (start, hops, names, asRequest) => {
    // Each key is the number of the hop that it was made for, so a stale one shows.
    const seen: { origin: string; headers: Record<string, string> }[] = [];
    const middleware = {
      follow: followRedirects(),
      home: originHeaders({ url: HOME, headers: async () => ({ 'x-home': String(seen.length) }) }),
      partner: originHeaders({ url: PARTNER, headers: () => ({ 'x-partner': String(seen.length) }) }),
      oauth: oauth(provider),
    };
    const network = async (url, init) => {
      expect(init.redirect).toBe('manual');
      const hop = hops[seen.length];
      seen.push({ origin: new URL(url).origin, headers: Object.fromEntries(new Headers(init.headers)) });
      return new Response(null, hop && { status: hop.status, headers: { location: `${hop.to}/next` } });
    };
    vi.stubGlobal('fetch', network);
    const send = compose(...names.map((name) => middleware[name]))(fetch);
    const outcome = await send(asRequest ? new Request(start) : start).catch((error) => error);

    const route = [start, ...hops.map(({ to }) => to)];
    const drop = route.findIndex((to, index) => to.startsWith('http:') && route[index - 1]?.startsWith('https:'));
    expect(outcome.code ?? outcome.status).toBe(drop < 0 ? 200 : 'REDIRECT_REFUSED');
    expect(seen).toEqual(
      route.slice(0, drop < 0 ? undefined : drop).map((to, index) => ({
        origin: to,
        headers: {
          ...(to === HOME && names.includes('home') && { 'x-home': String(index) }),
          ...(to === HOME && names.includes('oauth') && { authorization: 'Bearer token' }),
          ...(to === PARTNER && names.includes('partner') && { 'x-partner': String(index) }),
        },
      })),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 1500 });
});

test("among other people's middleware no secret leaves its origin, and every follower that can be seen is obeyed", async () => {
  const provider = await loggedIn();
  const sdkProvider: any = { tokens: () => ({ access_token: 'SECRET-sdk', token_type: 'Bearer' }) };
  const foreign = {
    withOAuth: withOAuth(sdkProvider),
    withLogging: withLogging({ logger() {} }),
    addsHeader: (next) => (url, init) =>
      next(url, { ...init, headers: [...new Headers(init?.headers), ['x-added', 'SECRET-header']] }),
    addsQuery: (next) => (url, init) => next(`${url}?key=SECRET-query`, init),
    rebuilds:
      (next) =>
      (url, { method, headers, body, signal, redirect }) =>
        next(url, { method, headers, body, signal, redirect }),
  };
  const ours = ['limits', 'watches', 'home', 'partner', 'oauth'];
  const scenario = fc.record({
    order: fc
      .shuffledSubarray([...ours, ...Object.keys(foreign)])
      .filter((names) => names.some((name) => ours.includes(name))),
    join: fc.constantFrom('compose', 'applyMiddlewares', 'applyMiddlewares on compose'),
    route: fc.array(fc.constantFrom(HOME, HOME, PARTNER, 'https://other.example'), { maxLength: 4 }),
    status: fc.constantFrom(302, 303, 307),
    crossOrigin: fc.constantFrom(undefined, undefined, false),
  });
  let timesAway = 0;

  const property = fc.asyncProperty(scenario, async ({ order, join, route, status, crossOrigin }) => {
    const seen: { origin: string; wire: string }[] = [];
    vi.stubGlobal('fetch', async (url, init) => {
      expect(init.redirect).toBe('manual');
      const to = route[seen.length];
      seen.push({ origin: new URL(url).origin, wire: JSON.stringify([url, ...new Headers(init.headers)]) });
      return new Response(null, to ? { status, headers: { location: `${to}/next` } } : {});
    });
    const onHop = vi.fn();
    const middleware = {
      ...foreign,
      limits: followRedirects({ maxHops: 3, crossOrigin, sensitiveHeaders: ['accept-language'] }),
      watches: followRedirects({ onHop, maxHops: 9, keepHeaders: ['x-kept'] }),
      home: originHeaders({ url: HOME, headers: { 'x-home': 'SECRET-home' } }),
      partner: originHeaders({ url: PARTNER, headers: { 'x-partner': 'PARTNER-key' } }),
      oauth: oauth(provider),
    };
    const list = order.map((name) => middleware[name]);
    // The SDK lists the innermost first.
    const stack = join === 'compose' ? compose(...list) : applyMiddlewares(...list.toReversed());
    const send = stack(join.endsWith('on compose') ? compose()(fetch) : fetch);
    const headers = { 'x-own': 'SECRET-own', 'x-kept': '1', 'accept-language': 'no' };
    const outcome = await send(`${HOME}/mcp`, { method: 'POST', body: '{}', headers }).catch((error) => error);

    const away = seen.filter(({ origin }) => origin !== HOME);
    timesAway += away.length;
    expect([200, 'REDIRECT_REFUSED']).toContain(outcome.code ?? outcome.status);
    for (const { wire } of away) expect(wire).not.toMatch(/SECRET|Bearer/);
    for (const { origin, wire } of seen)
      expect(wire.includes('PARTNER')).toBe(origin === PARTNER && order.includes('partner'));

    // Below the outermost follower, a middleware that rebuilds `init` hides all that comes after it.
    const below = order.slice(order.findIndex((name) => ours.includes(name)));
    const visible = below.slice(0, below.includes('rebuilds') ? below.indexOf('rebuilds') : undefined);
    if (visible.includes('limits')) {
      expect(seen.length).toBeLessThanOrEqual(4);
      if (crossOrigin === false) expect(away).toEqual([]);
    }
    for (const { wire } of away) {
      expect(wire.includes('accept-language')).toBe(!visible.includes('limits'));
      expect(wire.includes('x-kept')).toBe(visible.includes('watches'));
    }
    // It also sees the hop whose URL middleware then changes.
    if (visible.includes('watches')) expect([0, 1]).toContain(onHop.mock.calls.length - (seen.length - 1));

    const endsInSight = join !== 'applyMiddlewares' || ours.includes(order.at(-1) as string);
    const isRestricted = ['limits', 'rebuilds', 'addsQuery'].some((name) => below.includes(name));
    if (endsInSight && !isRestricted) expect(seen.map(({ origin }) => origin)).toEqual([HOME, ...route]);
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
  expect(timesAway).toBeGreaterThan(500);
});
