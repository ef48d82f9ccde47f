import type { Received } from '@hopwise/testkit/http';
import type { Report } from '../report.ts';

export type Origin = 'the MCP server' | 'the authorization server' | 'the third origin';

/** Every credential in a run is a UUID, and its prefix tells its kind. The only other UUID is a client's public id. */
const CREDENTIAL = /(at-|rt-|key-|code=)?(?<!client-)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;
const KINDS: Record<string, { name: string; home: Origin }> = {
  'at-': { name: 'an access token', home: 'the MCP server' },
  'rt-': { name: 'a refresh token', home: 'the authorization server' },
  'key-': { name: 'an API key', home: 'the MCP server' },
  'code=': { name: 'an authorization code', home: 'the authorization server' },
  '': { name: 'a session id', home: 'the MCP server' },
};

function credentialsIn(text: string): (typeof KINDS)[string][] {
  return [...text.matchAll(CREDENTIAL)].map(([, prefix = '']) => KINDS[prefix]!);
}

/** Fails if any part of a request holds a credential that belongs to another origin. */
export function checkRequest(report: Report, origin: Origin, { path, headers, body }: Received): void {
  report.count('credentials', `requests searched at ${origin}`);
  for (const { name, home } of credentialsIn(JSON.stringify([path, headers, body]))) {
    if (home !== origin) report.fail('origin', `${name} reached ${origin}`);
  }
}

/** Fails if printed errors or events hold a credential. */
export function checkPrinted(report: Report, printed: string): void {
  if (printed.includes('You sent')) report.count('credentials', 'errors that quote an echo');
  for (const line of printed.split('\n')) {
    const [found] = credentialsIn(line);
    if (found) report.fail('secret', `${found.name} was printed: ${line.trim().slice(0, 300)}`);
  }
}
