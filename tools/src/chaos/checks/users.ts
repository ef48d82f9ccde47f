import type { McpReceived } from '@hopwise/testkit/mcp-server';
import type { Report } from '../report.ts';

const USERS_ON_EACH_CLIENT = 3;

/** Several users share each client. This says whose a call is. */
export function userOf(callId: number | undefined): string | undefined {
  return callId === undefined ? undefined : `user-${callId % USERS_ON_EACH_CLIENT}`;
}

/** Checks that a call goes out as its user, and that a session serves only one. */
export class Users {
  readonly #report: Report;
  readonly #sessionOwners = new Map<unknown, unknown>();

  constructor(report: Report) {
    this.#report = report;
  }

  checkRequest({ method, headers, message }: McpReceived): void {
    const { 'mcp-session-id': sessionId, 'x-user': user } = headers;
    const caller = message?.method === 'tools/call' ? userOf(Object(message.params?.arguments).id) : user;
    if (user !== caller) this.#report.fail('user', `a call of ${String(caller)} went out as ${String(user)}`);
    // After a logout, the OAuth provider ends the login's sessions as whoever logged out, who is no user here.
    if (!sessionId || (method === 'DELETE' && !user)) return;
    if (!this.#sessionOwners.has(sessionId)) this.#sessionOwners.set(sessionId, user);
    const owner = this.#sessionOwners.get(sessionId);
    if (owner !== user) this.#report.fail('user', `a ${method} of ${String(user)} used a session of ${String(owner)}`);
  }
}
