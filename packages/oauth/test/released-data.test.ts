import { writeFile } from 'node:fs/promises';
import { fileStore } from '@hopwise/oauth/node';
import { temporaryFile } from '@hopwise/testkit/test-utils';
import { describe } from 'vitest';
import { readFixture, testReleasedData } from './released-data.ts';

describe('in a token file that release 0.1.0 wrote', () => {
  testReleasedData(async () => {
    const path = await temporaryFile();
    await writeFile(path, readFixture('tokens.json'));
    return fileStore(path);
  });
});
