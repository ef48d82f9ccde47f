import type { Progress } from '@modelcontextprotocol/sdk/types.js';
import { showStatus } from './output.ts';

const TICK_MS = 1000;

/** Runs `work`, and shows the time so far and the server's last report, from the first report or second on. */
export async function withProgress<T>(
  subject: string,
  work: (onProgress: (progress: Progress) => void) => Promise<T>,
): Promise<T> {
  const start = performance.now();
  let report = '';
  const show = (): void => showStatus(`${subject} ${Math.floor((performance.now() - start) / 1000)}s ${report}`);
  const timer = setInterval(show, TICK_MS);
  try {
    return await work(({ progress, total, message = '' }) => {
      report = `${total ? `${Math.floor((100 * progress) / total)}%` : `step ${progress}`} ${message}`;
      show();
    });
  } finally {
    clearInterval(timer);
  }
}
