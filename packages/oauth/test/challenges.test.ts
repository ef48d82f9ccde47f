import { failureOf, printed, times } from '@hopwise/testkit/test-utils';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { challenge, fakeInternet, MCP, mswInternet, resourceMetadata, STALE, TOKEN } from './fake-internet.ts';

const CUSTOM = 'https://mcp.example/custom.json';

/** Gives the scope that a login asks for after this challenge, and whether it read the metadata at `CUSTOM`. */
async function reactionTo(header: string) {
  const net = fakeInternet({ [MCP]: challenge(header), [CUSTOM]: resourceMetadata() });
  await net.logIn();
  return [net.opened[0]?.scope, net.to(CUSTOM).length === 1];
}

describe('WWW-Authenticate', () => {
  test.each([
    [`Bearer scope="a b", resource_metadata="${CUSTOM}"`, 'a b', true],
    [`bearer Scope = "a",RESOURCE_METADATA=${CUSTOM}`, 'a', true],
    [`Bearer scope="a" resource_metadata="/custom.json"`, 'a', true],
    [`Negotiate abc==, Basic realm="x", scope="no", Bearer scope=a`, 'a', false],
    [`Bearer error_description="try scope=\\"no\\", please", scope="a"`, 'a', false],
    [`Bearer error=invalid token here, scope="a"`, 'a', false],
    [`Bearer x_scope="no", scope=""`, undefined, false],
    [`Bearer scope="a`, 'a', false],
  ])('%s', async (header, scope, isFollowed) => {
    expect(await reactionTo(header)).toEqual([scope, isFollowed]);
  });

  test('a parameter is found whatever surrounds it', async () => {
    const quoted = fc
      .array(fc.oneof(fc.string(), fc.constantFrom('scope="no"', ', Bearer ', '\\', '"')))
      .map((parts) => `"${parts.join('').replace(/["\\]/g, '\\$&')}"`);
    const noise = fc.array(fc.tuple(fc.constantFrom('realm', 'error_description', 'xscope'), quoted));
    const params = noise.map((pairs) => pairs.map((pair) => pair.join('=')));
    const scope = fc.stringMatching(/^[a-z][\w:./,=]{0,9}$/);
    const space = fc.constantFrom(',', ', ', ' ,\t');
    const property = fc.asyncProperty(
      params,
      params,
      params,
      scope,
      space,
      async (other, before, after, wanted, comma) => {
        const basic = `Basic ${['scope="no"', ...other].join(comma)}`;
        const bearer = `Bearer ${[...before, `scope="${wanted}"`, ...after].join(comma)}`;
        for (const header of [basic + comma + bearer, bearer + comma + basic]) {
          expect(await reactionTo(header)).toEqual([wanted, false]);
        }
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 60 });
  });

  test('any header at all leads to LOGIN_REQUIRED, in one line', async () => {
    const piece = fc.oneof(fc.string(), fc.constantFrom('Bearer ', 'scope=', '"', '\\', ',', '\x1b', '\x9b'));
    const property = fc.asyncProperty(fc.array(piece), async (pieces) => {
      const net = fakeInternet({ [MCP]: challenge(pieces.join('')) });
      const error = await failureOf(net.connect({ store: { ...net.store, path: '/tokens.json' } }).call());
      expect([error.code, error.message]).toEqual(['LOGIN_REQUIRED', expect.stringMatching(/^[ -~]+$/)]);
    });
    await fc.assert(property, { seed: 4, numRuns: 200 });
  });
});

describe('a 403 for lack of scope', () => {
  const NEEDS_WRITE = challenge('Bearer error="insufficient_scope", scope="write"', 403);

  /** Only tokens after the first may write. */
  async function withReadScope() {
    const net = mswInternet({
      [MCP]: ({ headers, body }) =>
        body === 'write' && headers.authorization === 'Bearer at-1' ? NEEDS_WRITE.clone() : new Response('done'),
    });
    await net.logIn({ scope: 'read' });
    return net;
  }

  test('names all the scopes to log in with, refreshes nothing, and keeps the token', async () => {
    const net = await withReadScope();
    const { call } = net.connect({ store: { ...net.store, path: '/tokens.json' } });
    const error = await failureOf(call({ body: 'write' }));
    expect(error).toMatchObject({ code: 'LOGIN_REQUIRED', scopes: ['read', 'write'] });
    expect(error.message).toMatch(/--scope 'read write'$/);
    expect([await call(), net.to(TOKEN).length]).toEqual(['done', 1]);

    await net.logIn({ scope: error.scopes });
    expect(await call({ body: 'write' })).toBe('done');
  });

  test('with `login`, starts one login for old and new scopes', async () => {
    const net = await withReadScope();
    const { call } = net.connect({ login: net.person });
    expect(await times(5, () => call({ body: 'write' }))).toEqual(Array(5).fill('done'));
    expect(net.opened.map(({ scope }) => scope)).toEqual(['read', 'read write']);
  });

  test('that no login cures troubles the person twice, however many calls follow', async () => {
    const net = mswInternet({ [MCP]: NEEDS_WRITE });
    const { call } = await net.seed(STALE, { login: net.person });
    for (const _ of [1, 2])
      expect(await failureOf(call())).toMatchObject({ code: 'LOGIN_REQUIRED', scopes: ['write'] });
    expect(net.opened).toHaveLength(2);
  });

  test('cannot echo the token into the error', async () => {
    const net = mswInternet({ [MCP]: challenge('Bearer error="insufficient_scope", scope="x:stale"', 403) });
    expect(printed(await failureOf((await net.seed()).call()))).not.toContain('stale');
  });

  test('is the only 403 that is acted on', async () => {
    const net = mswInternet({ [MCP]: new Response('Not for you', { status: 403 }) });
    expect(await (await net.seed(STALE, { login: net.person })).call()).toBe('Not for you');
    expect(net.sent).toHaveLength(1);
  });
});
