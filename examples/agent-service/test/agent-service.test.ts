import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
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

/** Moves the service's clock past the minute for which it caches a list. */
const CLOCK = `let ms = 0; const now = performance.now.bind(performance); performance.now = () => now() + ms;
  process.on('SIGUSR2', () => console.log((ms += 61_000)));`;

/** None of our own environment goes along, since a variable there could point it at a real database. */
async function startService(env = {}) {
  const program = fileURLToPath(new URL('../../dist/run.js', import.meta.url));
  const clock = `--import=data:text/javascript,${encodeURIComponent(CLOCK)}`;
  const child = spawn(process.execPath, [clock, program, 'agent-service'], { env });
  const [stderr, exited] = [text(child.stderr), once(child, 'exit')];
  const failed = exited.then(async () => Promise.reject(new Error(await stderr)));
  const [line] = await Promise.race([once(child.stdout, 'data'), failed]);
  let isStopping = false;
  async function stop() {
    if (!isStopping) child.kill();
    isStopping = true;
    expect([await exited, await stderr]).toEqual([[0, null], '']);
  }
  return {
    origin: String(/http\S+/.exec(String(line))),
    expireLists: () => child.kill('SIGUSR2') && once(child.stdout, 'data'),
    stop,
    [Symbol.asyncDispose]: stop,
  };
}

