import { writeFile } from 'node:fs/promises';
import { fileStore } from '@hopwise/oauth/node';
import { temporaryFile } from '@hopwise/testkit/test-utils';
import { describe } from 'vitest';
import { RELEASES, readFixture, testReleasedData } from './released-data.ts';

describe.each(RELEASES)('in a token file that release %s wrote', (release) => {
  testReleasedData(release, async () => {
    const path = await temporaryFile();
    await writeFile(path, readFixture(release, 'tokens.json'));
    return fileStore(path);
  });
});
