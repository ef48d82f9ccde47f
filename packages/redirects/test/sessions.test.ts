import { followRedirects } from '@hopwise/redirects';
import { expect, test } from 'vitest';

const [OLD, NEW] = ['https://old.example/mcp', 'https://new.example/mcp'];
const SESSION = { 'mcp-session-id': 's1', 'last-event-id': 's1-5' };

/** Makes a function that follows a chain of redirects from `OLD`, and gives the session headers of each hop. */
function follower() {
  let seen: string[] = [];
  let locations: string[] = [];
  const send = followRedirects({ crossOrigin: true })(async (_, init) => {
    const headers = new Headers(init?.headers);
    seen.push(
      Object.keys(SESSION)
        .flatMap((name) => headers.get(name) ?? [])
        .join(' '),
    );
    const location = locations.shift();
    return new Response(
      null,
      location ? { status: 307, headers: { location } } : { headers: { 'mcp-session-id': 's1' } },
    );
  });
  return async (headers: HeadersInit, ...chain: string[]) => {
    [seen, locations] = [[], chain];
    await send(OLD, { method: 'POST', headers });
    return seen;
  };
}

test('a session id and its event id reach only the origin that issued them', async () => {
  const hops = follower();
  await hops({});
  for (const _ of [1, 2]) {
    expect(await hops(SESSION, `${OLD}/`, NEW, OLD, NEW)).toEqual(['s1 s1-5', 's1 s1-5', '', 's1 s1-5', '']);
  }
});

test('a server that has moved gets the id that it issued, and the origin that redirects does not', async () => {
  const hops = follower();
  await hops({}, NEW);
  expect(await hops(SESSION, NEW, 'https://third.example/')).toEqual(['', 's1 s1-5', '']);
});

test('an id belongs to the origin that issued it last', async () => {
  const hops = follower();
  await hops({}, NEW);
  await hops({});
  expect(await hops(SESSION, NEW)).toEqual(['s1 s1-5', '']);
});
