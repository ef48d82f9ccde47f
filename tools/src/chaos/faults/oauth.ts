import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { sendJson } from '@hopwise/testkit/guard';
import type { Faults, Scenes } from './scenes.ts';

export function badGateway(response: ServerResponse): void {
  response.writeHead(502, { 'content-type': 'text/html' }).end('<h1>502 Bad Gateway</h1>');
}

export const REFRESH_FAULTS: Faults<Scenes['refresh']> = {
  'token endpoint 503': [
    6,
    ({ response, refreshToken, pick }) => {
      // A proxy in trouble can say anything, and a 5xx does not mean that the login has ended.
      const error = pick(['temporarily_unavailable', 'invalid_grant', refreshToken]);
      sendJson(response, 503, { error, error_description: `You sent ${refreshToken}` });
    },
  ],
  'token endpoint 307 to another origin': [
    2,
    ({ response, elsewhere }) => response.writeHead(307, { location: `${elsewhere}/503` }).end(),
  ],
  'token request stalled, then cut': [
    2,
    async ({ response }) => {
      await sleep(700);
      response.destroy();
    },
  ],
  'token reply stalled after rotation': [
    2,
    async ({ rotate, pick }) => {
      rotate();
      await sleep(pick([200, 1000]));
    },
  ],
  'token reply later than its time limit': [
    2,
    async ({ rotate }) => {
      rotate();
      // This also outlasts the calls that wait for it.
      await sleep(3500);
    },
  ],
  'token reply cut after rotation': [
    1,
    ({ response, rotate }) => {
      rotate().rotation.replyCut = true;
      response.destroy();
    },
  ],
  "a gateway's 502 after rotation": [
    1,
    ({ response, rotate }) => {
      rotate().rotation.replyCut = true;
      badGateway(response);
    },
  ],
  'calls aborted in a refresh': [
    3,
    async ({ rotate, fleet, worker, login }) => {
      rotate();
      await fleet.abort(worker, login);
    },
  ],
  'process killed in a refresh, before rotation': [
    1,
    async ({ response, fleet, worker }) => {
      await fleet.kill(worker);
      response.destroy();
    },
  ],
  'process killed in a refresh, around the save': [
    1,
    async ({ response, rotate, fleet, worker, pick }) => {
      sendJson(response, ...rotate().reply);
      await sleep(pick([0, 2, 5, 10, 20, 50]));
      await fleet.kill(worker);
    },
  ],
};
