import { join } from 'node:path';
import { loadConfig } from '@hopwise/config';
import { temporaryFolder } from '@hopwise/testkit/test-utils';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { configFile, writeConfig } from './config-file.ts';

const url = 'https://mcp.example/mcp';

async function expandHeader(value: string, env = {}) {
  const path = await configFile({ mcpServers: { work: { url, headers: { Authorization: value } } } });
  const { servers, problems } = await loadConfig(path, { env });
  return (servers.work as any)?.headers.Authorization ?? problems[0];
}

test.each([
  ['Bearer ${TOKEN}', 'Bearer t1'],
  ['Bearer ${env:TOKEN}', 'Bearer t1'],
  ['${TOKEN:-other}', 't1'],
  ['${UNSET:-https://a.example/x:-y}', 'https://a.example/x:-y'],
  ['${env:EMPTY:-other}', 'other'],
  ['a${UNSET:-}b', 'ab'],
  ['${UNSET:-${TOKEN}}', 't1'],
  ['${TRICKY}', "${TOKEN} $& $'"],
  ['pa$$word {x} $5', 'pa$$word {x} $5'],
])('%s gives %s', async (written, expected) => {
  expect(await expandHeader(written, { TOKEN: 't1', EMPTY: '', TRICKY: "${TOKEN} $& $'" })).toBe(expected);
});

test.each([
  ['Bearer ${TOKEN}', 'the variable TOKEN, which is not set'],
  ['Bearer ${env:TOKEN}', 'the variable TOKEN, which is not set'],
  ['Bearer ${EMPTY}', 'the variable EMPTY, which is empty'],
  ['${constructor}', 'the variable constructor, which is not set'],
  ['${input:key}', 'the input "key"'],
  ['${command:secret}', 'an unknown placeholder'],
  ['secret${TOKEN', 'an unknown placeholder'],
  ['Bearer $TOKEN', 'Write it as ${NAME}'],
  ['Bearer %TOKEN%', 'Write it as ${NAME}'],
])('%s is never sent as it is written', async (written, cause) => {
  const { message } = await expandHeader(written, { EMPTY: '' });
  expect(message).toContain('"headers.Authorization"');
  expect(message).toContain(cause);
  expect(message).not.toContain('secret');
});

test.each([
  ['url', '$ECRET123'],
  ['url', '$K9/xY'],
  ['url', '%AB12%'],
  ['httpUrl', 'Xy$K9'],
  ['httpUrl', 'caf%C3%A9TAT%20'],
])('in a file with "%s", the password %s stays as it is', async (urlField, clientSecret) => {
  const path = await configFile({ mcpServers: { work: { [urlField]: url, oauth: { clientSecret } } } });
  expect((await loadConfig(path, { env: {} })).servers.work).toMatchObject({ oauth: { clientSecret } });
});

test("a shell's syntax is a problem where it names a variable, except in the arguments of a shell", async () => {
  const path = await configFile({
    mcpServers: {
      set: { command: 'node', env: { A: '$PAT' } },
      typical: { command: 'node', env: { A: '$DATABASE_URL' } },
      header: { url, headers: { Authorization: 'Bearer $AUTH' } },
      shell: { command: 'docker', args: ['run', 'image', 'sh', '-c', '$APP_HOME/start'] },
    },
  });
  const { servers, problems } = await loadConfig(path, { env: { PAT: 'p1' } });
  expect(problems.map(({ name }) => name)).toEqual(['set', 'typical', 'header']);
  expect(Object.keys(servers)).toEqual(['shell']);
});

test('the URL is expanded too', async () => {
  const path = await configFile({ servers: { work: { url: 'https://${HOST}/mcp?key=${env:KEY}' } } });
  const { servers } = await loadConfig(path, { env: { HOST: 'mcp.example', KEY: 'k1' } });
  expect(servers.work).toMatchObject({ url: `${url}?key=k1` });
});

test('an input is asked for once, with its description, and falls back on its default', async () => {
  const headers = { a: '${input:key}', b: '${input:key}', c: '${input:region}' };
  const key = { type: 'promptString', id: 'key', description: 'API key', password: true };
  const path = await configFile({
    inputs: [key, { id: 'region', default: 'eu' }, { id: 'unused' }],
    servers: { one: { url, headers }, two: { url, headers } },
  });
  const input = vi.fn(async (id) => (id === 'key' ? 'k1' : undefined));
  const { servers } = await loadConfig(path, { input });
  expect(servers.two).toMatchObject({ headers: { a: 'k1', b: 'k1', c: 'eu' } });
  expect(input.mock.calls).toEqual([
    ['key', key],
    ['region', { id: 'region', default: 'eu' }],
  ]);
});

test('any mix of text and placeholders gives the values unchanged, or names the first unset variable', async () => {
  const path = join(await temporaryFolder(), 'mcp.json');
  const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 4 });
  const name = fc.constantFrom('A', 'B', 'b_2', 'toString');
  const value = textOf('x', '${A}', '${', '}', '$&', '$$', '\\', '"', 'é', '~');
  const piece = fc.oneof(
    fc.record({ text: textOf('x', ' ', '$x', '}', ':-', '\\', '"', '//') }),
    fc.record({ name, prefix: fc.constantFrom('', 'env:'), fallback: fc.option(textOf('y', ':-', '$y', '/')) }),
  );

  const property = fc.asyncProperty(fc.array(piece), fc.dictionary(name, value), async (pieces: any[], env) => {
    const write = (p) => p.text ?? `\${${p.prefix}${p.name}${p.fallback === null ? '' : `:-${p.fallback}`}}`;
    const mean = (p) => p.text ?? ((Object.hasOwn(env, p.name) && env[p.name]) || p.fallback);
    await writeConfig(path, { servers: { work: { url, oauth: { clientSecret: pieces.map(write).join('') } } } });
    const { servers, problems } = await loadConfig(path, { env });

    const unset = pieces.find((p) => mean(p) === null);
    if (unset) {
      expect(servers).toEqual({});
      expect(problems[0].message).toContain(`the variable ${unset.name},`);
    } else {
      expect(servers.work).toMatchObject({ oauth: { clientSecret: pieces.map(mean).join('') } });
    }
  });
  await fc.assert(property, { seed: 20261231, numRuns: 300 });
});
