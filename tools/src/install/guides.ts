// The first example of the README and of each guide, run as it is written from the tarballs. Only its URLs are replaced.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type AuthServer, startAuthServer } from '@hopwise/testkit/auth-server';
import { freePort } from '@hopwise/testkit/http';
import { startMcpServer, type TestMcpServer } from '@hopwise/testkit/mcp-server';
import { hasPostgres, startPostgres } from '@hopwise/testkit/postgres';
import { startToolbox } from '@hopwise/testkit/toolbox';
import pg from 'pg';
import { root } from '../shell.ts';
import { PACKAGE_NAMES, tarballsFor } from './packages.ts';
import { createProject } from './project.ts';
import { openPage, type Reader } from './reader.ts';

interface Scene {
  reader: Reader;
  auth: AuthServer;
  /** Takes a token from `auth`, or else `API_KEY`. */
  server: TestMcpServer;
}

const API_KEY = 'key-from-the-environment';
const CLIENT_ID = 'registered-client';
const WITHOUT_EXAMPLES = ['docs/guarantees.md', 'docs/measurements.md'];

/** `search` must have run once, for this user's token, and `output` must show its answer. */
function assertSearched({ auth, server }: Scene, output: string): void {
  const runs = server.executions.map(({ name, args, headers }) => [
    name,
    args,
    auth.check(headers.authorization)?.user,
  ]);
  assert.deepEqual(runs, [['search', { query: 'hops' }, 'ada']]);
  assert.match(output, /Found hops/);
}

