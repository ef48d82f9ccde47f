import assert from 'node:assert/strict';
import { fileStore } from '@hopwise/mcp-client';
import type { Server } from '../support/server.ts';
import type { User } from '../support/user.ts';
import { loggedInUser, REFRESH_REQUEST } from './oauth.ts';
import type { Step } from './step.ts';

async function callAsNewProgram(server: Server, user: User): Promise<void> {
  await using client = user.client(server.url);
  await server.checkEcho(client);
}

/** Servers differ in how they refuse a dead refresh token. Here it is one that a restored token file brings back. */
export const endedLogin: Step = {
  name: 'ended-login',
  async run(server) {
    const user = await loggedInUser(server);
    const store = fileStore(user.tokenFile);
    const [key = ''] = await store.list();
    const backup = { ...(await store.read(key)), expires_at: 1, access_token: 'expired' };
    await store.write(key, backup);
    await callAsNewProgram(server, user);
    await store.write(key, backup);

    const before = server.count(REFRESH_REQUEST);
    for (let calls = 0; calls < 3; calls++) {
      await assert.rejects(callAsNewProgram(server, user), { code: 'LOGIN_REQUIRED' });
    }
    assert.equal(server.count(REFRESH_REQUEST) - before, 1);
    await using client = user.client(server.url);
    assert.equal((await client.status()).loggedIn, false);

    await user.login(server.url);
    await server.checkEcho(client);
  },
};
