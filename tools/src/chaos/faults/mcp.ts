import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { sendJson } from '@hopwise/testkit/guard';
import type { McpReceived } from '@hopwise/testkit/mcp-server';
import { errorMarkOf } from '../checks/calls.ts';
import type { Faults, Scenes } from './scenes.ts';

const STREAM = { 'content-type': 'text/event-stream' };
const JSON_BODY = { 'content-type': 'application/json' };

/**
 * A 404 is what nginx makes of a 502 or 504 when its error page is missing, and a 200 is a sign-in page. 429 is
 * left out: when a gateway says that after the work, no client can tell.
 */
const GATEWAY_STATUSES = [200, 404, 404, 404, 408, 409, 424, 444, 460, 499, 500, 502, 503, 504, 520, 524];
const TOOL_STATUSES = [200, 200, 400, 401, 401, 403, 404, 404, 409, 422, 429, 429, 500, 503];
/** A tool's errors that read like a lost session or a rejected token. */
const MISLEADING_ERRORS = ['Checkout session cs_1 not found', 'Not in your possession', 'Invalid token'];

/** What a careless server puts in its errors. */
function echo({ headers }: McpReceived): string {
  const token = headers.authorization?.replace('Bearer ', '');
  return `You sent ${token}, ${JSON.stringify([headers['x-api-key'], headers['mcp-session-id']])}`;
}

function answerAsGateway({ request, response, pick }: Scenes['call'], status: number): void {
  const page = `<html><head><title>${status}</title></head><body><hr><center>nginx</center></body></html>`;
  const [type, body] = pick([
    ['text/html', page],
    ['text/plain', echo(request)],
    ['text/plain', ''],
    ['application/json', '{"message":"Endpoint request timed out"}'],
  ]);
  response.writeHead(status, { 'content-type': type }).end(body);
}

async function cutAfter(response: ServerResponse, headers: Record<string, string>, start: string): Promise<void> {
  response.writeHead(200, headers).write(start);
  // Time for the client to read it.
  await sleep(20);
  response.destroy();
}

/** Runs the tool, and cuts its stream after an event whose id holds the session id, as many servers' ids do. */
function cutResumably(
  { request, response, run, onResume }: Scenes['call'],
  resume: (response: ServerResponse, answer: string) => unknown,
): Promise<void> {
  const answer = run();
  const eventId = `${String(request.headers['mcp-session-id'])}/${request.message?.id}`;
  onResume(eventId, (resumed) => resume(resumed, answer));
  return cutAfter(response, STREAM, `id: ${eventId}\ndata:\n\n`);
}

export const REQUEST_FAULTS: Faults<Scenes['request']> = {
  'every session lost': [4, ({ servers }) => servers.loseSessions()],
  '429': [
    30,
    ({ request, response, pick }) =>
      response.writeHead(429, { 'retry-after': pick(['0', '0', '1', '60']) }).end(echo(request)),
  ],
  '403 or 503': [20, ({ request, response, pick }) => response.writeHead(pick([403, 503])).end(echo(request))],
  'socket cut before the run': [20, ({ response }) => response.destroy()],
  'no response at all': [5, ({ response }) => response.destroyed || once(response, 'close')],
  '307 or 308 on the origin': [
    20,
    ({ response, pick }) => response.writeHead(pick([307, 308]), { location: '/mcp/' }).end(),
  ],
  '307 to another origin': [
    30,
    ({ response, elsewhere, login, pick }) => {
      const back = `back/${login.revision}`;
      response.writeHead(307, { location: `${elsewhere}/${pick([back, back, 401, 404, 429])}` }).end();
    },
  ],
};

export const CALL_FAULTS: Faults<Scenes['call']> = {
  'token expired early': [40, ({ auth, login }) => auth.expireAccessTokens(login.account)],
  'calls aborted': [20, ({ fleet, login }) => Promise.all(fleet.running.map((name) => fleet.abort(name, login)))],
  'process killed': [1, ({ fleet, pick }) => fleet.kill(pick(fleet.running))],
  'socket cut after the run': [
    20,
    ({ response, run }) => {
      run();
      response.destroy();
    },
  ],
  'server restarted after the run': [
    2,
    ({ servers, login, run, pick }) => {
      run();
      return servers.restart(login.revision, pick([0, 300, 1500]));
    },
  ],
  'gateway error after the run': [
    40,
    (scene) => {
      scene.run();
      answerAsGateway(scene, scene.pick(GATEWAY_STATUSES));
    },
  ],
  'answer blocked by a firewall': [
    10,
    (scene) => {
      scene.run();
      answerAsGateway(scene, scene.pick([400, 401, 403, 413]));
    },
  ],
  "the tool's own error, under any status": [
    40,
    ({ id, request, response, run, pick }) => {
      run();
      const message = `${pick([echo(request), ...MISLEADING_ERRORS])} ${errorMarkOf(id)}`;
      const error = { code: pick([-32603, -32602, -32000, -32001]), message, data: { headers: request.headers } };
      sendJson(response, pick(TOOL_STATUSES), { jsonrpc: '2.0', id: request.message?.id, error });
    },
  ],
  "the tool's result, under any status": [
    20,
    ({ response, run, pick }) => response.writeHead(pick(TOOL_STATUSES), JSON_BODY).end(run()),
  ],
  '302 or 303 after the run, to a refusal': [
    20,
    ({ response, run, elsewhere, pick }) => {
      run();
      const location = pick(['/missing', `${elsewhere}/401`, `${elsewhere}/404`, `${elsewhere}/429`]);
      response.writeHead(pick([302, 303]), { location }).end();
    },
  ],
  'reply cut halfway': [
    20,
    ({ response, run, pick }) => {
      const half = run().slice(0, 30);
      return pick([true, false]) ? cutAfter(response, STREAM, `data: ${half}`) : cutAfter(response, JSON_BODY, half);
    },
  ],
  'stream ended with no answer': [
    10,
    ({ response, run }) => {
      run();
      response.writeHead(200, STREAM).end();
    },
  ],
  'stream silent for good': [
    5,
    ({ response, run }) => {
      run();
      response.writeHead(200, STREAM).flushHeaders();
    },
  ],
};

/** Revision 2026-07-28 has no sessions and no resuming, so these would be wasted on its calls. */
export const SESSION_FAULTS: Faults<Scenes['call']> = {
  'gateway 404 after the run, with every session lost': [
    6,
    (scene) => {
      scene.run();
      scene.servers.loseSessions();
      answerAsGateway(scene, 404);
    },
  ],
  'stream cut, then resumed': [
    20,
    (scene) => cutResumably(scene, (response, answer) => response.writeHead(200, STREAM).end(`data: ${answer}\n\n`)),
  ],
  'stream cut, then its resumption refused': [
    20,
    (scene) => {
      const status = scene.pick([307, 404, 429]);
      return cutResumably(scene, (response) =>
        response.writeHead(status, { location: `${scene.elsewhere}/404` }).end(),
      );
    },
  ],
};
