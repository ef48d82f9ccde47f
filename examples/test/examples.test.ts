import { execFile } from 'node:child_process';
import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { afterAll, describe, expect, test } from 'vitest';

const folder = fileURLToPath(new URL('..', import.meta.url));
const home = await mkdtemp(join(tmpdir(), 'hopwise-'));
afterAll(() => rm(home, { recursive: true }));

/** None of our own environment goes along, since a variable there could point an example at a real service. */
async function run(args, env = {}) {
  const options = { cwd: join(folder, 'dist'), env: { HOME: home, ...env } };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, options);
  expect(stderr).toBe('');
  return stdout;
}

const tools = 'tools: echo, header';
const oneRefresh = 'refreshes that the authorization server saw: 1';
const prints = {
  'foundry-agent': [
    'crm___find ran for call-1',
    'call-2: {"error":"APPROVAL_REQUIRED"}',
    'crm___delete ran for call-3',
  ],
  'issuer-path': ['/auth/v1\n', tools, oneRefresh],
  'many-users': [1, 2, 3].flatMap((user) => [
    `initialize with x-user=user-${user}, mcp-session-id=none`,
    new RegExp(
      `tools/list with x-user=user-${user}, mcp-session-id=(\\S+)[^]*DELETE with x-user=user-${user}, mcp-session-id=\\1`,
    ),
  ]),
  'own-middleware': [/x-request-id=([\w-]{36})\n\1: POST/, tools],
  'plain-fetch': ['302: ', 'the other origin got no key'],
  'proxy-and-ca': [tools, 'ports that the proxy tunnelled to: 1'],
  'rotating-key': ['tools/list with x-api-key=key-0', 'tools/list with x-api-key=key-1'],
  'scheduled-job': [`later run: ${tools}`],
  'sdk-v1': [tools, oneRefresh],
  'sdk-v2': ['tools/list with x-api-key=example-key', tools],
};

test('the demo shows where each credential arrived, and one refresh for 50 calls', async () => {
  const output = await run(['demo/main.js']);
  expect(output).toMatch(/tools\/call +key-5 +the session id/);
  expect(output).toMatch(/calls answered: 50 of 50\s+refreshes made: 1\n/);
});

test('every example is tested, and listed in the README', async () => {
  const files = (await readdir(join(folder, 'src'))).filter((file) => file.endsWith('.ts') && file !== 'run.ts');
  const readme = await readFile(join(folder, 'README.md'), 'utf8');
  const tested = Object.keys(prints);
  expect(files.filter((file) => !tested.includes(file.slice(0, -3)) || !readme.includes(`src/${file}`))).toEqual([]);
});

test.for(Object.entries(prints))('%s runs on embedded servers', async ([name, expected]) => {
  const output = await run(['run.js', name]);
  for (const part of expected) expect(output).toMatch(part);
});

describe('given a URL', () => {
  test('an example with a key reads it from KEY_FILE', async () => {
    await using server = await startMcpServer();
    await writeFile(join(home, 'key'), 'from-a-file\n');
    expect(await run(['run.js', 'rotating-key', server.url], { KEY_FILE: join(home, 'key') })).toContain(tools);
    expect(server.handshakes[0].headers['x-api-key']).toBe('from-a-file');
  });

  test("an example with OAuth uses the user's token file", async () => {
    await using auth = await startAuthServer();
    await using server = await startMcpServer({ guard: auth.guard });
    await writeFile(join(home, 'tokens.json'), JSON.stringify({ [server.url]: auth.seed() }));
    const env = { HOPWISE_TOKEN_STORE: join(home, 'tokens.json') };
    expect(await run(['run.js', 'sdk-v1', server.url], env)).toContain(tools);
  });
});