test('under 50 of its lines are about Hopwise', () => {
  const folder = new URL('../src/', import.meta.url);
  const codeOf = (file) =>
    readFileSync(new URL(file, folder), 'utf8')
      .split('\n')
      .filter((line) => !/^\s*(\/[/*]|\*|$)/.test(line));
  const others = readdirSync(folder)
    .filter((file) => file.endsWith('.ts') && file !== 'mcp.ts')
    .flatMap(codeOf);
  expect(others.filter((line) => line.includes('@hopwise/'))).toEqual([]);
  const uses = others.filter((line) =>
    /(\bpool\.|#user\.|^\s*\.(user|logout)\(|(createPool|findHopwiseError|forModel)\()/.test(line),
  );
  expect(codeOf('mcp.ts').length + uses.length).toBeLessThan(50);
});

test('it starts with no set-up, and takes no form from another site', async () => {
  await using service = await startService();
  expect(await (await fetch(service.origin)).text()).toContain('Sign in');
  const forged = { method: 'POST', headers: { origin: 'https://other.example' }, body: new URLSearchParams('name=a') };
  expect((await fetch(`${service.origin}/sign-in`, forged)).status).toBe(403);
});

test('a dozen open pages cause no warning, and each ends at shutdown', async () => {
  await using service = await startService();
  const { origin } = service;
  const form = { method: 'POST', headers: { origin }, body: new URLSearchParams('name=a') };
  const signedIn = await fetch(`${origin}/sign-in`, { ...form, redirect: 'manual' });
  const headers = { cookie: String(signedIn.headers.get('set-cookie')) };
  const pages = await Promise.all(Array.from({ length: 12 }, () => fetch(`${origin}/events`, { headers })));
  await service.stop();
  for (const page of pages) expect(await page.text()).toContain('Chat');
});

describe.runIf(hasChromium)('in a browser', { timeout: 120_000 }, () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath,
      args: ['--disable-gpu', '--disable-quic', '--disable-background-networking'],
    });
  });
  afterAll(() => browser.close());

  /** A user on a phone, who double-clicks everything. */
  async function signIn(origin: string, name: string, latency = 0) {
    const page = await browser.newPage({ viewport: { width: 360, height: 740 } });
    onTestFinished(() => page.close());
    const network = await page.context().newCDPSession(page);
    await network.send('Network.enable');
    const conditions = { offline: false, latency, downloadThroughput: -1, uploadThroughput: -1 };
    await network.send('Network.emulateNetworkConditions', conditions);

    async function click(label: string, within = 'body') {
      const button = page.locator(within).getByRole('button', { name: label, exact: true });
      await Promise.all([page.waitForEvent('load'), button.dblclick({ delay: 20 })]);
    }
    /** Waits until the turn is over or needs the user, and returns the last message. */
    async function answer() {
      await page.locator('#next:not([data-state=working])').waitFor();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
      const bottom = await page.evaluate(() => document.querySelector('#next')?.getBoundingClientRect().bottom);
      expect(bottom).toBeLessThanOrEqual(740);
      return (await page.locator('p.message').allTextContents()).at(-1);
    }
    async function send(message: string) {
      await page.getByLabel('Message').fill(message);
      await click('Send');
    }
    async function enter() {
      await page.getByLabel('Name').fill(name);
      await click('Sign in');
    }
    await page.goto(origin);
    await enter();
    return {
      page,
      click,
      enter,
      send,
      answer,
      say: (message: string) => send(message).then(answer),
      stateOf: (server: string) =>
        page
          .locator(`#${server} span`)
          .innerText()
          .then((all) => all.split('\n')[1]),
      choose: async (...labels: string[]) => {
        for (const label of labels) await click(label);
        return answer();
      },
      saveKey: async (key: string) => {
        await page.getByLabel('Reports key').fill(key);
        await click('Save key');
      },
      /** Returns a function that posts the chat's form as it is now, as a browser with no script could do again. */
      formOf: async (fields: Record<string, string>) => {
        const form = { ...fields, step: await page.locator('[name=step]').inputValue() };
        return () => page.request.post(`${origin}/chat`, { form, headers: { origin } });
      },
    };
  }

  test('with latency, a user connects, approves and reconnects, and each call runs once', async () => {
    await using service = await startService();
    const { page, say, choose, stateOf } = await signIn(service.origin, 'ada', 150);
    expect(await stateOf('notes')).toBe('Not connected');
    await say('add note: Buy hops');
    expect(await choose('Connect and go on', 'Allow')).toBe('Added note 1.');

    await say('end login');
    await service.expireLists();
    const link = `<img src=x> https://example.com/${'a'.repeat(200)}`;
    await say(`add note ${link}`);
    expect(await stateOf('notes')).toBe('Not connected');
    expect(await choose('Connect and go on', 'Allow')).toBe('Added note 2.');
    expect(await say('list notes')).toBe(`Buy hops\n${link}`);
    expect(await page.locator('img').count()).toBe(0);

    await say('delete notes');
    expect(await page.locator('.card p').textContent()).toBe('Allow this? Delete all your notes');
    await service.expireLists();
    expect(await choose('Allow')).toBe('Notes deleted: 2.');
  });

  test('with latency, a user gives a key, sees progress, answers a question, signs out and leaves', async () => {
    await using service = await startService();
    const { page, click, enter, send, answer, say, choose, saveKey, stateOf } = await signIn(
      service.origin,
      'ada',
      150,
    );
    await saveKey('wrong');
    expect(await stateOf('reports')).toBe('Key not accepted');
    await saveKey('key-1');
    await send('build report');
    await page.locator('progress[value]').waitFor();
    expect(await answer()).toBe('The report is ready.');

    await service.expireLists();
    await say('send report');
    await page.getByLabel('Recipient').fill('Bob');
    expect(await choose('Answer')).toBe('Sent report 1 to Bob.');

    await click('Connect');
    await click('Allow');
    await click('Sign out');
    await enter();
    expect([await stateOf('notes'), await stateOf('reports')]).toEqual(['Connected', 'Connected']);
    await page.getByText('Delete my account').click();
    await click('Delete');
    await enter();
    expect([await stateOf('notes'), await stateOf('reports')]).toEqual(['Not connected', 'Not connected']);
    expect(await page.locator('p.message').count()).toBe(0);
  });

  test('each refusal gets an answer in plain words, and the chat goes on', async () => {
    await using service = await startService();
    const { click, say, choose, saveKey, stateOf } = await signIn(service.origin, 'ada');
    expect(await say('help')).toBe('Try: connect notes.');
    expect(await choose('Connect', 'Refuse')).toBe('You did not allow access, so Notes is not connected.');
    await say('add note: Dropped');
    expect(await choose('Connect and go on', 'Refuse')).toBe('Notes is not connected, so I stopped where I needed it.');
    await choose('Connect', 'Allow');
    expect(await say('add note')).toBe('Say it like this: "add note: Buy hops".');
    expect(await say('list notes')).toBe('There are no notes.');
    await say('add note: Kept');
    await say('delete notes');
    expect(await choose('Deny')).toBe('All right, I have not done that.');

    await say('end login');
    await say('delete notes');
    await choose('Allow');
    expect(await choose('Not now')).toBe('Notes is not connected, so I stopped where I needed it.');
    await say('list notes');
    expect(await choose('Connect and go on', 'Allow')).toBe('Kept');

    await saveKey('key-1');
    await say('send report');
    expect(await choose('Skip')).toBe('The report was not sent.');
    for (const server of ['notes', 'reports']) {
      await click('Disconnect', `#${server}`);
      expect(await stateOf(server)).toBe('Not connected');
    }
  });

  test.for(['cached', 'expired'])('a call that meets an ended login runs once, with the list %s', async (list) => {
    await using service = await startService();
    const { say, choose } = await signIn(service.origin, 'ada');
    await choose('Connect', 'Allow');
    await say('end login');
    await say('add note: Buy hops');
    expect(await choose('Connect and go on', 'Allow')).toBe('Added note 1.');

    await say('end login');
    await say('delete notes');
    if (list === 'expired') await service.expireLists();
    await choose('Allow');
    expect(await choose('Connect and go on', 'Allow')).toBe('Notes deleted: 1.');
  });

  test('a form that arrives twice counts once', async () => {
    await using service = await startService();
    const { page, say, answer, choose, formOf } = await signIn(service.origin, 'ada');
    await choose('Connect', 'Allow');
    const addNote = await formOf({ text: 'add note: Once' });
    await Promise.all([addNote(), addNote()]);
    await page.getByText('Added note 1.').waitFor();
    await addNote();
    await say('delete notes');
    const allow = await formOf({ choice: 'yes' });
    await Promise.all([allow(), allow()]);
    await page.reload();
    expect(await answer()).toBe('Notes deleted: 1.');
  });

  test('on shutdown, a running turn ends and shows its answer, and an open question is cancelled', async () => {
    await using service = await startService();
    const [ada, bob] = [await signIn(service.origin, 'ada'), await signIn(service.origin, 'bob')];
    await Promise.all([ada.saveKey('key-1'), bob.saveKey('key-2')]);
    await bob.say('send report');
    await ada.send('build report');
    await ada.page
      .getByText('Drawing charts')
      .or(ada.page.getByText(/Writing the|is ready/))
      .waitFor();
    await service.stop();
    await ada.page.getByText('The report is ready.').waitFor();
    expect(await bob.answer()).toBe('The report was not sent.');
  });

  test('a callback that another user began connects nobody', async () => {
    await using service = await startService();
    const [ada, eve] = [await signIn(service.origin, 'ada'), await signIn(service.origin, 'eve')];
    await eve.click('Connect');
    await ada.page.goto(eve.page.url());
    expect(await ada.choose('Allow')).toContain('not yours');
    expect(await ada.stateOf('notes')).toBe('Not connected');
  });

  async function connectOn(STORE_URL: string) {
    await using service = await startService({ STORE_URL, TOKEN_KEY: Buffer.alloc(32, 1).toString('base64') });
    const { choose, say } = await signIn(service.origin, 'ada');
    await choose('Connect', 'Allow');
    expect(await say('list notes')).toBe('There are no notes.');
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
