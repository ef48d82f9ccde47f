import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { hasPostgres, startPostgres } from '@hopwise/testkit/postgres';
import { hasRedis, startRedis } from '@hopwise/testkit/redis';
import { reportMissingServer } from '@hopwise/testkit/server-process';
import pg from 'pg';
import { type Browser, chromium } from 'playwright-core';
import { createClient } from 'redis';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
  .find((path) => existsSync(path));
const hasChromium =
  executablePath !== undefined ||
  reportMissingServer("the agent service's browser tests need chromium on PATH.", 'HOPWISE_REQUIRE_CHROMIUM');

/** None of our own environment goes along, since a variable there could point it at a real database. */
async function startService(env = {}) {
  const program = fileURLToPath(new URL('../dist/run.js', import.meta.url));
  const child = spawn(process.execPath, [program, 'agent-service'], { env });
  const [stderr, exited] = [text(child.stderr), once(child, 'exit')];
  const failed = exited.then(async () => Promise.reject(new Error(await stderr)));
  const [line] = await Promise.race([once(child.stdout, 'data'), failed]);
  return {
    origin: String(/http\S+/.exec(String(line))),
    async [Symbol.asyncDispose]() {
      child.kill();
      await exited;
      expect(await stderr).toBe('');
    },
  };
}

test('it starts with no set-up, and takes no form from another site', async () => {
  await using service = await startService();
  expect(await (await fetch(service.origin)).text()).toContain('Sign in');
  const forged = { method: 'POST', headers: { origin: 'https://other.example' }, body: new URLSearchParams('name=a') };
  expect((await fetch(`${service.origin}/sign-in`, forged)).status).toBe(403);
});

describe.runIf(hasChromium)('in a browser', { timeout: 120_000 }, () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  });
  afterAll(() => browser.close());

  async function signIn(origin: string, name: string) {
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    async function click(label: string) {
      await Promise.all([page.waitForEvent('load'), page.getByRole('button', { name: label, exact: true }).click()]);
    }
    const lastMessage = () => page.locator('p.message').last().textContent();
    async function say(message: string) {
      await page.getByLabel('Message').fill(message);
      await click('Send');
      return lastMessage();
    }
    await page.goto(origin);
    await page.getByLabel('Name').fill(name);
    await click('Sign in');
    return { page, click, say, lastMessage, notesRow: () => page.locator('tr').first().textContent() };
  }

  test('a user connects, gets answers, approves, reconnects and disconnects', async () => {
    await using service = await startService();
    const { page, click, say, lastMessage, notesRow } = await signIn(service.origin, 'ada');
    expect(await notesRow()).toContain('Not connected');
    expect(await say('help')).toBe('Try: get time.');

    await click('Connect');
    await say('add note: <img src=x> Buy hops');
    expect(await say('list notes')).toBe('The tool said: <img src=x> Buy hops');
    expect(await page.locator('img').count()).toBe(0);

    await say('delete notes');
    await click('Deny');
    await say('delete notes');
    await click('Allow');
    expect(await lastMessage()).toBe('The tool said: Notes deleted: 1.');

    await say('end login');
    const reconnected = page.waitForRequest(/oauth\/authorize/);
    expect(await say('add note: After reconnecting')).toBe('The tool said: Added note 1.');
    await reconnected;

    await click('Disconnect');
    expect(await notesRow()).toContain('Not connected');
  });

  test('a callback that another user began connects nobody', async () => {
    await using service = await startService();
    const [ada, eve] = [await signIn(service.origin, 'ada'), await signIn(service.origin, 'eve')];
    const options = { form: { server: 'notes' }, headers: { origin: service.origin }, maxRedirects: 0 };
    const begun = await eve.page.request.post(`${service.origin}/connect`, options);

    await ada.page.goto(String(begun.headers().location));
    expect(await ada.page.getByRole('alert').textContent()).toContain(
      'does not belong to a login that this user began',
    );
    await ada.page.goto(service.origin);
    expect(await ada.notesRow()).toContain('Not connected');
  });

  async function connectOn(STORE_URL: string) {
    await using service = await startService({ STORE_URL, TOKEN_KEY: Buffer.alloc(32, 1).toString('base64') });
    const { click, say } = await signIn(service.origin, 'ada');
    await click('Connect');
    expect(await say('list notes')).toBe('The tool said: There are no notes.');
  }

  test.runIf(hasPostgres('own', 'Tests of the agent service'))('it keeps its logins in PostgreSQL', async () => {
    await using postgres = await startPostgres();
    await connectOn(postgres.url);
    const database = new pg.Pool({ connectionString: postgres.url });
    const { rows } = await database.query('select name from hopwise_tokens').finally(() => database.end());
    expect(JSON.stringify(rows)).toContain('user:ada:configured:notes');
  });

  test.runIf(hasRedis('own', 'Tests of the agent service'))('it keeps its logins in Redis', async () => {
    await using redis = await startRedis();
    await connectOn(redis.url);
    const database = await createClient({ url: redis.url }).connect();
    const keys = await database.keys('*').finally(() => database.close());
    expect(keys.join()).toContain('user:ada:configured:notes');
  });
});
