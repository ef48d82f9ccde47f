import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { read, root } from './workspace.ts';

test.skipIf(process.platform === 'win32')(
  'the workflow runs the stages that .ci/run has, which refuses any other',
  () => {
    const [, inWorkflow] = /stage: \[(.*)\]/.exec(read('.github/workflows/ci.yml'))!;
    const { status, stderr } = spawnSync('bash', ['.ci/run', 'lint', 'nope'], { cwd: root, encoding: 'utf8' });
    expect([status, stderr]).toEqual([
      2,
      `There is no stage "nope". The stages are: ${inWorkflow!.replaceAll(',', '')}.\n`,
    ]);
  },
);
