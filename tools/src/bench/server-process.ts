// The benchmark's server, over HTTP. The path says whether it answers in JSON or SSE.
import type { IncomingMessage } from 'node:http';
import { type SeededLogin, startAuthServer } from '@hopwise/testkit/auth-server';
import { listen } from '@hopwise/testkit/http';
import { answerParent } from '@hopwise/testkit/worker';
import { answer } from './answers.ts';
import type { JobName } from './jobs.ts';

export interface Counts {
  requests: number;
  unauthorized: number;
  refreshes: number;
}

const auth = await startAuthServer({ lifetimeSeconds: Number(process.argv[2]) });
const counts = { requests: 0, unauthorized: 0 };
let list: JobName | undefined;

/** Much cheaper than `text` from node:stream/consumers, with which the fastest clients would wait for the server. */
function readBody(request: IncomingMessage): Promise<string> {
  let body = '';
  request.setEncoding('utf8').on('data', (chunk) => (body += chunk));
  return new Promise((resolve) => request.on('end', () => resolve(body)));
}

const server = await listen(async (request, response) => {
  counts.requests++;
  if (!auth.check(request.headers.authorization)) {
    counts.unauthorized++;
    return response.writeHead(401).end();
  }
  if (request.method !== 'POST') return response.writeHead(405).end();
  const message = answer(await readBody(request), list);
  if (!message) return response.writeHead(202).end();

  const isSse = request.url === '/SSE';
  response.writeHead(200, { 'content-type': isSse ? 'text/event-stream' : 'application/json', 'mcp-session-id': 's' });
  return response.end(isSse ? `event: message\ndata: ${message}\n\n` : message);
});

answerParent({
  origin: () => server.origin,
  seed: (users: number): SeededLogin[] => Array.from({ length: users }, (_, user) => auth.seed(`user-${user}`)),
  setList: (job: JobName | undefined) => void (list = job),
  expire: () => auth.expireAccessTokens(),
  counts: (): Counts => ({ ...counts, refreshes: auth.refreshes.length }),
});
