// The two ways to use the client on workerd: the example with its Durable Objects, and a client for each request.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deferred } from '@hopwise/core/internal';
import type { AuthServer } from '@hopwise/testkit/auth-server';
import { listen } from '@hopwise/testkit/http';
import { root } from '../../shell.ts';
import { startWorker, type Worker } from '../hosts/workerd.ts';
import type { Case, Runtime } from '../runtime.ts';
import { newFolder } from './features.ts';
import { repeat, startProtectedServer } from './servers.ts';

const PUBLIC_URL = 'https://app.example';
const EXAMPLE = join(root, 'examples/src/serverless');

/** Starts a module in the example's folder, with the settings of its wrangler.json. */
async function startAsExample(source: string, options: object = {}): Promise<Worker> {
  const config = JSON.parse(await readFile(join(EXAMPLE, 'wrangler.json'), 'utf8'));
  const [{ name, class_name: className }] = config.durable_objects.bindings;
  return startWorker(source, EXAMPLE, {
    compatibilityDate: config.compatibility_date,
    compatibilityFlags: config.compatibility_flags,
    durableObjects: { [name]: { className, useSQLite: true } },
    ...options,
  });
}

/** Spends the next refresh token, and holds the reply until `release` is called. */
function holdRefresh(auth: AuthServer): { reached: Promise<void>; release: () => void } {
  const [reached, released] = [deferred(), deferred()];
  auth.onToken = async ({ form, handle }) => {
    if (form.get('grant_type') !== 'refresh_token') return;
    handle();
    reached.resolve();
    await released.promise;
  };
  return { reached: reached.promise, release: () => released.resolve() };
}

async function storeContract(): Promise<void> {
  await using worker = await startAsExample(`
    import { objectClass, runTests } from ${JSON.stringify(join(import.meta.dirname, '../guest/store-worker.js'))};
    import { durableStore } from './store.ts';
    export const User = objectClass(durableStore);
    export default { fetch: runTests };`);
  const results = Object.entries(await (await fetch(worker.origin)).json());
  assert.ok(results.length > 0);
  assert.deepEqual(
    results.filter(([, result]) => result !== 'passed'),
    [],
  );
}

async function example(runtime: Runtime): Promise<void> {
  await storeContract();

  await using server = await startProtectedServer();
  const { auth } = server;
  const bindings = { MCP_URL: server.url, PUBLIC_URL, PASSWORDS: JSON.stringify({ ada: 'one', bob: 'two' }) };
  const options = { bindings, durableObjectsPersist: await newFolder(runtime) };
  let worker: Worker;
  const start = async (): Promise<Worker> =>
    (worker = await startAsExample("export { default, User } from './worker.ts';", options));

  async function visit(user: string, path: string, init?: RequestInit): Promise<{ status: number; text: string }> {
    const headers = { authorization: `Basic ${btoa(user)}`, 'content-type': 'application/json' };
    const response = await fetch(worker.origin + path.replace(PUBLIC_URL, ''), {
      headers,
      redirect: 'manual',
      ...init,
    });
    return { status: response.status, text: (await response.text()) || String(response.headers.get('location')) };
  }
  const [ada, bob] = ['ada:one', 'bob:two'];
  const work = async (user: string, signal?: AbortSignal): Promise<number> =>
    (await visit(user, '/tools/work', { method: 'POST', body: '{}', signal })).status;

  {
    await using _worker = await start();
    assert.deepEqual([await work('ada:two'), await work(ada)], [401, 403]);
    const callback = await auth.approve((await visit(ada, '/login')).text);
    assert.deepEqual([(await visit(bob, callback)).status, (await visit(ada, callback)).status], [400, 302]);
    assert.match((await visit(ada, '/')).text, /"name":"work"/);

    auth.expireAccessTokens();
    assert.deepEqual(await Promise.all([...repeat(ada, 12), bob].map((user) => work(user))), [...repeat(200, 12), 403]);

    auth.expireAccessTokens();
    const { reached, release } = holdRefresh(auth);
    const leaving = new AbortController();
    const abandoned = work(ada, leaving.signal);
    await Promise.race([reached, abandoned]);
    leaving.abort();
    await assert.rejects(abandoned);
    // A round trip, so that workerd has seen the caller go before the reply comes.
    await work(bob);
    release();
    assert.equal(await work(ada), 200);
  }

  await using _restarted = await start();
  auth.expireAccessTokens();
  assert.deepEqual([await work(ada), auth.refreshes.length, auth.reuses], [200, 3, []]);
  assert.deepEqual(
    [(await visit(ada, '/logout', { method: 'POST' })).text, await work(ada)],
    ['{"revoked":true}', 403],
  );
}

async function clientPerRequest(runtime: Runtime): Promise<void> {
  await using server = await startProtectedServer();
  const { url, auth } = server;
  const { reached, release } = holdRefresh(auth);
  await using cue = await listen(async (_request, response) => response.end(await reached));
  assert.equal(await runtime.run('clientPerRequest', { url, abortsAt: cue.origin }), 'aborted');
  release();
  assert.equal(await runtime.run('clientPerRequest', { url }), 'done');
  assert.deepEqual([auth.refreshes.length, auth.reuses], [1, []]);
}

export const SERVERLESS: Case[] = [
  { title: 'The serverless example, and its store under `testStoreContract`', checks: { workerd: example } },
  { title: 'A client for each request keeps its login through an abort', checks: { workerd: clientPerRequest } },
];
