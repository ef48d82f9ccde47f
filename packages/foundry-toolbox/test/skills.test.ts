import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { setUp } from './setup.ts';

const refunds = { name: 'refunds', type: 'skill-md', description: 'Refund rules', url: 'skill://refunds/SKILL.md' };
const reports = { name: 'reports', type: 'Archive', url: 'skill://reports' };

function withSkills(archive, options = {}) {
  const resources = {
    'skill://index.json': `\ufeff${JSON.stringify({ skills: [refunds, { name: 'half an entry' }, reports] })}`,
    [refunds.url]: '\ufeff# Refunds',
    [reports.url]: archive,
  };
  return setUp({ resources }, options);
}

test('skills are listed from the index, and read from the URL that it gives', async () => {
  const { toolbox } = await withSkills('');
  expect(await toolbox.listSkills()).toMatchObject([
    { ...refunds, uri: refunds.url },
    { ...reports, type: 'archive', description: '' },
  ]);
  expect(await toolbox.readSkill('refunds')).toMatchObject({ ...refunds, instructions: '# Refunds', files: new Map() });
  await expect(toolbox.readSkill('other')).rejects.toThrow('Use one of ["refunds","reports"]');
});

test.for(['', 'reports/', 'reports\\'])('an archive with its files under "%s" is unpacked', async (folder) => {
  const files = { 'skill.md': '# Reports', 'data/a.csv': 'a', '../escape': 'x' };
  const entries = Object.entries(files).map(([path, text]) => [folder + path, strToU8(text)]);
  const { toolbox } = await withSkills(zipSync(Object.fromEntries(entries)));
  const skill = await toolbox.readSkill('reports');
  expect([skill.instructions, skill.files]).toEqual(['# Reports', new Map([['data/a.csv', strToU8('a')]])]);
  expect(await skill.readFile('data/a.csv')).toEqual(strToU8('a'));
  await expect(skill.readFile('../escape')).rejects.toThrow('not one of the listed files');
});

test.for([
  ['is no ZIP', strToU8('plain text'), 'PROTOCOL_ERROR'],
  ['has no SKILL.md', zipSync({ 'a.txt': strToU8('a') }), 'PROTOCOL_ERROR'],
  ['unpacks past the limit', zipSync({ 'SKILL.md': new Uint8Array(1001) }), 'LIMIT_EXCEEDED'],
])('an archive that %s is refused', async ([, archive, code]) => {
  const { toolbox } = await withSkills(archive, { maxSkillBytes: 1000 });
  await expect(toolbox.readSkill('reports')).rejects.toMatchObject({ code });
});

test('no index means no skills, but a broken index or source is an error', async () => {
  expect(await (await setUp()).toolbox.listSkills()).toEqual([]);

  const broken = await setUp({ resources: { 'skill://index.json': '<html>' } });
  await expect(broken.toolbox.listSkills()).rejects.toMatchObject({ code: 'PROTOCOL_ERROR' });

  const error = { code: -32002, message: 'Authentication failed when connecting to the MCP server: 401' };
  const refused = await setUp({ fail: ({ message }) => (message.method === 'resources/read' ? error : undefined) });
  await expect(refused.toolbox.listSkills()).rejects.toMatchObject({ code: 'TOOL_SOURCE_FAILED' });
});
