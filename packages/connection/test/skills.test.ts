import { createHash } from 'node:crypto';
import { failureOf } from '@hopwise/testkit/test-utils';
import { expect, test } from 'vitest';
import { connect, json, sent, serve } from './support.ts';

const MAIN =
  '---\nname: refunds\ndescription: "Rules: all"\nmetadata:\n  since: 2026-01-01\n  owner:\n---\n\n# Refunds\n';
const frontmatter = { name: 'refunds', description: 'Rules: all', metadata: { since: '2026-01-01', owner: null } };
const LOGO = Buffer.from([0, 255, 1]);

function entry(folder: string, main = MAIN) {
  const resources = Object.entries({ 'SKILL.md': main, 'assets/a logo': LOGO }).map(([path, content]) => ({
    uri: encodeURI(`${folder}/${path}`),
    digest: `sha256:${createHash('sha256').update(content).digest('hex')}`,
    size: Buffer.byteLength(content),
  }));
  return { uri: `${folder}/SKILL.md`, frontmatter, resources };
}
const refunds = entry('skill://refunds');

/** A server that lists one skill on each page. */
async function setUp(skills: any[], { main = MAIN, logo = LOGO, unlisted = [] as any[] } = {}) {
  const capabilities = { resources: {}, extensions: { 'io.modelcontextprotocol/skills': {} } };
  const results = {
    initialize: () => ({ protocolVersion: '2025-11-25', capabilities }),
    'skills/list': ({ cursor = '0' }) => ({
      skills: [skills[+cursor]],
      nextCursor: skills[+cursor + 1] && `${+cursor + 1}`,
    }),
    'skills/get': ({ uri }) => ({ skill: [...skills, ...unlisted].find((skill) => skill.uri === uri) }),
    'resources/read': ({ uri }) => ({
      contents: [uri.endsWith('.md') ? { uri, text: main } : { uri, blob: logo.toString('base64') }],
    }),
  };
  const guard = ({ message }: any, response) =>
    results[message?.method] &&
    json(response, { id: message.id, result: results[message.method](message.params ?? {}) });
  const server = await serve({ guard, sessions: false });
  return { connection: connect({ url: server.url }), reads: () => sent(server, 'resources/read') };
}

test('a skill is listed with no read, and each of its files is read when it is asked for', async () => {
  const { connection, reads } = await setUp([refunds]);
  expect([await connection.listSkills(), reads()]).toEqual([
    [{ ...refunds, name: 'refunds', description: 'Rules: all' }],
    [],
  ]);
  const { instructions, readFile } = await connection.readSkill('refunds', { headers: { 'x-user': 'ann' } });
  expect([instructions, reads().length]).toEqual([MAIN, 1]);
  expect(await readFile('assets/a logo')).toEqual(LOGO);
  expect((await failureOf(readFile('other.md'))).problem).toContain('not one of the listed files');
  expect(reads().map(({ headers }) => headers['x-user'])).toEqual(['ann', 'ann']);
});

test.for([
  ['digest', refunds, MAIN.replace('# R', '# X')],
  ['size', refunds, `${MAIN}more`],
  ...['name: refunds', 'name: refunds\nname: other', 'name: [', ''].map((yaml) => {
    const main = yaml && `---\n${yaml}\n---\n`;
    return ['front matter', entry('skill://refunds', main), main];
  }),
  ['front matter', { ...refunds, resources: 'dynamic' }, MAIN.replace('metadata:', 'allowed-tools: Bash\nmetadata:')],
] as any[][])('a skill whose %s does not match is refused', async ([what, skill, main]) => {
  const error = await failureOf((await setUp([skill], { main })).connection.readSkill('refunds'));
  expect([error.code, error.problem]).toEqual(['PROTOCOL_ERROR', expect.stringContaining(`its ${what} is not`)]);
});

test('another file that does not match is refused, and no path leads out of a dynamic skill', async () => {
  const changed = await (await setUp([refunds], { logo: Buffer.alloc(3) })).connection.readSkill('refunds');
  expect((await failureOf(changed.readFile('assets/a logo'))).problem).toContain('its digest');

  const { connection, reads } = await setUp([{ ...refunds, resources: 'dynamic' }]);
  const { readFile } = await connection.readSkill('refunds');
  expect(await readFile('any')).toEqual(LOGO);
  for (const path of ['../other/a', 'a/%2E%2e/..', '.\t./other/a', '..?a', '.. '])
    await expect(readFile(path)).rejects.toMatchObject({ code: 'PROTOCOL_ERROR' });
  expect(reads()).toHaveLength(2);
});

test('a name that two skills have picks neither, and a URI finds even one that is not listed', async () => {
  const [other, hidden] = [entry('skill://eu/refunds'), entry('github://acme/refunds')];
  const { connection } = await setUp([refunds, other], { unlisted: [hidden] });
  expect(await failureOf(connection.readSkill('refunds'))).toMatchObject({
    code: 'CONFIG_INVALID',
    advice: `Use one of ["${refunds.uri}","${other.uri}"].`,
  });
  expect(await connection.readSkill(hidden.uri)).toMatchObject({ ...hidden, instructions: MAIN });
  expect((await failureOf(connection.readSkill('returns'))).problem).toBe('The server has no skill "returns".');
});

test('a malformed entry is not listed, and cannot be read by its URI', async () => {
  const malformed = [
    { ...entry('skill://a/refunds'), resources: undefined },
    { ...entry('skill://b/refunds'), resources: refunds.resources },
    entry('skill://another-name'),
  ];
  const { connection, reads } = await setUp([...malformed, 'junk', refunds]);
  expect(await connection.listSkills()).toMatchObject([refunds]);
  for (const { uri } of malformed) await expect(connection.readSkill(uri)).rejects.toThrow('its entry is malformed');
  expect(reads()).toEqual([]);
});

test('a server that does not declare the extension has no skills, and is not asked', async () => {
  const server = await serve();
  expect([await connect({ url: server.url }).listSkills(), sent(server, 'skills/list')]).toEqual([[], []]);
});
