// Runs the smoke test on Bun, Deno and workerd. They weigh about 400 MB, so they are installed apart, under .cache.
import assert from 'node:assert/strict';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { listenAndRecord } from '@hopwise/testkit/http';
import { build } from 'esbuild';
import { root, run } from '../shell.ts';

const folder = join(root, '.cache/runtimes');
const dependencies = { bun: '1.5.0', deno: '2.9.6', miniflare: '4.20260426.0' };
const programs = {
  'direct.js': "import { smoke } from './smoke.js'; console.log(await smoke(process.argv[2]));",
  'workerd.js': `import { Miniflare } from 'miniflare';
    const worker = new Miniflare({ modules: true, scriptPath: 'smoke.js', compatibilityDate: '2026-04-01', cf: false });
    const response = await worker.dispatchFetch('http://worker', { method: 'POST', body: process.argv[2] });
    console.log(await response.text());
    await worker.dispose();`,
  'package.json': JSON.stringify({ private: true, type: 'module', dependencies }),
};
const commands = {
  [`Bun ${dependencies.bun}`]: ['node_modules/.bin/bun', 'direct.js'],
  [`Deno ${dependencies.deno}`]: ['node_modules/.bin/deno', 'run', '--allow-net=127.0.0.1', 'direct.js'],
  [`workerd, by miniflare ${dependencies.miniflare}`]: ['node', 'workerd.js'],
};

async function check(command: string[]): Promise<void> {
  await using auth = await startAuthServer();
  await using elsewhere = await listenAndRecord(({ body }, response) => response.end(body));
  await using server = await listenAndRecord(async (request, response) => {
    if (request.method === 'POST' && auth.refreshes.length === 0) auth.expireAccessTokens();
    if (!(await auth.guard(request, response))) response.writeHead(307, { location: elsewhere.origin }).end();
  });
  const env = { DENO_DIR: join(folder, 'deno'), DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' };
  assert.equal(await run(folder, [...command, `${server.origin}/mcp`], env), 'hello, redirected: true\n');

  assert.equal(auth.refreshes.length, 1);
  assert.equal(server.received.at(-1)?.headers['x-api-key'], 'key');
  const { authorization, 'x-api-key': key } = elsewhere.received[0]?.headers ?? {};
  assert.deepEqual([authorization, key], [undefined, undefined]);
}

await mkdir(folder, { recursive: true });
for (const [file, text] of Object.entries(programs)) await writeFile(join(folder, file), text);
await run(folder, ['npm', 'install']);
await build({
  entryPoints: [join(import.meta.dirname, 'smoke.js')],
  outdir: folder,
  bundle: true,
  platform: 'neutral',
  // ipaddr.js has no `exports`, and for this platform esbuild reads no other field by default.
  mainFields: ['module', 'main'],
});

for (const [runtime, command] of Object.entries(commands)) {
  await check(command);
  console.log(`${runtime}: logged in, refreshed once, and sent no credential off its origin`);
}
