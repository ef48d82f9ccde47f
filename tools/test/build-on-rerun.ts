import { spawnSync } from 'node:child_process';
import type { TestProject } from 'vitest/node';

/** In watch mode, builds before each rerun. A build that fails prints its errors, and the watch goes on. */
export default function setup(project: TestProject) {
  project.onTestsRerun(() => {
    spawnSync('npm run -s build', { shell: true, stdio: ['ignore', 'inherit', 'inherit'] });
  });
}