const GUIDES: Record<string, (scene: Scene) => Promise<void | 'skipped'>> = {
  async 'README.md'(scene) {
    assertSearched(scene, await scene.reader.run('js'));
    assert.deepEqual(scene.server.sessionIds(), []);
    assert.doesNotMatch(await scene.reader.run('js'), /Open /, 'The second run asked for a login.');
  },

  async 'docs/client.md'({ reader, server }) {
    reader.env.API_KEY = API_KEY;
    assert.match(await reader.run('js'), /Found hops/);
    assert.deepEqual(
      server.executions.map(({ headers }) => headers['x-api-key']),
      [API_KEY],
    );
  },

  async 'docs/logging-in.md'(scene) {
    await scene.reader.run('sh');
    assertSearched(scene, await scene.reader.run('js'));
  },

  async 'docs/providers.md'(scene) {
    const { reader, auth, server } = scene;
    reader.env.CLIENT_ID = CLIENT_ID;
    assertSearched(scene, await reader.run('js'));
    const grant = auth.check(server.executions[0]?.headers.authorization);
    assert.deepEqual([grant?.clientId, grant?.scope, auth.registrations], [CLIENT_ID, 'mcp', []]);
  },

  async 'docs/service.md'(scene) {
    const { reader, auth } = scene;
    reader.env.PORT = String(await freePort());
    const app = `http://127.0.0.1:${reader.env.PORT}`;
    reader.urls['https://app.example.com'] = app;
    await using service = await reader.start('js');
    const visit = (user: string, url: string): Promise<Response> =>
      fetch(new URL(url, app), { headers: { 'x-forwarded-user': user }, redirect: 'manual' });

    let anonymous: Response | undefined;
    while (!anonymous) {
      await Promise.race([sleep(100), service.finished.then(() => assert.fail('The service has exited.'))]);
      anonymous = await fetch(app).catch(() => undefined);
    }
    assert.equal(anonymous.status, 401);

    const login = String((await visit('ada', '/connect')).headers.get('location'));
    assert.equal((await visit('ada', await auth.approve(login, 'ada'))).status, 303);
    assert.equal((await visit('bob', '/')).status, 502);
    assertSearched(scene, await (await visit('ada', '/')).text());
  },

  async 'docs/model-tools.md'(scene) {
    await scene.reader.logIn(scene.server.url);
    const output = await scene.reader.run('js');
    assertSearched(scene, output);
    assert.match(output, /name: 'work_search'/);
  },

  async 'docs/other-clients.md'(scene) {
    await scene.reader.logIn(scene.server.url);
    assertSearched(scene, await scene.reader.run('js'));
    assert.match(String(scene.server.handshakes[0]?.body), /"name":"my-host"/);
  },

  async 'docs/middleware.md'(scene) {
    scene.reader.env.API_KEY = 'gateway-key';
    assertSearched(scene, await scene.reader.run('js'));
    assert.equal(scene.server.executions[0]?.headers['x-api-key'], 'gateway-key');
    assert.ok(scene.auth.received.every(({ headers }) => !headers['x-api-key']));
  },

  async 'docs/command.md'(scene) {
    const output = await scene.reader.run('sh');
    assertSearched(scene, output);
    assert.match(output, /^echo\b/m);
  },

  async 'docs/config-files.md'(scene) {
    await scene.reader.save('json', '.mcp.json');
    await scene.reader.run('sh');
    assertSearched(scene, await scene.reader.run('js'));
  },

  async 'docs/stores.md'(scene) {
    if (!hasPostgres('own', 'The checks of the guide to stores')) return 'skipped';
    await using postgres = await startPostgres();
    Object.assign(scene.reader.env, { DATABASE_URL: postgres.url, TOKEN_KEY: randomBytes(32).toString('base64') });
    assertSearched(scene, await scene.reader.run('js'));

    const database = new pg.Pool({ connectionString: postgres.url });
    const { rows } = await database.query('SELECT value FROM hopwise_tokens').finally(() => database.end());
    assert.deepEqual(
      rows.map(({ value }) => Object.keys(JSON.parse(value))),
      [['version', 'sealed']],
    );
  },

  async 'docs/errors.md'({ reader, server }) {
    assert.equal(await reader.run('js'), 'Log in, and pay again.\n');
    await reader.logIn(server.url);
    assert.equal(await reader.run('js'), 'Look the payment up before you try again.\n');
    assert.equal(server.requests.filter(({ message }) => message?.params?.name === 'pay').length, 1);
  },

  async 'docs/deploying.md'({ reader, server }) {
    await reader.logIn(server.url);
    assert.match(await reader.run('js'), /^\{"type":"call",.*"tool":"search",.*"outcome":"ok"/m);
    assert.equal(server.executions.length, 1);
  },

  async 'docs/foundry.md'({ reader }) {
    await using toolbox = await startToolbox({ tools: [{ name: 'web_search', type: 'web_search' }] });
    const { token } = await toolbox.credential.getToken();
    Object.assign(reader.env, { TOOLBOX_ENDPOINT: toolbox.url, FOUNDRY_TOKEN: token });
    assert.match(await reader.run('js'), /web_search ran/);
    assert.deepEqual(
      toolbox.executions.map(({ args, headers }) => [args, headers.authorization]),
      [[{ search_query: 'hops' }, `Bearer ${token}`]],
    );
  },
};

export async function checkGuides(): Promise<string> {
  const pages = ['README.md', ...(await readdir(join(root, 'docs'))).map((file) => `docs/${file}`)];
  assert.deepEqual(new Set([...Object.keys(GUIDES), ...WITHOUT_EXAMPLES]), new Set(pages));

  await using project = await createProject(tarballsFor(...PACKAGE_NAMES));
  let count = 0;
  for (const [page, check] of Object.entries(GUIDES)) {
    await using auth = await startAuthServer({ clients: { [CLIENT_ID]: undefined } });
    await using server = await startMcpServer({
      tools: { search: ({ query }) => `Found ${String(query)}` },
      guard(request, response) {
        // The answer to a payment is always lost.
        if (request.message?.params?.name === 'pay') return response.destroy();
        return request.headers['x-api-key'] !== API_KEY && auth.guard(request, response);
      },
    });
    const reader = await openPage(project, page, auth);
    Object.assign(reader.urls, { 'https://mcp.example.com/mcp': server.url, 'https://id.example.com': auth.issuer });
    try {
      if ((await check({ reader, auth, server })) !== 'skipped') count++;
    } catch (error) {
      throw new Error(`${page}: ${(error as Error).message}`, { cause: error });
    }
  }
  return `the first examples of ${count} pages run as they are written`;
}
