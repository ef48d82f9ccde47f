// What stands in front of the servers: it keeps their records, and lets the faults in.
import type { ServerResponse } from 'node:http';
import type { TokenHook } from '@hopwise/testkit/auth-server';
import type { Guard } from '@hopwise/testkit/mcp-server';
import { checkRequest } from './checks/credentials.ts';
import { Users } from './checks/users.ts';
import type { Scenes } from './faults/scenes.ts';
import type { World } from './world.ts';

export function mcpGate(world: World): Guard {
  const { auth, servers, schedule, calls, logins, accounts, report } = world;
  const users = new Users(report);
  const resumptions = new Map<string, (response: ServerResponse) => unknown>();

  return async (request, response) => {
    const { headers, message } = request;
    checkRequest(report, 'the MCP server', request);
    users.checkRequest(request);
    const account = logins.sawAccessToken(headers.authorization);
    if (account) accounts.checkRequest(account, request);
    const isRejected = !(account && accounts.neverExpires(account)) && (await auth.guard(request, response));
    if (isRejected || !account) return true;
    if (!message) return resumptions.get(String(headers['last-event-id']))?.(response);

    const login = logins.loginOf(account);
    const id = message.method === 'tools/call' ? (message.params!.arguments as { id: number }).id : undefined;
    if (id !== undefined) calls.received(id, login, headers['x-call']);
    // A script has just the one fault that it was started for.
    if (!logins.active.includes(login)) return false;

    const createScene = (pick: Scenes['request']['pick'], fault: string): Scenes['request'] => {
      if (id !== undefined) calls.struck(id, fault);
      return { ...world, pick, request, response, login };
    };
    if (await schedule.strike('request', calls.made, createScene)) return false;
    if (servers.rejectLostSession(request, response) || id === undefined) return false;

    const createCallScene = (...args: Parameters<typeof createScene>): Scenes['call'] => ({
      ...createScene(...args),
      id,
      run() {
        const content = [{ type: 'text', text: calls.run(id) }];
        const result = login.revision === '2026-07-28' ? { resultType: 'complete', content } : { content };
        return JSON.stringify({ jsonrpc: '2.0', id: message.id, result });
      },
      onResume: (eventId, answer) => resumptions.set(eventId, answer),
    });
    if (headers['mcp-session-id'] && (await schedule.strike('sessionCall', calls.made, createCallScene))) return false;
    await schedule.strike('call', calls.made, createCallScene);
    return false;
  };
}

export function tokenGate(world: World): TokenHook {
  const { fleet, schedule, refreshes, calls, logins } = world;

  return async ({ form, response, handle }) => {
    if (form.get('grant_type') === 'authorization_code') {
      const [status, tokens] = handle();
      return status === 200 ? logins.issued(tokens) : undefined;
    }
    const [refreshToken, worker] = [String(form.get('refresh_token')), String(form.get('worker'))];
    // A dead process's last request must not overtake its successor's, or the record would blame the wrong one.
    if (fleet.wasKilled(worker)) return void response.destroy();
    const login = logins.loginOf(logins.accountOf(refreshToken));
    const isReuse = logins.isSpent(refreshToken) && !login.hasReuseInterval;
    if (isReuse) await logins.reused(refreshToken, (name) => fleet.wasKilled(name));
    if (login.isLost) return [400, { error: 'invalid_grant' }];

    let rotated: ReturnType<Scenes['refresh']['rotate']> | undefined;
    const rotate: Scenes['refresh']['rotate'] = () =>
      (rotated ??= { reply: handle(), rotation: logins.rotated(refreshToken, worker, handle()) });
    const held = refreshes.offer({ worker, login, response }, rotate);
    if (held) return held;

    const scene = { ...world, response, refreshToken, rotate, login, worker };
    const isScript = !logins.active.includes(login);
    const struck = !isScript && (await schedule.strike('refresh', calls.made, (pick) => ({ ...scene, pick })));
    return struck ? undefined : rotate().reply;
  };
}
