import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { findEntries } from '@hopwise/config/editors';
import { temporaryFile } from '@hopwise/testkit/test-utils';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeConfig } from './config-file.ts';

const WORK = {
  url: 'https://mcp.example.com/mcp',
  headers: { a: '${input:key}', b: '${input:key}' },
  excludeTools: ['rm'],
};

async function work() {
  const path = await writeConfig(await temporaryFile('mcp.json'), { servers: { work: WORK } });
  return (await findEntries({ path }))[0]!;
}

test('an entry can be looked at before anything is read for it', async () => {
  const entry = await work();
  expect([entry.name, entry.placeholders(), entry.whyDisabled()]).toEqual(['work', ['input:key'], undefined]);
  expect(entry.asWritten()).toEqual({ entry: WORK, inputs: [] });
});

test("a folder that a project's file names is not looked up, since it may be on another machine", async () => {
  const lookUp = vi.spyOn(realpathSync, 'native');
  onTestFinished(() => lookUp.mockRestore());
  const folder = await temporaryFile('share');
  const path = await writeConfig(await temporaryFile('.mcp.json'), { servers: {}, projects: { [folder]: {} } });
  await findEntries({ path });
  expect(lookUp).not.toHaveBeenCalledWith(folder);
});

test('each read asks its own sources, once for each input', async () => {
  const entry = await work();
  await expect(entry.read({})).rejects.toMatchObject({ code: 'CONFIG_INVALID' });
  const answers = ['ada', 'bob'];
  const input = () => answers.shift();
  expect(await entry.read({ input })).toMatchObject({ headers: { a: 'ada', b: 'ada' }, excludedTools: ['rm'] });
  expect(await entry.read({ input })).toMatchObject({ headers: { a: 'bob', b: 'bob' } });
});

test('the fingerprint is the name under which 0.2.0 stored a consent', async () => {
  const { fingerprint, path } = await work();
  expect(fingerprint).toBe(
    createHash('sha256')
      .update(JSON.stringify([path, 'work', WORK, []]))
      .digest('hex'),
  );
});
